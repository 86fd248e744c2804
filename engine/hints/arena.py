"""Strategies play seeded rounds against each other, refereed by the rulebook itself."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from engine.errors import KingsCornerError
from engine.hints.dealer import Dealer, shuffled
from engine.hints.strategies import Strategy, greedy
from engine.match import Match
from engine.rules import STANDARD, Rules

MAX_MOVES_A_TURN = 200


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
    """One round, in which a strategy that breaks a rule forfeits."""

    def __init__(self, entrants: Sequence[Entrant], rules: Rules, seed: str) -> None:
        self.strategies = [entrant.strategy for entrant in entrants]
        self.rngs = [Random(f"{seed}/{seat}") for seat in range(len(entrants))]
        self.forfeits: dict[str, str] = {}
        self.dealer = Dealer.deal(Match(tuple(entrant.name for entrant in entrants), rules), shuffled(Random(seed)))

    def play(self) -> Outcome:
        names = self.dealer.match.players
        while (seat := self.dealer.table.turn) is not None:
            if len(self.forfeits) == len(names) - 1:
                survivor = next(name for name in names if name not in self.forfeits)
                return Outcome(self.dealer.match, survivor, self.forfeits)
            try:
                self._turn(seat)
            except KingsCornerError as error:
                if names[seat] in self.forfeits:
                    raise
                self.forfeits[names[seat]] = str(error)
                self.strategies[seat] = greedy  # plays the cards on, so that they block nobody
        winner = None if self.dealer.table.winner is None else names[self.dealer.table.winner]
        return Outcome(self.dealer.match, None if winner in self.forfeits else winner, self.forfeits)

    def _turn(self, seat: int) -> None:
        strategy, began = self.strategies[seat], len(self.dealer.match.events)
        while len(self.dealer.match.events) - began < MAX_MOVES_A_TURN:
            for move in strategy(self.dealer.match, self.dealer.hands[seat], self.rngs[seat]):
                self.dealer = self.dealer.after_computer(seat, move, strategy)
                if self.dealer.table.turn != seat:
                    return
        raise StrategyError(f"it made {MAX_MOVES_A_TURN} moves without ending its turn")
