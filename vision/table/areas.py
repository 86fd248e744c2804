"""The parts of the miniature that the stock and each pile take up."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.table.cards import CARD_LENGTH, CARD_WIDTH, SeenCard, outline
from vision.table.layout import Layout
from vision.table.miniature import grown, overlap

ROOM_TO_GROW = 45.0  # mm around the piles in which an arm counts as being at the table
LANE_START, LANE_LENGTH = 130.0, 420.0
WITHIN_TOUCH, AS_NEAR = 32.0, 7.0  # mm from a pile, and by which two distances must differ
STICKS_OUT = (6.0, 18.0)  # mm past the end of a card, clear of its shadow


class Areas:
    def __init__(self, layout: Layout, piles: Mapping[Spot, Sequence[SeenCard]], size: tuple[int, int], shrink: float):
        self.layout, self.shrink, self._size = layout, shrink, size
        self.px_per_mm = layout.px_per_mm / shrink
        self._hulls = {spot: self._hull(self._corners(spot, piles.get(spot, ()))) for spot in SPOTS}
        self.piles = {spot: self._filled(hull) for spot, hull in self._hulls.items()}
        self.stock = self.card_on(None, margin=8)
        self.all = union([*self.piles.values(), self.stock])
        self.zone = grown(self.all, self.px(ROOM_TO_GROW))

    def px(self, mm: float) -> int:
        return round(mm * self.px_per_mm)

    def card_on(self, spot: Spot | None, margin: float) -> Pixels:
        return self._filled(self._hull(self.layout.corners(spot, margin)))

    def cards(self, pile: Sequence[SeenCard]) -> Pixels:
        return self._filled(self._hull(self._outlines(pile)))

    def beyond(self, card: SeenCard, way: int) -> Pixels:
        """The strip past one end of a card, where the index of a card fanned beneath it would show."""
        step = card.down * way * self.layout.px_per_mm
        corners = (complex(CARD_LENGTH / 2 + out, side * CARD_WIDTH / 2) for out in STICKS_OUT for side in (1, -1))
        return self._filled(self._hull([card.centre + corner * step for corner in corners]))

    @cached_property
    def back(self) -> Pixels:
        """The middle of the stock, clear of its border."""
        return self.card_on(None, margin=-14)

    @cached_property
    def lanes(self) -> list[Pixels]:
        """The strips along which the piles can grow."""
        layout = self.layout
        ends = {spot: layout.outward(spot) * LANE_LENGTH * layout.px_per_mm for spot in SPOTS}
        starts = {spot: layout.corners(spot, 35) for spot in SPOTS}
        return [self._filled(self._hull([*starts[s], *(corner + ends[s] for corner in starts[s])])) for s in SPOTS]

    def under(self, mask: Pixels, least: int = 6) -> set[Spot]:
        if overlap(mask, self.all) < least:
            return set()
        return {spot for spot, area in self.piles.items() if overlap(mask, area) >= least}

    def near(self, point: complex, mm: float) -> set[Spot]:
        """The piles within this distance of a point of the miniature."""
        distances = {s: -cv2.pointPolygonTest(hull, (point.real, point.imag), True) for s, hull in self._hulls.items()}
        return {spot for spot, distance in distances.items() if distance <= mm * self.px_per_mm}

    def touched_at(self, point: complex) -> frozenset[Spot]:
        """The pile that fingers at this point are on, or would add to. It is two only between two."""
        at, layout = self.from_stock(point), self.layout
        distances = {}
        for spot, hull in self._hulls.items():
            along = at / layout.outward(spot)
            off_lane = abs(along - min(max(along.real, LANE_START), LANE_LENGTH)) - CARD_WIDTH / 2
            off_pile = -cv2.pointPolygonTest(hull, (point.real, point.imag), True) / self.px_per_mm
            distances[spot] = min(max(off_pile, 0), max(off_lane, 0) + AS_NEAR)
        within = min(min(distances.values()) + AS_NEAR, WITHIN_TOUCH)
        return frozenset(spot for spot, distance in distances.items() if distance < within)

    def from_stock(self, point: complex) -> complex:
        """In mm, for a point of the miniature."""
        return (point - self.layout.centre / self.shrink) / self.px_per_mm

    def _corners(self, spot: Spot, pile: Sequence[SeenCard]) -> list[complex]:
        corners = self._outlines([card for card in pile if card.glimpse.certainty > 0.5])
        return corners + self.layout.corners(spot, margin=-22 if corners else -4)

    def _outlines(self, pile: Sequence[SeenCard]) -> list[complex]:
        return [corner for card in pile for corner in outline(card.centre, card.down, self.layout.px_per_mm)]

    def _hull(self, points: Sequence[complex]) -> Pixels:
        return cv2.convexHull(
            np.array([(point.real, point.imag) for point in points], np.float32) / np.float32(self.shrink)
        )

    def _filled(self, hull: Pixels) -> Pixels:
        mask = np.zeros(self._size[::-1], np.uint8)
        return cv2.fillConvexPoly(mask, np.round(hull).astype(np.int32), (255,))


def union(masks: Iterable[Pixels]) -> Pixels:
    return reduce(cv2.bitwise_or, masks)
