"""Telling arms from things that were put down: an arm comes in from the edge of the picture, or moves."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.backdrop import Difference
from vision.table.miniature import contrast, disc, grown, logarithm, overlap
from vision.table.shapes import EDGE, SMALLEST_PART, Blob, blobs_in
from vision.table.surface import Surface

IDLE_AT_THE_EDGE, FURNITURE = 1.5, 45.0  # seconds without the least movement, away from the piles and over them
FLOATS = 10.0  # the same for a hand with no arm to be seen
GHOSTLY, UNEVEN = 1.5, 3.0  # a ratio, and by how much a bare table differs from place to place
SMALLEST_HAND = 6500.0  # mm²
RIM = 30  # pixels
SMALLEST_MOVING_HAND = 250  # pixels of area


@dataclass(frozen=True)
class Blobs:
    arms: Pixels
    unsettled: Pixels  # arms, and whatever else still moves
    settled: Pixels


class BlobSorter:
    def __init__(self, size: tuple[int, int], t: float) -> None:
        self._moved_at = np.full(size[::-1], t)
        self._arms = np.zeros(size[::-1], np.uint8)

    def sort(self, t: float, difference: Difference, surface: Surface | None) -> tuple[Blobs, Pixels]:
        """Also gives a mask of the things that have settled at the edge."""
        self._moved_at[difference.moving > 0] = t
        arms, loose, settled, parked = (np.zeros_like(difference.things) for _ in range(4))
        entering: list[Blob] = []
        for blob in sorted(blobs_in(difference.things, difference.moving), key=lambda blob: not blob.at_edge):
            if not blob.at_edge:
                if arm := self._arm_of(blob, entering):
                    arm.join(blob, arms)
                kind = arms if arm or self._is_hand(blob, t, difference, surface) else loose if blob.moves else settled
            elif blob.moves or not _is_no_arm(blob.mask, self._still_for(blob.mask, t), difference, surface):
                kind = arms
                entering.append(blob)
            else:
                kind = parked
            cv2.bitwise_or(kind, blob.mask, kind)
        self._arms = arms
        unsettled = cv2.bitwise_or(arms, loose)
        return Blobs(arms, unsettled, cv2.subtract(cv2.bitwise_or(settled, parked), grown(unsettled, 2))), parked

    def _arm_of(self, part: Blob, entering: list[Blob]) -> Blob | None:
        """An arm of the table's own colour falls apart. Its parts lie in line, and move or rest together."""
        if part.area < SMALLEST_PART or not entering:
            return None
        before = self._arm_before(part)
        joined = [arm for arm in entering if overlap(arm.mask, before)]
        if not part.moves:
            return next((arm for arm in joined if not arm.moves and arm.points_at(part)), None)
        moving = [arm for arm in entering if arm.moves and arm.area >= SMALLEST_PART]
        in_line = [arm for arm in moving if arm.points_at(part)]
        return max(in_line or joined or (moving if len(moving) == 1 else []), key=lambda arm: arm.area, default=None)

    def _arm_before(self, part: Blob) -> Pixels:
        """The whole of the arm that was here in the last frame, if one was."""
        _, labels = cv2.connectedComponents(self._arms)
        own = np.bincount(labels[part.mask > 0]).argmax()
        return cv2.bitwise_and(self._arms, cv2.compare(labels, np.array([own], np.float64), cv2.CMP_EQ))

    def _still_for(self, blob: Pixels, t: float) -> float:
        return t - cv2.minMaxLoc(self._moved_at, blob)[1]

    def _is_hand(self, blob: Blob, t: float, difference: Difference, surface: Surface | None) -> bool:
        """A hand whose whole sleeve has the table's colour seems to float. It moves, or did a moment ago."""
        was_arm = overlap(blob.mask, self._arms) > blob.area // 4
        if blob.moves:
            return was_arm or blob.area >= SMALLEST_MOVING_HAND
        if not was_arm or surface is None or self._still_for(blob.mask, t) >= FLOATS:
            return False
        if overlap(self._arm_before(blob), difference.moving) >= SMALLEST_PART:
            return False  # the arm has gone on, and left this behind
        return surface.foreign_area(difference.now, cv2.bitwise_and(blob.mask, difference.solid)) >= SMALLEST_HAND


def _is_no_arm(blob: Pixels, still_for: float, difference: Difference, surface: Surface | None) -> bool:
    """For something that reaches the edge of the picture, and lies still."""
    over_piles = surface is not None and overlap(blob, surface.areas.zone) > 0
    if still_for >= (FURNITURE if over_piles else IDLE_AT_THE_EDGE):
        return True
    if still_for < 0.25 or (surface and over_piles and _shows_a_hand(blob, difference, surface)):
        return False
    if _is_ghost(blob, difference):
        return True
    return surface is not None and (
        _is_trick_of_light(blob, difference, surface) or _is_long_fan(blob, difference.now, surface)
    )


def _shows_a_hand(blob: Pixels, difference: Difference, surface: Surface) -> bool:
    """Among the piles, where the colours of table and cards are known."""
    part = cv2.bitwise_and(blob, surface.areas.zone)
    now, then = (surface.foreign_area(picture, part) for picture in (difference.now, difference.then))
    return now > 2 * then + SMALLEST_HAND / 2


def _is_trick_of_light(blob: Pixels, difference: Difference, surface: Surface) -> bool:
    """Only outlines, with nothing solid in them but perhaps a card."""
    solid = cv2.bitwise_and(difference.solid, cv2.bitwise_not(surface.like_paper(difference.now)))
    return overlap(blob, cv2.erode(solid, disc(2))) < surface.areas.px(20) ** 2


def _is_ghost(blob: Pixels, difference: Difference) -> bool:
    """Only the place where something used to be: it stands out from what is around it in the backdrop, and not now.

    It is judged where it enters the picture, since further in it may have run together with cards just laid.
    """
    entry = blob.copy()
    entry[EDGE:-EDGE, EDGE:-EDGE] = 0
    near_entry = cv2.dilate(entry, np.ones((2 * RIM + 1,) * 2, np.uint8))
    inside = cv2.bitwise_and(cv2.erode(blob, disc(1)), near_entry) > 0
    around = cv2.bitwise_and(cv2.subtract(grown(blob, 12), grown(blob, 1)), near_entry) > 0
    if not (inside.any() and around.any()):
        return False

    def stands_out(picture: Pixels) -> float:
        """In colour or in pattern. From the most alike of what is around, since a mug or a phone may lie beside it."""
        colours = logarithm(picture)
        looks = cv2.blur(cv2.merge([colours, contrast(colours)]), (7, 7))
        return float(np.percentile(np.linalg.norm(looks[around] - np.median(looks[inside], axis=0), axis=1), 25))

    return stands_out(difference.then) > GHOSTLY * stands_out(difference.now) + UNEVEN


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
