"""Piles and places as people at a table name them: by their cards, since a table has no compass.

Each name is the shortest that no other pile shares. `piles` are the eight of a round, in Spot order.
"""

from collections.abc import Sequence
from typing import TypeAlias

from engine.cards import RANK_NAMES, Card
from engine.moves import SIDES, SPOT_INDEX, Spot

Piles: TypeAlias = Sequence[Sequence[Card]]


def pile_name(piles: Piles, spot: Spot) -> str:
    """By its bottom card, which stays as it grows: "the 7's pile". With no cards, "the gap" or "an empty corner"."""
    pile = piles[SPOT_INDEX[spot]]
    if not pile:
        gaps = sum(not piles[SPOT_INDEX[side]] for side in SIDES)
        return "an empty corner" if spot.is_corner else "the gap" if gaps == 1 else "a gap"
    bottom, bottoms = pile[0], [other[0] for other in piles if other]
    shared = sum(other.rank == bottom.rank for other in bottoms) > 1
    name = _among(bottom, bottoms) if shared else RANK_NAMES[bottom.rank - 1]
    return f"the {name}' pile" if name.endswith("s") else f"the {name}'s pile"


def landing(piles: Piles, spot: Spot) -> str:
    """Where a card that is put on this spot goes: "on the red 6", "in a corner" or "in the gap"."""
    if pile := piles[SPOT_INDEX[spot]]:
        return f"on the {_among(pile[-1], [other[-1] for other in piles if other])}"
    return "in a corner" if spot.is_corner else f"in {pile_name(piles, spot)}"


def whereabouts(piles: Piles, spot: Spot, card: Card) -> str:
    """Where a card of this spot's pile lies: "under the 7 of clubs", "on the 9 of spades" or "by itself"."""
    *below, top = piles[SPOT_INDEX[spot]]
    if top.kind != card.kind:
        return f"under the {top.name}"
    return f"on the {below[-1].name}" if below else "by itself"


def _among(card: Card, cards: Sequence[Card]) -> str:
    return card.name if sum(other.kind == card.kind for other in cards) > 1 else card.kind.name
