"""The cards as they lie: read again where something has changed, and sorted into piles."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from engine.cards import Card
from engine.moves import SIDES, SPOTS, Spot
from vision.frames import Pixels
from vision.reader import Index
from vision.table.calibration.calibrator import Calibrator, diagonals
from vision.table.calibration.plane import Projection
from vision.table.cards.index_tracks import SAME_INDEX, IndexTrack, IndexTracker
from vision.table.cards.seen import CARD_LENGTH, CARD_WIDTH, LEGIBLE, SeenCard, cards_of, centres_of
from vision.table.cards.table_reader import TableReader
from vision.table.geometry import Place, Points
from vision.table.miniature import grown, is_near, overlap, union
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.areas import Areas
from vision.table.piles.bystanders import Bystanders
from vision.table.piles.landmarks import FEWEST, Landmarks
from vision.table.piles.layout import Layout
from vision.table.piles.sorting import SAME_PLACE, sort_into_piles
from vision.table.piles.stock import Stock
from vision.table.registration import View

SCALES = (1.0, 0.85, 1.15)  # each search of a pile takes the next, so that they do not all miss the same index
SURE = 0.8  # the strength of an index
CLOTH = 0.4  # the share of the table around the piles that looks like faces
UNDISTURBED = 15.0  # mm around an index
PLAIN = 0.99  # the certainty of a buried card that needs no second look


class CardMap:
    def __init__(
        self,
        view: View,
        calibrator: Calibrator,
        layout: Layout,
        tracks: Sequence[IndexTrack],
        piles: Mapping[Spot, Sequence[SeenCard]] | None = None,
    ) -> None:
        """`piles` has the cards as they were last known to lie, if they were."""
        self.calibrator, self.layout, self.stock = calibrator, layout, Stock(layout.middle)
        self.projection: Projection = calibrator.projection(view)
        self.piles = {spot: list(pile) for spot, pile in (piles or {}).items()}
        self.up = -1j  # the top of the picture as the round began
        self.fingers: list[complex] = []  # of every hand in view
        self._indices, self._bystanders = IndexTracker(), Bystanders()
        self._indices.all = list(tracks)
        self.faces: Pixels = np.zeros(view.picture.shape[:2], np.uint8)
        self._searches = 0
        self._occupied: tuple[object, frozenset[Spot]] = None, frozenset()
        self._areas: Areas | None = None
        self._sort()

    @property
    def areas(self) -> Areas:
        if self._areas is None or self._areas.stock_at != self.stock.place:
            projection = self.projection.shed()  # as areas outlast their frame
            self._areas = Areas(projection, self.layout, self.piles, self.stock.place)
        return self._areas

    @property
    def occupied(self) -> frozenset[Spot]:
        if self._occupied[0] is not self.piles:  # they are replaced, and never changed
            legible = (s for s, pile in self.piles.items() if any(card.reading.certainty >= LEGIBLE for card in pile))
            self._occupied = self.piles, frozenset(legible)
        return self._occupied[1]

    @property
    def in_play(self) -> Pixels:
        return self.areas.in_play

    @property
    def buried(self) -> list[complex]:
        return [track.place for pile in self.piles.values() for card in pile[:-1] for track in card.tracks]

    @property
    def lying(self) -> list[tuple[complex, Card]]:
        return [(track.place, track.index.card) for track in self._indices.all]

    @property
    def cleared(self) -> bool:
        """Whether the cards have gone, and not just become hard to read. A game may be down to one pile."""
        return sum(map(bool, self.piles.values())) < (1 if self.layout.known >= set(SIDES) else 2)

    @property
    def landmarks(self) -> Landmarks:
        return Landmarks(self.piles, self.layout, self.up, self.stock.place if self.stock.confirmed else None)

    def indices(self, spot: Spot) -> list[Index]:
        return [track.index for track in self._tracks_of([spot])]

    def lie_as_read(self, reader: TableReader) -> bool:
        """Whether enough cards are just where they were to rule out a jump of the picture. Cheaper than a survey."""
        alike = 0
        for pile in self.piles.values():
            known = [card.tracks[0] for card in pile[-2:] if card.reading.certainty >= LEGIBLE]
            readings = zip(known, reader.classify([track.index for track in known]), strict=True)
            if (alike := alike + sum(old.is_unmoved(IndexTrack(new)) for old, new in readings)) >= FEWEST:
                return True
        return False

    def advance(self, view: View, occlusion: Occlusion) -> None:
        self.projection = self.calibrator.projection(view)
        self.fingers = [self.projection.from_miniature(hand.fingers) for hand in occlusion.hands]
        if view.shift is not None:
            self._areas = None
        # A cloth with red and black print passes for one great face, which says nothing of where the cards are.
        cloth = overlap(occlusion.faces, around := self.areas.around) > CLOTH * cv2.countNonZero(around)
        self.faces = np.zeros_like(around) if cloth else occlusion.faces

    def region(self, spots: Collection[Spot], changed: Pixels | None = None) -> Pixels:
        """Where these piles lay, and where something has changed that could be theirs."""
        return self._with_changes(union(self.areas.piles[spot] for spot in spots), spots, changed)

    def surroundings(self, spots: Collection[Spot]) -> Pixels:
        """Where a card of these piles may have been missed: just beyond them, and on faces that nothing explains."""
        areas = self.areas
        unread = cv2.subtract(self.faces, cv2.bitwise_or(areas.face_up, areas.stock))
        return cv2.bitwise_or(grown(self.region(spots), areas.px(20)), self.region(spots, unread))

    def read_afresh(self, reader: TableReader, spots: Collection[Spot], changed: Pixels, covered: Pixels) -> None:
        """For piles that have changed. Above their untouched cards, what was read before is only a hint."""
        areas, doubted = self.areas, {spot: self._above_the_untouched(spot, changed) for spot in SPOTS if spot in spots}
        places = (
            areas.cards(top) if len(top) < len(self.piles[spot]) else areas.piles[spot] for spot, top in doubted.items()
        )
        region = self._with_changes(union(places), spots, changed)
        old_tracks = [[track for card in top for track in card.tracks] for top in doubted.values()]
        sorted_already = set(map(id, self._tracks_of(SPOTS)))
        loose = [track for track in self._indices.all if id(track) not in sorted_already]
        points = self.projection.to_miniature(np.array([track.place for track in loose], complex)).tolist()
        self._indices.forget([track for track, at in zip(loose, points, strict=True) if is_near(region, at)])
        self._indices.forget([track for stale in old_tracks for track in stale])
        self._search(reader, region, covered)
        for stale in old_tracks:
            missing = [
                old.index for old in stale if all(abs(old.place - new.place) > SAME_INDEX for new in self._indices.all)
            ]
            self._indices.add([index for index in reader.classify(missing) if index.presence >= 0.8])
        self._sort()
        self._seek_far_ends(reader, spots)

    def read_again(self, reader: TableReader, spots: Collection[Spot], region: Pixels | None, covered: Pixels) -> None:
        """Another look at the same cards and, given a region, a search of it for any that were missed."""
        renewed: dict[int, IndexTrack] = {}
        for pile in (self.piles[spot] for spot in SPOTS if spot in spots):
            doubted = (card for card in pile if card is pile[-1] or card.whole or card.reading.certainty < PLAIN)
            tracks = [track for card in doubted for track in card.tracks]
            averaged = self._indices.confirm(tracks, reader.classify([track.index for track in tracks]))
            renewed.update(zip(map(id, tracks), averaged, strict=True))
        if region is not None:
            self._search(reader, region, covered)
        if not self._renew(renewed) or (region is not None and self._unsorted()):
            self._sort()
        self._seek_far_ends(reader, spots)

    def settle(self, spots: Collection[Spot]) -> None:
        """These piles lie at rest. The layout follows them, and their open cards refine the calibration."""
        legible = {
            s: [card for card in self.piles[s] if card.reading.certainty >= LEGIBLE] for s in SPOTS if s in spots
        }
        middle, old = self.layout.middle, self.calibrator.plane
        firsts = {s: min(cards, key=lambda card: abs(card.centre - middle)) for s, cards in legible.items() if cards}
        self.layout = self.layout.following(
            {spot: card.centre for spot, card in firsts.items() if not self._lies_on_unread(card, spot)}
        )
        self._areas = None
        if self.calibrator.learn(_diagonals([card for cards in legible.values() for card in cards])):

            def mapping(points: Place) -> Place:
                return self.calibrator.plane.to_table(old.to_picture(points))

            self._indices.move(mapping)
            self.layout, self.stock.place = self.layout.mapped(mapping), mapping(self.stock.place)
            self.projection = self.calibrator.projection(self.projection.view)
            self._sort()

    def _above_the_untouched(self, spot: Spot, changed: Pixels) -> Sequence[SeenCard]:
        """The foot of a long run need not be read again while it is plain, and nothing has changed there."""
        pile, reach = self.piles[spot], self.areas.px(UNDISTURBED)
        for number, (card, above) in enumerate(pairwise(pile[:-1])):
            plain = not card.whole and card.reading.certainty >= PLAIN and above.reading.kind.fits_on(card.reading.kind)
            if not plain or is_near(changed, self.projection.to_miniature(card.tracks[0].place), reach):
                return pile[number:]
        return pile[-2:]

    def _with_changes(self, region: Pixels, spots: Collection[Spot], changed: Pixels | None) -> Pixels:
        areas = self.areas
        if changed is not None and cv2.countNonZero(changed):
            piles = union(areas.piles[spot] for spot in spots)
            theirs = union([cv2.dilate(piles, np.ones((2 * areas.px(60) + 1,) * 2, np.uint8)), *map(areas.room, spots)])
            if overlap(changed, theirs) < cv2.countNonZero(changed):
                theirs = cv2.bitwise_or(theirs, self._faces_joined_to(piles))
            region = cv2.bitwise_or(region, cv2.bitwise_and(changed, theirs))
        return grown(region, areas.px(8))

    def _faces_joined_to(self, piles: Pixels) -> Pixels:
        """A fan may curve out of its lane."""
        count, found = cv2.connectedComponents(self.faces)
        labels = np.asarray(found, np.int32)
        joined = np.zeros(count, np.uint8)
        joined[labels[(piles > 0) & (self.faces > 0)]] = 255
        return grown(joined[labels], 2)

    def _lies_on_unread(self, card: SeenCard, spot: Spot) -> bool:
        """Whether faces stick out from under it towards the spot, as those of a fan that is squeezed up do."""
        back = (self.layout.anchors[spot] - card.centre) / card.down
        if spot not in self.layout.known or abs(back) < SAME_PLACE:
            return False
        to_edge = back / max(2 * abs(back.real) / CARD_LENGTH, 2 * abs(back.imag) / CARD_WIDTH)
        return self._on_paper(np.array([card.centre + (to_edge + SAME_PLACE * back / abs(back)) * card.down]))

    def _on_paper(self, points: Points) -> bool:
        return all(is_near(self.faces, at) for at in self.projection.to_miniature(points).tolist())

    def _tracks_of(self, spots: Collection[Spot]) -> list[IndexTrack]:
        return [track for spot in spots for card in self.piles[spot] for track in card.tracks]

    def _search(self, reader: TableReader, region: Pixels, covered: Pixels) -> None:
        self._searches += 1
        sure = [track.place for track in self._indices.all if track.strength > SURE]  # no search could replace these
        found = reader.search(cv2.subtract(region, covered), sure, SCALES[self._searches % len(SCALES)])

        def lies_clear(index: Index) -> bool:
            """The tips of a hand of cards stick out from under the fingers that hold it."""
            centres = self.projection.to_miniature(np.array(centres_of(IndexTrack(index), reader.deck)))
            return not all(is_near(covered, at) for at in centres.tolist())

        self._indices.add(list(filter(lies_clear, found)))

    def _seek_far_ends(self, reader: TableReader, spots: Collection[Spot]) -> None:
        """Where no card shows both ends."""
        piles = (self.piles[spot] for spot in SPOTS if spot in spots)
        if found := [end for pile in piles if not any(card.whole for card in pile) for end in reader.far_ends(pile)]:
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
                    piles[spot][number], alike = new, alike and sure and new.reading.kind == card.reading.kind
        self.piles = piles if alike else self.piles
        return alike

    def _unsorted(self) -> bool:
        """Whether any index is in no pile, or the reverse."""
        return set(map(id, self._indices.all)) != set(map(id, self._tracks_of(SPOTS)))

    def _sort(self) -> None:
        known = [card for pile in self.piles.values() for card in pile]
        cards = cards_of(self._indices.all, self.calibrator.deck, known)
        t = self.projection.view.t
        in_play = self._bystanders.without(cards, known, self.layout, t)
        self.piles = sort_into_piles(in_play, self.layout, self.piles, self._on_paper, self.fingers)
        placed = {id(card.tracks[0]) for pile in self.piles.values() for card in pile}
        self._bystanders.note([card for card in cards if id(card.tracks[0]) not in placed], self.layout, t)
        self._areas = None


def _diagonals(cards: Sequence[SeenCard]) -> Iterator[tuple[Index, Index]]:
    for card in cards:
        yield from diagonals([track.index for track in card.tracks])[:1]
