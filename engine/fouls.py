"""Why a move is illegal, as a code for scripts and a sentence for children."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.moves import Move, Spot
from engine.rules import HouseRule


class Reason(StrEnum):
    """In order: the first that applies is the one given."""

    ROUND_OVER = "round-over"
    OUT_OF_TURN = "out-of-turn"
    CARD_ON_TABLE = "card-on-table"
    PARTIAL_PILE = "partial-pile"
    EMPTY_PILE = "empty-pile"
    CORNER_NEEDS_KING = "corner-needs-king"
    KING_FROM_HAND = "king-from-hand"
    GAP_FROM_HAND = "gap-from-hand"
    WRONG_RANK = "wrong-rank"
    WRONG_COLOUR = "wrong-colour"


@dataclass(frozen=True, slots=True)
class Foul:
    player: int
    move: Move
    reason: Reason
    sentence: str
    allowed_by: HouseRule | None = None  # the house rule under which this very move would be legal


class IllegalMoveError(KingsCornerError, ValueError):
    """A move that the rules forbid was played through a checked call."""

    def __init__(self, foul: Foul) -> None:
        super().__init__(foul)
        self.foul = foul

    def __str__(self) -> str:
        return f"{self.foul.move} is illegal ({self.foul.reason}): {self.foul.sentence}"


class ImpossibleError(KingsCornerError, ValueError):
    """Something that cannot happen at this table at all, such as moving a card that is not in the pile."""


def placing_sentence(reason: Reason, card: Card, to: Spot, top: Card | None) -> str:
    """Why `card`, alone or as the lowest of a moved pile, may not go to `to`, whose top card is `top`."""
    if top is None:
        if reason is Reason.CORNER_NEEDS_KING:
            return f"Only a King can start a corner. The {card.name} is not a King."
        if reason is Reason.KING_FROM_HAND:
            return f"The {card.name} stays where it is. Only a King from your hand can start a corner."
        return f"The {card.name} cannot move to a gap. Fill it with a card from your hand."
    if reason is Reason.WRONG_COLOUR:
        fitting = Card(card.rank, not card.red)
        return f"The {card.name} is {card.colour}, and so is the {top.name}. Only a {fitting.name} goes there."
    if top.takes is None:
        return f"The {card.name} cannot go on the {top.name}. Nothing goes on an Ace."
    return f"The {card.name} cannot go on the {top.name}. Only a {top.takes.name} goes there."
