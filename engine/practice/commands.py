"""What a phone can ask of a practice game."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from engine.game.commands import AskHint, AskReview, Undo
from engine.hints.strategies import Strategy, beginner, careful, hint
from engine.match import Match
from engine.moves import Move


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"

    @property
    def strategy(self) -> Strategy:
        return {Level.EASY: beginner, Level.MEDIUM: careful, Level.HARD: hint}[self]


class Pace(StrEnum):
    SLOW = "slow"
    STEADY = "steady"
    QUICK = "quick"


@dataclass(frozen=True)
class Start:
    """The phone takes the first seat that is not a computer's. The others wait for friends."""

    match: Match
    levels: tuple[Level | None, ...]
    pace: Pace = Pace.STEADY


@dataclass(frozen=True)
class Join:
    """The phone has shown this seat's code."""

    game: str
    seat: int


@dataclass(frozen=True)
class Leave:
    pass


@dataclass(frozen=True)
class HandOver:
    """A computer plays this seat for the rest of the game."""

    seat: int


@dataclass(frozen=True)
class SetPace:
    pace: Pace


@dataclass(frozen=True)
class PlayMove:
    move: Move


@dataclass(frozen=True)
class NoKing:
    """Under `drawn-king-at-once`, the player who has just drawn lays none."""


@dataclass(frozen=True)
class DealAgain:
    """The next round, or a new match with the same seats once this one is over."""


TableCommand: TypeAlias = PlayMove | Undo | NoKing | DealAgain
GameCommand: TypeAlias = TableCommand | HandOver | SetPace
Command: TypeAlias = GameCommand | AskHint | AskReview | Start | Join | Leave


@dataclass(frozen=True)
class Request:
    command: Command
    phone: str
    version: str  # of the view that its sender was looking at
    id: str | None = None  # so that it can be sent again when its answer was lost
