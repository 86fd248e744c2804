"""The eight spots of a layout: which are hidden, which need reading, and how each looks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from math import inf

import cv2
import numpy as np

from engine.moves import SIDES, SPOTS, Spot
from engine.referee import CardReading, PileView
from vision.quality import PictureFault
from vision.table.cards.index_tracks import SAME_INDEX
from vision.table.cards.order import is_buried, places_along
from vision.table.cards.seen import BEYOND_DOUBT, SeenCard
from vision.table.cards.table_reader import PileSnapshot, TableReader
from vision.table.haste import Haste
from vision.table.miniature import grown, overlap, union
from vision.table.occlusion.change import shifted
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.card_map import CardMap
from vision.table.piles.read_scheduler import ReadScheduler
from vision.table.piles.surface import Surface
from vision.table.piles.visibility import Visibility
from vision.table.registration import View

LANDING = 0.25  # seconds after a pile has come into view, in which its new card may yet show
STANDS = 4  # piles; one fewer once all four sides are known
UPHEAVAL = 6  # spots that change at once, which puts the layout itself in doubt
CHECKS_AGAIN = 0.4  # seconds, while it is
CHANGES, A_CARD = 12, 60  # pixels
FALSIFYING = {PictureFault.NO_COLOUR, PictureFault.FALSE_COLOUR, PictureFault.OVER_EXPOSED}  # the ink


@dataclass(frozen=True)
class Look:
    """A pile that has been read afresh."""

    spot: Spot
    disturbed: bool  # it does not lie just as it did
    new_top: complex | None  # where a card has come or gone, out of sight
    gained: CardReading | None  # the card that has come
    since: float  # when it was last in view as it had been read


class PileWatcher:
    def __init__(self, cards: CardMap, numbers: Iterable[int], t: float) -> None:
        self.cards = cards
        self.hidden: frozenset[Spot] = frozenset()
        self.views: dict[Spot, PileView] = {}
        self.snapshots: dict[Spot, PileSnapshot] = {}
        self.faults: Set[PictureFault] = frozenset()
        self.looked: Set[Spot] = frozenset()  # in the last frame
        self.news: list[SeenCard] = []  # the cards of those piles that did not lie just so before
        self.strays = False  # in the last frame, cards turned up outside the layout
        self.shaken = False  # so much has changed at once that the piles may be elsewhere. Nothing is read meanwhile
        self.schedule, self._visibility, self._numbers = ReadScheduler(t), Visibility(), iter(numbers)
        self.schedule.changed(SPOTS)
        self._changed = np.zeros_like(cards.areas.all)  # what has been put down or taken away, and not read yet
        self._last_t = self._checked_at = -inf
        self._unread_at: dict[Spot, float] = {}
        self._unchanged_at: dict[Spot, float] = {}

    @property
    def unread(self) -> frozenset[Spot]:
        return frozenset(SPOTS) if self.shaken else self.hidden | self.schedule.stale

    @property
    def stands(self) -> bool:
        """Whether so many piles lie in their places that stray cards could not change the layout."""
        least = STANDS - (self.cards.layout.known >= set(SIDES))
        return self.cards.layout.complete and len(self.cards.occupied - self.schedule.stale) >= least

    def doubt(self, spots: Collection[Spot]) -> None:
        """They are read afresh from the bottom card up, as soon as they are in view."""
        self._changed = union([self._changed, *(self.cards.areas.piles[spot] for spot in spots)])
        self.schedule.changed(spots)

    def note_changes(
        self, view: View, occlusion: Occlusion, faults: Set[PictureFault], reader: TableReader | None
    ) -> None:
        cards, schedule = self.cards, self.schedule
        cards.advance(view, occlusion)
        if (faults ^ self.faults) & FALSIFYING:
            self.doubt(SPOTS)
        self.faults, areas, proven = faults, cards.areas, set(self._visibility.proven)
        if view.shift is not None:
            self._changed = shifted(self._changed, view.shift, np.zeros_like(self._changed))
        self.hidden = frozenset(self._visibility.hidden(occlusion, cards, reader))
        schedule.changed(self._visibility.proven - proven)
        if cv2.countNonZero(occlusion.changed):
            self._changed = cv2.bitwise_or(self._changed, occlusion.changed)
            schedule.looks_changed(changed := areas.under(occlusion.changed, CHANGES))
            in_view = cards.occupied - self.hidden
            self.shaken |= len(changed) >= UPHEAVAL or (len(in_view) >= 2 and in_view <= changed)
            if cv2.countNonZero(new_faces := cv2.bitwise_and(occlusion.changed, occlusion.faces)) >= A_CARD:
                empty = (spot for spot in SPOTS if spot not in cards.occupied)
                schedule.changed(spot for spot in empty if overlap(new_faces, areas.room(spot)) >= A_CARD)
        if self.shaken and reader and view.t - self._checked_at >= CHECKS_AGAIN:
            self.shaken = not cards.lie_as_read(reader)
            self._checked_at = view.t if self.shaken else -inf  # or the next doubt would go straight to a survey

    def read(self, reader: TableReader | None, occlusion: Occlusion, handled: Set[Spot], haste: Haste) -> list[Look]:
        """Reads what is due. The cards of `handled` piles may be in the air."""
        t, afresh, again = self.cards.projection.view.t, set[Spot](), dict[Spot, bool]()
        if reader and not self.shaken:
            afresh, again = self.schedule.due(t, self.hidden, self._is_settled, self._news_at, hurried=bool(haste))
        self.looked, self.news, self.strays = afresh | again.keys(), [], False
        looks = self._look(reader, occlusion, afresh, again, handled) if reader and self.looked else []
        self._unread_at |= dict.fromkeys(self.unread, t)
        self._unchanged_at |= {spot: t for spot in SPOTS if t - self._unread_at.get(spot, -inf) > LANDING}
        self._last_t = t
        if not self.schedule.stale and cv2.countNonZero(self._changed):
            faces, self._changed = cv2.bitwise_and(self._changed, occlusion.faces), np.zeros_like(self._changed)
            if cv2.countNonZero(faces) >= A_CARD:
                self.strays = cv2.countNonZero(cv2.subtract(faces, grown(self.cards.areas.all, 3))) >= A_CARD
        for spot, pile in self.views.items():
            if pile.handled != (spot in handled):
                self.views[spot] = replace(pile, handled=spot in handled)
        return looks

    def _look(
        self, reader: TableReader, occlusion: Occlusion, afresh: Set[Spot], again: dict[Spot, bool], handled: Set[Spot]
    ) -> list[Look]:
        cards, before, proven = self.cards, self.cards.piles, self._visibility.proven
        # A hand that is only just coming into view may not be known for one yet, but the card in it moves.
        covered = cv2.bitwise_or(occlusion.people, cv2.subtract(grown(occlusion.moving, 2), cards.areas.all))
        if proven:
            covered = cv2.subtract(covered, cards.region(proven, occlusion.faces))
        if afresh:
            # No change is seen under somebody, so there the cards themselves are the only lead.
            leads = cv2.bitwise_or(self._changed, occlusion.faces) if afresh & proven else self._changed
            cards.read_afresh(reader, afresh, leads, covered)
        if again:
            searched = {spot for spot, search in again.items() if search}
            cards.read_again(reader, again, cards.surroundings(searched) if searched else None, covered)
        self.schedule.changed({spot for spot in SPOTS if len(cards.piles[spot]) > len(before[spot])} - self.looked)
        moved = {spot: _not_as(before[spot], cards.piles[spot]) for spot in SPOTS if spot in self.looked}
        disturbed = {spot for spot in afresh if moved[spot] or len(before[spot]) != len(cards.piles[spot])}
        self.news = [card for each in moved.values() for card in each]
        if afresh:
            cards.settle(afresh - handled)
            reader = replace(reader, projection=cards.projection, deck=cards.calibrator.deck)
        surface, looks = Surface(cards, occlusion.people), []
        for spot in (spot for spot in SPOTS if spot in self.looked):
            as_before = not (spot in afresh or again[spot]) and len(before[spot]) == len(cards.piles[spot])
            old = self.views.get(spot)
            new = self._view_of(spot, surface, occlusion, edges_known=as_before and self._is_settled(spot))
            self.views[spot] = new
            if spot in afresh:
                self.snapshots[spot] = reader.snapshot(cards.areas.outlines[spot], cards.indices(spot), covered)
                old = old or new
                since = self._unchanged_at.get(spot, -inf)
                top = complex(np.mean(cards.areas.outlines[spot][-4:]))
                # A top card that is merely not read, or no longer covered at one end, has not gone.
                gained, plain = _new_top(old, new), not new.readings or any(each.whole for each in new.readings)
                has_new_top = since < self._last_t and (gained or (plain and _new_top(new, old)))
                unlike = spot in disturbed or (old.bare, old.flush) != (new.bare, new.flush)
                if not (unlike or has_new_top or spot in handled):
                    self.schedule.was_shadow(spot, cards.projection.view.t)
                looks.append(Look(spot, unlike, top if has_new_top else None, gained, since))
        return looks

    def _news_at(self, spot: Spot) -> int:
        return overlap(self._changed, self.cards.areas.piles[spot])

    def _is_settled(self, spot: Spot) -> bool:
        """Whether it reads so plainly, and makes such sense, that no further search could be of use."""
        if spot not in self.views:
            return False
        view, ends = self.views[spot], [card.reading for card in self.cards.piles[spot][-2:]]
        if not ends:
            return view.bare
        plain = ends[-1].whole and view.flush and all(each.certainty >= BEYOND_DOUBT for each in ends)
        return plain and (len(ends) == 1 or ends[1].kind.fits_on(ends[0].kind))

    def _view_of(self, spot: Spot, surface: Surface, occlusion: Occlusion, *, edges_known: bool) -> PileView:
        pile, place = self.cards.piles[spot], self.cards.areas.piles[spot]
        # A shadow or a mug on an empty spot leaves it empty. Where cards lay, the table itself must show.
        no_card = overlap(self.cards.faces | occlusion.backs, place) < A_CARD
        stays_bare = no_card and not pile and (spot not in self.views or self.views[spot].bare)
        readings = (
            replace(card.reading, whole=False) if card.whole and is_buried(card, pile[number + 1 :]) else card.reading
            for number, card in enumerate(pile)
        )
        return PileView(
            tuple(readings),
            bare=spot not in self.cards.occupied
            and ((stays_bare and not surface.glares(spot)) or surface.is_bare(spot)),
            places=places_along(pile),
            flush=self.views[spot].flush if edges_known else surface.is_flush(spot, pile),
            number=next(self._numbers),
        )


def _not_as(before: Sequence[SeenCard], now: Sequence[SeenCard]) -> list[SeenCard]:
    places = {(card.reading.card, card.whole): card.centre for card in before}
    return [card for card in now if abs(places.get((card.reading.card, card.whole), inf) - card.centre) > SAME_INDEX]


def _new_top(before: PileView, now: PileView) -> CardReading | None:
    tops = (each for each in reversed(now.readings) if each.whole)
    return next((top for top in tops if not any(top.card.could_be(each.card) for each in before.readings)), None)
