"""The strategy lesson: the arena's rounds in heats, and the turns that are open in one position."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from engine.cards import Card, quoted
from engine.hints.advice import best_line, chances_after, start_of, whole_turn
from engine.hints.arena import Entrant, StrategyError, play_rounds, wilson_interval
from engine.hints.lines import Line, all_lines, way_out
from engine.hints.reasons import turn_reason
from engine.hints.strategies import STRATEGIES, greedy
from engine.match import Match
from engine.moves import EndTurn, Move
from engine.summary import summarise
from webui.classroom.ports import Heat, Json

LINES_TRIED = 200
CANDIDATES = 4  # so that they fit the screen when each takes two lines
LONGEST_TURN = 4  # plays, so that a turn fits on a line
CLEAR_LEAD = 0.08


@dataclass(frozen=True)
class RaceJob:
    """The very rounds that `kings-corner arena` plays with this seed."""

    heat: Heat

    def run(self) -> Json:
        heat = self.heat
        for name in heat.strategies:
            if name not in STRATEGIES:
                raise StrategyError(f"{quoted(name)} is not a strategy; expected {', '.join(STRATEGIES)}")
        entrants = [Entrant(name, STRATEGIES[name]) for name in heat.strategies]
        wins, points = list(heat.wins), []
        for played, outcome in enumerate(
            play_rounds(entrants, heat.rounds, heat.seed, start=heat.played), heat.played + 1
        ):
            wins = [won + (name == outcome.winner) for won, name in zip(wins, heat.strategies, strict=True)]
            points.append({"played": played, "wins": wins, "intervals": [wilson_interval(won, played) for won in wins]})
        return {"points": points}


@dataclass(frozen=True)
class PositionJob:
    seed: int
    number: int

    def run(self) -> Json:
        """The first turn of some seeded rounds at which the choice matters."""
        turns = (turn for attempt in count() for turn in _turns(f"{self.seed}/{self.number}/{attempt}"))
        return next(filter(None, (_position(match, hand) for match, hand in turns)))


def _turns(name: str) -> list[tuple[Match, tuple[Card, ...]]]:
    turns = []

    def noting(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
        turns.append((match, hand))
        return greedy(match, hand, rng)

    next(play_rounds([Entrant("You", noting), Entrant("Bo", greedy)], 1, Random(name).getrandbits(32)))
    return turns[1:]


def _position(match: Match, hand: tuple[Card, ...]) -> Json | None:
    start = start_of(match, hand)
    if way_out(start.table, start.hand):
        return None
    greediest = start
    for move in greedy(match, start.hand, Random()):
        greediest = greediest if isinstance(move, EndTurn) else greediest.then(move)
    named = {"hint": best_line(match, start)[0], "greedy": greediest, "hoarder": start}
    if max(len(line.moves) for line in named.values()) > LONGEST_TURN:
        return None
    lines = [*named.values(), *(line for line in all_lines(start, LINES_TRIED) if len(line.moves) <= LONGEST_TURN)]
    distinct: dict[object, tuple[Line, float]] = {}
    for line, chance in zip(lines, chances_after(match, start, lines), strict=True):
        distinct.setdefault(_outcome(line), (line, chance))
    shown = sorted(list(distinct.values())[:CANDIDATES], key=lambda pair: -pair[1])
    if len(shown) < CANDIDATES or shown[0][1] - shown[-1][1] < CLEAR_LEAD:
        return None
    if shown[0][0] is not named["hint"]:  # it was wary, or showed itself, and its reason would be for another turn
        return None
    candidates = [
        {
            "moves": [str(move) for move in whole_turn(line)],
            "chance": chance,
            "chosen_by": [name for name, choice in named.items() if _outcome(choice) == _outcome(line)],
        }
        for line, chance in shown
    ]
    Random(" ".join(map(str, start.hand))).shuffle(candidates)  # the class guesses first
    return {
        "table": summarise(match),
        "hand": [str(card) for card in start.hand],
        "candidates": candidates,
        "reason": turn_reason(start, named["hint"]),
    }


def _outcome(line: Line) -> object:
    """Which gap or corner was taken makes no difference."""
    return frozenset(tuple(card.kind for card in pile) for pile in line.table.piles)
