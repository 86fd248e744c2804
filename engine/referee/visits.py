"""The arms' recent visits: who may have changed which pile, and how many moves they had time for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from math import inf

from engine.moves import Play, Shift, Spot
from engine.referee.paces import Paces
from engine.referee.sighting import Reach, Sighting

RECENT, FORGOTTEN = 4.0, 90.0  # seconds after an arm has left
IN_PASSING = 0.25  # seconds at a pile, at most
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
        self._paces = Paces()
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

    def new_stops(self, sighting: Sighting) -> set[Spot]:
        """Where the hands of a sighting that has not been noted yet have stopped since the last one."""
        known = {visit.reach.number: visit.reach.stops for visit in self.all}
        return {spot for reach in sighting.reaches for spot in reach.stops - known.get(reach.number, frozenset())}

    def explained(self, spots: Set[Spot], t: float) -> None:
        """These spots agree with the known round, so no visit owes them an explanation."""
        for visit in self.all:
            visit.unexplained -= spots
        done = [visit for visit in self.all if t - visit.t > (FORGOTTEN if visit.unexplained else RECENT)]
        for visit in done:
            self.all.remove(visit)
            self._note_touched()
            self._paces.learn(visit.reach, visit.effort)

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

    def owing_before(self, visit: Visit, spots: Set[Spot]) -> list[Visit]:
        """The earlier visits that first changed one of these spots, other than those where this one stopped."""
        firsts = [self.at([spot])[0] for spot in spots - visit.reach.stops if self.owe(spot)]
        return [earlier for earlier in self.all[: self.all.index(visit)] if earlier in firsts and earlier.reach.left]

    def time_for(self, spots: Set[Spot]) -> int:
        """The effort that there was time for on these spots."""
        if self.unwatched:
            return ANY_NUMBER
        return sum(max(self._paces.time_for(visit.reach, spots) - visit.effort, 0) for visit in self.at(spots))

    def touches(self, spots: Set[Spot]) -> int:
        """How often the hands that visited these spots can have put down or picked up; 0 if none was seen to halt."""
        return sum(self._paces.touches(visit.reach, spots) for visit in self.at(spots))


def share_out(moves: Sequence[tuple[Play | Shift, float]], visits: Visits) -> list[tuple[Visit | None, Play | Shift]]:
    """Give each move to a visit that came before it first showed. Those that showed together go to them in order."""
    shared: list[tuple[Visit | None, Play | Shift]] = []
    for number, (move, since) in enumerate(moves):
        in_time = [visit for visit in visits.at([move.to], since) if move.to in visit.unexplained]
        visitors = in_time or visits.at([move.to])
        still_to_come = sum(later.to is move.to and t == since for later, t in moves[number + 1 :])
        laid_there = sum(other.to is move.to for other, _ in moves)
        if bringers := [visit for visit in visits.all if _brought(visit, move)]:
            visitors = bringers[:1]
        elif len(visitors) > laid_there:
            visitors = _without_passers_by(visitors, move.to)
        shared.append((visitors[max(len(visitors) - 1 - still_to_come, 0)] if visitors else None, move))
    return shared


def _brought(visit: Visit, move: Play | Shift) -> bool:
    there = (each.glimpse.kind for each in visit.reach.shown if move.to in each.spots)
    return isinstance(move, Play) and move.to in visit.unexplained and move.card.kind in there


def _without_passers_by(visitors: list[Visit], spot: Spot) -> list[Visit]:
    stays = [sum(halt.seconds for halt in visit.reach.halts if spot in halt.spots) for visit in visitors]
    return [visit for visit, stay in zip(visitors, stays, strict=True) if stay > IN_PASSING or stay >= max(stays) / 2]
