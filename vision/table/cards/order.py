"""Which card of a pile lies on which, in a heap as in a fan. It shows in what hides what."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vision.table.cards.seen import LEGIBLE, SeenCard

WELL_INSIDE = 4.0  # mm from a card's edge, beyond the error of its outline
FANNED_OUT = 15.0  # mm from a buried card to the top one, from which that tells the way of the fan
SIDEWAYS, IN_LINE = 0.8, 0.8  # a sine; and the mean cosine of the buried cards with the fan


def bottom_first(pile: Sequence[SeenCard], before: Sequence[SeenCard] = ()) -> list[SeenCard]:
    """Where nothing shows, a card that lay there `before` is beneath a new one, and a fan runs one way.

    Of open cards that came together, the higher is beneath, since a guess must never make a foul.
    """
    way, earlier = _towards_top(pile) or 1, {card.reading.kind: number for number, card in enumerate(before)}

    def height(card: SeenCard) -> tuple[bool, int, int, float]:
        came, rank = earlier.get(card.reading.kind, len(before)), card.reading.kind.rank
        return card.whole, came * card.whole, -rank * card.whole, (card.centre / way).real

    left, ordered = sorted(pile, key=height), []
    while left:
        lowest = next((card for card in left if not any(_lies_on(card, other) for other in left)), left[0])
        ordered.append(lowest)
        left = [card for card in left if card is not lowest]
    return ordered


def is_buried(card: SeenCard, above: Sequence[SeenCard]) -> bool:
    """In a heap a card may show both ends, and still have another across it."""
    return any(each.whole and each.reading.certainty >= LEGIBLE and each.is_under(card.centre, 0) for each in above)


def places_along(pile: Sequence[SeenCard]) -> tuple[float, ...]:
    """How many millimetres up the fan each card lies. A heap has no such places."""
    way, covered = _towards_top(pile), [card.covered_from for card in pile if not card.whole]
    if not way or abs(sum(covered)) < IN_LINE * len(covered):
        return ()
    return tuple(((card.centre - pile[0].centre) / way).real * abs(way) for card in pile)


def _lies_on(card: SeenCard, other: SeenCard) -> bool:
    """Its index shows where the other card would hide it. On an open card, a lone one is likelier a part of the art."""
    if card is other or card.whole < other.whole or min(card.reading.certainty, other.reading.certainty) < LEGIBLE:
        return False
    return any(other.is_under(track.place, -WELL_INSIDE) for track in card.tracks)


def _towards_top(pile: Sequence[SeenCard]) -> complex:
    """A buried card is covered from the top. In a sideways fan of lone indices, only the top card tells."""
    buried, tops = [card for card in pile if not card.whole], [card for card in pile if card.whole]
    lengthwise = sum((card.covered_from for card in buried), 0j)
    if lengthwise and len(tops) == 1:
        to_top = max((tops[0].centre - card.centre for card in buried), key=abs)
        if abs(to_top) > FANNED_OUT and abs(np.sin(np.angle(to_top / lengthwise))) > SIDEWAYS:
            return to_top
    return lengthwise
