"""The arms' recent visits: who may have changed which pile, and how many moves they had time for."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from math import inf
from statistics import median

from engine.moves import Play, Shift, Spot
from engine.referee.seats import NEAR, apart
from engine.referee.sighting import Reach, Sighting

RECENT, FORGOTTEN = 4.0, 90.0  # seconds after an arm has left
USUAL_PLAY = 0.8  # seconds among the piles, until a player's own pace is known
# In lengths of a usual play. Where piles are squared, only time speaks for a buried card, so it gets more benefit.
SECOND_CARD, LESS_BENEFIT_IN_A_FAN, QUICKEST_FURTHER_MOVE = 1.25, 0.35, 0.5
ANY_NUMBER = 52


@dataclass(eq=False)
class Visit:
    reach: Reach
    t: float  # when it was last reported
    position: int  # the number of events when it began
    unexplained: set[Spot] = field(default_factory=set)  # its spots that have not been seen to agree since
    arrived: dict[Spot, float] = field(default_factory=dict)  # when it was first over each spot
    effort: int = 0  # of the moves that it is known to have made
    draw_judged: bool = False


def effort(moves: Iterable[Play | Shift]) -> int:
    """In plays' worth of time. A pile has to be picked up as well as put down."""
    return sum(1 if isinstance(move, Play) else 2 for move in moves)


class Visits:
    def __init__(self) -> None:
        self.all: list[Visit] = []
        self.touched: frozenset[Spot] = frozenset()  # by any of them
        self._single_plays: deque[Reach] = deque(maxlen=30)
        self.unwatched = True  # moves may have been made that no visit accounts for

    def note(self, sighting: Sighting, position: int) -> set[Spot]:
        """Take in the sighting's reaches, and give the spots that they may have changed."""
        self.unwatched |= sighting.after_gap
        touched: set[Spot] = set()
        for reach in sighting.reaches:
            visit = next((visit for visit in self.all if visit.reach.number == reach.number), None)
            if visit is None:
                self.all.append(visit := Visit(reach, sighting.t, position))
                touched |= reach.covered
            else:
                touched |= (reach.covered - visit.reach.covered) | (reach.covered - sighting.piles.keys())
            visit.reach, visit.t = reach, sighting.t
            visit.arrived = dict.fromkeys(reach.covered, sighting.t) | visit.arrived
            visit.unexplained |= reach.covered & touched
        if sighting.reaches:
            self._note_touched()
        return touched

    def explained(self, spots: Set[Spot], t: float) -> None:
        """These spots agree with the known round, so no visit owes them an explanation."""
        for visit in self.all:
            visit.unexplained -= spots
        done = [visit for visit in self.all if t - visit.t > (FORGOTTEN if visit.unexplained else RECENT)]
        for visit in done:
            self.all.remove(visit)
            self._note_touched()
            if visit.effort == 1 and not visit.reach.draw:
                self._single_plays.append(visit.reach)

    def _note_touched(self) -> None:
        self.touched = frozenset[Spot]().union(*(visit.reach.covered for visit in self.all))

    def at(self, spots: Iterable[Spot], by: float = inf) -> list[Visit]:
        """The visits that may have changed these spots by that time, oldest first."""
        wanted = set(spots)
        begun = [visit for visit in self.all if any(t <= by for spot, t in visit.arrived.items() if spot in wanted)]
        owing = [visit for visit in begun if visit.unexplained & wanted]
        stopped = [visit for visit in owing if visit.unexplained & visit.reach.stops & wanted]
        return stopped or owing[-1:] or begun[-1:]

    def owe(self, spot: Spot) -> bool:
        """Whether a hand has stopped here since the spot last agreed."""
        return any(spot in visit.unexplained and spot in visit.reach.stops for visit in self.all)

    def time_for(self, spots: Iterable[Spot], fanned: float) -> int:
        """The effort that there was time for on these spots."""
        if self.unwatched:
            return ANY_NUMBER
        second_card, total = SECOND_CARD + LESS_BENEFIT_IN_A_FAN * fanned, 0
        for visit in self.at(spots):
            length = visit.reach.seconds / self._usual_play(visit.reach.side)
            further = max((length - second_card) / QUICKEST_FURTHER_MOVE + 1, 0)
            by_time = 1 + int(further) - (visit.reach.draw >= 0.5)
            total += max(max(by_time, visit.reach.halts) - visit.effort, 0)
        return total

    def _usual_play(self, side: float | None) -> float:
        """Each player has a pace of their own."""
        own = [r for r in self._single_plays if side is not None and r.side is not None and apart(side, r.side) < NEAR]
        return median([USUAL_PLAY, *(reach.seconds for reach in own)])


def share_out(moves: Sequence[tuple[Play | Shift, float]], visits: Visits) -> list[tuple[Visit | None, Play | Shift]]:
    """Give each move to a visit that came before it first showed. Those that showed together go to them in order."""
    shared: list[tuple[Visit | None, Play | Shift]] = []
    for number, (move, since) in enumerate(moves):
        visitors = visits.at([move.to], since) or visits.at([move.to])
        still_to_come = sum(later.to is move.to and t == since for later, t in moves[number + 1 :])
        shared.append((visitors[max(len(visitors) - 1 - still_to_come, 0)] if visitors else None, move))
    return shared
