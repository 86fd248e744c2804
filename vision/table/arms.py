"""Finding each arm in a mask of arms: where it enters the picture, and where its hand is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.areas import Areas

SLEEVE_GAP = 110.0  # mm of picture edge within which two contacts are one arm and its shadow
ARM_WIDTH = 80.0  # mm to either side of an arm's axis, where two arms cross
SHOULDER = 600.0  # mm from the stock


@dataclass(frozen=True)
class Arm:
    points: Pixels  # its pixels, as complex numbers
    entry: complex | None  # None where the sleeve cannot be told from the table
    among_piles: bool
    tangled: bool  # with another arm, which makes the place of its hand a guess

    def side(self, tip: complex, areas: Areas) -> complex | None:
        """Its axis carried on to the shoulder, which stays put wherever the hand goes."""
        if self.entry is None or abs(tip - self.entry) < areas.px(90):
            return None
        near = self.points[np.abs(self.points - tip) < areas.px(170)]
        back = self.entry - complex(near.mean())
        back /= abs(back) or 1
        start = (self.entry - areas.layout.centre / areas.shrink) / areas.px_per_mm
        ahead = (start / back).real if back else 0.0
        further = -ahead + np.sqrt(max(ahead**2 + SHOULDER**2 - abs(start) ** 2, 0.0))
        return complex(start + back * max(further, 0.0))


def arms_in(mask: Pixels, areas: Areas) -> list[Arm]:
    count, labels = cv2.connectedComponents(mask)
    rim = _rim(mask.shape[0], mask.shape[1])
    arms = []
    for label in range(1, count):
        pixels = cv2.findNonZero((labels == label).view(np.uint8)).reshape(-1, 2)
        points = pixels[:, 0] + 1j * pixels[:, 1]
        if len(points) < areas.px(35) ** 2:
            continue
        entries = _entries(rim[labels[rim.imag.astype(int), rim.real.astype(int)] == label], areas)
        if len(entries) < 2:
            arms.append(_arm(points, entries[0] if entries else None, areas, tangled=False))
        else:
            arms += [_arm(_along_axis(points, entry, areas), entry, areas, tangled=True) for entry in entries]
    return arms


def _arm(points: Pixels, entry: complex | None, areas: Areas, *, tangled: bool) -> Arm:
    return Arm(points, entry, bool(areas.zone[points.imag.astype(int), points.real.astype(int)].any()), tangled)


@cache
def _rim(height: int, width: int) -> Pixels:
    """The edge of the picture, once round."""
    xs, ys = np.arange(1, width - 1), np.arange(1, height - 1)
    return np.concatenate([xs + 1j, width - 2 + 1j * ys, xs[::-1] + 1j * (height - 2), 1 + 1j * ys[::-1]])


def _entries(contacts: Pixels, areas: Areas) -> list[complex]:
    if not len(contacts):
        return []
    runs = np.split(contacts, np.flatnonzero(np.abs(np.diff(contacts)) > areas.px(SLEEVE_GAP) / 2) + 1)
    if len(runs) > 1 and abs(runs[0][0] - runs[-1][-1]) <= areas.px(SLEEVE_GAP) / 2:
        runs = [np.concatenate([runs[-1], runs[0]]), *runs[1:-1]]
    widest = max(map(len, runs))
    return [complex(run.mean()) for run in runs if len(run) >= min(widest, areas.px(40))]


def _along_axis(points: Pixels, entry: complex, areas: Areas) -> Pixels:
    offsets = points - entry
    own = np.abs(offsets) < areas.px(160)
    for _ in range(2):
        axis = offsets[own].mean()
        placed = offsets / (axis / (abs(axis) or 1) or 1)
        own = (np.abs(placed.imag) < areas.px(ARM_WIDTH)) & (placed.real > -areas.px(ARM_WIDTH))
    return np.asarray(points[own])
