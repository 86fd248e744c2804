"""Where the bare table shows, which no index tells."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from engine.moves import Spot
from vision.frames import Pixels
from vision.quality import is_dark
from vision.table.cards.seen import SeenCard
from vision.table.miniature import contrast, grown, union, window_around
from vision.table.piles.card_map import CardMap
from vision.table.piles.palette import Palette, bins_of

GLARE = 0.6  # the share of a pile that is burnt out
FOREIGN = 0.08  # the share of a spot that may be unlike the table, with the spot still bare
PRINTED = 4  # times the share of rare colours in a printed cloth, which one spot of it may have
FAINTEST_EDGE = 16  # levels
INK_SHOWS = 0.02  # the same for the end of a card, of which on a white table only the index differs


class Surface:
    def __init__(self, cards: CardMap, people: Pixels) -> None:
        self._picture, self._people, self._faces = cards.projection.view.picture, people, cards.faces
        self.areas = cards.areas

    def is_bare(self, spot: Spot) -> bool:
        areas = self.areas
        neighbours = grown(union(area for other, area in areas.piles.items() if other is not spot), 2)
        free = cv2.bitwise_not(union([neighbours, areas.stock, self._people]))
        inner, outer = (cv2.bitwise_and(areas.spot(spot, margin), free) for margin in (-10, 8))
        return not self.glares(spot) and self._shows_table(inner, outer)

    def is_flush(self, spot: Spot, pile: Sequence[SeenCard]) -> bool:
        """Whether the table shows just beyond both ends of these cards, where a card beneath them would."""
        areas, clear = self.areas, [card for card in pile if card.reading.certainty > 0.5]
        if not clear:
            return False
        others = union([areas.stock, self._people, *(area for other, area in areas.piles.items() if other is not spot)])
        free = cv2.bitwise_not(grown(cv2.bitwise_or(others, areas.cards(clear)), 1))
        ends = (areas.beyond(card, way) for card in (clear[0], clear[-1]) for way in (1, -1))
        return all(self._like_table(cv2.bitwise_and(end, free), INK_SHOWS) for end in ends)

    def _shows_table(self, inner: Pixels, outer: Pixels) -> bool:
        """In the dark a card looks just like it."""
        return (self._like_table(inner) or self._featureless(outer)) and not is_dark(self._picture)

    def _like_table(self, patch: Pixels, foreign: float = FOREIGN) -> bool:
        bins = bins_of(self._colours(patch))
        return not len(bins) or float(np.mean(~self._table.holds(bins))) <= max(foreign, PRINTED * self._table.strays)

    def _colours(self, patch: Pixels) -> Pixels:
        window = window_around(patch) or np.s_[:0, :0]
        return np.asarray(self._picture[window].reshape(-1, 3).compress(patch[window].reshape(-1), axis=0))

    def _featureless(self, patch: Pixels) -> bool:
        """Under a sheen or a shadow the table has other colours, but still no edge."""
        edges = contrast(cv2.split(self._picture))[patch > 0]
        return bool(len(edges)) and float(np.percentile(edges, 98)) < FAINTEST_EDGE

    def glares(self, spot: Spot) -> bool:
        colours = self._colours(self.areas.piles[spot])
        return bool(len(colours)) and float(np.mean(colours.min(axis=1) >= 250)) > GLARE

    @cached_property
    def _table(self) -> Palette:
        around = cv2.subtract(self.areas.around, grown(cv2.bitwise_or(self._people, self._faces), self.areas.px(10)))
        return Palette(bins_of(self._colours(around)[::2]))
