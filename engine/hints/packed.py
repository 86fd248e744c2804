"""A fast copy of the rulebook, which plays thousands of positions at once.

Cards fall into two chains (black King, red Queen, black Jack... and the other way about), and a card only ever
goes on the next one up in its own chain. So there are 26 kinds of card, and a set of cards is one integer with
two bits to count each kind. Which top belongs to which bottom never affects what can be played, so a table is
just its set of top cards and its set of side piles' bottom cards. A split pile changes neither set.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.cards import KING, Card, first_repeat
from engine.moves import CORNERS, SIDES
from engine.round import Round, is_run
from engine.rules import HouseRule

Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]

RANKS, KINDS = 13, 26
WORD = 64
PLACES = np.array([32 * chain + 2 * rank for chain in range(2) for rank in range(RANKS)], dtype=np.int64)
ONES = sum(1 << int(place) for place in PLACES)
KINGS = 1 << 24 | 1 << 56
NEXT_RANK = 2  # the shift from a kind to the one that it goes on


class Action(IntEnum):
    """A move's code is its action times 64, plus the place of the card (or the pile's bottom card) that moves."""

    CORNER = 0
    SHIFT = 1
    BUILD = 2
    GAP = 3


def place_of(card: Card) -> int:
    return 32 * ((card.rank + card.red) % 2) + 2 * (card.rank - 1)


def pack(cards: Iterable[Card]) -> int:
    """At most two of a kind are counted, whatever an allowed foul has put on the table."""
    places = [place_of(card) for card in cards]
    return sum(min(places.count(place), 2) << place for place in set(places))


def present(cards: Ints) -> Ints:
    """One of each kind that is there at all."""
    return (cards | cards >> 1) & ONES


def total(cards: Ints) -> Ints:
    fours = (cards & 0x3333333333333333) + (cards >> 2 & 0x3333333333333333)
    eights: Ints = (fours + (fours >> 4)) & 0x0F0F0F0F0F0F0F0F
    return eights * 0x0101010101010101 >> 56


def counts(cards: Ints) -> Ints:
    """Unpacked along a new last axis of 26."""
    return cards[..., None] >> PLACES & 3


def surplus(cards: Ints, others: Ints) -> Ints:
    """Kind by kind, by how many `cards` outnumber `others`."""
    return (present(cards) & ~present(others)) + ((cards & ~others) >> 1 & ONES)


def bits(words: Ints) -> NDArray[np.uint8]:
    """The last axis, with each word spread over 64 zeros and ones."""
    return np.unpackbits(np.ascontiguousarray(words, dtype="<i8").view(np.uint8), axis=-1, bitorder="little")


def _effects() -> Ints:
    effects = np.zeros((3, len(Action) * WORD), dtype=np.int64)
    for place in map(int, PLACES):
        card = 1 << place
        covered = card << NEXT_RANK & ONES
        effects[:, Action.CORNER * WORD + place] = -card, card, 0
        effects[:, Action.SHIFT * WORD + place] = 0, -covered, -card
        effects[:, Action.BUILD * WORD + place] = -card, card - covered, 0
        effects[:, Action.GAP * WORD + place] = -card, card, card
    return effects


_HAND, _TOPS, _BOTTOMS = _effects()


class Positions(NamedTuple):
    """A batch of tables, each with the hand of the player who is to move."""

    hand: Ints
    tops: Ints
    bottoms: Ints
    kings_move: Bools  # the house rule king-piles-to-corner

    @classmethod
    def of(cls, seen: Iterable[tuple[Round, Sequence[Card]]]) -> Positions:
        rows = [
            (
                pack(hand),
                pack(pile[-1] for pile in table.piles if pile),
                pack(table.pile(side)[0] for side in SIDES if table.pile(side)),
                HouseRule.KING_PILES_TO_CORNER in table.rules,
            )
            for table, hand in seen
        ]
        hands, tops, bottoms, kings_move = np.array(rows, dtype=np.int64).T
        return cls(hands, tops, bottoms, kings_move > 0)

    @classmethod
    def joined(cls, batches: Sequence[Positions]) -> Positions:
        return cls(*(np.concatenate(column) for column in zip(*batches, strict=True)))

    def take(self, rows: Ints | Bools | slice) -> Positions:
        return Positions(self.hand[rows], self.tops[rows], self.bottoms[rows], self.kings_move[rows])

    def after(self, moves: Ints) -> Positions:
        return Positions(
            self.hand + _HAND[moves], self.tops + _TOPS[moves], self.bottoms + _BOTTOMS[moves], self.kings_move
        )

    def wanted(self) -> Ints:
        """The kinds that fit on a pile."""
        return present(self.tops) >> NEXT_RANK & ONES

    def gaps(self) -> Ints:
        return len(SIDES) - total(self.bottoms)

    def movable(self) -> Ints:
        """The bottom cards of piles that could ever move."""
        return np.where(self.kings_move, self.bottoms, self.bottoms & ~(3 * KINGS))

    def options(self) -> Ints:
        """For each Action, the kinds that it is open to. `bits` of a row marks the legal move codes.

        A card that fits on a pile is not offered a gap: anybody could move it to that pile at once.
        """
        held, wanted = present(self.hand), self.wanted()
        shifts = present(self.movable()) & (wanted | KINGS)
        return np.stack([held & KINGS, shifts, held & wanted, (held & ~wanted) * (self.gaps() > 0)], axis=1)

    def places(self) -> Ints:
        """How many places each kind would have, with the whole hand laid down."""
        return (self.tops + self.hand) >> NEXT_RANK & 3 * ONES

    def homeless(self) -> Ints:
        """The cards and piles that would each need a side spot, with the whole hand laid down."""
        return surplus(self.hand + self.movable(), self.places() | 2 * KINGS) + self.bottoms - self.movable()

    def reachable(self) -> Ints:
        """The kinds that the hand can make a place for without using a gap."""
        reach, links = self.wanted() | KINGS, present(self.hand) >> NEXT_RANK & ONES
        for stride in (2, 4, 8, 16):
            reach = reach | (reach >> stride & links)
            links = links & links >> stride
        return reach

    def gap_in_reach(self) -> Bools:
        return np.asarray((self.gaps() > 0) | (self.reachable() & present(self.movable()) != 0))

    def has_a_start(self) -> Bools:
        """Whether a first gap is in reach, if the hand needs any."""
        return np.asarray((surplus(self.hand, self.places() | 2 * KINGS) == 0) | self.gap_in_reach())

    def can_go_out(self) -> Bools:
        """Exact, and with no search: four side spots must do, and the hand must have a start."""
        return np.asarray((total(self.homeless()) <= len(SIDES)) & self.has_a_start())


def is_regular(table: Round) -> bool:
    """Whether this copy of the rulebook holds for the table. An allowed foul or a correction can break it."""
    runs = all(map(is_run, table.piles))
    corners = all(table.pile(corner)[0].rank == KING for corner in CORNERS if table.pile(corner))
    return runs and corners and first_repeat(table.table_cards()) is None
