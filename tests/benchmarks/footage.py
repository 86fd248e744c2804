"""`watch` on real footage of hands at a table: as it is, started later, and shaken like a hand-held phone."""

import json
import runpy
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import numpy as np

from firmware.cli.watch import line_of, watched
from vision.frames import Frame
from vision.reader import CardReader
from vision.table.geometry import as_pairs, as_points, transformed
from vision.table.watcher import TableWatcher
from vision.video import Video

STARTS = {"from a quarter in": 0.25, "from half way": 0.5, "from three quarters in": 0.75}
FOUND, FALSE_A_FRAME, COVERED_HIDDEN, CLEAR_HIDDEN = 0.95, 1 / 20, 0.95, 0.03
# The most that a corner moves along an axis, as shares of the picture, and the range of its frequencies in Hz.
DRIFT, LEAN, TREMOR = (0.035, 0.1, 0.6), (0.015, 0.1, 0.6), (0.003, 3.0, 9.0)
WAVES = 3

measuring_set_argument = click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))


@dataclass(frozen=True)
class Clip:
    video: Path
    labels: dict


class Shake:
    """A window that wanders about inside the footage, so that no border has to be made up."""

    def __init__(self, width, height, seed):
        rng, self._size = np.random.default_rng(seed), (width, height)
        self._corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width - 1, height - 1)
        # The corners drift and tremble together. Each also leans alone, which turns, zooms and tilts the picture.
        self._waves = [
            (reach / WAVES, rng.uniform(slow, fast, (WAVES, corners, 2)), rng.random((WAVES, corners, 2)))
            for (reach, slow, fast), corners in ((DRIFT, 1), (LEAN, 4), (TREMOR, 1))
        ]

    def window(self, t):
        """The corners of what is in the picture, in pixels of the footage."""
        move = sum(size * np.sin(2 * np.pi * (hertz * t + phase)).sum(0) for size, hertz, phase in self._waves)
        margin, far = DRIFT[0] + LEAN[0] + TREMOR[0], self._corners[2]
        return (self._corners * (1 - 2 * margin) + (margin + move) * far).astype(np.float32)

    def applied_to(self, frame):
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        return Frame(frame.t, cv2.warpPerspective(frame.pixels, self._to_footage(frame.t), self._size, flags=flags))

    def undone(self, line):
        """A line of `watch`, in pixels of the footage."""

        def back(pairs):
            return as_pairs(transformed(self._to_footage(line["t"]), as_points(np.array(pairs, float)))).tolist()

        hands = [{"x": x, "y": y} for x, y in back([(hand["x"], hand["y"]) for hand in line["hands"]])]
        return {**line, "hands": hands, "hidden": [back(polygon) for polygon in line["hidden"]]}

    def in_view(self, label):
        """A labelled frame without what has left the picture. A hand out there is neither missed nor false."""
        window = self.window(label["t"])
        seen = [hand for hand in label["hands"] if cv2.pointPolygonTest(window, (hand["x"], hand["y"]), False) >= 0]
        gone = [hand for hand in label["hands"] if hand not in seen]
        return {**label, "table": _clipped(label["table"], window), "hands": seen, "maybe": label["maybe"] + gone}

    def _to_footage(self, t):
        return cv2.getPerspectiveTransform(self._corners.astype(np.float32), self.window(t))


@click.command()
@measuring_set_argument
@click.option("--plain", is_flag=True, help="Only the footage as it is.")
@click.option("--seed", default=0, show_default=True, help="Of the shaking.")
def main(measuring_set, plain, seed):
    """MEASURING_SET holds score_footage.py and footage/, with a .json beside each clip."""
    cv2.setNumThreads(1)
    (score, describe), clips, failed = scorer_in(measuring_set), clips_in(measuring_set), False
    variants = {"as it is": [started(clip) for clip in clips]}
    if not plain:
        variants |= {name: [started(clip, share) for clip in clips] for name, share in STARTS.items()}
        variants["shaken"] = [shaken(clip, (seed, number)) for number, clip in enumerate(clips)]
    for name, runs in variants.items():
        counts = sum((score(labels, lines) for labels, lines in runs), Counter())
        print(f"{name}: {describe(counts)}", flush=True)
        if missed := missed_targets(counts):
            print(f"  MISSED: {', '.join(missed)}", flush=True)
            failed = True
    sys.exit(failed)


def scorer_in(measuring_set):
    """The set's own `score` and `describe`."""
    if not (path := measuring_set / "score_footage.py").is_file():
        raise click.UsageError(f"{path} is missing.")
    names = runpy.run_path(str(path))
    return names["score"], names["describe"]


def clips_in(measuring_set):
    folder = measuring_set / "footage"
    videos = sorted(path for path in folder.glob("*") if path.suffix != ".json" and path.with_suffix(".json").exists())
    if not videos:
        raise click.UsageError(f"{folder} holds no labelled clip.")
    return [Clip(video, json.loads(video.with_suffix(".json").read_text())) for video in videos]


def started(clip, share=0.0):
    """The labels that count, and the lines of a watcher that is switched on after this share of the clip."""
    video = Video(clip.video)
    start = share * video.seconds
    labels = [label for label in clip.labels["frames"] if label["t"] >= start]
    return {**clip.labels, "frames": labels}, _lines(frame for frame in video if frame.t >= start)


def shaken(clip, seed):
    shake = Shake(*next(iter(Video(clip.video))).pixels.shape[1::-1], seed)
    labels = [shake.in_view(label) for label in clip.labels["frames"]]
    return {**clip.labels, "frames": labels}, map(shake.undone, _lines(map(shake.applied_to, Video(clip.video))))


def missed_targets(counts):
    met = {
        "hands found": counts["found"] >= FOUND * counts["hands"],
        **{f"{skin} hands": counts[f"found {skin}"] >= FOUND * counts[f"hands {skin}"] for skin in ("light", "dark")},
        "false hands": counts["false"] < FALSE_A_FRAME * counts["frames"],
        "covered table": counts["covered hidden"] >= COVERED_HIDDEN * counts["covered"],
        "clear table": counts["clear hidden"] < CLEAR_HIDDEN * counts["clear"],
    }
    return [target for target, is_met in met.items() if not is_met]


def _lines(frames):
    watcher = TableWatcher(CardReader())
    for t in watched(frames, watcher):
        yield line_of(t, watcher)


def _clipped(polygon, window):
    """By Sutherland and Hodgman, since OpenCV intersects only convex polygons and a table need not be one."""
    points, corners = as_points(np.array(polygon)), as_points(window)
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        depths, kept = ((points - start) / (end - start)).imag, []
        for a, b, depth_a, depth_b in zip(points, np.roll(points, -1), depths, np.roll(depths, -1), strict=True):
            if depth_a >= 0:
                kept.append(a)
            if depth_a * depth_b < 0:
                kept.append(a + (b - a) * depth_a / (depth_a - depth_b))
        points = np.array(kept)
    return as_pairs(points).tolist()


if __name__ == "__main__":
    main()
