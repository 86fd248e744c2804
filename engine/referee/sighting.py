"""What the camera tells the referee: probabilities, never conclusions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.cards import Card, Suit
from engine.moves import Spot

SUITS_BY_COLOUR = {red: tuple(suit for suit in Suit if suit.red == red) for red in (False, True)}
USUAL_SPREAD = 10.0  # degrees

Colour = tuple[int, int, int]  # red, green and blue, as the camera shows them


@dataclass(frozen=True)
class CardReading:
    """One card as it was read."""

    ranks: tuple[float, ...]  # Ace to King
    red: float
    suits: tuple[float, ...]  # in Suit order; even within the colour where the suit is covered
    presence: float  # that this is a card at all
    whole: bool  # both of its ends show, as a top card's do
    looks: int  # the number of frames in which it was read

    def chance(self, card: Card) -> float:
        """Of having this card's rank and colour."""
        return self.ranks[card.rank - 1] * (self.red if card.red else 1 - self.red)

    def suit_chance(self, suit: Suit) -> float:
        """Of this suit, given its colour."""
        return self._suit_chances[suit]

    def likeliest_suit(self, red: bool) -> Suit:
        return max(SUITS_BY_COLOUR[red], key=self.suit_chance)

    @cached_property
    def _suit_chances(self) -> dict[Suit, float]:
        chances = {suit: chance + 1e-12 for suit, chance in zip(Suit, self.suits, strict=True)}
        return {suit: chances[suit] / sum(chances[each] for each in SUITS_BY_COLOUR[suit.red]) for suit in Suit}

    @cached_property
    def kind(self) -> Card:
        """The likeliest rank and colour."""
        return Card(self.ranks.index(max(self.ranks)) + 1, self.red > 0.5)

    @cached_property
    def card(self) -> Card:
        """The likeliest card, with no suit where that would be a guess."""
        suit = self.likeliest_suit(self.kind.red)
        return Card.of(self.kind.rank, suit) if self.suit_chance(suit) > 0.7 else self.kind

    @cached_property
    def certainty(self) -> float:
        """Of being a card, and of that rank and colour."""
        return self.presence * self.chance(self.kind)


@dataclass(frozen=True)
class PileView:
    """A spot in plain view."""

    readings: tuple[CardReading, ...]  # bottom first, as far as the fan tells
    bare: bool = False  # it looks like the table, which is more than having nothing readable on it
    handled: bool = False  # an arm that was here is still over the table, and may be holding its cards
    places: tuple[float, ...] = ()  # of each reading, in mm along the fan; none where that was not measured
    flush: bool = False  # nothing sticks out from under the cards that were read
    number: int = 0  # of the reading. It is reported again, under the same number, until the pile is read anew

    @property
    def unreadable(self) -> bool:
        """Something lies there, and none of it could be read."""
        return not self.readings and not self.bare


@dataclass(frozen=True)
class Halt:
    """A hand's stay at one place."""

    spots: frozenset[Spot]  # within its touch
    seconds: float
    from_stock: bool = False  # it came here straight from a halt on the stock


@dataclass(frozen=True)
class Shown:
    """A card that was read in a hand, or under it as it was laid."""

    reading: CardReading
    spots: frozenset[Spot]  # where the hand was then, or was just coming
    after: float  # seconds for which that hand had halted at piles when it first showed; infinite if not known


@dataclass(frozen=True)
class Reach:
    """One visit of one arm. It is reported again, under the same number, until it has left."""

    number: int
    side: float | None  # where its seat is: degrees clockwise from the top of the picture as the round began
    seconds: float  # that its hand spent among the piles
    stops: frozenset[Spot]  # the piles that it changed, or stayed at and may have changed
    covered: frozenset[Spot]  # what it passed over
    draw: float  # the chance that it took a card from the stock; above zero if it so much as touched it
    left: bool
    halts: tuple[Halt, ...] = ()
    shown: tuple[Shown, ...] = ()  # in order, and without those that already lay there
    spread: float = USUAL_SPREAD  # the standard deviation of `side`
    colours: tuple[Colour, Colour] | None = None  # of its hand and its sleeve
    lapsed: bool = False  # frames were lost just when its card came, so a hand may have come and gone unseen
    gone: float = 0.0  # seconds since it left, for which its report has waited

    def came_at(self, reported_at: float) -> float:
        return reported_at - self.gone - self.seconds


@dataclass(frozen=True)
class Sighting:
    t: float
    piles: Mapping[Spot, PileView]  # a hidden spot is absent, which is different from empty
    reaches: tuple[Reach, ...] = ()  # oldest first
    after_gap: bool = False  # the table was not being watched just before, so anything may have happened
    spoilt: bool = False  # the picture has a fault that falsifies ink
    superseded: bool = False  # a later one is waiting already, so this one needs no verdict of its own
    late: float = 0.0  # seconds for which a live table has gone on since
    lapse: float = 0.0  # the most seconds without a frame since the last one, if a quick hand could be missed in them
