"""One account of how the known round became the table now seen."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.match import Match
from engine.moves import Play, Shift, Spot
from engine.round import Round


@dataclass(frozen=True, eq=False)
class Start:
    """A match to search from: the known one, or that one with something taken back."""

    match: Match
    cost: float = 0.0
    undone: frozenset[Spot] = frozenset()
    plays_undone: tuple[tuple[Card, Spot], ...] = ()  # legal ones


@dataclass(frozen=True)
class Explanation:
    start: Start
    table: Round
    moves: tuple[Play | Shift, ...] = ()
    fouls: tuple[Play | Shift, ...] = ()
    unseen: tuple[Play, ...] = ()  # whose cards do not show now
    cost: float = 0.0  # of its moves and assumptions
    misfit: float = 0.0  # that remains

    @property
    def score(self) -> float:
        return self.cost + self.misfit

    @property
    def spots(self) -> frozenset[Spot]:
        return self.start.undone.union(*map(spots_of, self.moves))


def spots_of(move: Play | Shift) -> tuple[Spot, ...]:
    return (move.source, move.to) if isinstance(move, Shift) else (move.to,)
