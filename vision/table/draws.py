"""Seeing a draw: a hand halts on the stock, and leaves with a card's back that it did not come with."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from vision.table.paths import Stay, Step

TOUCHED, LIKELY, FAIRLY_SURE, SEEN = 0.3, 0.6, 0.8, 0.99
OVER_THE_STOCK, CLEAR_OF_THE_STOCK = 75.0, 60.0  # mm from its centre to the fingers
# Evidence of a back is in natural logarithms of odds, summed over the frames of the hand's leaving.
MOST_IN_A_FRAME, ENOUGH, NONE_AT_ALL = 3.0, 4.0, -4.0
LINGERS = 0.15  # seconds


def chance_of_draw(path: Sequence[Step], stays: Sequence[Stay]) -> float:
    """Above zero if the hand so much as touched the stock."""
    touches = [stay for stay in stays if not stay.spots]
    passes = [step.t for step in path if abs(step.at) <= OVER_THE_STOCK]
    if not (touches or passes):
        return 0.0
    there = touches[-1] if touches else Stay(frozenset(), passes[0], passes[-1])
    # A draw is the last thing that an arm does.
    if any(stay.spots and stay.since > there.until and stay.until - stay.since > 2 * LINGERS for stay in stays):
        return TOUCHED if touches else 0.0
    clear = [step for step in path if abs(step.at) > CLEAR_OF_THE_STOCK]
    came_with = _evidence([step for step in clear if step.t < there.since][-4:])
    left_with = _evidence([step for step in clear if step.t > there.until])
    if left_with >= ENOUGH and came_with < ENOUGH:
        return SEEN if touches else FAIRLY_SURE
    if not touches:
        return 0.0
    return LIKELY if left_with > NONE_AT_ALL and there.until - there.since >= LINGERS else TOUCHED


def _evidence(steps: Sequence[Step]) -> float:
    odds = (log(max(step.holds_back, 1e-6) / max(1 - step.holds_back, 1e-6)) for step in steps)
    return sum(min(max(each, -MOST_IN_A_FRAME), MOST_IN_A_FRAME) for each in odds)
