"""The King that `drawn-king-at-once` lets a player lay after their turn."""

from __future__ import annotations

from collections.abc import Sequence

from engine.cards import KING, Card
from engine.moves import Play
from engine.round import Round


def drawn_king(table: Round, seat: int, hand: Sequence[Card]) -> Play | None:
    """For a player who plays what they can. The hints keep it: it can always go out, and a corner helps the others."""
    if not table.may_lay_king(seat):
        return None
    plays = table.legal_plays([card for card in hand if card.rank == KING])
    return next((play for play in plays if table.in_turn(play, seat)), None)
