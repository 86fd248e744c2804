"""Searches the whole picture for cards that the people net has not marked, a strip at a time."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import cycle
from math import inf
from statistics import median

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader import CardReader, Index
from vision.reader.outputs import FINDER_RANK
from vision.table.registration import View

USUAL_RANK = 1 / 80  # of the picture's short side, when the table fills it
SCALES = (1.0, 1.65, 0.7, 2.7)
SMALLEST_RANK = 8.0  # pixels
STRIP, PAUSE = 110_000, 0.45  # pixels at the finder's scale, and seconds between two strips
LIKELY = 0.5  # presence
AROUND = 11  # heights of a rank, which reach to the far end of its card


@dataclass(frozen=True)
class Leads:
    where: Pixels  # a mask of the miniature
    rank_height: float  # in pixels of the frame


def rank_height(pixels: Pixels, scale: float) -> float:
    return max(min(pixels.shape[:2]) * USUAL_RANK * scale, SMALLEST_RANK)


class Sweep:
    def __init__(self, reader: CardReader) -> None:
        self._reader, self._scales = reader, cycle(SCALES)
        self._scale, self._left, self._swept_at = next(self._scales), 0, -inf
        self._found: list[Index] = []

    def advance(self, view: View, *, colourless: bool) -> Leads | None:
        """Gives what it has found each time that it has crossed the picture."""
        if view.t - self._swept_at < PAUSE:
            return None
        (rows, columns), height = view.pixels.shape[:2], rank_height(view.pixels, self._scale)
        left, self._swept_at = self._left, view.t
        self._left += round(STRIP * (height / FINDER_RANK) ** 2 / rows)
        found = self._reader.read_region(view.pixels, height, (left, 0, self._left, rows), colourless=colourless)
        self._found += [index for index in found if index.presence >= LIKELY]
        if self._left < columns:
            return None
        found, self._found, self._scale, self._left = self._found, [], next(self._scales), 0
        if len(found) < 2:
            return None
        where, shrink = np.zeros(view.picture.shape[:2], np.uint8), view.picture.shape[1] / columns
        for index in found:
            centre = round(index.x * shrink), round(index.y * shrink)
            cv2.circle(where, centre, round(AROUND * index.size * shrink), (255,), cv2.FILLED)
        return Leads(where, median(index.size for index in found))
