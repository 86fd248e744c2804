"""Seeing a draw: a hand halts on the stock, and leaves with a card's back that it did not come with."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import log

from vision.table.observations.dwells import Dwell, Step

TOUCHED, LIKELY, FAIRLY_SURE, SEEN = 0.3, 0.6, 0.8, 0.99
OVER_THE_STOCK, CLEAR_OF_THE_STOCK = 75.0, 60.0  # mm from its centre to the fingers
# Evidence of a back is in log odds. The best two frames count, since a cloth of its colour soon hides it.
MOST_IN_A_FRAME, ENOUGH, A_GLIMPSE, IN_ONE_FRAME = 5.0, 4.0, 2.5, 2.0
LINGERS, BUSY = 0.15, 0.3  # seconds
ARRIVAL = 4  # frames


def chance_of_draw(path: Sequence[Step], dwells: Sequence[Dwell]) -> float:
    """Above zero if the hand so much as touched the stock."""
    touches = [dwell for dwell in dwells if not dwell.spots]
    passes = [step.t for step in path if abs(step.at) <= OVER_THE_STOCK]
    # Where its halt on the stock fell between two frames, it must have halted nowhere else to pick up a back.
    if not (touches or (passes and not dwells)):
        return 0.0
    there = touches[-1] if touches else Dwell(frozenset(), passes[0], passes[-1])
    # A hand that goes on to a pile has drawn only if it still has the card afterwards.
    since = max([there.since, *(dwell.until for dwell in dwells if dwell.spots and dwell.until - dwell.since > BUSY)])
    leaving = [step for step in path if step.t > since]
    came_with = _evidence([step for step in path if step.t < there.since and _is_clear(step)][-ARRIVAL:])
    left_with, carried_off = _evidence(leaving), max(map(_odds, filter(_is_clear, leaving)), default=0.0)
    if came_with < ENOUGH <= left_with and carried_off >= IN_ONE_FRAME:
        return SEEN if touches else FAIRLY_SURE
    if not touches:
        return 0.0
    return LIKELY if left_with >= A_GLIMPSE and carried_off >= 0 and there.until - there.since >= LINGERS else TOUCHED


def may_have_palmed(path: Sequence[Step], dwells: Sequence[Dwell]) -> bool:
    """Whether its only halt had the stock under its palm, where a card can be taken unseen."""
    there = [step.palms_stock for step in path if len(dwells) == 1 and dwells[0].since <= step.t <= dwells[0].until]
    return 2 * sum(there) > len(there)


def _is_clear(step: Step) -> bool:
    """Of the stock, whose top card may only have been nudged."""
    return abs(step.at) > CLEAR_OF_THE_STOCK


def _evidence(steps: Iterable[Step]) -> float:
    return sum(max(odds, 0) for odds in sorted(map(_odds, steps))[-2:])


def _odds(step: Step) -> float:
    odds = log(max(step.holds_back, 1e-6) / max(1 - step.holds_back, 1e-6))
    return min(max(odds, -MOST_IN_A_FRAME), MOST_IN_A_FRAME)
