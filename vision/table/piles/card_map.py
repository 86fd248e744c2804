"""The cards as they lie: read again where something has changed, and sorted into piles."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.reader import Index, Pose
from vision.table.calibration.calibrator import Calibrator, diagonals
from vision.table.calibration.plane import Projection
from vision.table.geometry import Points
from vision.table.miniature import grown, is_near, union
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.areas import Areas
from vision.table.piles.cards import CARD_LENGTH, CARD_WIDTH, SeenCard, cards_of, centres_of
from vision.table.piles.index_tracks import IndexTrack, IndexTracker
from vision.table.piles.layout import Layout
from vision.table.piles.layout_detector import LEGIBLE
from vision.table.piles.sorting import SAME_PLACE, sort_into_piles
from vision.table.piles.stock import StockTracker
from vision.table.piles.table_reader import TableReader
from vision.table.registration import View

SCALES = (1.0, 0.85, 1.15)  # each search of a pile takes the next, so that they do not all miss the same index
AROUND_A_HAND = 62.0  # mm to every side of a carried card's likely centre
SURE = 0.8  # the strength of an index
PLAIN = 0.99  # the certainty of a buried card that needs no second look
SAME_INDEX = 2.5  # mm


class CardMap:
    def __init__(self, view: View, calibrator: Calibrator, layout: Layout, tracks: Sequence[IndexTrack]) -> None:
        self.calibrator, self.layout, self.stock = calibrator, layout, StockTracker(layout.middle)
        self.projection: Projection = calibrator.projection(view)
        self.piles: dict[Spot, list[SeenCard]] = {}
        self._indices = IndexTracker()
        self._indices.all = list(tracks)
        self._faces: Pixels = np.zeros(view.picture.shape[:2], np.uint8)
        self.fingers: list[complex] = []  # of every hand in view
        self._searches = 0
        self._areas: Areas | None = None
        self._sort()

    @property
    def areas(self) -> Areas:
        if self._areas is None or self._areas.stock_at != self.stock.place:
            projection = self.calibrator.projection(self.projection.view.shed())  # as areas outlast their frame
            self._areas = Areas(projection, self.layout, self.piles, self.stock.place)
        return self._areas

    @property
    def occupied(self) -> set[Spot]:
        return {spot for spot, pile in self.piles.items() if any(card.glimpse.certainty >= LEGIBLE for card in pile)}

    def indices(self, spot: Spot) -> list[Index]:
        return [track.index for track in self._tracks_of([spot])]

    def advance(self, view: View, occlusion: Occlusion) -> None:
        self._faces = occlusion.faces
        self.projection = self.calibrator.projection(view)
        tips = np.array([hand.fingers for hand in occlusion.hands], complex)
        self.fingers = self.projection.from_miniature(tips).tolist() if len(tips) else []
        if view.shift is not None:
            self._areas = None

    def region(self, spots: Collection[Spot], changed: Pixels | None = None) -> Pixels:
        """Where these piles lay, and where something has changed that could be theirs."""
        areas = self.areas
        piles = union(areas.piles[spot] for spot in spots)
        if changed is not None and cv2.countNonZero(changed):
            near = cv2.dilate(piles, np.ones((2 * areas.px(60) + 1,) * 2, np.uint8))
            piles = cv2.bitwise_or(
                piles, cv2.bitwise_and(changed, union([near, self._faces_joined_to(piles), *map(areas.room, spots)]))
            )
        return grown(piles, areas.px(8))

    def surroundings(self, spots: Collection[Spot]) -> Pixels:
        """Where a card of these piles may have been missed: just beyond them, and on faces that nothing explains."""
        areas = self.areas
        unread = cv2.subtract(self._faces, cv2.bitwise_or(areas.face_up, areas.stock))
        return cv2.bitwise_or(grown(self.region(spots), areas.px(20)), self.region(spots, unread))

    def read_afresh(self, reader: TableReader, spots: Collection[Spot], region: Pixels) -> None:
        """For piles that have changed. What was read there before is only a hint of where to look."""
        sorted_already = set(map(id, self._tracks_of(SPOTS)))
        loose = [track for track in self._indices.all if id(track) not in sorted_already]
        points = self.projection.to_miniature(np.array([track.place for track in loose], complex)).tolist()
        self._indices.forget([track for track, at in zip(loose, points, strict=True) if is_near(region, at)])
        self._indices.forget(self._tracks_of(spots))
        self._search(reader, region)
        for stale in (self._tracks_of([spot]) for spot in SPOTS if spot in spots):
            missing = [
                old.index for old in stale if all(abs(old.place - new.place) > SAME_INDEX for new in self._indices.all)
            ]
            self._indices.add([index for index in reader.classify(missing) if index.presence >= 0.8])
        self._sort()
        self._seek_far_ends(reader, spots)

    def read_again(self, reader: TableReader, spots: Collection[Spot], region: Pixels | None) -> None:
        """Another look at the same cards and, given a region, a search of it for any that were missed."""
        renewed: dict[int, IndexTrack] = {}
        for pile in (self.piles[spot] for spot in SPOTS if spot in spots):
            doubted = (card for card in pile if card is pile[-1] or card.whole or card.glimpse.certainty < PLAIN)
            tracks = [track for card in doubted for track in card.tracks]
            averaged = self._indices.confirm(tracks, reader.classify([track.index for track in tracks]))
            renewed.update(zip(map(id, tracks), averaged, strict=True))
        if region is not None:
            self._search(reader, region)
        if not self._renew(renewed) or (region is not None and self._unsorted()):
            self._sort()
        self._seek_far_ends(reader, spots)

    def settle(self, spots: Collection[Spot]) -> None:
        """These piles lie at rest. The layout follows them, and their open cards refine the calibration."""
        legible = {
            s: [card for card in self.piles[s] if card.glimpse.certainty >= LEGIBLE] for s in SPOTS if s in spots
        }
        middle, old = self.layout.middle, self.calibrator.plane
        firsts = {s: min(cards, key=lambda card: abs(card.centre - middle)) for s, cards in legible.items() if cards}
        self.layout = self.layout.following(
            {spot: card.centre for spot, card in firsts.items() if not self._lies_on_unread(card, spot)}
        )
        self._areas = None
        if self.calibrator.learn(_diagonals([card for cards in legible.values() for card in cards])):

            def mapping(points: Points) -> Points:
                return self.calibrator.plane.to_table(old.to_picture(points))

            self._indices.move(mapping)
            self.layout, self.stock.place = self.layout.mapped(mapping), complex(mapping(np.array(self.stock.place)))
            self.projection = self.calibrator.projection(self.projection.view)
            self._sort()

    def cards_in(self, reader: TableReader, region: Pixels) -> list[SeenCard]:
        """Whatever a search finds. Nothing is kept of it."""
        found = reader.search(region, self.calibrator.deck.rank_height)
        return cards_of([IndexTrack(index) for index in found], self.calibrator.deck)

    def new_cards_around(self, reader: TableReader, point: complex) -> list[SeenCard]:
        """Those that do not lie there already. Nothing is kept of them."""
        deck = self.calibrator.deck
        buried = [each.place for pile in self.piles.values() for card in pile[:-1] for each in card.tracks]
        found = reader.search_around(point, AROUND_A_HAND, deck.rank_height, buried)
        tracks = [IndexTrack(index) for index in found if 0.8 < index.size / deck.rank_height < 1.4]
        return cards_of([track for track in tracks if not self._indices.holds(track)], deck)

    def _faces_joined_to(self, piles: Pixels) -> Pixels:
        """A fan may curve out of its lane."""
        count, found = cv2.connectedComponents(self._faces)
        labels = np.asarray(found, np.int32)
        joined = np.zeros(count, np.uint8)
        joined[labels[(piles > 0) & (self._faces > 0)]] = 255
        return grown(joined[labels], 2)

    def _lies_on_unread(self, card: SeenCard, spot: Spot) -> bool:
        """Whether faces stick out from under it towards the spot, as those of a fan that is squeezed up do."""
        back = (self.layout.anchors[spot] - card.centre) / card.down
        if spot not in self.layout.known or abs(back) < SAME_PLACE:
            return False
        to_edge = back / max(2 * abs(back.real) / CARD_LENGTH, 2 * abs(back.imag) / CARD_WIDTH)
        return self._on_paper(np.array([card.centre + (to_edge + SAME_PLACE * back / abs(back)) * card.down]))

    def _on_paper(self, points: Points) -> bool:
        return all(is_near(self._faces, at) for at in self.projection.to_miniature(points).tolist())

    def _tracks_of(self, spots: Collection[Spot]) -> list[IndexTrack]:
        return [track for spot in spots for card in self.piles[spot] for track in card.tracks]

    def _search(self, reader: TableReader, region: Pixels) -> None:
        height = self.calibrator.deck.rank_height
        self._searches += 1
        sure = [track.place for track in self._indices.all if track.strength > SURE]  # no search could replace these
        found = reader.search(region, height * SCALES[self._searches % len(SCALES)], sure)
        sized = [IndexTrack(index) for index in found if 0.7 < index.size / height < 1.4]
        # The tips of a hand of cards stick out from under the fingers that hold it.
        lying = (each for each in sized if any(map(reader.is_clear, centres_of(each, self.calibrator.deck))))
        self._indices.add([track.index for track in lying])

    def _seek_far_ends(self, reader: TableReader, spots: Collection[Spot]) -> None:
        """Where no card shows both ends, look just where each one's other end would be."""
        found = []
        for pile in (self.piles[spot] for spot in SPOTS if spot in spots):
            if not any(card.whole for card in pile):
                tracks = [card.tracks[0] for card in pile]
                ends = [
                    (2 * at - each.place, each.index)
                    for each in tracks
                    for at in centres_of(each, self.calibrator.deck)
                ]
                poses = [Pose(end.real, end.imag, index.angle + 180, index.size) for end, index in ends]
                found += [index for index in reader.classify(poses) if index.presence > 0.5]
        if found:
            self._indices.add(found)
            self._sort()

    def _renew(self, tracks: Mapping[int, IndexTrack]) -> bool:
        """Puts newer tracks, each by its forerunner's id, in the cards. False if one no longer reads as it did."""
        piles, alike = {}, True
        for spot, pile in self.piles.items():
            piles[spot] = list(pile)
            for number, card in enumerate(pile):
                if any(id(track) in tracks for track in card.tracks):
                    new = replace(card, tracks=tuple(tracks.get(id(track), track) for track in card.tracks))
                    sure = min(track.strength for each in (card, new) for track in each.tracks) > SURE
                    piles[spot][number], alike = new, alike and sure and new.glimpse.kind == card.glimpse.kind
        self.piles = piles if alike else self.piles
        return alike

    def _unsorted(self) -> bool:
        """Whether any index is in no pile, or the reverse."""
        return set(map(id, self._indices.all)) != set(map(id, self._tracks_of(SPOTS)))

    def _sort(self) -> None:
        known = [card for pile in self.piles.values() for card in pile]
        cards = cards_of(self._indices.all, self.calibrator.deck, known)
        self.piles = sort_into_piles(cards, self.layout, self.piles, self._on_paper, self.fingers)
        self._areas = None


def _diagonals(cards: Sequence[SeenCard]) -> Iterator[tuple[Index, Index]]:
    for card in cards:
        yield from diagonals([track.index for track in card.tracks])[:1]
