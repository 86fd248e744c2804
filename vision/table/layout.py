"""Where the stock and the eight spots are, found from the cards alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import exp

import numpy as np

from engine.cards import KING
from engine.moves import CORNERS, SIDES, SPOTS, Spot
from engine.referee.seats import apart
from vision.frames import Pixels
from vision.table.cards import DeckShape, SeenCard, bearing, heading, outline

CORNER_FURTHER = 1.22  # a corner card lies further out than a side card, to clear its neighbours
NEAREST, FURTHEST = 65.0, 190.0  # mm from the stock to the first card of a pile
CLEAR = 0.7
CONVINCING = 2.2  # a score of about three well-placed piles


@dataclass(frozen=True)
class Layout:
    centre: complex  # of the stock, in pixels
    north: float  # degrees clockwise from the top of the picture
    radius: float  # mm from the stock to a side card
    deck: DeckShape

    @property
    def px_per_mm(self) -> float:
        return self.deck.px_per_mm

    def outward(self, spot: Spot) -> complex:
        return heading(self.north + spot.bearing)

    def anchor(self, spot: Spot | None) -> complex:
        """The centre of a spot's first card, or of the stock."""
        if spot is None:
            return self.centre
        return self.centre + self.outward(spot) * self.radius * self.px_per_mm * (
            CORNER_FURTHER if spot.is_corner else 1
        )

    def corners(self, spot: Spot | None, margin: float = 0.0) -> list[complex]:
        return outline(self.anchor(spot), self.outward(spot or Spot.N), self.px_per_mm, margin)

    def outline(self, spot: Spot | None) -> list[tuple[float, float]]:
        """The four corners, in pixels, of a spot's first card, or of the stock."""
        return [(corner.real, corner.imag) for corner in self.corners(spot)]

    def transformed(self, transform: Pixels) -> Layout:
        """After a shift, turn and change of scale of the whole picture."""
        turn, shift = complex(transform[0, 0], transform[1, 0]), complex(transform[0, 2], transform[1, 2])
        north = self.north + float(np.degrees(np.angle(turn)))
        return Layout(self.centre * turn + shift, north, self.radius, self.deck.scaled(abs(turn)))

    def nearest_to(self, north: float) -> Layout:
        """The same cross, with the side that is nearest this bearing called north."""
        return replace(self, north=north + (self.north - north + 45) % 90 - 45)


def find_layout(cards: Sequence[SeenCard], deck: DeckShape) -> Layout | None:
    """The best-fitting cross, on a fresh deal or in the middle of a round."""
    clear = [card for card in cards if card.glimpse.certainty >= CLEAR]
    guesses = [
        Layout(centre, north, 100.0, deck) for centre in _centres(clear, deck) for north in _norths(clear, centre, deck)
    ]
    best = max(guesses, key=lambda guess: score(guess, clear), default=None)
    if best is None:
        return None
    best = refitted(refitted(best, clear), clear)
    return best.nearest_to(0) if score(best, clear) >= CONVINCING else None


def score(layout: Layout, cards: Sequence[SeenCard]) -> float:
    """Up to about 1 for each spot whose first card lies where it should."""
    total = 0.0
    for card in cards:
        total -= abs(card.centre - layout.centre) < 45 * layout.px_per_mm  # a face-up card where the stock should be
    for spot, card in first_cards(layout, cards).items():
        offset = (card.centre - layout.anchor(spot)) / layout.outward(spot) / layout.px_per_mm
        placed = exp(-((offset.real / 50) ** 2) - (offset.imag / 32) ** 2)
        lengthwise = abs((card.down / layout.outward(spot)).real)
        total += (
            placed * (0.8 + 0.2 * lengthwise**8) * (0.4 if spot.is_corner and card.glimpse.kind.rank != KING else 1)
        )
    return total


def first_cards(layout: Layout, cards: Sequence[SeenCard]) -> dict[Spot, SeenCard]:
    """In the direction of each spot, the card nearest the stock."""
    first: dict[Spot, SeenCard] = {}
    for card in sorted(cards, key=lambda card: -abs(card.centre - layout.centre)):
        if NEAREST <= abs(card.centre - layout.centre) / layout.px_per_mm <= FURTHEST:
            eighth = round((bearing(card.centre - layout.centre) - layout.north) / 45) % 8
            first[(CORNERS if eighth % 2 else SIDES)[eighth // 2]] = card
    return first


def refitted(layout: Layout, cards: Sequence[SeenCard]) -> Layout:
    """The cross that lies closest to the first cards, by least squares."""
    first = first_cards(layout, cards)
    sides = {spot: card for spot, card in first.items() if not spot.is_corner}
    first = sides if len(sides) == len(SIDES) else first
    if len(first) < 3:
        return layout
    model = np.array([[1, heading(spot.bearing) * (CORNER_FURTHER if spot.is_corner else 1)] for spot in first])
    centre, arm = np.linalg.lstsq(model, np.array([card.centre for card in first.values()]), rcond=None)[0]
    radius = float(np.clip(abs(arm) / layout.px_per_mm, NEAREST, FURTHEST))
    return Layout(complex(centre), float(np.degrees(np.angle(arm))), radius, layout.deck)


def differs(one: Layout, other: Layout) -> bool:
    return abs(one.centre - other.centre) > 12 * one.px_per_mm or apart(one.north, other.north) > 6


def _centres(cards: Sequence[SeenCard], deck: DeckShape) -> Iterator[complex]:
    """The stock lies between two first cards, so try the middle of every pair that is about that far apart."""
    tried = set()
    for one, other in combinations(cards, 2):
        if 2 * NEAREST <= abs(one.centre - other.centre) / deck.px_per_mm <= 2 * 150:
            middle = (one.centre + other.centre) / 2
            cell = (round(middle.real / deck.px_per_mm / 15), round(middle.imag / deck.px_per_mm / 15))
            if cell not in tried and all(abs(card.centre - middle) > 45 * deck.px_per_mm for card in cards):
                tried.add(cell)
                yield middle


def _norths(cards: Sequence[SeenCard], centre: complex, deck: DeckShape) -> tuple[float, float]:
    """The spots repeat every 45 degrees, which leaves open only which are the corners."""
    near = [card.centre - centre for card in cards if abs(card.centre - centre) < FURTHEST * deck.px_per_mm]
    north = float(np.degrees(np.angle(sum((offset / abs(offset)) ** len(SPOTS) for offset in near)))) / len(SPOTS)
    return north, north + 45
