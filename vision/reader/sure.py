"""From the indices of a photo to the cards that the reader stands by.

One index can be misread, or imagined in a court card's curls. The others in the photo are the check on it: indices of
one deck are of about one size, and opposite corners of a card agree.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.cards import Card, Suit
from vision.reader.index import Index

SURE = 0.8
_CLEAR_WITHOUT_SUIT = 0.9
_BEYOND_DOUBT = 0.98
_ALIKE_IN_SIZE = 1.7  # the widest ratio between neighbouring sizes that perspective explains
_ODD_SIZE_ODDS = 0.03
_CONTRADICTED_ODDS = 0.1


@dataclass(frozen=True)
class SureCard:
    card: Card
    confidence: float
    index: Index  # its clearest one


def sure_cards(indices: Iterable[Index]) -> list[SureCard]:
    """Each card once, surest first. An index with its suit covered names no card."""
    named = [index for index in indices if _card_of(index).suit]
    best: dict[Card, SureCard] = {}
    judged = (SureCard(_card_of(index), _confidence(index, named), index) for index in named)
    for one in sorted(judged, key=lambda one: (-one.confidence, -one.index.confidence)):
        if one.confidence >= SURE:
            best.setdefault(one.card, one)
    return list(best.values())


def covered_cards(indices: Sequence[Index]) -> set[Card]:
    """The ranks and colours that show clearly with no suit, and that no sure card accounts for."""
    named = [index for index in indices if index.card.suit]
    clear = (index for index in indices if not index.card.suit and index.confidence > _CLEAR_WITHOUT_SUIT)
    kinds = {index.card for index in clear if not _is_odd_in_size(index, named)}
    return kinds - {sure.card.kind for sure in sure_cards(indices)}


def _card_of(index: Index) -> Card:
    """Like `Index.card`, but with a doubtful suit too, which the card's other corner may confirm."""
    card = index.card
    if index.suit_hidden >= 0.5:
        return card
    return max((Card.of(card.rank, suit) for suit in Suit), key=index.chance_of)


def _confidence(index: Index, named: list[Index]) -> float:
    card, others = _card_of(index), [other for other in named if other is not index]
    own = index.chance_of(card)
    opposite = [other for other in others if _are_opposite_corners(index, other)]
    if agreeing := [other.chance_of(card) for other in opposite if _card_of(other) == card]:
        return 1 - (1 - own) * math.sqrt(
            max(1 - max(agreeing), 0)
        )  # only half a witness: the same print, in the same light
    odds = own / max(1 - own, 1e-9)
    if _is_odd_in_size(index, others):
        odds *= _ODD_SIZE_ODDS
    if any(_contradicts(other, index, named) for other in opposite):
        odds *= _CONTRADICTED_ODDS
    return odds / (1 + odds)


def _is_odd_in_size(index: Index, others: list[Index]) -> bool:
    sizes = [other.size for other in others if other.confidence > _BEYOND_DOUBT]
    return bool(sizes) and not any(1 / _ALIKE_IN_SIZE < index.size / size < _ALIKE_IN_SIZE for size in sizes)


def _contradicts(other: Index, index: Index, named: list[Index]) -> bool:
    """Whether `other` is a surer reading of what looks like the same card, with no corner of its own to pair with."""
    one, two = _card_of(index), _card_of(other)
    alike = one.rank == two.rank or one.suit is two.suit
    paired = any(_card_of(third) == two and _are_opposite_corners(other, third) for third in named)
    return alike and not paired and other.confidence > max(index.chance_of(one), _BEYOND_DOUBT)


def _are_opposite_corners(one: Index, other: Index) -> bool:
    turn, size = math.radians(one.angle), (one.size + other.size) / 2
    dx, dy = (other.x - one.x) / size, (other.y - one.y) / size
    across, down = dx * math.cos(turn) + dy * math.sin(turn), dy * math.cos(turn) - dx * math.sin(turn)
    facing = abs((one.angle - other.angle) % 360 - 180) < 20
    return facing and 0.7 < one.size / other.size < 1.43 and 3 < down < 15 and 0.3 < abs(across) / down < 1.2
