"""Strategies play seeded rounds against each other, refereed by the rulebook itself."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from engine.cards import DECK, Card
from engine.errors import KingsCornerError
from engine.events import Deal, EndRound, Moved
from engine.fouls import IllegalMoveError
from engine.hints.advice import owes_king
from engine.hints.lines import Line
from engine.hints.strategies import Strategy, greedy
from engine.match import Match
from engine.moves import SIDES, EndTurn, Move, Play
from engine.rules import STANDARD, Rules

MAX_MOVES_A_TURN = 200
_IDLE_CIRCLES = 10  # split piles can go back and forth for ever without anybody passing


class StrategyError(KingsCornerError):
    """A strategy that cannot be loaded, or that failed to give a move."""


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    strategy: Strategy


@dataclass(frozen=True, slots=True)
class Outcome:
    match: Match
    winner: str | None
    forfeits: dict[str, str]  # who, and why


def play_rounds(
    entrants: Sequence[Entrant], rounds: int, seed: int, rules: Rules = STANDARD, *, start: int = 0
) -> Iterator[Outcome]:
    """The first turn moves on one seat each round. The deals depend on the seed alone, and `start` skips some."""
    for number in range(start, start + rounds):
        first = number % len(entrants)
        yield _Table([*entrants[first:], *entrants[:first]], rules, f"{seed}/{number}").play()


def wilson_interval(wins: int, rounds: int) -> tuple[float, float]:
    """The 95% interval of a win rate."""
    z = 1.959964
    centre = (wins + z * z / 2) / (rounds + z * z)
    half = z * math.sqrt(wins * (rounds - wins) / rounds + z * z / 4) / (rounds + z * z)
    return max(centre - half, 0.0), min(centre + half, 1.0)


class _Table:
    """One round. Only this class sees the stock and every hand."""

    def __init__(self, entrants: Sequence[Entrant], rules: Rules, seed: str) -> None:
        self.strategies = [entrant.strategy for entrant in entrants]
        self.stock = Random(seed).sample(DECK, len(DECK))
        self.rngs = [Random(f"{seed}/{seat}") for seat in range(len(entrants))]
        self.hands: list[list[Card]] = [[] for _ in entrants]
        self.forfeits: dict[str, str] = {}
        deal = Deal(tuple(self.stock.pop() for _ in SIDES))
        self.match = Match(tuple(entrant.name for entrant in entrants), rules).apply(deal)

    def play(self) -> Outcome:
        names, idle = self.match.players, 0
        while (table := self.match.round) and table.turn is not None:
            if len(self.forfeits) == len(names) - 1:
                return Outcome(self.match, next(name for name in names if name not in self.forfeits), self.forfeits)
            if table.circles_passed >= 2 or idle >= _IDLE_CIRCLES * len(names):
                self.match = self.match.apply(EndRound())
                continue
            try:
                self._turn(table.turn)
            except KingsCornerError as error:
                if names[table.turn] in self.forfeits:
                    raise
                self.forfeits[names[table.turn]] = str(error)
                self.strategies[table.turn] = greedy  # plays the cards on, so that they block nobody
            idle = idle + 1 if self.match.round and self.match.round.hands == table.hands else 0
        winner = None if table is None or table.winner is None else names[table.winner]
        return Outcome(self.match, None if winner in self.forfeits else winner, self.forfeits)

    def _turn(self, seat: int) -> None:
        assert self.match.round is not None
        for hand, count in zip(self.hands, self.match.round.hands, strict=True):
            hand += [self.stock.pop() for _ in range(count - len(hand))]
        began = len(self.match.events)
        while len(self.match.events) - began < MAX_MOVES_A_TURN:
            for move in self.strategies[seat](self.match, tuple(self.hands[seat]), self.rngs[seat]):
                self._move(seat, move)
                if isinstance(move, EndTurn) or not self.hands[seat]:
                    return
        raise StrategyError(f"it made {MAX_MOVES_A_TURN} moves without ending its turn")

    def _move(self, seat: int, move: Move) -> None:
        table, hand = self.match.round, self.hands[seat]
        assert table is not None
        if isinstance(move, Play) and move.card not in hand:
            raise StrategyError(f"{move} is illegal: it does not hold the {move.card.name}")
        if isinstance(move, EndTurn) and owes_king(Line(table, tuple(hand))):
            raise StrategyError("end is illegal: under forced-kings, it has to play its King first")
        if foul := table.judge(move):
            raise IllegalMoveError(foul)
        self.match = self.match.apply(Moved(seat, move))
        if isinstance(move, Play):
            hand.remove(move.card)
