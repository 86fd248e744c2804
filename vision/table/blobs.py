"""Sorting what differs from the table at rest: it is settled unless it moves or hangs on an arm."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.backdrop import Difference
from vision.table.miniature import grown

FURNITURE = 45.0  # seconds without the least movement, after which even an arm is a part of the table
FLOATS = 0.6  # the same for a hand with no arm to be seen
MOVES, SMALLEST_ARM = 8, 80  # pixels of area
EDGE = 2  # pixels


@dataclass(frozen=True)
class Blobs:
    arms: Pixels
    unsettled: Pixels  # arms, what they carry, and whatever else still moves
    settled: Pixels


class BlobSorter:
    def __init__(self, size: tuple[int, int], t: float) -> None:
        self._moved_at = np.full(size[::-1], t)

    def sort(self, t: float, difference: Difference, arms: Pixels) -> Blobs:
        moving, things = difference.moving > 0, cv2.bitwise_or(difference.things, arms)
        self._moved_at[moving] = t
        count, labels = cv2.connectedComponents(things)

        def areas(where: Pixels) -> Pixels:
            return np.bincount(labels[where], minlength=count)

        area = areas(things > 0)
        moves = areas(moving) >= np.minimum(MOVES + area // 300, area // 2)
        # A long fan can pass for an arm, and would then hide itself. It does not come in from the edge.
        entering = arms > 0
        entering[EDGE:-EDGE, EDGE:-EDGE] = False
        awake, just_moved = (areas((self._moved_at > t - still) & (things > 0)) > 0 for still in (FURNITURE, FLOATS))
        live = moves | ((areas(arms > 0) >= SMALLEST_ARM) & np.where(areas(entering) > 0, awake, just_moved))
        live[0] = False
        unsettled = (live * np.uint8(255)).take(labels)
        return Blobs(cv2.bitwise_and(arms, unsettled), unsettled, cv2.subtract(things, grown(unsettled, 2)))
