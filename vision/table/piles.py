"""Which pile each card belongs to, and in what order. Cards that belong to none do not count."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.moves import SPOTS, Spot
from vision.table.cards import SeenCard
from vision.table.layout import Layout

ASTRAY = 55.0  # mm off a pile's line, beyond which a card is not in it
LONGEST_GAP = 110.0  # mm between two cards that show
UNMOVED = 30.0  # mm
CROSSWISE, ITS_SIDE = 0.6, 0.5  # cosines
ASKEW = 40.0  # mm counted for lying at 45 degrees to the pile


def sort_into_piles(
    cards: Sequence[SeenCard], layout: Layout, before: Mapping[Spot, Sequence[SeenCard]]
) -> dict[Spot, list[SeenCard]]:
    """Grow each pile outward from the stock, card by card, so that a crooked fan is followed.

    A card stays in the pile that it was in `before`, even when those between it and the stock have been taken away.
    """
    piles: dict[Spot, list[SeenCard]] = {spot: [] for spot in SPOTS}
    for card in sorted(cards, key=lambda card: abs(card.centre - layout.centre)):
        if abs(card.centre - layout.centre) < 35 * layout.px_per_mm:
            continue
        way = (card.centre - layout.centre) / abs(card.centre - layout.centre)
        choices = (
            (_off(card, centre, spot, piles[spot] or _stayed(card, before.get(spot, ()), layout), layout), n, spot)
            for spot in SPOTS
            if (way / layout.outward(spot)).real > ITS_SIDE
            for n, centre in enumerate(card.centres)
        )
        off, side, spot = min(choices)
        if off < ASTRAY:
            piles[spot].append(replace(card, centres=(card.centres[side],)) if len(card.centres) > 1 else card)
    return {spot: _bottom_first(_without_art(pile)) for spot, pile in piles.items()}


def places_along(pile: Sequence[SeenCard], px_per_mm: float) -> tuple[float, ...]:
    """How many millimetres up the fan each card lies."""
    way = _towards_top(pile)
    return tuple(((card.centre - pile[0].centre) / way).real * abs(way) / px_per_mm for card in pile) if way else ()


def _stayed(card: SeenCard, pile: Sequence[SeenCard], layout: Layout) -> list[SeenCard]:
    near = (old for old in pile if abs(old.centre - card.centre) < UNMOVED * layout.px_per_mm)
    return [old for old in near if old.glimpse.kind == card.glimpse.kind]


def _off(card: SeenCard, centre: complex, spot: Spot, pile: Sequence[SeenCard], layout: Layout) -> float:
    outward, scale = layout.outward(spot), layout.px_per_mm
    first = _off_line(card, (centre - layout.anchor(spot)) / scale, outward, behind=40, ahead=60)
    clear = [each for each in pile if each.glimpse.certainty > 0.5]
    if not clear:
        # An unreadable first card must not hide the rest of its pile.
        return min(first, 20 + _off_line(card, (centre - layout.anchor(spot)) / scale, outward, behind=0, ahead=150))
    last = clear[-1]
    onward = last.down if (last.down / outward).real > 0 else -last.down
    return min(first, _off_line(card, (centre - last.centre) / scale, onward, behind=20, ahead=LONGEST_GAP))


def _off_line(card: SeenCard, offset: complex, direction: complex, *, behind: float, ahead: float) -> float:
    place = offset / direction
    beyond = max(place.real - ahead, -behind - place.real, 0)
    # Some families lay every card upright, so a quarter turn is nearly as good as none.
    twice = ((card.down / direction) ** 2).real
    askew = ASKEW * 0.6 * (1 - twice**2) + ASKEW * 0.3 * (twice < 0)
    return abs(complex(beyond, place.imag)) + askew


def _without_art(pile: list[SeenCard]) -> list[SeenCard]:
    """A lone index that lies across its pile is a piece of a half-covered court card's figure."""

    def across(card: SeenCard) -> bool:
        others = [other for other in pile if other is not card and other.glimpse.certainty > 0.5]
        crossed = sum(abs((card.down / other.down).real) < CROSSWISE for other in others)
        return len(card.marks) == 1 and crossed >= 2 and crossed > len(others) / 2

    return [card for card in pile if not across(card)]


def _bottom_first(pile: list[SeenCard]) -> list[SeenCard]:
    towards_top = _towards_top(pile)
    if not towards_top:
        return pile
    return sorted(pile, key=lambda card: (card.whole, (card.centre / towards_top).real))


def _towards_top(pile: Sequence[SeenCard]) -> complex:
    """A buried card is covered from its far end, so those ends point to the top of the pile."""
    return sum((card.down for card in pile if not card.whole), 0j)
