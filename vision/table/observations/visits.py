"""Which hand's visit each change of the cards is put down to, and when the referee hears of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import product, takewhile
from math import inf

from engine.moves import Spot
from engine.referee import CardReading, Reach
from vision.frames import Pixels
from vision.table.observations.visit import A_HAND, FLEETING, GRIP, SWING, Visit
from vision.table.observations.visitor import TOSSES, Visitor
from vision.table.occlusion.hand_tracker import HandTrack
from vision.table.piles.pile_watcher import Look, PileWatcher
from vision.table.stacks import SURE, Touch

FLIGHT, SEEING_OFF = 0.5, 0.5  # seconds: of a card in the air, and that a report waits for the cards
TAKING = 0.7  # seconds before a card is seen to leave, in which it was gripped
REMEMBERED = 3.0  # seconds after a visit in which its card may yet be read


class Visits:
    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._hands: dict[HandTrack, Visitor] = {}
        self._visits: list[Visit] = []  # going on, or lately
        self._told: dict[Visit, object] = {}  # those that have been reported as over, and what was known of them
        self._unseen: list[Reach] = []
        self.lapse_ended = -inf  # when frames last came again, after some were lost

    def __bool__(self) -> bool:
        """Whether any arm is among the piles."""
        return any(hand.among_piles for hand in self._hands.values())

    @property
    def at_work(self) -> set[Spot]:
        """The piles touched in a visit that is still going on."""
        return {spot for hand in self._hands.values() if hand.visit for spot in hand.handled & hand.visit.covered}

    @property
    def handled(self) -> set[Spot]:
        """The piles touched by an arm that is still here."""
        return {spot for hand in self._hands.values() if hand.among_piles for spot in hand.handled}

    @property
    def awaited(self) -> set[Spot]:
        """The piles that must be read before a visit that has ended is reported."""
        return {spot for visit in self._untold() for spot in visit.covered}

    def advance(self, tracks: Sequence[HandTrack], people: Pixels, piles: PileWatcher, t: float) -> set[Spot]:
        """Gives the piles at which a hand is slow in this frame, and which need reading when it has gone."""
        for track in self._hands.keys() - set(tracks):
            self._hands.pop(track).end(t)
        self._visits = [each for each in self._visits if t - each.ended_at < REMEMBERED]
        self._told = {visit: known for visit, known in self._told.items() if visit in self._visits}
        seats, spots = [seat for hand in self._hands.values() if (seat := hand.seat) is not None], []
        for track in (track for track in tracks if track.seen_at == t):
            hand = self._hands[track] = self._hands.get(track) or Visitor(track, piles.cards.areas, self._numbers)
            spots.append(hand.advance(people, piles, seats))
            self._visits += [hand.visit] if hand.visit and hand.visit not in self._visits else []
        for visit in (visit for visit in self._visits if t == self.lapse_ended <= visit.ended_at):
            visit.lost_at_stock |= any(step.distances[None] < A_HAND for step in visit.path[-2:])
        return set(filter(None, spots))

    def show(self, track: HandTrack, new: Sequence[CardReading]) -> None:
        if track in self._hands and (visit := self._hands[track].visit):
            visit.show(track.seen_at, new)

    def note_look(self, look: Look, t: float) -> bool:
        """False if a card has come or gone, and no hand was near."""
        spot = look.spot
        if not look.disturbed and look.new_top is None:
            for visit in self._visits:
                visit.cleared[spot] = t
            return True
        there = [visit for visit in self._visits if visit.real and visit.stayed_at(spot, look.since)]
        if look.new_top is None:
            for visit in there:
                visit.disturbed.add(spot)
            return True
        lapsed = self.lapse_ended > look.since
        doers = [visit for visit in there if visit.may_have_reached(look.new_top)]
        doers = doers or [visit for visit in self._visits if visit.real and visit.brings(look.gained)][-1:]
        if not doers:
            lately = [each for each in self._visits if not (lapsed and self._went_before_a_lapse(each, look.new_top))]
            if nearest := _nearest(lately, look.new_top, look.since - FLIGHT):
                doers = [nearest]
                nearest.lapsed |= lapsed
        for visit in doers:
            visit.change(spot, look.new_top, look.gained, look.since - FLIGHT, t)
            for hand in (hand for hand in self._hands.values() if hand.visit is visit):
                hand.handled.add(spot)
        if not doers:
            # From outside the picture, or under a head. Without a visit, the last one would be blamed.
            only = frozenset({spot})
            self._unseen.append(Reach(next(self._numbers), None, FLEETING, only, only, 0.0, True, lapsed=lapsed))
        return bool(doers)

    def note_touch(self, touch: Touch, stock: complex) -> None:
        """It is the hand's that was most on the stock just before the card left, whoever has come since."""
        since, until = touch.at - TAKING, touch.at
        near = [each for each in self._visits if each.real and each.presence_at(stock, since, until)]
        owner = max(near, key=lambda each: each.presence_at(stock, since, until), default=None)
        owner = owner or _nearest(self._visits, stock, touch.at - FLIGHT, touch.at + FLIGHT)
        for visit in self._visits:
            visit.touches.pop(touch.number, None)
        if owner:
            owner.touches[touch.number] = touch

    def report(self, up: complex, unread: Set[Spot], t: float) -> tuple[Reach, ...]:
        """Those that go on, and those that have ended or been found to have done more. Oldest first."""
        reaches, self._unseen, over = self._unseen, [], self._over(unread, t)
        for visit in (visit for visit in self._visits if self._told.get(visit) != visit.deeds):
            if left := visit in self._told or visit in over:
                self._told[visit] = visit.deeds
                self._pair_up(visit)
            if reach := visit.reach(up, t, left=left):
                reaches.append(reach if left or visit.is_leaving_with_a_card else replace(reach, draw=0.0))
        return tuple(sorted(reaches, key=lambda reach: reach.number))

    def has_news(self, unread: Set[Spot], t: float) -> bool:
        return bool(self._over(unread, t))

    def _untold(self) -> list[Visit]:
        """Those that have ended, in the order in which they did."""
        ended = (visit for visit in self._visits if visit.ended_at < inf and visit not in self._told)
        return sorted(ended, key=lambda visit: visit.ended_at)

    def _over(self, unread: Set[Spot], t: float) -> list[Visit]:
        """The cards have shown what these did. None overtakes another, since the order of visits is that of turns."""

        def has_shown(visit: Visit) -> bool:
            awaited = visit.covered & unread or not all(touch.final for touch in visit.touches.values())
            return not awaited or t - visit.ended_at >= SEEING_OFF

        return list(takewhile(has_shown, self._untold()))

    def _went_before_a_lapse(self, visit: Visit, place: complex) -> bool:
        """One that had gone, or was on its way out from elsewhere, is less likely than a hand that was never seen."""
        last = visit.path[-1].t
        leaving = visit.draw >= SURE or (visit.recedes and not visit.presence_at(place, last - FLIGHT, last))
        return (leaving or visit.ended_at < self.lapse_ended) and self.lapse_ended > last

    def _pair_up(self, one: Visit) -> None:
        """Two hands from one half of the table that stay at one pile at once are one player's."""
        for other in (each for each in self._visits if each is not one and each.real and each.covered & one.covered):
            stays = ((a, b) for a, b in product(one.stays(), other.stays()) if a.place and a.place is b.place)
            at_once = any(max(a.since, b.since) < min(a.until, b.until) for a, b in stays)
            if at_once and one.pointer.is_on_the_side_of(other.pointer):
                one.partner = other


def _nearest(visits: Sequence[Visit], place: complex, since: float, until: float = inf) -> Visit | None:
    def is_near(visit: Visit) -> bool:
        """A hand that only lies there tosses nothing."""
        apart = [abs(step.at - place) for step in visit.path if since - SWING <= step.t <= until]
        reach = TOSSES if visit.arrived or (apart and max(apart) > min(apart) + GRIP) else A_HAND
        return visit.real and any(since <= s.t <= until and abs(s.at - place) < reach for s in visit.path)

    return min(filter(is_near, visits), key=lambda visit: visit.distance_to(place, since), default=None)
