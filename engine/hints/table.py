"""Hints that need no hand: pile moves that are open, and cards that would fit."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import KING, Card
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
    kinds: tuple[Card, ...]  # by rank and colour, without those that are all on the table; none for a gap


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
        return Fit(spot, f"a {wanted.name}", (wanted,)) if wanted and not table.on_table(wanted) else None
    if not spot.is_corner:
        return Fit(spot, "any card", ())
    kings = tuple(king for king in (Card(KING, False), Card(KING, True)) if not table.on_table(king))
    return Fit(spot, "a King", kings) if kings else None


def _stuck_kings(table: Round) -> tuple[Spot, ...]:
    if HouseRule.KING_PILES_TO_CORNER in table.rules or all(table.pile(corner) for corner in CORNERS):
        return ()
    return tuple(spot for spot in SIDES if table.pile(spot) and table.pile(spot)[0].rank == KING)
