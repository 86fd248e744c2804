"""What the classroom needs from the device. `firmware` supplies it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from engine.fouls import Reason
from engine.match import Match
from engine.moves import Move

Json = dict[str, Any]


class Pick(StrEnum):
    LEGAL = "legal"
    SURPRISE = "surprise"  # legal or foul, as the seed has it


@dataclass(frozen=True)
class Order:
    """A move to make on the staged table. The same order always gives the same take."""

    seed: int
    number: int  # of the take in its lesson, so that the same table need not give the same move twice
    match: Match | None  # None is the seed's opening position
    wish: Move | Reason | Pick
    player: int | None  # for a given move; None is the one whose turn it is
    dials: Mapping[str, float]


@dataclass(frozen=True)
class Heat:
    """The next few rounds of a race."""

    seed: int
    strategies: tuple[str, ...]
    wins: tuple[int, ...]  # so far
    played: int
    rounds: int


class Studio(Protocol):
    @property
    def seed(self) -> int: ...

    @property
    def has_camera(self) -> bool: ...

    def stage(self, order: Order) -> Json:
        """A take: one move, with all that the pipeline made of it."""

    def follow(self, seen: int) -> Json:
        """The live table's newest take, if its number is not `seen`. Takes are made only while this is being asked."""

    def race(self, heat: Heat) -> Json: ...

    def position(self, seed: int, number: int) -> Json: ...
