"""Our hand finder beside MediaPipe's palm nets on the labelled frames of real footage, for accuracy and cost.

The palm nets get every advantage: three ways to cut the frame up, and the threshold and finger length that score best
on these very frames. Ours keeps the product's threshold. Each sees one frame at a time, with no background.
"""

import time
import zipfile
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil

import click
import cv2
import numpy as np

from tests.benchmarks.footage import clips_in, measuring_set_argument, scorer_in
from tests.benchmarks.reference_net import reference_seconds
from vision.hands import HandFinder
from vision.table.miniature import halved, size_of
from vision.table.occlusion.hand_tracker import SURELY_A_HAND
from vision.training.sources import wheel
from vision.video import Video

WHEEL, MODEL = "mediapipe==0.10.21", "mediapipe/modules/palm_detection/palm_detection_{}.tflite"
SIDE = 192
GRIDS = ((24, 2), (12, 6))  # cells a side, and anchors in each
WRIST, MIDDLE_KNUCKLE = 0, 2  # among a palm's seven keypoints
SAME_PALM = 0.3  # intersection over union, as in MediaPipe's own graph
TILINGS = {"whole frame": None, "large tiles": 1.0, "small tiles": 2 / 3}  # a tile's side, of the frame's shorter one
OVERLAP = 0.3  # of a tile, at least
THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
FINGER_LENGTHS = (0.3, 0.5, 0.7, 0.9)  # past the knuckle, in palms; 0.9 is a flat hand
SHRINK = 10


@dataclass(frozen=True)
class Palm:
    score: float
    wrist: complex
    knuckle: complex

    def fingertips(self, length):
        return self.knuckle + length * (self.knuckle - self.wrist)


class PalmNet:
    def __init__(self, size):
        with zipfile.ZipFile(wheel(WHEEL)) as archive:
            self._net = cv2.dnn.readNetFromTFLite(np.frombuffer(archive.read(MODEL.format(size)), np.uint8))
        self._anchors = np.concatenate([_anchors(cells, each) for cells, each in GRIDS])

    def find(self, pixels, tiling):
        found = [self._in_square(pixels, *square) for square in _squares(*pixels.shape[1::-1], tiling)]
        return list(_merged(*map(np.concatenate, zip(*found, strict=True))))

    def _in_square(self, pixels, left, top, side):
        """The scores, the boxes' sides, and rows of a box's centre and its keypoints, in pixels of the frame."""
        part = pixels[max(top, 0) : top + side, max(left, 0) : left + side]
        bars = max(-top, 0), side - len(part) - max(-top, 0), max(-left, 0), side - part.shape[1] - max(-left, 0)
        square = cv2.copyMakeBorder(part, *bars, cv2.BORDER_CONSTANT)
        small = cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        self._net.setInput(cv2.dnn.blobFromImage(small, 1 / 255, swapRB=True))
        offsets, logits = (each[0] for each in self._net.forward(("Identity", "Identity_1")))
        scores = 1 / (1 + np.exp(-logits[:, 0].clip(-50, 50)))
        kept = scores >= min(THRESHOLDS)
        pairs = offsets[kept, 0::2] + 1j * offsets[kept, 1::2]  # the centre, the size, and then the keypoints
        points = (np.delete(pairs, 1, axis=1) + self._anchors[kept, None]) * side / SIDE + complex(left, top)
        return scores[kept], pairs[:, 1].real * side / SIDE, points


@click.command()
@measuring_set_argument
def main(measuring_set):
    """MEASURING_SET holds score_footage.py and footage/, with a .json beside each clip."""
    (score, _), clips, reference = scorer_in(measuring_set), clips_in(measuring_set), reference_seconds()
    frames = [_labelled_frames(clip) for clip in clips]

    def marks(fingertips):
        return sum((_marks(score, clip.labels, said) for clip, said in zip(clips, fingertips, strict=True)), Counter())

    def report(name, counts, seconds):
        skins = ", ".join(f"{s} {counts[f'found {s}']}/{counts[f'hands {s}']}" for s in ("light", "dark", "glove"))
        print(
            f"{name}: hands found {counts['found']}/{counts['hands']} ({skins}); false hands {counts['false']}; "
            f"{seconds * 1000:.1f} ms a frame, {seconds / reference:.1%} of the reference net",
            flush=True,
        )

    print(f"{sum(map(len, frames))} frames; the reference net takes {reference * 1000:.0f} ms on one thread")
    found, seconds = _timed(partial(_our_fingertips, HandFinder()), frames)
    report("ours", marks(found), seconds)
    best = {}
    for size in ("lite", "full"):
        net = PalmNet(size)
        for tiles, tiling in TILINGS.items():
            palms, seconds = _timed(partial(net.find, tiling=tiling), frames)
            tries = {each: marks(_fingertips(palms, *each)) for each in product(THRESHOLDS, FINGER_LENGTHS)}
            (threshold, length), counts = max(tries.items(), key=lambda each: _merit(each[1]))
            best[f"{size}, {tiles}"] = _merit(counts)
            report(f"palm net {size}, {tiles} (threshold {threshold}, fingers {length} palms)", counts, seconds)
    print(f"The palm net's best, by hands found less false hands: {max(best, key=best.get)}")


def _our_fingertips(finder, pixels):
    picture = cv2.resize(halved(pixels), size_of(pixels))
    scale, hands = len(pixels) / len(picture), finder.find(picture, picture).hands
    return [(hand.fingers + 0.5 + 0.5j) * scale for hand in hands if hand.presence >= SURELY_A_HAND]


def _fingertips(palms, threshold, length):
    return [[[each.fingertips(length) for each in frame if each.score >= threshold] for frame in c] for c in palms]


def _merit(counts):
    return counts["found"] - counts["false"]


def _labelled_frames(clip):
    times, nearest = [label["t"] for label in clip.labels["frames"]], {}
    for frame in Video(clip.video):
        for t in times:
            if t not in nearest or abs(frame.t - t) < abs(nearest[t].t - t):
                nearest[t] = frame
    return [nearest[t].pixels for t in times]


def _timed(find, clips):
    """What it finds in each frame of each clip, and its mean CPU time, from the full frame to the hands."""
    found, seconds = [], 0.0
    for frames in clips:
        find(frames[0])  # a new size of input sets the net up anew
        start = time.thread_time()
        found.append([find(pixels) for pixels in frames])
        seconds += time.thread_time() - start
    return found, seconds / sum(map(len, clips))


def _marks(score, labels, fingertips):
    """Everything is shrunk alike, which changes no count of hands and saves the scorer from filling large masks."""

    def shrunk(hands):
        return [{**hand, "x": hand["x"] / SHRINK, "y": hand["y"] / SHRINK} for hand in hands]

    frames, lines = [], []
    for label, points in zip(labels["frames"], fingertips, strict=True):
        t, table = label["t"], np.divide(label["table"], SHRINK)
        frames.append(
            {"t": t, "table": table, "covered": [], **{key: shrunk(label[key]) for key in ("hands", "maybe")}}
        )
        lines.append({"t": t, "hands": shrunk({"x": at.real, "y": at.imag} for at in points), "hidden": []})
    return score({"px_per_mm": labels["px_per_mm"] / SHRINK, "frames": frames}, lines)


def _anchors(cells, each):
    """The middles of a grid's cells, row by row, in pixels of the net's input."""
    steps = (np.arange(cells) + 0.5) * SIDE / cells
    return np.repeat((steps + 1j * steps[:, None]).ravel(), each)


def _squares(width, height, tiling):
    """The left, top and side of each. The whole frame is letterboxed."""
    if tiling is None:
        side = max(width, height)
        return [((width - side) // 2, (height - side) // 2, side)]
    side = round(tiling * min(width, height))
    lefts, tops = (
        np.linspace(0, spare, ceil(spare / (side * (1 - OVERLAP))) + 1) for spare in (width - side, height - side)
    )
    return [(round(left), round(top), side) for left, top in product(lefts, tops)]


def _merged(scores, sides, points):
    """Weighted non-maximum suppression: the boxes that overlap the likeliest are averaged into it."""
    while len(scores):
        best = scores.argmax()
        apart = points[:, 0] - points[best, 0]
        wide, high = (
            np.clip((sides + sides[best]) / 2 - np.abs(gap), 0, np.minimum(sides, sides[best]))
            for gap in (apart.real, apart.imag)
        )
        same = wide * high > SAME_PALM * (sides**2 + sides[best] ** 2 - wide * high)
        same[best] = True
        keypoints = np.average(points[same, 1:], axis=0, weights=scores[same]).tolist()
        yield Palm(float(scores[best]), keypoints[WRIST], keypoints[MIDDLE_KNUCKLE])
        scores, sides, points = scores[~same], sides[~same], points[~same]


if __name__ == "__main__":
    main()
