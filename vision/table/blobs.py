"""Sorting what differs from the table at rest: it is settled unless it moves or hangs on an arm."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import Hand
from vision.table.backdrop import Difference
from vision.table.miniature import grown

FURNITURE = 45.0  # seconds without the least movement, after which even an arm is a part of the table
MOVES, SMALLEST_ARM = 8, 80  # pixels of area
SURELY_A_HAND = 0.5


@dataclass(frozen=True)
class Blobs:
    arms: Pixels
    unsettled: Pixels  # arms, what they carry, and whatever else still moves
    settled: Pixels


class BlobSorter:
    def __init__(self, size: tuple[int, int], t: float) -> None:
        self._moved_at = np.full(size[::-1], t)

    def sort(self, t: float, difference: Difference, arms: Pixels, hands: Sequence[Hand]) -> Blobs:
        moving, things = difference.moving > 0, cv2.bitwise_or(difference.things, arms)
        self._moved_at[moving] = t
        count, labels = cv2.connectedComponents(things)

        def areas(where: Pixels) -> Pixels:
            return np.bincount(labels[where], minlength=count)

        area = areas(things > 0)
        moves = areas(moving) >= np.minimum(MOVES + area // 300, area // 2)
        # A thing that only looks like an arm would hide its pile, so it must also come from the edge or end in a hand.
        joined = np.zeros(count, bool)
        joined[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
        for hand in hands:
            if hand.presence >= SURELY_A_HAND:
                row, column = max(round(hand.fingers.imag) - 4, 0), max(round(hand.fingers.real) - 4, 0)
                joined[labels[row : row + 9, column : column + 9]] = True
        stirred = areas((self._moved_at > t - FURNITURE) & (things > 0)) > 0
        live = moves | (joined & stirred & (areas(arms > 0) >= SMALLEST_ARM))
        live[0] = False
        unsettled = (live * np.uint8(255)).take(labels)
        return Blobs(cv2.bitwise_and(arms, unsettled), unsettled, cv2.subtract(things, grown(unsettled, 2)))
