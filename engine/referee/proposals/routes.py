"""A route: how the cards may have gone in one scan."""

from __future__ import annotations

from typing import NamedTuple

from engine.referee.hypothesis import Undoable
from engine.referee.kinds import Stack, Stacks

CORNER = 4  # the number of the first corner


class Hop(NamedTuple):
    """Cards go from one place to another. None is a player's hand."""

    source: int | None
    to: int | None
    cards: Stack
    foul: bool = False
    undoes: Undoable | None = None


class Route(NamedTuple):
    piles: Stacks
    hops: tuple[Hop, ...] = ()
    cost: float = 0.0  # of the prior, and of what was seen of the hand
    amendment: Amendment | None = None

    @property
    def fouls(self) -> bool:
        return any(hop.foul for hop in self.hops)

    @property
    def moves(self) -> list[Hop]:
        return [hop for hop in self.hops if not hop.undoes]


class Amendment(NamedTuple):
    """These piles were not what the account took them for. It comes before the hops of its route."""

    how: str  # "misread", "beneath" or "unexplained"
    piles: tuple[tuple[int, Stack], ...]
