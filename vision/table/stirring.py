"""What stirs in the picture: nothing, arms, things that were put down, or the whole view."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import Hand, HandFinder
from vision.table.backdrop import Backdrop, Difference
from vision.table.blobs import Blobs, BlobSorter
from vision.table.miniature import miniature, overlap, size_of, strongest, thumbnail
from vision.table.spread import Spread

NOTICEABLE = 11  # grey levels, in the thumbnail
EVERYWHERE = 0.4  # of the picture, which is more than arms can cover
CALM = 0.004  # of the picture in motion
CALM_FOR = 0.25  # seconds, before a wholly changed view is taken as it is
RESTING_LOOK = 1.0  # seconds between looks at an arm that lies still


class Stirring:
    def __init__(self, finder: HandFinder, pixels: Pixels, t: float) -> None:
        self.picture = miniature(pixels)
        self.backdrop = Backdrop(self.picture)
        self.nothing: Pixels = np.zeros(self.picture.shape[:2], np.uint8)
        self.blobs = Blobs(self.nothing, self.nothing, self.nothing)
        self.hands: list[Hand] = []
        self.moving = self.nothing
        self.bumped = False  # in this frame; the spread has been shifted along
        self.moved_at = t
        self._finder, self._sorter = finder, BlobSorter(size_of(pixels), t)
        self._thumbnail = thumbnail(pixels)
        self._at_rest, self._looked_at = True, t

    def advance(self, pixels: Pixels, t: float, spread: Spread | None) -> bool:
        """Take in a frame. False if it shows nothing new and no arm, which takes almost no work to tell."""
        small = thumbnail(pixels)
        self.bumped = False
        if np.count_nonzero(strongest(cv2.absdiff(small, self._thumbnail)) > NOTICEABLE) < 3 and self._can_wait(t):
            self.blobs, self.moving = replace(self.blobs, settled=self.nothing), self.nothing
            return not self._at_rest
        self._thumbnail, self.picture, self._looked_at = small, miniature(pixels), t
        difference = self._compare(spread)
        self.moving = difference.moving
        if _share(self.moving) > CALM:
            self.moved_at = t
        self.blobs, self.hands = self._sort(t, difference)
        self._at_rest = not cv2.countNonZero(self.blobs.unsettled)
        if self._at_rest:
            self.backdrop.absorb()
        elif cv2.countNonZero(self.blobs.settled):
            self.backdrop.absorb(self.blobs.settled)
        return True

    def _can_wait(self, t: float) -> bool:
        arms_lie_still = bool(self.hands) and not cv2.countNonZero(self.moving)
        return self._at_rest or (arms_lie_still and t - self._looked_at < RESTING_LOOK)

    def _sort(self, t: float, difference: Difference) -> tuple[Blobs, list[Hand]]:
        if _share(difference.things) > EVERYWHERE:
            everything = cv2.bitwise_not(self.nothing)
            calm = t - self.moved_at >= CALM_FOR
            return Blobs(self.nothing, *((self.nothing, everything) if calm else (everything, self.nothing))), []
        arms, hands = self._finder.find(self.picture, self.backdrop.picture, difference.things)
        blobs = self._sorter.sort(t, difference, arms)
        return blobs, [hand for hand in hands if _is_near(blobs.unsettled, hand.fingers)]

    def _compare(self, spread: Spread | None) -> Difference:
        difference = self.backdrop.compare(self.picture)
        if spread is None or overlap(difference.things, spread.areas.stock) < 10:
            return difference
        occupied = spread.occupied
        if len(spread.areas.under(difference.things) & occupied) < max(len(occupied) - 1, 3):
            return difference
        if (transform := self.backdrop.follow_bump(spread.areas.zone)) is None:
            return difference
        spread.shift(transform)
        self.bumped = True
        return self.backdrop.compare(self.picture)


def _is_near(mask: Pixels, point: complex, reach: int = 10) -> bool:
    top, left = max(round(point.imag) - reach, 0), max(round(point.real) - reach, 0)
    return bool(mask[top : top + 2 * reach, left : left + 2 * reach].any())


def _share(mask: Pixels) -> float:
    return cv2.countNonZero(mask) / mask.size
