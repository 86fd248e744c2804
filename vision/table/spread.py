"""The cards as they lie: read again where something has changed, and sorted into piles."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from engine.moves import CORNERS, SIDES, SPOTS, Spot
from vision.frames import Pixels
from vision.reader import CardReader, Pose
from vision.table.areas import Areas, union
from vision.table.cards import Mark, SeenCard, cards_of
from vision.table.layout import CLEAR, Layout, refitted
from vision.table.marks import Marks, moved
from vision.table.miniature import grown, size_of
from vision.table.piles import sort_into_piles

SCALES = (1.0, 0.85, 1.15)  # each search of a pile takes the next, so that they do not all miss the same index
GLANCE = 62.0  # mm to every side of a card's likely centre
CREEP = 0.1  # the share of a misplacement by which the layout follows the cards


class Spread:
    def __init__(self, reader: CardReader, layout: Layout, marks: Sequence[Mark], pixels: Pixels) -> None:
        self._reader = reader
        self._size = size_of(pixels)
        self._shrink = pixels.shape[1] / self._size[0]
        self._marks = Marks()
        self._marks.all = list(marks)
        self._searches = 0
        self.piles: dict[Spot, list[SeenCard]] = {}
        self._sort(layout)

    @property
    def layout(self) -> Layout:
        return self.areas.layout

    @property
    def occupied(self) -> set[Spot]:
        return {spot for spot, pile in self.piles.items() if any(card.glimpse.certainty >= CLEAR for card in pile)}

    def region(self, spots: Collection[Spot], changed: Pixels) -> Pixels:
        """Where these piles lay, and where something has changed that could be theirs."""
        areas = self.areas
        piles = union(areas.piles[spot] for spot in spots)
        if not cv2.countNonZero(changed):
            return grown(piles, areas.px(8))
        near = cv2.dilate(piles, np.ones((2 * areas.px(60) + 1,) * 2, np.uint8))
        within = union([near, *(areas.lanes[SPOTS.index(spot)] for spot in spots)])
        return grown(cv2.bitwise_or(piles, cv2.bitwise_and(changed, within)), areas.px(8))

    def read_afresh(self, pixels: Pixels, spots: Collection[Spot], region: Pixels) -> None:
        """For piles that have changed. What was read there before is only a hint of where to look."""
        others = {id(mark) for spot in SPOTS if spot not in spots for card in self.piles[spot] for mark in card.marks}
        stale = [mark for mark in self._within(region) if id(mark) not in others] + self._marks_of(spots)
        self._marks.forget(stale)
        self._search(pixels, region)
        missing = [old.index for old in stale if all(abs(old.place - new.place) > 4 for new in self._marks.all)]
        self._marks.add([index for index in self._reader.classify(pixels, missing) if index.presence >= CLEAR])
        self._sort(self.layout)
        self._seek_far_ends(pixels, spots)
        self._follow_creep()

    def read_again(self, pixels: Pixels, spots: Collection[Spot], region: Pixels | None) -> None:
        """Another look at the same cards and, given a region, a search of it for any that were missed."""
        marks = self._marks_of(spots)
        self._marks.confirm(marks, self._reader.classify(pixels, [mark.index for mark in marks]))
        if region is not None:
            self._search(pixels, region)
        self._sort(self.layout)
        self._seek_far_ends(pixels, spots)

    def glance(self, pixels: Pixels, point: complex) -> list[SeenCard]:
        """The cards around a point of the miniature that do not lie there already. Nothing is kept of them."""
        deck, middle = self.layout.deck, (point + 0.5 + 0.5j) * self._shrink
        corner = GLANCE * deck.px_per_mm * (1 + 1j)
        first, last = middle - corner, middle + corner
        box = round(first.real), round(first.imag), round(last.real), round(last.imag)
        marks = [Mark(index) for index in self._reader.read_region(pixels, deck.rank_height, box)]
        sized = [mark for mark in marks if 0.8 < mark.index.size / deck.rank_height < 1.4]
        return cards_of([mark for mark in sized if not self._marks.holds(mark)], deck)

    def shift(self, transform: Pixels) -> None:
        """Follow a bump, given as a transform of the miniature."""
        full_size = transform * (1, 1, self._shrink)
        self._marks.all = [moved(mark, full_size) for mark in self._marks.all]
        self._sort(self.layout.transformed(full_size))

    def _marks_of(self, spots: Collection[Spot]) -> list[Mark]:
        return [mark for spot in spots for card in self.piles[spot] for mark in card.marks]

    def _within(self, region: Pixels) -> list[Mark]:
        def inside(place: complex) -> bool:
            row, column = int(place.imag / self._shrink), int(place.real / self._shrink)
            return 0 <= row < region.shape[0] and 0 <= column < region.shape[1] and bool(region[row, column])

        return self._marks.within(inside)

    def _search(self, pixels: Pixels, region: Pixels) -> None:
        if cv2.countNonZero(region):
            mask = cv2.resize(region, (pixels.shape[1], pixels.shape[0]), interpolation=cv2.INTER_NEAREST)
            height = self.layout.deck.rank_height
            self._searches += 1
            found = self._reader.read_region(pixels, height * SCALES[self._searches % len(SCALES)], mask=mask)
            self._marks.add([index for index in found if 0.7 < index.size / height < 1.4])

    def _seek_far_ends(self, pixels: Pixels, spots: Collection[Spot]) -> None:
        """Where no card shows both ends, look just where each one's other end would be."""
        deck, poses = self.layout.deck, []
        for spot in spots:
            if not any(card.whole for card in self.piles[spot]):
                for card in self.piles[spot]:
                    mark = card.marks[0]
                    ends = [2 * centre - mark.place for centre in deck.centres(mark)]
                    poses += [Pose(end.real, end.imag, mark.index.angle + 180, mark.index.size) for end in ends]
        if found := [index for index in self._reader.classify(pixels, poses) if index.presence > 0.5]:
            self._marks.add(found)
            self._sort(self.layout)

    def _follow_creep(self) -> None:
        occupied, layout = self.occupied, self.layout
        if occupied >= set(SIDES):
            clear = [card for pile in self.piles.values() for card in pile if card.glimpse.certainty >= CLEAR]
            fitted = refitted(layout, clear)
            share = 1.0 if len(clear) == len(SIDES) and not occupied & set(CORNERS) else CREEP
            centre = layout.centre + share * (fitted.centre - layout.centre)
            north = layout.north + share * ((fitted.north - layout.north + 180) % 360 - 180)
            radius = layout.radius + share * (fitted.radius - layout.radius)
            self.areas = Areas(
                replace(layout, centre=centre, north=north, radius=radius), self.piles, self._size, self._shrink
            )

    def _sort(self, layout: Layout) -> None:
        self.piles = sort_into_piles(cards_of(self._marks.all, layout.deck), layout, self.piles)
        self.areas = Areas(layout, self.piles, self._size, self._shrink)
