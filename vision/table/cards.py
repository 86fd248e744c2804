"""From corner indices to cards: which indices belong together, and where each card lies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import cos, radians, sin
from statistics import median

import numpy as np

from engine.referee import Glimpse
from vision.reader import Index

CARD_WIDTH, CARD_LENGTH = 63.0, 88.0  # mm
INDEX_DIAGONAL = 85.0  # mm between the indices at opposite corners
CLEAR, BEYOND_DOUBT = 0.8, 0.97
CORRELATED = 0.75  # the two ends of a card share their ink and light, so they are less than two witnesses


def heading(degrees: float) -> complex:
    """Points and directions are complex numbers, x + iy with y downward. Bearings go clockwise from the top."""
    return complex(sin(radians(degrees)), -cos(radians(degrees)))


def bearing(direction: complex) -> float:
    return float(np.degrees(np.arctan2(direction.real, -direction.imag))) % 360


@dataclass(frozen=True)
class Mark:
    """An index that has been read in one or more frames."""

    index: Index
    looks: int = 1

    @cached_property
    def place(self) -> complex:
        return complex(self.index.x, self.index.y)

    @cached_property
    def down(self) -> complex:
        return -heading(self.index.angle)

    def offset_of(self, other: Mark) -> complex:
        """Where the other one lies: real towards this card's far end, imaginary to the reader's left."""
        # Both indices tell the card's direction, and their mean is the steadier.
        down = self.down + other.down * (1 if (self.down / other.down).real > 0 else -1)
        return (other.place - self.place) / (down / abs(down))

    def likeness(self, other: Mark) -> float:
        """The chance that both show the same rank and colour."""
        a, b = self.index, other.index
        return sum(map(float.__mul__, map(float, a.ranks), map(float, b.ranks))) * (
            a.red * b.red + (1 - a.red) * (1 - b.red)
        )


@dataclass(frozen=True)
class DeckShape:
    """Where this deck has its indices, in pixels from the centre of a card."""

    along: float
    across: float
    rank_height: float
    four_indices: bool

    @property
    def px_per_mm(self) -> float:
        return 2 * abs(complex(self.along, self.across)) / INDEX_DIAGONAL

    @classmethod
    def measure(cls, marks: Sequence[Mark]) -> DeckShape | None:
        """From the cards that show both ends. It takes two of them."""
        clear = [mark for mark in marks if mark.index.presence >= CLEAR]
        diagonals, side_by_side = [], 0
        for one, other in combinations(clear, 2):
            turn, size = (one.down / other.down).real, (one.index.size + other.index.size) / 2
            if abs(turn) < 0.9 or one.likeness(other) < 0.5:
                continue
            offset = one.offset_of(other)
            if turn < 0 and 3 * size < offset.real < 14 * size and 0.4 < abs(offset.imag) / offset.real < 0.95:
                diagonals.append((offset.real / 2, abs(offset.imag) / 2, size))
            side_by_side += turn > 0 and abs(offset.real) < size and 2 * size < abs(offset.imag) < 9 * size
        if len(diagonals) < 2:
            return None
        along, across, size = (median(values) for values in zip(*diagonals, strict=True))
        return cls(along, across, size, four_indices=side_by_side >= 2)

    def scaled(self, factor: float) -> DeckShape:
        return DeckShape(self.along * factor, self.across * factor, self.rank_height * factor, self.four_indices)

    def centres(self, mark: Mark) -> tuple[complex, ...]:
        """Where the card of a lone index may lie. With four indices it could be a left or a right one."""
        left = mark.place + complex(self.along, -self.across) * mark.down
        return (left, mark.place + complex(self.along, self.across) * mark.down) if self.four_indices else (left,)

    def misplacement(self, one: Mark, other: Mark) -> float:
        """How far, in mm, two indices are from lying as those of one card do."""
        turn = (one.down / other.down).real
        if abs(turn) < 0.9 or (turn > 0 and not self.four_indices):
            return np.inf
        offset, far, wide = one.offset_of(other), 2 * self.along, 2 * self.across
        places = [complex(far, -wide)] if turn < 0 else [complex(0, wide), complex(0, -wide)]
        if turn < 0 and self.four_indices:
            places += [complex(far, wide), complex(far, 0)]
        return min(abs(offset - place) for place in places) / self.px_per_mm


@dataclass(frozen=True)
class SeenCard:
    marks: tuple[Mark, ...]
    centres: tuple[complex, ...]  # two where a lone index leaves the side open

    @cached_property
    def whole(self) -> bool:
        return any((mark.down / self.down).real < 0 for mark in self.marks)

    @property
    def down(self) -> complex:
        """From the end that shows towards the one that may be buried."""
        return self.marks[0].down

    @property
    def centre(self) -> complex:
        return sum(self.centres) / len(self.centres)

    @cached_property
    def glimpse(self) -> Glimpse:
        indices = [mark.index for mark in self.marks]
        weights = np.array([index.presence for index in indices])
        weights *= (1 if len(indices) == 1 else CORRELATED) / weights.max()
        ranks = _agreed([index.ranks for index in indices], weights)
        red = _agreed([(index.red, 1 - index.red) for index in indices], weights)[0]
        suits = _agreed([index.suits for index in indices], weights)
        presence = 1 - float(np.prod([1 - index.presence for index in indices]))
        return Glimpse(ranks, red, suits, presence, self.whole, max(mark.looks for mark in self.marks))


def cards_of(marks: Sequence[Mark], shape: DeckShape) -> list[SeenCard]:
    """Join the indices that lie as one card's do. Those that read differently must lie exactly so."""
    links = []
    for (a, one), (b, other) in combinations(enumerate(marks), 2):
        if abs(one.place - other.place) < 1.2 * INDEX_DIAGONAL * shape.px_per_mm:
            off = shape.misplacement(one, other)
            if off < 14 and (likeness := one.likeness(other)) > 0.02:
                links.append((off - 10 * likeness, a, b, True))
            elif off < 3:
                links.append((100 + off, a, b, False))
    groups = {number: [number] for number in range(len(marks))}
    for _, a, b, alike in sorted(links):
        lone = len(groups[a]) == len(groups[b]) == 1
        fits = len(groups[a]) + len(groups[b]) <= (4 if shape.four_indices else 2)
        if groups[a] is not groups[b] and (fits if alike else lone and _one_is_doubtful(marks[a], marks[b])):
            joined = groups[a] + groups[b]
            groups.update(dict.fromkeys(joined, joined))
    cards = [_card([marks[n] for n in group], shape) for first, group in groups.items() if first == group[0]]
    tops = [card for card in cards if card.whole and card.glimpse.certainty >= BEYOND_DOUBT]
    return [card for card in cards if not any(_is_art_of(card, top, shape) for top in tops)]


def outline(centre: complex, down: complex, px_per_mm: float, margin: float = 0.0) -> list[complex]:
    along, across = CARD_LENGTH / 2 + margin, CARD_WIDTH / 2 + margin
    corners = (complex(along, across), complex(along, -across), complex(-along, -across), complex(-along, across))
    return [centre + corner * down * px_per_mm for corner in corners]


def _is_art_of(card: SeenCard, top: SeenCard, shape: DeckShape) -> bool:
    """Whether it is a mark on the face of a card that lies open: a pip, or a part of a figure."""
    if card.whole and (card.glimpse.certainty >= BEYOND_DOUBT or abs(card.centre - top.centre) > shape.across):
        return False
    offsets = [(mark.place - top.centre) / top.down for mark in card.marks]
    return all(abs(offset.real) < shape.along and abs(offset.imag) < shape.across for offset in offsets)


def _one_is_doubtful(one: Mark, other: Mark) -> bool:
    return (
        min(
            mark.index.presence * max(mark.index.ranks) * max(mark.index.red, 1 - mark.index.red)
            for mark in (one, other)
        )
        < BEYOND_DOUBT
    )


def _card(marks: list[Mark], shape: DeckShape) -> SeenCard:
    marks.sort(key=lambda mark: -mark.index.presence)
    choices = [shape.centres(mark) for mark in marks]
    if len(marks) == 1:
        return SeenCard(tuple(marks), choices[0])
    one, other = max(combinations(marks, 2), key=lambda pair: abs(pair[0].place - pair[1].place))
    if abs(one.place - other.place) > 0.93 * INDEX_DIAGONAL * shape.px_per_mm or not shape.four_indices:
        return SeenCard(tuple(marks), ((one.place + other.place) / 2,))
    pairs = [(a, b) for a in shape.centres(one) for b in shape.centres(other)]
    close = [(a + b) / 2 for a, b in pairs if abs(a - b) < shape.across]
    return SeenCard(tuple(marks), tuple(close) or choices[0])


def _agreed(readings: Sequence[Sequence[float]], weights: np.ndarray) -> tuple[float, ...]:
    """Several readings as one. The floor keeps two that disagree from making one of them certain."""
    floor = 1e-6 if len(readings) == 1 else 2e-3
    joint = np.exp(weights @ np.log(np.array(readings) + floor))
    return tuple((joint / joint.sum()).tolist())
