"""What stirs in the picture: nothing, arms, things that were put down, or the whole view."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.backdrop import Backdrop, Difference
from vision.table.blobs import Blobs, BlobSorter
from vision.table.miniature import grown, miniature, overlap, size_of, strongest, thumbnail
from vision.table.parking import Parking
from vision.table.spread import Spread
from vision.table.surface import Surface

NOTICEABLE = 11  # grey levels, in the thumbnail
EVERYWHERE = 0.4  # of the picture, which is more than arms can cover
CALM = 0.004  # of the picture in motion
CALM_FOR = 0.25  # seconds, before a wholly changed view is taken as it is


class Stirring:
    def __init__(self, pixels: Pixels, t: float) -> None:
        self.picture = miniature(pixels)
        self.backdrop = Backdrop(self.picture)
        self.nothing: Pixels = np.zeros(self.picture.shape[:2], np.uint8)
        self.blobs = Blobs(self.nothing, self.nothing, self.nothing)
        self.moving = self.solid = self.nothing
        self.bumped = False  # in this frame; the spread has been shifted along
        self.moved_at = t
        self._sorter = BlobSorter(size_of(pixels), t)
        self._parking = Parking(self.picture, self.nothing)
        self._thumbnail = thumbnail(pixels)
        self._at_rest = True

    def advance(self, pixels: Pixels, t: float, spread: Spread | None, surface: Surface | None) -> bool:
        """Take in a frame. False if it shows nothing new, which takes almost no work to tell."""
        small = thumbnail(pixels)
        self.bumped = False
        if self._at_rest and np.count_nonzero(strongest(cv2.absdiff(small, self._thumbnail)) > NOTICEABLE) < 3:
            self.blobs, self.moving = Blobs(self.nothing, self.nothing, self.nothing), self.nothing
            return False
        self._thumbnail, self.picture = small, miniature(pixels)
        difference = self._compare(spread)
        self.moving, self.solid = difference.moving, difference.solid
        if _share(self.moving) > CALM:
            self.moved_at = t
        if _share(difference.things) > EVERYWHERE:
            everything = cv2.bitwise_not(self.nothing)
            calm = t - self.moved_at >= CALM_FOR
            self.blobs = Blobs(self.nothing, *((self.nothing, everything) if calm else (everything, self.nothing)))
        else:
            self.blobs = self._sort(t, difference, surface)
        self._at_rest = not cv2.countNonZero(self.blobs.unsettled)
        if self._at_rest:
            self.backdrop.absorb()
        elif cv2.countNonZero(self.blobs.settled):
            self.backdrop.absorb(self.blobs.settled)
        return True

    def _sort(self, t: float, difference: Difference, surface: Surface | None) -> Blobs:
        piles = surface.areas.all if surface else self.nothing
        vacated = self._parking.vacated(difference.things, difference.now, difference.then, piles)
        if vacated is not None:
            difference = replace(difference, things=cv2.subtract(difference.things, vacated))
        blobs, parked = self._sorter.sort(t, difference, surface)
        if cv2.countNonZero(parked):
            self._parking.park(parked, difference.then)
        if vacated is None:
            return blobs
        return replace(blobs, settled=cv2.bitwise_or(blobs.settled, cv2.subtract(vacated, grown(blobs.unsettled, 2))))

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
        self.bumped, self._parking = True, Parking(self.picture, self.nothing)
        return self.backdrop.compare(self.picture)


def _share(mask: Pixels) -> float:
    return cv2.countNonZero(mask) / mask.size
