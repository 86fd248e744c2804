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
from vision.table.miniature import disc, grown

GLARE = 0.6  # the share of a pile that is burnt out
FOREIGN = 0.08  # the share of a spot that may be unlike the table, with the spot still bare
INK_SHOWS = 0.02  # the same for the end of a card, of which on a white table only the index differs
SAME_TINT, DEEPEST_SHADE = 1.1, 0.5  # ratios
STOCK_SHOWS = 0.05  # the same for the stock, of whose back only the border may differ from the cloth


class Surface:
    def __init__(self, backdrop: Pixels, areas: Areas, cards: Sequence[SeenCard]) -> None:
        self._backdrop, self.areas, self._cards = backdrop, areas, cards

    def is_bare(self, spot: Spot) -> bool:
        areas = self.areas
        neighbours = grown(union(area for other, area in areas.piles.items() if other is not spot), 2)
        patch = cv2.bitwise_and(areas.card_on(spot, margin=-10), cv2.bitwise_not(neighbours))
        return not self.glares(spot) and self._like_table(patch)

    def is_flush(self, spot: Spot, pile: Sequence[SeenCard]) -> bool:
        """Whether the table shows just beyond both ends of these cards, where a card beneath them would."""
        areas, clear = self.areas, [card for card in pile if card.glimpse.certainty > 0.5]
        if not clear:
            return False
        others = union([areas.stock, *(area for other, area in areas.piles.items() if other is not spot)])
        free = cv2.bitwise_not(grown(cv2.bitwise_or(others, areas.cards(clear)), 1))
        ends = (areas.beyond(card, way) for card in (clear[0], clear[-1]) for way in (1, -1))
        return all(self._like_table(cv2.bitwise_and(end, free), INK_SHOWS) for end in ends)

    @cached_property
    def stock_is_gone(self) -> bool:
        return self._like_table(self.areas.card_on(None, margin=0), STOCK_SHOWS)

    def _like_table(self, patch: Pixels, foreign: float = FOREIGN) -> bool:
        bins = bins_of(self._backdrop[patch > 0])
        return not len(bins) or float(np.mean(~self._table.holds(bins))) <= foreign

    def glares(self, spot: Spot) -> bool:
        colours = self._backdrop[self.areas.piles[spot] > 0]
        return bool(len(colours)) and float(np.mean(colours.min(axis=1) >= 250)) > GLARE

    @cached_property
    def _paper(self) -> Pixels | None:
        """The colour of the cards' faces: the lightest point beside each index."""
        lightest = []
        for place in (mark.place / self.areas.shrink for card in self._cards for mark in card.marks):
            row, column = max(round(place.imag), 2), max(round(place.real), 2)
            patch = self._backdrop[row - 2 : row + 3, column - 2 : column + 3].reshape(-1, 3)
            if len(patch):
                lightest.append(patch[patch.sum(axis=1).argmax()])
        return np.median(lightest, axis=0) if lightest else None

    def like_paper(self, picture: Pixels) -> Pixels:
        if self._paper is None:
            return np.zeros(picture.shape[:2], np.uint8)
        return cv2.inRange(picture, self._paper * 0.78, self._paper * 1.15 + 1)

    def _like_shaded_paper(self, picture: Pixels) -> Pixels:
        if self._paper is None:
            return np.zeros(picture.shape[:2], np.uint8)
        ratios = (picture + np.float32(8)) / (self._paper + 8).astype(np.float32)
        most, least = ratios.max(axis=2), ratios.min(axis=2)
        return np.where((most < SAME_TINT * least) & (least > DEEPEST_SHADE), np.uint8(255), np.uint8(0))

    def foreign_area(self, picture: Pixels, mask: Pixels) -> float:
        """How many mm² of the mask are neither table, nor paper, nor the stock."""
        areas = self.areas
        foreign = cv2.bitwise_and(mask, cv2.bitwise_not(cv2.bitwise_or(self._like_shaded_paper(picture), areas.stock)))
        inside = foreign > 0
        foreign[inside] = ~self._table.holds(bins_of(picture[inside]))
        return cv2.countNonZero(cv2.morphologyEx(foreign, cv2.MORPH_OPEN, disc(3))) / areas.px_per_mm**2

    @cached_property
    def _table(self) -> Palette:
        around = cv2.bitwise_and(self.areas.zone, cv2.bitwise_not(grown(self.areas.all, self.areas.px(10))))
        return Palette(bins_of(self._backdrop[around > 0]))
