"""From the indices of a photo to the cards that the reader stands by.

One index can be misread, or imagined in a court card's curls. The others in the photo are the check on it: indices of
one deck are of about one size, and opposite corners of a card agree.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.cards import Card, Suit
from vision.reader.index import Index

SURE = 0.8
_CLEAR_WITHOUT_SUIT = 0.9
_CLEAR_WITH_SUIT = 0.7
_BEYOND_DOUBT = 0.98
_ALIKE_IN_SIZE = 1.7  # the widest ratio between neighbouring sizes that perspective explains
_ODD_SIZE_ODDS = 0.03
_CONTRADICTED_ODDS = 0.1
_PLAINLY_BLACK = 0.03  # the chance of red


@dataclass(frozen=True)
class SureCard:
    card: Card
    confidence: float
    index: Index  # its clearest one


class Doubt(StrEnum):
    SUIT_NOT_SEEN = "suit-not-seen"
    ODD_INK = "odd-ink"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Unnamed:
    """What is plainly an index, but names no card."""

    doubt: Doubt
    index: Index

    @property
    def rank(self) -> int | None:
        return self.index.card.rank if max(self.index.ranks) >= SURE else None


def sure_cards(indices: Iterable[Index]) -> list[SureCard]:
    """Each card once, surest first. An index with its suit covered, or in odd ink, names no card."""
    named = [index for index in indices if _card_of(index).suit and not _is_odd_in_ink(index)]
    best: dict[Card, SureCard] = {}
    judged = (SureCard(_card_of(index), _confidence(index, named), index) for index in named)
    for one in sorted(judged, key=lambda one: (-one.confidence, -one.index.confidence)):
        if one.confidence >= SURE:
            best.setdefault(one.card, one)
    return list(best.values())


def unnamed_indices(indices: Sequence[Index]) -> list[Unnamed]:
    """The clear indices that no sure card accounts for, with one for both corners of a card."""
    cards = [sure.card for sure in sure_cards(indices)]
    with_suit = [index for index in indices if index.card.suit]
    accounted = [index for index in indices if not _is_odd_in_ink(index) and _card_of(index) in cards]
    unnamed = []
    for index in indices:
        clear = index.presence > (_CLEAR_WITH_SUIT if index.suit_hidden < 0.5 else _CLEAR_WITHOUT_SUIT)
        if not clear or index in accounted or _is_odd_in_size(index, with_suit):
            continue
        doubt = _doubt_of(index)
        if doubt is Doubt.SUIT_NOT_SEEN and any(card.kind == index.card for card in cards):
            continue
        if not any(are_opposite_corners(index, other) and _could_be_one(index, other) for other in accounted):
            unnamed.append(Unnamed(doubt, index))
            accounted.append(index)
    return unnamed


def _doubt_of(index: Index) -> Doubt:
    if _is_odd_in_ink(index):
        return Doubt.ODD_INK
    return Doubt.SUIT_NOT_SEEN if not index.card.suit and index.confidence > _CLEAR_WITHOUT_SUIT else Doubt.UNCLEAR


def _could_be_one(index: Index, other: Index) -> bool:
    return index.card.rank == other.card.rank or max(index.ranks) < SURE


def _card_of(index: Index) -> Card:
    """Like `Index.card`, but with a doubtful suit too, which the card's other corner may confirm."""
    card = index.card
    if index.suit_hidden >= 0.5:
        return card
    return max((Card.of(card.rank, suit) for suit in Suit), key=index.chance_of)


def _confidence(index: Index, named: list[Index]) -> float:
    card, others = _card_of(index), [other for other in named if other is not index]
    own = index.chance_of(card)
    opposite = [other for other in others if are_opposite_corners(index, other)]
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


def _is_odd_in_ink(index: Index) -> bool:
    """A lamp can tint black. So what is plainly a club or a spade by its shape is one, whatever its ink."""
    return index.odd_ink >= 0.5 and index.red > _PLAINLY_BLACK


def _is_odd_in_size(index: Index, others: list[Index]) -> bool:
    sizes = [other.size for other in others if other.confidence > _BEYOND_DOUBT]
    return bool(sizes) and not any(1 / _ALIKE_IN_SIZE < index.size / size < _ALIKE_IN_SIZE for size in sizes)


def _contradicts(other: Index, index: Index, named: list[Index]) -> bool:
    """Whether `other` is a surer reading of what looks like the same card, with no corner of its own to pair with."""
    one, two = _card_of(index), _card_of(other)
    alike = one.rank == two.rank or one.suit is two.suit
    paired = any(_card_of(third) == two and are_opposite_corners(other, third) for third in named)
    return alike and not paired and other.confidence > max(index.chance_of(one), _BEYOND_DOUBT)


def offset_to(one: Index, other: Index) -> tuple[float, float]:
    """Right and down as `one` stands, in rank heights."""
    turn, size = math.radians(one.angle), (one.size + other.size) / 2
    dx, dy = (other.x - one.x) / size, (other.y - one.y) / size
    return dx * math.cos(turn) + dy * math.sin(turn), dy * math.cos(turn) - dx * math.sin(turn)


def are_opposite_corners(one: Index, other: Index) -> bool:
    across, down = offset_to(one, other)
    facing = abs((one.angle - other.angle) % 360 - 180) < 20
    return facing and 0.7 < one.size / other.size < 1.43 and 3 < down < 15 and 0.3 < abs(across) / down < 1.2
