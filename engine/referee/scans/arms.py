"""Which of the watcher's visits are one deed, and what is usual for an arm from their side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from engine.referee.observation.hands import FLEETING, USUAL_HALT, Handwork
from engine.referee.observation.seats import Arm, apart
from engine.referee.scans.scan import Scan
from engine.referee.sighting import Reach

SAME_SEAT, BOTH_HANDS = 25.0, 50.0  # degrees between two arms
SEAT_KNOWN, MOST_VISITS = 3, 80  # halts, and visits that are remembered for them
LOST_FOR = 1.2  # seconds for which a hand may go unseen in the middle of a deed


class Arms:
    def __init__(self) -> None:
        self._visits: dict[int, Reach] = {}

    def note(self, reach: Reach) -> None:
        if reach.side is not None:
            self._visits = dict([*self._visits.items(), (reach.number, reach)][-MOST_VISITS:])

    def describe(self, scan: Scan) -> None:
        """Sum up the scan's visits."""
        scan.reach = reach = _as_one(list(scan.reaches.values()))
        others = [each for number, each in self._visits.items() if number not in scan.reaches]
        alike = [each for each in others if _within(SAME_SEAT, each, reach)]
        own = [halt.seconds for each in alike for halt in each.halts if halt.seconds >= FLEETING]
        usual = sorted([*own, USUAL_HALT])[2 * (len(own) + 1) // 5]  # below the middle, as some halts are for several
        scan.arm = Arm.of(reach)
        scan.hand = Handwork(reach, usual, new_seat=len(own) < SEAT_KNOWN)


def is_tail(reach: Reach, scan: Scan, t: float) -> bool:
    """Whether it is only the same hand on its way out, found again after it was lost."""
    last = scan.reach
    if reach.stops or last is None or reach.draw >= 0.5 or (reach.draw and not last.draw):
        return False
    return _within(SAME_SEAT, last, reach) and reach.came_at(t) - scan.left_at < LOST_FOR


def is_other_hand(reach: Reach, scan: Scan, t: float) -> bool:
    """Whether it was at the same pile at the same time, from about the same side, and with no card of its own."""
    if (last := scan.reach) is None or not reach.stops & last.stops or not _within(BOTH_HANDS, last, reach):
        return False
    first, second = ({each.reading.kind for each in hand.shown} for hand in (last, reach))
    at_once = t - reach.gone - scan.left_at < reach.seconds / 2
    return at_once and not (first and second and first.isdisjoint(second))


def follows_at_once(earlier: Scan, later: Scan) -> bool:
    return later.left_at - (later.reach.seconds if later.reach else 0) - earlier.left_at <= LOST_FOR


def are_two_people(one: Scan, other: Scan) -> bool:
    if not (one.arm and other.arm):
        return False
    return apart(one.arm.side, other.arm.side) > max(BOTH_HANDS, 2 * (one.arm.spread + other.arm.spread))


def both_hands(one: Reach, other: Reach) -> Reach:
    busier, helping = sorted((one, other), key=lambda each: -sum(halt.seconds for halt in each.halts))
    halts = busier.halts + tuple(halt for halt in helping.halts if not halt.spots & busier.stops)
    return replace(one, halts=halts, shown=helping.shown + busier.shown)


def _as_one(reaches: Sequence[Reach]) -> Reach:
    plainest = max(reaches, key=lambda reach: (reach.side is not None, reach.seconds))
    whole = replace(reaches[0], side=plainest.side, spread=plainest.spread, colours=plainest.colours)
    for reach in reaches[1:]:
        halted = sum(halt.seconds for halt in whole.halts)
        whole = replace(
            whole,
            stops=whole.stops | reach.stops,
            covered=whole.covered | reach.covered,
            draw=max(whole.draw, reach.draw),
            lapsed=whole.lapsed or reach.lapsed,
            halts=whole.halts + reach.halts,
            shown=(*(replace(each, after=each.after + halted) for each in reach.shown), *whole.shown),
        )
    return whole


def _within(degrees: float, one: Reach, other: Reach) -> bool:
    return one.side is not None and other.side is not None and apart(one.side, other.side) < degrees
