"""All that one phone is shown of practice. The pages get nothing else, so they have nothing to give away."""

from __future__ import annotations

from dataclasses import dataclass

from engine.game.commands import Level, Pace
from engine.game.snapshot import Snapshot
from engine.moves import Move

NO_GAME = "none"  # the version, for a phone that has no seat


@dataclass(frozen=True)
class PracticeView:
    snapshot: Snapshot  # as a real table's, with this seat's hand and no other
    wait: float  # seconds until there may be something new to see
    seat: int | None = None
    levels: tuple[Level | None, ...] = ()
    free: tuple[int, ...] = ()  # seats that wait for a friend
    deciding: int | None = None
    moves: tuple[Move, ...] = ()  # that this seat may make now
    pace: Pace = Pace.STEADY


def seat_token(game_id: str, seat: int) -> str:
    """It is no secret. A code for a friend is this, signed."""
    return f"{game_id}.{seat}"
