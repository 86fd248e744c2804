"""The eight spots, the three kinds of move, and their short text form."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from engine.cards import Card, NotationError, plain, quoted

ARROW = re.compile(r"[-–—=]{0,2}>|[→➡➔⟶]")


class Spot(StrEnum):
    N = "N"
    E = "E"
    S = "S"
    W = "W"
    NE = "NE"
    SE = "SE"
    SW = "SW"
    NW = "NW"

    @classmethod
    def parse(cls, text: str) -> Spot:
        if spot := _SPOT_NAMES.get(plain(text).strip().upper().replace("-", "")):
            return spot
        raise NotationError(f"{quoted(text)} is not a spot; expected one of {' '.join(cls)}")

    @property
    def is_corner(self) -> bool:
        return len(self) == 2

    @property
    def bearing(self) -> int:
        """Degrees clockwise from north."""
        return (0, 90, 180, 270, 45, 135, 225, 315)[SPOT_INDEX[self]]

    @property
    def label(self) -> str:
        return "-".join({"N": "north", "E": "east", "S": "south", "W": "west"}[letter] for letter in self)


SPOTS = tuple(Spot)
SIDES, CORNERS = SPOTS[:4], SPOTS[4:]
SPOT_INDEX = {spot: index for index, spot in enumerate(SPOTS)}
_SPOT_NAMES = {name: spot for spot in SPOTS for name in (spot.value, spot.label.upper().replace("-", ""))}


@dataclass(frozen=True, slots=True)
class Play:
    """A card from the hand."""

    card: Card
    to: Spot

    def __str__(self) -> str:
        return f"{self.card}>{self.to}"


@dataclass(frozen=True, slots=True)
class Shift:
    """A whole pile, or the part of it from `from_card` up."""

    source: Spot
    to: Spot
    from_card: Card | None = None

    def __post_init__(self) -> None:
        if self.source == self.to:
            raise NotationError(f"{quoted(str(self))} moves a pile onto its own spot; expected two different spots")

    def __str__(self) -> str:
        return f"{self.source}:{self.from_card}>{self.to}" if self.from_card else f"{self.source}>{self.to}"


@dataclass(frozen=True, slots=True)
class EndTurn:
    """The end of a turn, with its draw if there is one."""

    def __str__(self) -> str:
        return "end"


Move: TypeAlias = Play | Shift | EndTurn


def parse_move(text: str) -> Move:
    """Read `8H>N`, `W>N`, `N:7C>E` or `end`, however it was typed."""
    word = "".join(plain(text).split())
    if word.lower() in ("end", "draw", "pass"):
        return EndTurn()
    parts = ARROW.split(word)
    if len(parts) != 2 or not all(parts):
        raise NotationError(f"{quoted(text)} is not a move; expected one such as 8H>N, W>N, N:7C>E or end")
    source, colon, lowest = parts[0].partition(":")
    try:
        to = Spot.parse(parts[1])
        from_card = Card.parse(lowest) if colon else None
        if not colon and source.upper().replace("-", "") not in _SPOT_NAMES:
            return Play(Card.parse(source), to)
        spot = Spot.parse(source)
    except NotationError as error:
        raise NotationError(f"in {quoted(text)}, {error}") from None
    return Shift(spot, to, from_card)
