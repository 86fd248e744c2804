"""What the table and the cards' paper look like, apart from any index."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from engine.moves import Spot
from vision.frames import Pixels
from vision.table.areas import Areas, union
from vision.table.cards import SeenCard
from vision.table.colours import Palette, bins_of
from vision.table.miniature import grown

GLARE = 0.6  # the share of a pile that is burnt out
FOREIGN = 0.08  # the share of a spot that may be unlike the table, with the spot still bare


class Surface:
    def __init__(self, backdrop: Pixels, areas: Areas, cards: Sequence[SeenCard]) -> None:
        self._backdrop, self._areas, self._cards = backdrop, areas, cards

    def is_bare(self, spot: Spot) -> bool:
        areas = self._areas
        neighbours = grown(union(area for other, area in areas.piles.items() if other is not spot), 2)
        patch = cv2.bitwise_and(areas.card_on(spot, margin=-10), cv2.bitwise_not(neighbours))
        bins = bins_of(self._backdrop[patch > 0])
        return not self.glares(spot) and (not len(bins) or float(np.mean(~self._table.holds(bins))) <= FOREIGN)

    def glares(self, spot: Spot) -> bool:
        colours = self._backdrop[self._areas.piles[spot] > 0]
        return bool(len(colours)) and float(np.mean(colours.min(axis=1) >= 250)) > GLARE

    @cached_property
    def paper(self) -> Pixels | None:
        """The colour of the cards' faces: the lightest point beside each index."""
        lightest = []
        for place in (mark.place / self._areas.shrink for card in self._cards for mark in card.marks):
            row, column = max(round(place.imag), 2), max(round(place.real), 2)
            patch = self._backdrop[row - 2 : row + 3, column - 2 : column + 3].reshape(-1, 3)
            if len(patch):
                lightest.append(patch[patch.sum(axis=1).argmax()])
        return np.median(lightest, axis=0) if lightest else None

    def like_paper(self, picture: Pixels) -> Pixels | None:
        return None if self.paper is None else cv2.inRange(picture, self.paper * 0.78, self.paper * 1.15 + 1)

    @cached_property
    def _table(self) -> Palette:
        around = cv2.bitwise_and(self._areas.zone, cv2.bitwise_not(grown(self._areas.all, self._areas.px(10))))
        return Palette(bins_of(self._backdrop[around > 0]), rarest=0.002, darker=1, lighter=1)
