"""Cutting the stream of sightings into scans. A scan is one chance for the table to change, and the looks after it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from math import inf
from statistics import median

from engine.cards import Card
from engine.moves import SPOT_INDEX, SPOTS, Spot
from engine.referee.observation.hands import DRAW_GRADES, FLEETING, Handwork
from engine.referee.observation.piles import Circumstances, Looks, Reading
from engine.referee.observation.seats import apart
from engine.referee.sighting import PileView, Reach, Sighting

SETTLES = 2.5  # seconds after a scan, in which a change of its spots is still its own
CLOSES, MOST_OPEN = 6.0, 10  # seconds after which a scan that has had its looks is final, and scans
LEGIBLE = 0.7  # certainty
USUAL_HALT, USUAL_STEP, SAME_SEAT = 0.45, 25.0, 25.0  # seconds, mm and degrees
SEAT_KNOWN, MOST_VISITS = 3, 80  # halts, and visits that are remembered for them
BOTH_HANDS = 50.0  # degrees between them
CARRIES = 1.2  # seconds for which a hand may be lost with a pile in it
COLOUR_BLIND, IF_SPOILT = 1e-5, 0.5  # chances, before the colours on the table are counted


class Cause(Enum):
    HAND = auto()
    CHANGE = auto()  # a spot reads differently, and no hand was seen
    GAP = auto()  # the table was not watched
    BUTTON = auto()


@dataclass(eq=False)
class Scan:
    """Spots are given by their number in Spot order."""

    cause: Cause
    t: float
    reaches: dict[int, Reach] = field(
        default_factory=dict
    )  # more than one where a pile was carried from one to the next
    reach: Reach | None = None  # all of those as one
    hand: Handwork = field(default_factory=lambda: Handwork(None, USUAL_HALT, new_seat=True))
    side_density: float = 1.0  # of the arms so far at this one's side, against an even spread
    unwatched: float = 0.0  # seconds
    before: dict[int, Looks] = field(default_factory=dict)
    outdated: set[int] = field(default_factory=set)  # the spots that a hand has been at since those looks
    after: dict[int, Looks] = field(default_factory=dict)  # for each spot that was touched or has changed
    unchecked: set[int] = field(default_factory=set)  # other spots that it may have changed, and that are hidden
    edition: int = 0  # goes up when other moves may have become worth proposing


class Scanner:
    def __init__(self, first: Sighting | None = None) -> None:
        self.open: list[Scan] = []  # oldest first. More looks may still come for these
        self.latest = [Looks() for _ in SPOTS]
        self._dirty: set[Scan] = set()
        self._numbers: dict[int, int] = {}  # of the last reading that was taken in
        self._cards: list[set[Card]] = [set() for _ in SPOTS]  # that lie there, by that reading
        self._buried: list[set[Card]] = [set() for _ in SPOTS]
        self._owed: set[int] = set()  # the spots whose next look is a scan of its own
        self._unseen: set[int] = set()  # the spots that have had no look since a scan touched them
        self._visits: dict[int, Reach] = {}  # the last ones whose side is known
        self._steps: deque[float] = deque([USUAL_STEP], maxlen=15)
        self._last_t = first.t if first else -inf
        for spot, view in ((SPOT_INDEX[spot], view) for spot, view in first.piles.items()) if first else ():
            assert first
            self.latest[spot].add(Reading(view, self._circumstances(spot, first)))
            self._owed.add(spot)

    def take(self, sighting: Sighting) -> None:
        t = sighting.t
        if sighting.after_gap or self._last_t == -inf:
            self._begin(Scan(Cause.GAP, t, unwatched=t - self._last_t), range(len(SPOTS)), sighting)
        self._last_t = t
        busy: set[Spot] = set()
        for reach in sighting.reaches:
            if reach.left or reach.draw >= DRAW_GRADES[0][0]:
                self._note_reach(reach, sighting)
            if not reach.left:
                busy |= reach.covered
        for spot, view in sighting.piles.items():
            # What shows beside a hand that is at work belongs to its scan, which has not begun yet.
            if spot not in busy and view.number != self._numbers.get(SPOT_INDEX[spot]):
                self._note_view(SPOT_INDEX[spot], view, sighting)
        for scan in self.open:
            if scan.unchecked:
                checked = {SPOT_INDEX[s] for s, view in sighting.piles.items() if s not in busy and not view.handled}
                self._dirty.update([scan] * bool(scan.unchecked & checked))
                scan.unchecked -= checked

    def press(self, t: float) -> None:
        self.open.append(scan := Scan(Cause.BUTTON, t))
        self._dirty.add(scan)

    def doubt(self, spots: Iterable[int]) -> None:
        """The next look at each of these is to be weighed, though it may be like the last."""
        self._owed.update(spots)

    def first_dirty(self) -> int:
        """The number of the oldest open scan that has had news since the last call."""
        dirty, self._dirty = self._dirty, set()
        return next((number for number, scan in enumerate(self.open) if scan in dirty), len(self.open))

    def ripe(self, t: float) -> bool:
        """Whether the oldest scan can be made final."""
        if len(self.open) > MOST_OPEN:
            return True
        scan = self.open[0] if self.open else None
        return bool(
            scan and t - scan.t > CLOSES and not scan.unchecked and all(self.ahead(scan, s) for s in scan.after)
        )

    def close(self) -> None:
        scan = self.open.pop(0)
        self._owed |= scan.unchecked | {spot for spot, looks in scan.after.items() if not looks}

    def ahead(self, scan: Scan, spot: int) -> Looks | None:
        """The first looks at a spot since a scan. Those of a later one at least say which cards to propose."""
        return next(filter(None, (later.after.get(spot) for later in self.open[self.open.index(scan) :])), None)

    def _begin(self, scan: Scan, spots: Iterable[int], sighting: Sighting) -> Scan:
        self.open.append(scan)
        self._dirty.add(scan)
        for spot in spots:
            self._extend(scan, spot)
        reached = scan.reach.covered if scan.reach and scan.reach.side is not None else SPOTS
        unseen = (spot for spot in reached if spot not in sighting.piles or sighting.piles[spot].handled)
        scan.unchecked = {SPOT_INDEX[spot] for spot in unseen} - scan.after.keys()
        return scan

    def _extend(self, scan: Scan, spot: int) -> None:
        if spot not in scan.after:
            scan.before[spot], scan.after[spot] = self.latest[spot], Looks()
            scan.unchecked.discard(spot)
            scan.outdated |= self._unseen & {spot}
            self._unseen.add(spot)
            self._revise(scan)

    def _revise(self, scan: Scan) -> None:
        scan.edition += 1
        self._dirty.add(scan)

    def _note_reach(self, reach: Reach, sighting: Sighting) -> None:
        stops = [SPOT_INDEX[spot] for spot in SPOTS if spot in reach.stops]
        scan = next((each for each in self.open if reach.number in each.reaches), None)
        if scan is None and self.open and _is_tail(reach, self.open[-1], sighting.t):
            scan = self.open[-1]
            scan.unchecked |= {SPOT_INDEX[spot] for spot in reach.covered - sighting.piles.keys()} - scan.after.keys()
        elif scan is None and self.open and _is_other_hand(reach, self.open[-1], sighting.t):
            scan = self.open[-1]
            number, first = scan.reaches.popitem()
            scan.reaches[number] = _both_hands(first, reach)
            scan.after.update((spot, Looks()) for spot in stops if spot in scan.after)
            reach = replace(reach, halts=(), shown=())
        elif scan is None:
            scan = self._begin(Scan(Cause.HAND, sighting.t, reach=reach), stops, sighting)
        elif replace(reach, seconds=0, left=True) == replace(scan.reaches[reach.number], seconds=0, left=True):
            return
        scan.reaches[reach.number] = reach
        self._describe_hand(scan)
        if reach.side is not None:
            self._visits = dict([*self._visits.items(), (reach.number, reach)][-MOST_VISITS:])
        for spot in stops:
            self._extend(scan, spot)

    def _describe_hand(self, scan: Scan) -> None:
        scan.reach = reach = _as_one(list(scan.reaches.values()))
        others = [each for number, each in self._visits.items() if number not in scan.reaches]
        alike = [each for each in others if _same_seat(each, reach)]
        own = [halt.seconds for each in alike for halt in each.halts if halt.seconds >= FLEETING]
        scan.side_density = (1 + len(alike) * 360 / SAME_SEAT) / (1 + len(others))
        usual = sorted([*own, USUAL_HALT])[2 * (len(own) + 1) // 5]  # below the middle, as some halts are for several
        scan.hand = Handwork(reach, usual, new_seat=len(own) < SEAT_KNOWN)
        self._revise(scan)

    def _join_carriers(self, scan: Scan, spot: int, top: int) -> None:
        """A card that has left one spot turns up on another. If its hand was lost on the way, two scans are one."""
        number = self.open.index(scan)
        for first in range(number - 1, -1, -1):
            earlier, later = self.open[first : first + 2]
            if later.t - (later.reach.seconds if later.reach else 0) - earlier.t > CARRIES or earlier.cause in (
                Cause.GAP,
                Cause.BUTTON,
            ):
                return
            if any(_has_lost(earlier, other, top) for other in earlier.after if other != spot):
                break
            if any(looks and _differs(earlier.before[other], looks.usual) for other, looks in earlier.after.items()):
                return
        else:
            return
        for each in reversed(self.open[first:number]):
            scan.reaches, scan.unchecked = each.reaches | scan.reaches, scan.unchecked | each.unchecked
            scan.outdated = (scan.outdated - each.after.keys()) | each.outdated
            scan.before, scan.after = scan.before | each.before, each.after | scan.after
            each.cause, each.reach, each.reaches, each.unchecked, each.after = Cause.CHANGE, None, {}, set(), {}
            each.hand = Handwork(None, USUAL_HALT, new_seat=True)
            self._revise(each)
        scan.unchecked -= scan.after.keys()
        self._describe_hand(scan) if scan.reaches else self._revise(scan)

    def _note_view(self, spot: int, view: PileView, sighting: Sighting) -> None:
        reading = Reading(view, self._circumstances(spot, sighting))
        news = _differs(self.latest[spot], reading)
        if view.handled and not (
            news and any(seen.whole and _is_new(self.latest[spot], seen.kind) for seen in reading.seen)
        ):
            return  # its cards may be in the air
        self._numbers[spot] = view.number
        legible = [each for each in reading.glimpses if each.certainty >= LEGIBLE and each.card.suit]
        # Buried cards come and go with the light, so they are remembered while their pile lies there.
        self._buried[spot] = set() if view.bare else self._buried[spot] | {each.card for each in legible[:-1]}
        self._cards[spot] = self._buried[spot] | {each.card for each in legible}
        if (scan := self._scan_for(spot, sighting, news=news)) is None:
            return
        looks = scan.after[spot]
        if not looks:
            self._steps.extend(abs(high - low) for low, high in pairwise(view.places[-2:]))
        if _differs(looks, reading) or any(each.top != reading.top for each in looks.readings):
            if reading.top and _is_new(scan.before[spot], reading.top):
                self._join_carriers(scan, spot, reading.top)
            for earlier in self._waiting_for(scan, spot):
                self._revise(earlier)
        if looks.add(reading):
            self._dirty.add(scan)
        if news or len(looks.readings) >= len(self.latest[spot].readings):
            self.latest[spot] = looks
        self._owed.discard(spot)
        self._unseen.discard(spot)

    def _scan_for(self, spot: int, sighting: Sighting, *, news: bool) -> Scan | None:
        """The scan that a look belongs to. One that only repeats what is settled belongs to none."""
        for scan in reversed(self.open):
            recent = sighting.t - scan.t < SETTLES
            if spot in scan.after:
                if recent or not scan.after[spot] or not (news or scan.after[spot].steady):
                    return scan
                break
            passed_over = scan.cause is Cause.CHANGE or (scan.reach and SPOTS[spot] in scan.reach.covered)
            if (news or spot in self._owed) and (spot in scan.unchecked or (recent and passed_over)):
                self._extend(scan, spot)
                return scan
        return self._begin(Scan(Cause.CHANGE, sighting.t), [spot], sighting) if news or spot in self._owed else None

    def _waiting_for(self, scan: Scan, spot: int) -> Iterator[Scan]:
        """The scan itself, and those before it that touched the spot and never saw it."""
        yield scan
        for earlier in reversed(self.open[: self.open.index(scan)]):
            if earlier.after.get(spot):
                break
            if spot in earlier.after:
                yield earlier

    def _circumstances(self, spot: int, sighting: Sighting) -> Circumstances:
        elsewhere = set[Card]().union(*self._cards[:spot], *self._cards[spot + 1 :])
        elsewhere = elsewhere.union(*(_cards_in(scan.before, spot) for scan in self.open[-1:]))
        elsewhere |= {card.kind for card in elsewhere}
        colours = [glimpse.red > 0.5 for view in sighting.piles.values() for glimpse in view.glimpses]
        # A camera that has lost its colours shows all cards alike, which a sound one does less and less by chance.
        odds = COLOUR_BLIND * 2.0 ** (len(colours) if len(set(colours)) == 1 else -len(colours))
        blind = IF_SPOILT if sighting.spoilt else odds / (1 + odds)
        return Circumstances(elsewhere, max(median(self._steps), USUAL_STEP / 2), sighting.spoilt, blind)


def _as_one(reaches: Sequence[Reach]) -> Reach:
    whole = reaches[0]
    for reach in reaches[1:]:
        halted = sum(halt.seconds for halt in whole.halts)
        whole = replace(
            whole,
            side=reach.side if whole.side is None else whole.side,
            stops=whole.stops | reach.stops,
            covered=whole.covered | reach.covered,
            draw=max(whole.draw, reach.draw),
            halts=whole.halts + reach.halts,
            shown=(*(replace(each, after=each.after + halted) for each in reach.shown), *whole.shown),
        )
    return whole


def _is_tail(reach: Reach, scan: Scan, t: float) -> bool:
    """Whether it is only the same hand on its way out, found again after it was lost."""
    last = scan.reach
    if reach.stops or last is None or (reach.draw and not last.draw):
        return False
    return _same_seat(last, reach) and t - reach.seconds - scan.t < CARRIES


def _is_other_hand(reach: Reach, scan: Scan, t: float) -> bool:
    """Whether it was at the same pile at the same time, and came from about the same side."""
    last = scan.reach
    if last is None or last.side is None or reach.side is None or not reach.stops & last.stops:
        return False
    return apart(last.side, reach.side) < BOTH_HANDS and t - scan.t < reach.seconds / 2


def _both_hands(one: Reach, other: Reach) -> Reach:
    busier, helping = sorted((one, other), key=lambda each: -sum(halt.seconds for halt in each.halts))
    halts = busier.halts + tuple(halt for halt in helping.halts if not halt.spots & busier.stops)
    return replace(one, halts=halts, shown=helping.shown + busier.shown)


def _same_seat(one: Reach, other: Reach) -> bool:
    return one.side is not None and other.side is not None and apart(one.side, other.side) < SAME_SEAT


def _has_lost(scan: Scan, spot: int, top: int) -> bool:
    before, after = scan.before[spot], scan.after[spot]
    return bool(before) and before.usual.top == top and (not after or _is_gone(after, top))


def _is_gone(looks: Looks, kind: int) -> bool:
    return all(seen.kind != kind for seen in looks.usual.seen) and not looks.usual.view.unreadable


def _cards_in(looks: dict[int, Looks], but: int) -> Iterator[Card]:
    readings = (each.usual for spot, each in looks.items() if each and spot != but)
    return (glimpse.card for reading in readings for glimpse in reading.glimpses if glimpse.card.suit)


def _differs(looks: Looks, reading: Reading) -> bool:
    """In its top card, or by a card that is new. Buried ones come and go with the light."""
    if not looks:
        return True
    sure = (seen.kind for seen, each in zip(reading.seen, reading.glimpses, strict=True) if each.certainty >= LEGIBLE)
    last = looks.readings[-1]
    return (reading.top, reading.view.bare) != (last.top, last.view.bare) or any(_is_new(looks, kind) for kind in sure)


def _is_new(looks: Looks, kind: int) -> bool:
    return all(seen.kind != kind for reading in looks.readings for seen in reading.seen)
