"""Telling arms from things that were put down: an arm comes in from the edge of the picture, or moves."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.backdrop import Difference
from vision.table.miniature import contrast, disc, grown, logarithm, overlap
from vision.table.surface import Surface

IDLE_AT_THE_EDGE, FURNITURE = 1.5, 45.0  # seconds without the least movement, away from the piles and over them
MOVES = 8  # pixels
GHOSTLY = 2.0  # times more outline lost than gained
SMALLEST_HAND = 6500.0  # mm²
EDGE, RIM = 2, 20  # pixels


@dataclass(frozen=True)
class Blobs:
    arms: Pixels
    unsettled: Pixels  # arms, and whatever else still moves
    settled: Pixels


class BlobSorter:
    def __init__(self, size: tuple[int, int], t: float) -> None:
        self._moved_at = np.full(size[::-1], t)
        self._arms = np.zeros(size[::-1], np.uint8)

    def sort(self, t: float, difference: Difference, surface: Surface | None) -> Blobs:
        self._moved_at[difference.moving > 0] = t
        arms, loose, settled = (np.zeros_like(difference.things) for _ in range(3))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(difference.things)
        height, width = labels.shape
        for label in range(1, count):
            x, y, wide, high, area = stats[label].tolist()
            blob = cv2.compare(labels, np.array([label], np.float64), cv2.CMP_EQ)
            moves = overlap(blob, difference.moving) >= min(MOVES + area // 300, area // 2)
            at_edge = min(x, y) < EDGE or x + wide > width - EDGE or y + high > height - EDGE
            if not at_edge:
                # A hand whose sleeve has the table's own colour seems to float, but it was an arm a moment ago.
                was_arm = overlap(blob, self._arms) > area // 4
                if moves:
                    kind = arms if was_arm else loose
                else:
                    kind = arms if was_arm and self._is_hand(blob, t, difference, surface) else settled
            elif moves:
                kind = arms
            else:
                kind = settled if _is_no_arm(blob, self._still_for(blob, t), difference, surface) else arms
            cv2.bitwise_or(kind, blob, kind)
        self._arms = arms
        unsettled = cv2.bitwise_or(arms, loose)
        return Blobs(arms, unsettled, cv2.bitwise_and(settled, cv2.bitwise_not(grown(unsettled, 2))))

    def _still_for(self, blob: Pixels, t: float) -> float:
        return t - cv2.minMaxLoc(self._moved_at, blob)[1]

    def _is_hand(self, blob: Pixels, t: float, difference: Difference, surface: Surface | None) -> bool:
        if surface is None or self._still_for(blob, t) >= FURNITURE:
            return False
        return surface.foreign_area(difference.now, cv2.bitwise_and(blob, difference.solid)) >= SMALLEST_HAND


def _is_no_arm(blob: Pixels, still_for: float, difference: Difference, surface: Surface | None) -> bool:
    """For something that reaches the edge of the picture, and lies still."""
    over_piles = surface is not None and overlap(blob, surface.areas.zone) > 0
    if still_for >= (FURNITURE if over_piles else IDLE_AT_THE_EDGE):
        return True
    if still_for < 0.25:
        return False
    if _is_ghost(blob, difference):
        return True
    return surface is not None and (
        _is_trick_of_light(blob, difference, surface) or _is_long_fan(blob, difference.now, surface)
    )


def _is_trick_of_light(blob: Pixels, difference: Difference, surface: Surface) -> bool:
    """Only outlines, with nothing solid in them but perhaps a card."""
    solid = cv2.bitwise_and(difference.solid, cv2.bitwise_not(surface.like_paper(difference.now)))
    return overlap(blob, cv2.erode(solid, disc(2))) < surface.areas.px(20) ** 2


def _is_ghost(blob: Pixels, difference: Difference) -> bool:
    """Only the place where something used to be: its outline is in the backdrop, and not in the picture.

    It is judged where it enters the picture, since further in it may have run together with cards just laid.
    """
    entry = blob.copy()
    entry[EDGE:-EDGE, EDGE:-EDGE] = 0
    near_entry = cv2.dilate(entry, np.ones((2 * RIM + 1,) * 2, np.uint8))
    outline = cv2.bitwise_and(cv2.subtract(blob, cv2.erode(blob, disc(3))), near_entry)
    now, then = (contrast(logarithm(picture)) for picture in (difference.now, difference.then))
    gained, lost = (cv2.mean(cv2.subtract(one, other), outline)[0] for one, other in ((now, then), (then, now)))
    return lost > GHOSTLY * gained


def _is_long_fan(blob: Pixels, picture: Pixels, surface: Surface) -> bool:
    """Cards that reach the edge of the picture: in one pile's lane, and paper from end to end, as no sleeved arm is."""
    areas = surface.areas
    if not any(overlap(blob, lane) > 0.9 * cv2.countNonZero(blob) for lane in areas.lanes):
        return False
    rows, columns = np.nonzero(blob)
    outward = np.argsort(np.abs(columns + 1j * rows - areas.layout.centre / areas.shrink))
    return all(
        third.size and third.mean() > 0.3
        for third in np.array_split(surface.like_paper(picture)[rows, columns][outward] > 0, 3)
    )
