"""Each player's pace, and so how much an arm had time to do."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Set
from statistics import median

from engine.moves import Spot
from engine.referee.seats import NEAR, apart
from engine.referee.sighting import Reach

USUAL_PLAY = 0.8  # seconds among the piles, until a player's own pace is known
QUICK_HALT = 0.25  # seconds; until then, a player is taken to be quick
QUICKER = 0.7  # than the quickest halt so far, which a few halts cannot rule out
FRAME = 0.1  # seconds added to each length, so that one frame more or less weighs little
# In usual lengths: from which a visit, or one halt, can hold a second move, and the least that each further one adds.
SECOND_IN_A_VISIT, FURTHER_IN_A_VISIT = 1.7, 0.5
SECOND_IN_A_HALT, FURTHER_IN_A_HALT = 1.33, 0.7
BRUSH = 0.4  # a halt this short, at a pile that has not changed, is only a hand in passing


class Paces:
    def __init__(self) -> None:
        self._single_plays: deque[Reach] = deque(maxlen=30)
        self._plain: deque[Reach] = deque(maxlen=30)  # with one halt for each thing that they did

    def learn(self, reach: Reach, effort: int) -> None:
        """From a visit whose moves are known."""
        if effort == 1 and not reach.draw:
            self._single_plays.append(reach)
        if effort == len(reach.halts) > 0:
            self._plain.append(reach)

    def time_for(self, reach: Reach, changed: Set[Spot]) -> int:
        """In plays. Halts are the finer measure, and the whole visit makes up for those that were not seen."""
        usual = median([USUAL_PLAY, *(each.seconds for each in _same_seat(reach, self._single_plays))])
        by_time = _moves(reach.seconds / usual, SECOND_IN_A_VISIT, FURTHER_IN_A_VISIT) - (reach.draw >= 0.5)
        return max(by_time, self.touches(reach, changed))

    def touches(self, reach: Reach, changed: Set[Spot]) -> int:
        """How often its hand can have put something down or picked it up."""
        own = [halt.seconds for each in _same_seat(reach, self._plain) for halt in each.halts]
        # Of several halts, one at least is likely to be for a single touch.
        shortest = min(halt.seconds for halt in reach.halts) if len(reach.halts) > 1 else 0.0
        usual = median([max(QUICK_HALT, shortest, QUICKER * min(own, default=0.0)), *own]) + FRAME
        halts = (halt for halt in reach.halts if halt.spots & changed or halt.seconds + FRAME > BRUSH * usual)
        return sum(_moves((halt.seconds + FRAME) / usual, SECOND_IN_A_HALT, FURTHER_IN_A_HALT) for halt in halts)


def _same_seat(reach: Reach, others: Iterable[Reach]) -> list[Reach]:
    side = reach.side
    return [each for each in others if side is not None and each.side is not None and apart(side, each.side) < NEAR]


def _moves(length: float, second: float, further: float) -> int:
    return 1 + int(max((length - second) / further + 1, 0))
