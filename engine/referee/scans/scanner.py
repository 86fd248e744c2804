"""Which scan each visit and each look belongs to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from math import inf

from engine.moves import SPOT_INDEX, SPOTS, Spot
from engine.referee.kinds import CardKind
from engine.referee.observation.hands import FLEETING, SURE_DRAW
from engine.referee.observation.piles import Looks, PileLook
from engine.referee.observation.seats import Arm
from engine.referee.scans.arms import Arms, are_two_people, both_hands, follows_at_once, is_other_hand, is_tail
from engine.referee.scans.scan import Cause, Scan
from engine.referee.scans.surroundings import Surroundings
from engine.referee.sighting import PileView, Reach, Sighting

SETTLES = 2.5  # seconds after a scan, in which a change of its spots is still its own
CLOSES, MOST_OPEN = 6.0, 10  # seconds after which a scan that has had its looks is final, and scans
AT_WORK = 0.3  # seconds among the piles
MOST_EMPTIED = 2  # piles that may be moved to where they cannot be seen


class Scanner:
    def __init__(self, first: Sighting | None = None) -> None:
        self.open: list[Scan] = []  # oldest first. More looks may still come for these
        self.latest = [Looks() for _ in SPOTS]
        self.astray = False  # the spots show no part of this round: it is swept up, or the camera looks elsewhere
        self._dirty: set[Scan] = set()
        self._numbers: dict[int, int] = {}  # of the last look that was taken in
        self._owed: set[int] = set()  # the spots whose next look is a scan of its own
        self._unseen: set[int] = set()  # the spots that have had no look since a scan touched them
        self._arms, self._surroundings = Arms(), Surroundings()
        self._last_t, self._lapse = first.t if first else -inf, 0.0
        if first:
            for spot, view in first.piles.items():
                self.latest[SPOT_INDEX[spot]].add(self._read(SPOT_INDEX[spot], view, first))
                self._owed.add(SPOT_INDEX[spot])

    def take(self, sighting: Sighting) -> None:
        t, was_astray, self.astray = sighting.t, self.astray, self._is_another_table(sighting)
        if self.astray:
            return
        if sighting.after_gap or was_astray or self._last_t == -inf:
            self._begin(Scan(Cause.GAP, t, unwatched=t - self._last_t), range(len(SPOTS)), sighting)
            self._numbers.clear()  # a pile that has not been read again has not been seen to change
        self._last_t, self._lapse = t, max(self._lapse, sighting.lapse)
        busy: set[Spot] = set()
        for reach in sighting.reaches:
            if reach.left or reach.draw >= SURE_DRAW:
                self._note_reach(reach, sighting)
            if not reach.left:
                busy |= reach.covered
        for spot, view in sighting.piles.items():
            # What shows beside a hand that is at work belongs to its scan, which has not begun yet.
            if spot not in busy and view.number != self._numbers.get(SPOT_INDEX[spot]):
                self._note_view(SPOT_INDEX[spot], view, sighting)
        for scan in self.open:
            if scan.unchecked:
                checked = self.in_view(sighting) - {SPOT_INDEX[spot] for spot in busy}
                if scan.unchecked & checked:
                    self._dirty.add(scan)
                scan.unchecked -= checked

    def in_view(self, sighting: Sighting) -> set[int]:
        """The spots that show as they lie, which leaves out those whose cards may be in the air."""
        views = ((SPOT_INDEX[spot], view) for spot, view in sighting.piles.items() if not self.astray)
        return {spot for spot, view in views if not view.handled or view.number == self._numbers.get(spot)}

    def seen(self) -> set[CardKind]:
        """The cards that show on the table, or did in the open scans."""
        looks = chain(self.latest, *(scan.after.values() for scan in self.open))
        lying = {seen.kind for each in looks for look in each.recent for seen in look.seen}
        return lying.union(*(scan.hand.shown for scan in self.open))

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

    def _is_another_table(self, sighting: Sighting) -> bool:
        """Whether none of the cards that were last seen shows anywhere, and their places are bare."""
        known = {
            SPOTS[spot]: looks.usual.readings for spot, looks in enumerate(self.latest) if looks and looks.usual.seen
        }
        bare = sum(view.bare and not view.handled for spot, view in sighting.piles.items() if spot in known)
        if bare < (1 if self.astray else min(len(known), MOST_EMPTIED + 1)):
            return self.astray and not any(view.readings for view in sighting.piles.values())
        showing = {reading.card for view in sighting.piles.values() for reading in view.readings}
        return bool(known) and showing.isdisjoint(reading.card for reading in chain(*known.values()))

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
        if scan is None and self.open and is_tail(reach, self.open[-1], sighting.t):
            scan = self.open[-1]
            scan.unchecked |= {SPOT_INDEX[spot] for spot in reach.covered - sighting.piles.keys()} - scan.after.keys()
        elif scan is None and self.open and is_other_hand(reach, self.open[-1], sighting.t):
            scan = self.open[-1]
            number, first = scan.reaches.popitem()
            scan.reaches[number] = both_hands(first, reach)
            scan.after.update((spot, Looks()) for spot in stops if spot in scan.after)
            reach = replace(reach, halts=(), shown=())
        elif scan is None:
            overlaps = any(last.reach and last.left_at > reach.came_at(sighting.t) for last in self.open[-1:])
            tossed = all(halt.seconds < FLEETING for halt in reach.halts) and reach.draw < SURE_DRAW
            crowded = overlaps or tossed or len(sighting.reaches) > 1
            scan = Scan(Cause.HAND, sighting.t, reach.gone, reach=reach, overlaps=overlaps, crowded=crowded)
            others = [
                each for each in sighting.reaches if not each.left and each is not reach and each.seconds > AT_WORK
            ]
            scan.accompanied, scan.lapse = bool(others), self._lapse
            if stops or reach.draw >= 0.5:
                self._lapse = 0.0
            scan.beside = Arm.of(next((each for each in others if each.covered & reach.stops), None))
            self._begin(scan, stops, sighting)
        elif _untimed(reach) == _untimed(scan.reaches[reach.number]):
            return
        scan.reaches[reach.number] = reach
        self._arms.describe(scan)
        self._arms.note(reach)
        self._revise(scan)
        for spot in stops:
            self._extend(scan, spot)

    def _join_carriers(self, scan: Scan, spot: int, top: int) -> None:
        """A card that has left one spot turns up on another. If its hand was lost on the way, two scans are one."""
        between = []
        for later, earlier in pairwise(self.open[self.open.index(scan) :: -1]):
            if not follows_at_once(earlier, later) or earlier.cause in (Cause.GAP, Cause.BUTTON):
                return
            between.append(earlier)
            if any(earlier.has_lost(other, top) for other in earlier.after if other != spot):
                if any(are_two_people(each, scan) for each in between):
                    return
                for each in between:
                    scan.absorb(each)
                    self._revise(each)
                if scan.reaches:
                    self._arms.describe(scan)
                return
            if earlier.shows_change:
                return

    def _reach_source(self, scan: Scan, top: int) -> None:
        """If it was in the air for longer, this scan may still have taken it from where it was last seen."""
        for earlier in self.open[: self.open.index(scan)]:
            for source in earlier.after.keys() - scan.after.keys():
                if earlier.has_lost(source, top) and earlier.after[source] is self.latest[source]:
                    self._extend(scan, source)
                    scan.after[source] = self.latest[source]

    def _note_view(self, spot: int, view: PileView, sighting: Sighting) -> None:
        look, latest = self._read(spot, view, sighting), self.latest[spot]
        on_top = (seen.kind for seen in look.seen if seen.whole)
        if view.handled and not any(latest.is_new(kind) or kind == latest.recent[-1].top for kind in on_top):
            return  # its cards may be in the air
        self._numbers[spot], news = view.number, latest.differ_from(look)
        self._surroundings.note(spot, look, latest)
        if (scan := self._scan_for(spot, sighting, news=news)) is None:
            return
        looks = scan.after[spot]
        if looks.differ_from(look) or any(each.top != look.top for each in looks.recent):
            if look.top and scan.before[spot].is_new(look.top):
                self._join_carriers(scan, spot, look.top)
                self._reach_source(scan, look.top)
            for earlier in self._waiting_for(scan, spot):
                self._revise(earlier)
        if looks.add(look):
            self._dirty.add(scan)
        if news or len(looks.recent) >= len(latest.recent):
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

    def _read(self, spot: int, view: PileView, sighting: Sighting) -> PileLook:
        just_now = (looks for scan in self.open[-1:] for other, looks in scan.before.items() if other != spot)
        return PileLook(view, self._surroundings.of(spot, sighting, just_now))


def _untimed(reach: Reach) -> Reach:
    return replace(reach, seconds=0, left=True, gone=0)
