"""The card reader: a finder proposes places, and a classifier says what is there."""

import copy
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.frames import Pixels
from vision.reader import outputs
from vision.reader.classifier import MODELS, Calibration, Chances, answer, chances, load_net
from vision.reader.crops import corrected, cut_crops
from vision.reader.finder import find_at_scale
from vision.reader.index import Index, Pose
from vision.reader.likeness import Likeness
from vision.reader.memory import DeckMemory
from vision.reader.regions import Box, find_in_region

LEAST_PRESENCE = 0.2
_LEAST_HEAT = 0.2  # at the table; lower finds one more index in 300, for twice the false leads
_LEAST_HEAT_IN_A_PHOTO = 0.1
_SETTLED = 0.985  # a first look this sure needs no second
_PYRAMID_STEP = 0.66
_LARGEST_LEVEL = 9e6  # px; a rank too small to find at this size is under a 450th of the picture's width
_MOST_IN_A_LEVEL = 500
_COLOURLESS = 3  # levels between a pixel's colours; a grey picture saved as colour may differ by this much
# Right, down, turn and growth of the extra looks that a photo gets.
_JITTER = np.array(
    [(0, 0, 0, 0), (0.05, 0, 0.05, 0.08), (-0.05, 0, -0.05, 0.08), (0, 0.04, -0.04, -0.07), (0, -0.04, 0.04, -0.07)]
)


class CardReader:
    """Reads BGR pictures. Several threads may share one; they take turns."""

    def __init__(self, memory: DeckMemory | None = None, *, models: Path = MODELS) -> None:
        self.memory = memory
        self._finder, self._classifier = load_net(models / "finder.onnx"), load_net(models / "classifier.onnx")
        self._grey_suit = load_net(models / "grey-suit.onnx")
        self._calibration = Calibration.load(models)
        self._lock = threading.RLock()
        self._likeness = Likeness(self._answer)

    def without_memory(self) -> "CardReader":
        """A reader that shares these nets, and knows no deck."""
        plain = copy.copy(self)
        plain.memory = None
        return plain

    def read_region(
        self, pixels: Pixels, rank_height: float, box: Box | None = None, mask: Pixels | None = None
    ) -> list[Index]:
        """The indices of about this height (within 30%) whose rank lies in the box and on the mask, likeliest first.

        The mask is as large as the picture. Its separate patches are searched one by one when that is quicker.
        """
        with self._lock:
            found = find_in_region(self._finder, pixels, outputs.FINDER_RANK / rank_height, box, mask, _LEAST_HEAT)
        poses, rows = self._examine(pixels, *found)
        return _distinct(self._indices(pixels, poses, rows))

    def read_photo(self, pixels: Pixels) -> list[Index]:
        """The indices of any size, likeliest first. Slow and careful."""
        levels: list[tuple[Pixels, Pixels]] = []
        area = pixels.shape[0] * pixels.shape[1]
        scale = min(1.3 if area < 1.5e6 else 1, (_LARGEST_LEVEL / area) ** 0.5)
        while not levels or min(pixels.shape[:2]) * scale > 20:
            with self._lock:
                poses, heat = find_at_scale(self._finder, pixels, scale, _LEAST_HEAT_IN_A_PHOTO)
            levels.append(self._examine(pixels, poses[:_MOST_IN_A_LEVEL], heat[:_MOST_IN_A_LEVEL]))
            scale *= _PYRAMID_STEP
        poses, rows = (np.concatenate(parts) for parts in zip(*levels, strict=True))
        poses = _as_rows([index.pose for index in _distinct(self._indices(pixels, poses, rows), least=0.05)])
        views = [cut_crops(pixels, corrected(poses, np.tile(jitter, (len(poses), 1)))) for jitter in _JITTER]
        rows = np.mean([self._answer(crops) for crops in views], axis=0)
        if len(poses) and np.ptp(views[0], axis=3).max() <= _COLOURLESS:
            with self._lock:
                rows[:, outputs.SUIT] = np.mean([answer(self._grey_suit, crops) for crops in views], axis=0)
        return _distinct(self._indices(pixels, poses, rows))

    def classify(self, pixels: Pixels, poses: Sequence[Pose | Index]) -> list[Index]:
        """What is at these places now: one Index for each, in order, however low its presence."""
        return self._indices(pixels, *self._examine(pixels, _as_rows(poses), np.zeros(len(poses))))

    def describe(self, pixels: Pixels, poses: Sequence[Pose | Index]) -> Pixels:
        """A unit vector for each rank glyph. Two prints of one glyph have a dot product near 1."""
        crops = cut_crops(pixels, _as_rows(poses))
        return self._likeness.of_ranks(crops, self._answer(crops))

    def _answer(self, crops: Pixels) -> Pixels:
        with self._lock:
            return answer(self._classifier, crops)

    def _look(self, pixels: Pixels, poses: Pixels) -> tuple[Pixels, Pixels]:
        rows = self._answer(cut_crops(pixels, poses))
        return corrected(poses, rows[:, outputs.POSE]), rows

    def _examine(self, pixels: Pixels, poses: Pixels, heat: Pixels) -> tuple[Pixels, Pixels]:
        """One look at each pose, and another at the corrected pose only where the first leaves a doubt."""
        better, rows = self._look(pixels, poses)
        seen = chances(rows, self._calibration)
        # Where the finder is sure and the classifier is not, the finder may have had the index upside down.
        turned = np.flatnonzero((seen.presence < 0.5) & (heat > 0.3))
        if len(turned):
            other_poses, other_rows = self._look(pixels, poses[turned] + (0, 0, np.pi, 0))
            wins = chances(other_rows, self._calibration).presence > np.maximum(seen.presence[turned], LEAST_PRESENCE)
            better[turned[wins]], rows[turned[wins]] = other_poses[wins], other_rows[wins]
            seen = chances(rows, self._calibration)
        doubtful = seen.presence * seen.ranks.max(1) < _SETTLED
        askew = np.abs(rows[:, outputs.POSE]).max(1) > 0.22
        again = np.flatnonzero((seen.presence > 0.04) & (doubtful | askew))
        if len(again):
            better[again], second = self._look(pixels, better[again])
            rows[again] = np.where(askew[again, None], second, 0.65 * second + 0.35 * rows[again])
        return better, rows

    def _indices(self, pixels: Pixels, poses: Pixels, rows: Pixels) -> list[Index]:
        seen = chances(rows, self._calibration)
        examples = self.memory.examples if self.memory else ()
        if examples and len(poses):
            with self._lock:
                self._likeness.weigh_in(seen, examples, cut_crops(pixels, poses), rows)
        return _as_indices(poses, seen)


def _as_rows(poses: Sequence[Pose | Index]) -> Pixels:
    return np.array([(pose.x, pose.y, np.radians(pose.angle), pose.size) for pose in poses], float).reshape(-1, 4)


def _as_indices(poses: Pixels, seen: Chances) -> list[Index]:
    columns = (poses, seen.presence, seen.ranks, seen.suits, seen.suit_hidden)
    return [
        Index(x, y, angle * 180 / np.pi % 360, size, presence, tuple(ranks), suits[1] + suits[2], tuple(suits), hidden)
        for (x, y, angle, size), presence, ranks, suits, hidden in zip(*(c.tolist() for c in columns), strict=True)
    ]


def _distinct(indices: list[Index], least: float = LEAST_PRESENCE) -> list[Index]:
    """Of several readings of one place, the likeliest."""
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.presence):
        if index.presence >= least and not any(_same_place(index, other) for other in kept):
            kept.append(index)
    return kept


def _same_place(one: Index, other: Index) -> bool:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < (0.5 * max(one.size, other.size)) ** 2
