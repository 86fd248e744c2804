"""One corner index as it was read: where it is, and how likely each rank, colour and suit is."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.cards import Card, Suit

_SUITS = tuple(Suit)
_SURE_OF_SUIT = 0.9  # within the colour


class Pose(NamedTuple):
    x: float  # the centre of the rank, in px of the whole picture
    y: float
    angle: float  # of the rank's own up, in degrees clockwise from the picture's
    size: float  # the rank's height in px


@dataclass(frozen=True)
class Index:
    """All probabilities but `presence` take it as given that this is an index."""

    x: float
    y: float
    angle: float
    size: float
    presence: float  # that this is a corner index with most of its rank showing
    ranks: tuple[float, ...]  # Ace to King; flat for a letter that means nothing yet
    red: float
    suits: tuple[float, ...]  # in Suit's order; even within the colour when the suit is covered
    suit_hidden: float
    odd_ink: float = 0.0  # that the ink is neither red nor black; to that extent `red` and `suits` go by shape alone

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.angle, self.size)

    @property
    def card(self) -> Card:
        """The likeliest card, with no suit when the suit is covered or in doubt."""
        rank, red = self.ranks.index(max(self.ranks)) + 1, self.red > 0.5
        chance, suit = max((chance, suit) for chance, suit in zip(self.suits, _SUITS, strict=True) if suit.red == red)
        sure = self.suit_hidden < 0.5 and chance >= _SURE_OF_SUIT * (self.red if red else 1 - self.red)
        return Card(rank, red, suit if sure else None)

    def chance_of(self, card: Card) -> float:
        """That this is an index, and of that card. A card with no suit asks only about rank and colour."""
        colour = self.red if card.red else 1 - self.red
        return (
            self.presence * self.ranks[card.rank - 1] * (self.suits[_SUITS.index(card.suit)] if card.suit else colour)
        )

    @property
    def confidence(self) -> float:
        return self.chance_of(self.card)
