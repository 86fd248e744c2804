"""The room that the stock and each pile take up: as outlines in mm, and as masks of the miniature."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.cards.seen import CARD_LENGTH, CARD_WIDTH, SeenCard, outline
from vision.table.geometry import as_pairs, as_points, heading
from vision.table.miniature import grown, overlap, union, window_around
from vision.table.piles.layout import Layout
from vision.table.piles.sorting import LEGIBLE

ROOM_TO_GROW = 45.0  # mm around the piles in which an arm counts as being at the table
LANE = 290.0  # mm that a pile can grow by at once
SECTOR, FURTHER = 24.0, 170.0  # degrees to either side, and mm outward, within which a first card may be laid
IN_LANE = 7.0  # mm by which a pile counts as nearer than the lane of another
STOCK = 52.0  # mm from its centre to its corners
STICKS_OUT = (6.0, 18.0)  # mm past the end of a card, clear of its shadow
_ROUND = np.exp(2j * np.pi * np.arange(12) / 12)


class Areas:
    def __init__(
        self, projection: Projection, layout: Layout, piles: Mapping[Spot, Sequence[SeenCard]], stock: complex
    ):
        self.projection, self.layout, self.stock_at = projection, layout, stock
        self.px_per_mm = projection.miniature_scale
        self._legible = {s: [card for card in piles.get(s, ()) if card.reading.certainty > LEGIBLE] for s in SPOTS}
        self.outlines = {s: _corners(cards) or self.corners(s, -4) for s, cards in self._legible.items()}
        self._hulls = {spot: cv2.convexHull(as_pairs(np.array(corners))) for spot, corners in self.outlines.items()}
        self.piles = {spot: self._filled(as_points(hull)) for spot, hull in self._hulls.items()}
        self.stock = self._filled(stock + STOCK * _ROUND)
        self.all = union([*self.piles.values(), self.stock])

    @cached_property
    def zone(self) -> Pixels:
        return cv2.dilate(self.all, np.ones((2 * self.px(0.85 * ROOM_TO_GROW) + 1,) * 2, np.uint8))

    @cached_property
    def in_play(self) -> Pixels:
        """Where a hand may be laying a card."""
        return cv2.subtract(self.zone, cv2.subtract(self.stock, self.face_up))

    @cached_property
    def around(self) -> Pixels:
        """The table between and beside the piles."""
        return cv2.subtract(self.zone, grown(self.all, self.px(10)))

    def px(self, mm: float) -> int:
        return round(mm * self.px_per_mm)

    def corners(self, spot: Spot, margin: float = 0.0) -> list[complex]:
        """Of a card that lies on the spot's anchor and points outward."""
        return outline(self.layout.anchors[spot], self.layout.outward(spot), margin)

    def spot(self, spot: Spot, margin: float) -> Pixels:
        return self._filled(self.corners(spot, margin))

    def cards(self, pile: Sequence[SeenCard]) -> Pixels:
        return self._filled(_corners(pile))

    def beyond(self, card: SeenCard, way: int) -> Pixels:
        """The strip past one end of a card, where the index of a card fanned beneath it would show."""
        corners = (complex(CARD_LENGTH / 2 + out, side * CARD_WIDTH / 2) for out in STICKS_OUT for side in (1, -1))
        return self._filled([card.centre + corner * card.down * way for corner in corners])

    def room(self, spot: Spot) -> Pixels:
        """Where a card that is new to this spot may lie: further along its fan or, as the first, in its sector."""
        middle, anchor = self.layout.middle, self.layout.anchors[spot]
        if self._legible[spot]:
            start, way = self._lanes[spot]
            return self._filled([*outline(start, way, 35), *outline(start + way * LANE, way, 35)])
        rim = (anchor - middle + self.layout.outward(spot) * FURTHER) / heading(0)
        sector = self._filled([middle, *(middle + rim * heading(turn) for turn in (-SECTOR, 0, SECTOR))])
        return cv2.subtract(sector, cv2.bitwise_or(self.face_up, self.stock))

    def under(self, mask: Pixels, least: int = 6) -> set[Spot]:
        if overlap(mask, self.all) < least:
            return set()
        return {spot for spot, box in self._boxes.items() if box and overlap(mask[box], self.piles[spot][box]) >= least}

    @cached_property
    def _boxes(self) -> dict[Spot, tuple[slice, slice] | None]:
        return {spot: window_around(area) for spot, area in self.piles.items()}

    def distances(self, point: complex) -> dict[Spot | None, float]:
        """To each pile or the lane along which it would grow, and to the stock. It is zero on them."""
        distances: dict[Spot | None, float] = {None: max(abs(point - self.stock_at) - STOCK, 0)}
        for spot, (start, way) in self._lanes.items():
            along = (point - start) / way
            off_lane = abs(along - min(max(along.real, 0), LANE)) - CARD_WIDTH / 2
            off_pile = -cv2.pointPolygonTest(self._hulls[spot], (point.real, point.imag), True)
            distances[spot] = min(max(off_pile, 0), max(off_lane, 0) + IN_LANE)
        return distances

    def share_in_picture(self, spot: Spot) -> float:
        return self._shares_in_picture[spot]

    @cached_property
    def _shares_in_picture(self) -> dict[Spot, float]:
        """Of the corners of each top card, or of its place."""
        corners = [_corners(self._legible[spot][-1:]) or self.corners(spot) for spot in SPOTS]
        at, (height, width) = self.projection.to_miniature(np.array(corners)), self.all.shape
        inside = (at.real >= 0) & (at.real < width) & (at.imag >= 0) & (at.imag < height)
        return dict(zip(SPOTS, inside.mean(1).tolist(), strict=True))

    @cached_property
    def face_up(self) -> Pixels:
        """Where cards have been read, with a margin."""
        return grown(union([np.zeros_like(self.all), *(self.piles[s] for s in SPOTS if self._legible[s])]), 2)

    @cached_property
    def _lanes(self) -> dict[Spot, tuple[complex, complex]]:
        """Each pile's first card, and the way that it grows: as its fan runs, or else outward."""
        lanes = {}
        for spot, cards in self._legible.items():
            start = self.layout.anchors[spot]
            run = max((card.centre - start for card in cards), key=abs, default=0j)
            lanes[spot] = start, run / abs(run) if abs(run) > 35 else self.layout.outward(spot)
        return lanes

    def _filled(self, points: Sequence[complex] | Pixels) -> Pixels:
        corners = as_pairs(self.projection.to_miniature(np.array(points))).clip(-9999, 9999)
        mask = np.zeros(self.projection.view.picture.shape[:2], np.uint8)
        return cv2.fillConvexPoly(mask, cv2.convexHull(corners).round().astype(np.int32), (255,))


def _corners(cards: Sequence[SeenCard]) -> list[complex]:
    return [corner for card in cards for corner in outline(card.centre, card.down)]
