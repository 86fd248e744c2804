"""Where each player sits, and so how likely an arm from one side is theirs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import exp, pi, sqrt

from engine.referee.observation.model import VARIABLES, Factor, Model
from engine.round import with_item

EDGES = (0, *map(int, VARIABLES["side"].guess))  # degrees off a player's seat
MEMORY = 9  # arms
ANYWHERE, CLOCKWISE = 0.1, 0.9  # the chances that a new seat is not where an even spread puts it, and of that order
UNEVEN = 0.3  # the scale by which it is off, in even gaps


def apart(one: float, other: float) -> float:
    """The angle between two bearings."""
    return abs((one - other + 180) % 360 - 180)


@dataclass(frozen=True, slots=True)
class Seats:
    sides: tuple[tuple[float, ...], ...]  # of each player's last arms
    bearings: tuple[float | None, ...]

    @classmethod
    def unknown(cls, players: int) -> Seats:
        return cls(((),) * players, (None,) * players)

    def learning(self, player: int, side: float) -> Seats:
        sides = (*self.sides[player][1 - MEMORY :], side)
        # The median, so that a neighbour's helping hand does not move the seat.
        offs = sorted((each - side + 180) % 360 - 180 for each in sides)
        bearing = (side + (offs[len(offs) // 2] + offs[(len(offs) - 1) // 2]) / 2) % 360
        return Seats(with_item(self.sides, player, sides), with_item(self.bearings, player, bearing))

    def factor(self, player: int, side: float, *, plain: bool) -> Factor | None:
        """None until the seat is known."""
        if (bearing := self.bearings[player]) is None:
            return None
        # Of only two arms, either may have been a neighbour's.
        places = (bearing, *self.sides[player]) if len(self.sides[player]) == 2 else (bearing,)
        off = min(apart(side, place) for place in places) / self._unsureness(player)
        return Factor("side" if plain else "side, in passing", str(next(edge for edge in EDGES[1:] if off <= edge)))

    def density(self, player: int, side: float, model: Model, *, plain: bool) -> float:
        """Against an arm that is as likely from any side."""
        if factor := self.factor(player, side, plain=plain):
            width = next(high - low for low, high in pairwise(EDGES) if str(high) == factor.outcome)
            return exp(-model.cost(factor.variable, factor.outcome)) * 180 / width / self._unsureness(player)
        count = len(self.bearings)
        known = [(other, bearing) for other, bearing in enumerate(self.bearings) if bearing is not None]
        if not known:
            return 1.0
        gap, even = 360 / count, 0.0
        for way, chance in (1, CLOCKWISE), (-1, 1 - CLOCKWISE):
            for other, bearing in known:
                off = apart(side, bearing + way * gap * (player - other)) / (UNEVEN * gap)
                even += chance / len(known) * exp(-off * off / 2) * 360 / (UNEVEN * gap * sqrt(2 * pi))
        taken = min(apart(side, bearing) for _, bearing in known) < EDGES[3]
        return (ANYWHERE + (1 - ANYWHERE) * even) * (ANYWHERE if taken else 1)

    def _unsureness(self, player: int) -> float:
        return sqrt(1 + 1 / len(self.sides[player]))
