"""Everything that the lights and the pages show at one moment. Nothing in it ever changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from engine.cards import Card
from engine.game.roles import Roles
from engine.match import Match
from engine.moves import Move, Spot
from engine.referee import Question

if TYPE_CHECKING:
    from engine.hints.advice import Hint
    from engine.hints.retry import Attempt
    from engine.hints.review import Review


@dataclass(frozen=True)
class PictureNote:
    """What is stored of a foul or a question: crops of its piles, and a clip."""

    id: str
    subject: str
    caption: str
    has_before: bool
    has_after: bool
    has_clip: bool


class CallKind(StrEnum):
    PLAY = "play"
    TURN = "turn"
    FOUL = "foul"
    WIN = "win"
    OVER = "over"  # with no winner
    QUESTION = "question"
    NOTICE = "notice"  # of a custom that has been learned
    CORRECTION = "correction"


@dataclass(frozen=True)
class PublicCall:
    """One thing that the referee has called, for whoever listens to the stream."""

    kind: CallKind
    words: str
    player: str | None = None  # for a turn, whose it now is
    move: Move | None = None
    gentle: bool = False  # a foul by a gentle seat
    quiet: bool = False  # it has no sound


@dataclass(frozen=True)
class Announcement:
    """The calls of one change, in brief."""

    number: int  # counts up, so that a page sounds each once
    cue: str
    words: str


@dataclass(frozen=True)
class Private:
    """For one seat's phone only."""

    cards: tuple[Card, ...]
    missing: int | None  # None: the hand is from an earlier round
    conflict: str | None = None
    hint: Hint | None = None
    review: Review | None = None
    reviewed: Match | None = None  # as the round ended that a review can be had of
    attempt: Attempt | None = None  # the last try at a turn of the review
    thinking: bool = False
    trouble: str | None = None


@dataclass(frozen=True)
class CameraView:
    name: str
    problem: str | None = None
    found: bool = False  # the layout of the table
    hidden: frozenset[Spot] = frozenset()
    advice: tuple[str, ...] = ()
    lost: bool = False  # it has a picture, and cannot follow a game in it


@dataclass(frozen=True)
class Device:
    camera: CameraView | None = None
    panel: Mapping[str, Any] = field(default_factory=dict)
    health: Mapping[str, Any] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    simulated: bool = False
    camera_kind: str | None = None  # where the host can choose: auto, pi, webcam, phone, stream or none


@dataclass(frozen=True, eq=False)
class Snapshot:
    boot: str  # differs at each start
    serial: int  # counts snapshots
    version: str  # changes only with what makes an older command stale
    match_id: str | None = None
    match: Match | None = None
    sides: tuple[Spot, ...] = ()
    chosen_sides: tuple[Spot | None, ...] = ()
    hinted: frozenset[int] = frozenset()
    gentle: frozenset[int] = frozenset()
    declined: frozenset[str] = frozenset()
    paused: bool = False
    turn_guessed: bool = False
    can_undo: bool = False
    can_redo: bool = False
    question: Question | None = None
    announcement: Announcement | None = None
    calls: tuple[PublicCall, ...] = ()  # the latest of them
    calls_made: int = 0  # since the start
    pictures: Mapping[str, PictureNote] = field(default_factory=dict)  # by subject
    roles: Roles = field(default_factory=Roles)
    private: Mapping[int, Private] = field(default_factory=dict)
    device: Device = field(default_factory=Device)

    @property
    def turn(self) -> int | None:
        return self.match.round.turn if self.match and self.match.round else None
