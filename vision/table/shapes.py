"""The separate shapes in a mask of the miniature."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.miniature import overlap

MOVES = 8  # pixels
EDGE = 2
SMALLEST_PART, LONGEST_GAP, HALF_A_HAND = 60, 110, 22  # pixels; the first is an area
SPLAY = 0.3  # by how much an arm's line is in doubt, for each pixel along it
JOINT = 9  # pixels wide


@dataclass(frozen=True, eq=False)
class Blob:
    mask: Pixels
    area: int
    centre: complex
    at_edge: bool
    moves: bool

    def points_at(self, other: Blob) -> bool:
        """Whether the other lies where this one would go on, as an arm that comes in from the edge."""
        if min(self.area, other.area) < SMALLEST_PART or abs(other.centre - self._nearest(other)) > LONGEST_GAP:
            return False
        offset = (other.centre - self.centre) / self._heading
        return offset.real > 0 and abs(offset.imag) < HALF_A_HAND + SPLAY * offset.real

    def join(self, other: Blob, mask: Pixels) -> None:
        """Draw the missing part between the two."""
        ends = [(round(end.real), round(end.imag)) for end in (self._nearest(other), other._nearest(self))]
        cv2.line(mask, ends[0], ends[1], (255,), JOINT)

    @cached_property
    def _points(self) -> Pixels:
        pixels = cv2.findNonZero(self.mask).reshape(-1, 2)
        return np.asarray(pixels[:, 0] + 1j * pixels[:, 1])

    @cached_property
    def _heading(self) -> complex:
        """Along itself if it is long enough to tell, and otherwise to the middle of the picture."""
        points, (height, width) = self._points, self.mask.shape
        inset = np.minimum.reduce([points.real, points.imag, width - 1 - points.real, height - 1 - points.imag])
        entry = complex(points[inset <= inset.min() + EDGE].mean())
        way = self.centre - entry if abs(self.centre - entry) > HALF_A_HAND else complex(width, height) / 2 - entry
        return way / abs(way)

    def _nearest(self, other: Blob) -> complex:
        return complex(self._points[np.abs(self._points - other.centre).argmin()])


def blobs_in(mask: Pixels, moving: Pixels) -> list[Blob]:
    count, labels, stats, centres = cv2.connectedComponentsWithStats(mask)
    height, width = labels.shape
    blobs = []
    for label in range(1, count):
        x, y, wide, high, area = stats[label].tolist()
        own = cv2.compare(labels, np.array([label], np.float64), cv2.CMP_EQ)
        moves = overlap(own, moving) >= min(MOVES + area // 300, area // 2)
        at_edge = min(x, y) < EDGE or x + wide > width - EDGE or y + high > height - EDGE
        blobs.append(Blob(own, area, complex(*centres[label]), at_edge, moves))
    return blobs
