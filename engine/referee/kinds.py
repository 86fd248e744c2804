"""Cards by rank and colour alone, as small numbers. Legality needs no more, and a search hashes them all the time."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

from engine.cards import ACE, KING, Card
from engine.round import Round

CardKind: TypeAlias = int  # twice the rank, and one more if red
Stack: TypeAlias = tuple[CardKind, ...]  # bottom first
Stacks: TypeAlias = tuple[Stack, ...]  # in Spot order

KINDS = 26
KINGS = (2 * KING, 2 * KING + 1)


def kind_of(card: Card) -> CardKind:
    return 2 * card.rank + card.red


@cache
def card_of(kind: CardKind) -> Card:
    return Card(kind // 2, bool(kind % 2))


def stacks_of(table: Round) -> Stacks:
    return tuple(tuple(map(kind_of, pile)) for pile in table.piles)


def recoloured(kind: CardKind) -> CardKind:
    return kind ^ 1


@cache
def run_above(kind: CardKind, count: int = 1) -> Stack:
    """The cards that fit on this one and on each other, as far as there are any."""
    return tuple((kind - 2 * step) ^ (step % 2) for step in range(1, min(count, kind // 2 - ACE) + 1))


@cache
def run_beneath(kind: CardKind, count: int = 1) -> Stack:
    """The cards that this one may lie on in a run, bottom first."""
    return tuple((kind + 2 * step) ^ (step % 2) for step in range(min(count, KING - kind // 2), 0, -1))
