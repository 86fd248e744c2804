"""A table whose layout is known: which piles need reading, and what to tell the referee."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cache, partial
from math import inf

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from engine.referee import Glimpse, PileView, Sighting
from vision.hands import Grip, GripReader
from vision.quality import PictureFault, QualityMonitor
from vision.reader import CardReader
from vision.table.haste import Haste
from vision.table.miniature import grown, overlap
from vision.table.observations.draws import SEEN
from vision.table.observations.reach_detector import Surroundings
from vision.table.observations.reach_log import ReachLog
from vision.table.occlusion.change import shifted
from vision.table.occlusion.detector import Occlusion
from vision.table.occlusion.hand_tracker import HandTrack
from vision.table.piles.card_map import CardMap
from vision.table.piles.cards import BEYOND_DOUBT, SeenCard
from vision.table.piles.read_scheduler import ReadScheduler
from vision.table.piles.sorting import places_along
from vision.table.piles.stock import stacks_of_backs
from vision.table.piles.surface import Surface
from vision.table.piles.table_reader import PileSnapshot, TableReader
from vision.table.piles.visibility import Visibility
from vision.table.registration import View

HEARTBEAT = 0.35  # seconds between sightings when there is no news, since the referee has no clock of its own
STOCK_WAITS = 0.3  # seconds more, in haste
LANDING = 0.25  # seconds after a pile has come into view, in which its new card may yet show
STANDS = 4  # piles
UPHEAVAL = 6  # piles that change at once, which puts the layout itself in doubt
CHANGES, A_CARD = 12, 60  # pixels
FALSIFYING = {PictureFault.NO_COLOUR, PictureFault.FALSE_COLOUR, PictureFault.OVER_EXPOSED}  # the ink


class Observer:
    def __init__(self, cards: CardMap, reader: CardReader, grips: GripReader, reaches: ReachLog, t: float) -> None:
        self.cards, self.reaches = cards, reaches
        self.hidden: frozenset[Spot] = frozenset()
        self.views: dict[Spot, PileView] = {}
        self.snapshots: dict[Spot, PileSnapshot] = {}
        self.after_gap = True
        self.looked = False  # in the last frame
        self.strays = False  # in the last frame, cards turned up outside the layout
        self.faults: Set[PictureFault] = frozenset()
        self._reader, self._grips, self._haste = reader, grips, Haste.NONE
        self._schedule, self._visibility = ReadScheduler(t), Visibility()
        self._schedule.changed(SPOTS)
        self._changed = np.zeros_like(cards.areas.all)  # what has been put down or taken away, and not read yet
        self._sighted_at = self._last_t = -inf
        self._unread_at: dict[Spot, float] = {}
        self._unchanged_at: dict[Spot, float] = {}  # when each pile was last in view, as it had been read

    @property
    def in_doubt(self) -> bool:
        occupied, stale = self.cards.occupied, self._schedule.stale - self.hidden
        return len(stale) >= UPHEAVAL or len(occupied) < 3 or occupied <= stale or not self.cards.layout.complete

    @property
    def stands(self) -> bool:
        """Whether so many piles lie in their places that stray cards could not change the layout."""
        return self.cards.layout.complete and len(self.cards.occupied - self._schedule.stale) >= STANDS

    @property
    def cleared(self) -> bool:
        """Whether the cards have gone, which is more than having become hard to read."""
        return sum(map(bool, self.cards.piles.values())) < 2 and not self.reaches

    def advance(
        self, view: View, occlusion: Occlusion, tracks: Sequence[HandTrack], faults: Set[PictureFault], haste: Haste
    ) -> None:
        """Follow the stock and the hands, and note which piles are hidden or have changed."""
        cards, t = self.cards, view.t
        cards.advance(view, occlusion)
        if (faults ^ self.faults) & FALSIFYING:
            self._schedule.changed(SPOTS)
        self.faults, self._haste = faults, haste
        if view.shift is not None:
            self._changed = shifted(self._changed, view.shift, np.zeros_like(self._changed))
        if not view.still:
            cards.stock.note_change(near=overlap(occlusion.moving | occlusion.people, cards.areas.stock) > 0)
        if cards.stock.due(t - STOCK_WAITS * bool(haste)):
            self._follow_stock(view, occlusion)
        areas, reader = cards.areas, cache(partial(self._table_reader, occlusion))
        grip = partial(
            self._grips.read,
            pixels=view.pixels,
            then=occlusion.background,
            to_frame=view.to_frame,
            px_per_mm=areas.px_per_mm,
            back=cards.stock.colour,
        )
        around = Surroundings(
            t, occlusion.people, areas, cards.stock, grip, lambda at: cards.new_cards_around(reader(), at)
        )
        if blind := haste is Haste.UTMOST:
            around = replace(around, grip=lambda hand: Grip(hand.fingers, 0.0), new_cards=lambda _: [])
        self.reaches.advance(tracks, around)
        in_hand, proven = self.reaches.in_hand(t), set(self._visibility.proven)
        self.hidden = frozenset(
            self._visibility.hidden(
                occlusion, cards, None if blind else lambda region: cards.cards_in(reader(), region)
            )
            | in_hand
        )
        self._schedule.changed(in_hand | (self._visibility.proven - proven))
        if cv2.countNonZero(occlusion.changed):
            self._changed = cv2.bitwise_or(self._changed, occlusion.changed)
            self._schedule.changed(areas.under(occlusion.changed, CHANGES))
            if cv2.countNonZero(new_faces := cv2.bitwise_and(occlusion.changed, occlusion.faces)) >= A_CARD:
                self._schedule.changed(
                    s for s in SPOTS if s not in cards.occupied and overlap(new_faces, areas.room(s)) >= A_CARD
                )

    def sight(self, view: View, occlusion: Occlusion, quality: QualityMonitor) -> Sighting | None:
        t = view.t
        self.looked, self.strays = self._look(view, occlusion, quality), False
        unread = self.hidden | self._schedule.stale
        self._unread_at |= dict.fromkeys(unread, t)
        self._unchanged_at |= {spot: t for spot in SPOTS if t - self._unread_at.get(spot, -inf) > LANDING}
        self._last_t = t
        if not self._schedule.stale and cv2.countNonZero(self._changed):
            outside = cv2.subtract(cv2.bitwise_and(self._changed, occlusion.faces), grown(self.cards.areas.all, 3))
            self.cards.stock.note_change(near=True)
            self.strays, self._changed = cv2.countNonZero(outside) >= A_CARD, np.zeros_like(self._changed)
        if not (self.looked or self.reaches.any_ended or t - self._sighted_at >= HEARTBEAT):
            return None
        handled = self.reaches.handled
        for spot, pile in self.views.items():
            if pile.handled != (spot in handled):
                self.views[spot] = replace(pile, handled=spot in handled)
        views = {spot: pile for spot, pile in self.views.items() if spot not in unread}
        sighting = Sighting(t, views, self.reaches.report(), self.after_gap, bool(self.faults & FALSIFYING))
        self.cards.stock.confirmed |= any(reach.draw >= SEEN for reach in sighting.reaches)
        # What a long visit did can be judged only now, so its first piles need new looks beside its last ones.
        self._schedule.begin_again((spot for reach in sighting.reaches if reach.left for spot in reach.stops), t)
        self._sighted_at, self.after_gap = t, False
        return sighting

    def look_again(self, spots: Set[Spot]) -> None:
        self._schedule.changed(spots)

    def _table_reader(self, occlusion: Occlusion) -> TableReader:
        # A hand that is only just coming into view may not be known for one yet, but the card in it moves.
        covered = cv2.bitwise_or(occlusion.people, cv2.subtract(grown(occlusion.moving, 2), self.cards.areas.all))
        if proven := self._visibility.proven:
            covered = cv2.subtract(covered, self.cards.region(proven, occlusion.faces))
        return TableReader(self._reader, self.cards.projection, PictureFault.NO_COLOUR in self.faults, covered)

    def _follow_stock(self, view: View, occlusion: Occlusion) -> None:
        cards, areas = self.cards, self.cards.areas

        def stacks() -> list[complex]:
            unread = grown(cv2.bitwise_or(self._changed, occlusion.changed), 3)  # may yet turn out to be a face
            return stacks_of_backs(occlusion, cards.projection, cv2.bitwise_or(areas.face_up, unread))

        cards.stock.advance(stacks, occlusion.people, Surface(view.picture, occlusion, areas), view)

    def _look(self, view: View, occlusion: Occlusion, quality: QualityMonitor) -> bool:
        if self._haste is Haste.UTMOST:
            return False
        afresh, again = self._schedule.due(view.t, self.hidden, self._is_settled, hurried=bool(self._haste))
        if not (afresh or again):
            return False
        cards, before, reader = self.cards, self.cards.piles, self._table_reader(occlusion)
        if afresh:
            # No change is seen under somebody, so there the cards themselves are the only lead.
            leads = (
                cv2.bitwise_or(self._changed, occlusion.faces) if afresh & self._visibility.proven else self._changed
            )
            cards.read_afresh(reader, afresh, cv2.subtract(cards.region(afresh, leads), reader.covered))
        if again:
            searched = {spot for spot, search in again.items() if search}
            region = cv2.subtract(cards.surroundings(searched), reader.covered) if searched else None
            cards.read_again(reader, again, region)
        gained = {spot for spot in SPOTS if len(cards.piles[spot]) > len(before[spot])} - afresh - again.keys()
        self._schedule.changed(gained)
        if afresh:
            cards.settle(afresh - self.reaches.handled)
            reader = self._table_reader(occlusion)  # with the new calibration
        for spot in (spot for spot in SPOTS if spot in afresh):
            unchanged_at = self._unchanged_at.get(spot, -inf)
            was_hidden = spot in self.views and unchanged_at < self._last_t and not self.after_gap
            if was_hidden and _top_differs(self.views[spot], cards.piles[spot]):
                self.reaches.credit(spot, complex(np.mean(cards.areas.outlines[spot][-4:])), unchanged_at)
            snapshot = reader.snapshot(cards.areas.outlines[spot], cards.indices(spot))
            self.snapshots[spot] = snapshot
            quality.note_indices(snapshot.pixels, snapshot.indices)
        surface = Surface(view.picture, occlusion, cards.areas)
        for spot in (spot for spot in SPOTS if spot in afresh or spot in again):
            as_before = not (spot in afresh or again[spot]) and len(before[spot]) == len(cards.piles[spot])
            self.views[spot] = self._view_of(spot, surface, occlusion, edges_known=as_before and self._is_settled(spot))
        return True

    def _is_settled(self, spot: Spot) -> bool:
        """Whether it reads so plainly, and makes such sense, that no further search could be of use."""
        if spot not in self.views:
            return False
        view, ends = self.views[spot], [card.glimpse for card in self.cards.piles[spot][-2:]]
        if not ends:
            return view.bare
        plain = ends[-1].whole and view.flush and all(each.certainty >= BEYOND_DOUBT for each in ends)
        return plain and (len(ends) == 1 or ends[1].kind.fits_on(ends[0].kind))

    def _view_of(self, spot: Spot, surface: Surface, occlusion: Occlusion, *, edges_known: bool) -> PileView:
        pile, place = self.cards.piles[spot], self.cards.areas.piles[spot]
        # A shadow or a mug on an empty spot leaves it empty. Where cards lay, the table itself must show.
        no_card = overlap(occlusion.faces | occlusion.backs, place) < A_CARD
        stays_bare = no_card and not pile and (spot not in self.views or self.views[spot].bare)
        return PileView(
            tuple(card.glimpse for card in pile),
            bare=spot not in self.cards.occupied
            and ((stays_bare and not surface.glares(spot)) or surface.is_bare(spot)),
            places=places_along(pile),
            flush=self.views[spot].flush if edges_known else surface.is_flush(spot, pile),
            number=next(self.reaches.numbers),
        )


def _top_differs(before: PileView, now: Sequence[SeenCard]) -> bool:
    """Whether a card has come or gone. A top card that is merely not read, or no longer covered at one end, has not."""
    old, new = before.glimpses, [card.glimpse for card in now]
    return _has_new_top(old, new) or (_has_new_top(new, old) and (not new or any(each.whole for each in new)))


def _has_new_top(before: Sequence[Glimpse], after: Sequence[Glimpse]) -> bool:
    return any(each.whole and all(each.kind != other.kind for other in before) for each in after)
