"""Playing cards, including those of which only rank and colour are known."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import KingsCornerError

ACE, KING = 1, 13
RANK_LETTERS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = ("Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")

_SUIT_SYMBOLS = str.maketrans("♣♧♦♢♥♡❤♠♤", "CCDDHHHSS")
# Emoji selectors, and the direction marks and zero-width spaces that come along with pasted text.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")
_CARD = re.compile(r"(10|[2-9ATJQK])([CDHSRB])")


class NotationError(KingsCornerError, ValueError):
    """Text that is not the card, spot, move or rule that was expected."""


def plain(text: str) -> str:
    """Typed text without invisible marks, and with full-width letters and odd spaces made ordinary."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def quoted(text: str) -> str:
    """Somebody's own text, made short and safe to stand in a one-line message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


class Suit(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"

    @property
    def red(self) -> bool:
        return self in (Suit.DIAMONDS, Suit.HEARTS)


@dataclass(frozen=True, slots=True, repr=False)
class Card:
    """A card. Its suit is None where only the colour was seen, which is all that the rules need."""

    rank: int
    red: bool
    suit: Suit | None = None

    def __post_init__(self) -> None:
        if not ACE <= self.rank <= KING or (self.suit is not None and self.suit.red != self.red):
            raise NotationError(f"there is no card with rank {self.rank}, red={self.red} and suit {self.suit}")

    @classmethod
    def of(cls, rank: int, suit: Suit) -> Card:
        return cls(rank, suit.red, suit)

    @classmethod
    def parse(cls, text: str) -> Card:
        found = _CARD.fullmatch(plain(text).strip().translate(_SUIT_SYMBOLS).upper())
        if not found:
            raise NotationError(f"{quoted(text)} is not a card; expected a rank and a suit, such as 8H, 10S or KD")
        rank = RANK_LETTERS.index(found[1].replace("T", "10")) + 1
        return cls(rank, found[2] == "R") if found[2] in "RB" else cls.of(rank, Suit(found[2]))

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + (self.suit or self.colour[0])

    def __repr__(self) -> str:
        return f"Card.parse('{self}')"

    @property
    def colour(self) -> str:
        return "red" if self.red else "black"

    @property
    def name(self) -> str:
        """Such as "8 of hearts", or "red 8" when the suit is unknown."""
        rank = RANK_NAMES[self.rank - 1]
        return f"{rank} of {self.suit.name.lower()}" if self.suit else f"{self.colour} {rank}"

    @property
    def kind(self) -> Card:
        """The same rank and colour, with no suit."""
        return Card(self.rank, self.red)

    @property
    def takes(self) -> Card | None:
        """The kind of card that fits on this one. Nothing fits on an Ace."""
        return Card(self.rank - 1, not self.red) if self.rank > ACE else None

    def fits_on(self, top: Card) -> bool:
        return self.rank == top.rank - 1 and self.red != top.red

    def could_be(self, other: Card) -> bool:
        """Whether the two may be one card, given that either suit may be unknown."""
        return (
            self.rank == other.rank
            and self.red == other.red
            and (self.suit is None or other.suit is None or self.suit is other.suit)
        )

    def surely_among(self, cards: Iterable[Card]) -> bool:
        """Whether `cards` must hold this one: it is there by suit, or both of its rank and colour are."""
        alike = [card for card in cards if card.rank == self.rank and card.red == self.red]
        return len(alike) >= 2 or (self.suit is not None and self in alike)


DECK = tuple(Card.of(rank, suit) for suit in Suit for rank in range(ACE, KING + 1))


def parse_cards(text: str) -> tuple[Card, ...]:
    """Cards with spaces or commas between them."""
    return tuple(Card.parse(word) for word in re.split(r"[\s,;、]+", plain(text)) if word)


def first_repeat(cards: Iterable[Card]) -> Card | None:
    """The first card that one deck cannot supply, given those before it."""
    seen: list[Card] = []
    for card in cards:
        if card.surely_among(seen):
            return card
        seen.append(card)
    return None
