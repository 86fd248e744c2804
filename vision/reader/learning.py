"""Learns a deck from a suit laid out in order, or from a correction made in play."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.cards import RANK_NAMES, Card, Suit
from vision.frames import Pixels
from vision.reader.index import Index
from vision.reader.likeness import SAME_GLYPH
from vision.reader.memory import PATCH_POSE, DeckError, DeckMemory, Example
from vision.reader.reader import CardReader

HOW_TO_LAY_OUT = "Lay one suit from Ace to King, in rows or as a fan, with every card's corner showing."
_ORDERS = (tuple(range(1, 14)), (*range(2, 14), 1))
_LEAST_AGREEING = 7  # with fewer cards read as the order says, the order cannot be trusted


@dataclass(frozen=True)
class Lesson:
    suit: Suit
    indices: tuple[Index, ...]  # Ace to King, as they were read before learning

    @property
    def mended(self) -> tuple[Card, ...]:
        """The cards that were misread, or read with doubt, until now."""
        cards = [Card.of(rank, self.suit) for rank in range(1, 14)]
        return tuple(card for card, index in zip(cards, self.indices, strict=True) if index.chance_of(card) < 0.9)


def learn_suit(reader: CardReader, pixels: Pixels, suit: Suit | None = None) -> Lesson:
    """Learns the 13 cards in the picture, or raises DeckError and learns nothing. The suit is read if not given."""
    memory = _memory_of(reader)
    plain = reader.without_memory()  # so that a wrong lesson cannot stand in the way of a right one
    pixels, read = plain.read_unmirrored(pixels)
    found = [index for index in read if index.suit_hidden < 0.5]
    indices = _suit_in_order(found, plain.describe(pixels, found)) if found else []
    if len(indices) < 13:
        raise DeckError(f"found {len(indices)} of the 13 cards with rank and suit showing. {HOW_TO_LAY_OUT}")
    _check_order(indices)
    suits = Counter(index.card.suit for index in indices if index.card.suit).most_common()
    if len(suits) > 1 and suits[1][1] >= 3 and suits[0][0].red != suits[1][0].red and not suit:
        raise DeckError(f"these cards are of more than one suit. {HOW_TO_LAY_OUT}")
    if not suit and (not suits or suits[0][1] < _LEAST_AGREEING):
        raise DeckError("cannot tell which suit this is; name the suit and try again")
    suit = suit or suits[0][0]
    memory.add(Example.cut(pixels, index, Card.of(rank, suit), laid_out=True) for rank, index in enumerate(indices, 1))
    return Lesson(suit, tuple(indices))


def learn_correction(reader: CardReader, pixels: Pixels, index: Index, card: Card) -> None:
    """A person says that this index is that card. An earlier correction of the same glyph gives way to this one."""
    memory = _memory_of(reader)
    glyph = reader.describe(pixels, [index])[0]
    others = [old for old in memory.load() if not old.laid_out and old.card.rank != card.rank]
    if overruled := [old for old in others if reader.describe(old.pixels(), [PATCH_POSE])[0] @ glyph > SAME_GLYPH]:
        memory.drop(overruled)
    shown = card if index.suit_hidden < 0.5 else card.kind
    memory.add([Example.cut(pixels, index, shown, laid_out=False)])


def _memory_of(reader: CardReader) -> DeckMemory:
    if reader.memory is None:
        raise ValueError("this CardReader was made without a DeckMemory")
    return reader.memory


def _suit_in_order(found: list[Index], glyphs: Pixels) -> list[Index]:
    """The indices from Ace to King by the likeliest way of reading the layout, or the most cards that any way gives."""
    best: tuple[int, float, list[Index]] = (0, 0, [])
    for places in _ways_to_read(found):
        # A four-index card shows its rank twice in a row.
        twice = [False] + [glyphs[a] @ glyphs[b] > SAME_GLYPH for a, b in pairwise(places)]
        line = [found[place] for place, again in zip(places, twice, strict=True) if not again]
        if len(line) < 13:
            best = max(best, (len(line), 0, line), key=lambda way: way[:2])
            continue
        for order in _ORDERS:
            score, chosen = _aligned(line, order)
            best = max(best, (13, score, [chosen[order.index(rank)] for rank in _ORDERS[0]]), key=lambda way: way[:2])
    return best[2]


def _ways_to_read(found: list[Index]) -> Iterator[list[int]]:
    """Orders of the indices that point one way: row by row, along a row or fan, or down a pile; and each backwards."""
    x, y, angle, size = np.array([index.pose for index in found]).T
    turn = np.radians(angle)
    axis = np.arctan2(np.sin(2 * turn).sum(), np.cos(2 * turn).sum()) / 2
    for up in (axis, axis + np.pi):
        places = np.flatnonzero((np.cos(turn - up) > 0.2) & (np.abs(np.log(size / np.median(size))) < 0.5))
        if not len(places):
            continue
        right, down = (x * np.cos(up) + y * np.sin(up))[places], (y * np.cos(up) - x * np.sin(up))[places]
        row = np.empty(len(places))
        row[np.argsort(down)] = np.cumsum(np.diff(np.sort(down), prepend=down.min()) > 3 * np.median(size))
        for order in (np.lexsort((right, row)), np.argsort(right), np.argsort(down)):
            yield places[order].tolist()
            yield places[order][::-1].tolist()


def _aligned(line: list[Index], order: tuple[int, ...]) -> tuple[float, list[Index]]:
    """The 13 of the line, kept in sequence, that agree best with the order."""
    best: list[tuple[float, list[Index]]] = [(0, [])] + [(-np.inf, [])] * 13
    for index in line:
        for count in range(13, 0, -1):
            score, chosen = best[count - 1]
            score += np.log(index.presence * (0.01 + index.ranks[order[count - 1] - 1]))
            if score > best[count][0]:
                best[count] = score, [*chosen, index]
    return best[13]


def _check_order(indices: list[Index]) -> None:
    """Misreadings are what learning is for, but cards that have swapped places must not be learned as each other."""
    read = [index.card.rank for index in indices]
    wrong = {rank: seen for rank, seen in enumerate(read, 1) if seen != rank}
    sure = {rank: seen for rank, seen in wrong.items() if max(indices[rank - 1].ranks) > 0.9}
    if swapped := [rank for rank, seen in sure.items() if seen in wrong]:
        lying, belonging = RANK_NAMES[sure[swapped[0]] - 1], RANK_NAMES[swapped[0] - 1]
        raise DeckError(f"the {lying} lies where the {belonging} belongs. {HOW_TO_LAY_OUT}")
    if 13 - len(wrong) < _LEAST_AGREEING:
        raise DeckError(f"these cards do not seem to be in order. {HOW_TO_LAY_OUT}")
