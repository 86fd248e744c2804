"""Hints that need no hand: pile moves that are open, and cards that would fit."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import DECK, KING, Card
from engine.moves import CORNERS, SIDES, SPOTS, Shift, Spot
from engine.round import Round
from engine.rules import HouseRule


@dataclass(frozen=True, slots=True)
class OpenShift:
    move: Shift
    sentence: str


@dataclass(frozen=True, slots=True)
class Fit:
    """What a spot would take from a hand."""

    spot: Spot
    text: str  # "a red 8", "a King" or "any card"
    cards: tuple[Card, ...]  # those of them that are not known to be on the table; none are listed for a gap


@dataclass(frozen=True, slots=True)
class TableHints:
    shifts: tuple[OpenShift, ...] = ()
    fits: tuple[Fit, ...] = ()
    stuck_kings: tuple[Spot, ...] = ()  # side piles that `king-piles-to-corner` would let move


def table_hints(table: Round | None) -> TableHints:
    if table is None or table.over:
        return TableHints()
    return TableHints(_shifts(table), tuple(fit for spot in SPOTS if (fit := _fit(table, spot))), _stuck_kings(table))


def shift_sentence(table: Round, shift: Shift) -> str:
    """Why a legal shift is legal, and what it frees."""
    lowest, top = table.carried(shift)[0], table.top(shift.to)
    why = f"The {lowest.name} fits on the {top.name}" if top else f"The {lowest.name} can start a corner"
    left = table.force(shift).top(shift.source)
    if left:
        return f"{why}, and moving it uncovers the {left.name}."
    return f"{why}." if shift.source.is_corner else f"{why}, and that leaves a gap for any card."


def _shifts(table: Round) -> tuple[OpenShift, ...]:
    # One empty corner is as good as another.
    spare_corners = [corner for corner in CORNERS if not table.pile(corner)][1:]
    moves = (shift for shift in table.legal_shifts() if shift.to not in spare_corners)
    return tuple(OpenShift(shift, shift_sentence(table, shift)) for shift in moves)


def _fit(table: Round, spot: Spot) -> Fit | None:
    top = table.top(spot)
    if top is not None:
        wanted = top.takes
        text, cards = f"a {wanted.name}" if wanted else "", [card for card in DECK if card.kind == wanted]
    elif spot.is_corner:
        text, cards = "a King", [card for card in DECK if card.rank == KING]
    else:
        return Fit(spot, "any card", ())
    left = tuple(card for card in cards if not table.on_table(card))
    return Fit(spot, text, left) if left else None


def _stuck_kings(table: Round) -> tuple[Spot, ...]:
    if HouseRule.KING_PILES_TO_CORNER in table.rules or all(table.pile(corner) for corner in CORNERS):
        return ()
    return tuple(spot for spot in SIDES if table.pile(spot) and table.pile(spot)[0].rank == KING)
