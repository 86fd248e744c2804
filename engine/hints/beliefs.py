"""What the other players' turns give away about their hands.

Most people play what they can. So when somebody ends a turn while a red 8 would fit, none of the cards that they
kept is likely to be a red 8, unless their style is to hold cards back.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.hints.packed import KINDS, KINGS, PLACES, RANKS, Floats, Ints, counts, surplus, total
from engine.hints.styles import HOLDS_BACK, PLAYED_ALREADY, Style, Turns, left_open, manner_of

GUESSES = 8  # at each of two hands

_RANK = np.arange(KINDS) % RANKS
_SLOTS = 12  # a hand is cut into this many equal slices, oldest card first
_BALANCING_PASSES = 3
# The same shuffles every time, so that a hint repeats. The legacy generator's stream is frozen across NumPy's releases.
_SHUFFLES = np.random.RandomState(0).random((2, GUESSES, 2 * KINDS)).argsort(axis=2)
_OFFSETS = (np.arange(GUESSES, dtype=np.float32)[:, None] + 0.5) / GUESSES


class Tells(NamedTuple):
    """What the table has seen of each player. The leading axes are those of the players."""

    cleared: NDArray[np.int8]  # kind by kind, how many of their oldest cards seem not to be that kind
    surprises: Ints  # turns that a player who plays everything would not have made
    played: Ints
    turns: Ints
    evidence: Floats  # the log-likelihood of their turns, by Style

    @classmethod
    def blank(cls, *shape: int) -> Tells:
        surprises, played, turns = np.zeros((3, *shape), dtype=np.int64)
        evidence = np.zeros((*shape, len(Style)), dtype=np.float32)
        return cls(np.zeros((*shape, KINDS), dtype=np.int8), surprises, played, turns, evidence)

    def take(self, *index: Ints) -> Tells:
        return Tells._make(column[index] for column in self)

    def silence(self) -> Ints:
        """For how many turns each has not yet played a card."""
        return np.where(self.played > 0, PLAYED_ALREADY, self.turns)

    def note_turn(self, who: tuple[Ints, ...], turns: Turns, habits: Floats) -> Ints:
        """Take in one turn each of the players `who`, and return its manner."""
        before, after, played, kept, _ = turns
        cleared, laid = self.cleared[who], counts(played).astype(np.int8)
        unknown = (kept + total(played))[:, None] - cleared
        held_back = np.asarray(((laid > 0) & (unknown <= 0)).any(axis=1))
        chances_to_play = (unknown * counts(before.wanted() | KINGS)).sum(axis=1)
        manners = manner_of(turns, self.silence()[who], chances_to_play, held_back)
        gap, movable_pile = left_open(after)
        # Each card played is taken to be the oldest that it could have been.
        older = (cleared[:, None, :] < cleared[:, :, None]) * laid[:, None, :]
        cleared = np.clip(cleared - older.sum(axis=2, dtype=np.int8), 0, kept[:, None])
        # A gap usually gets the highest card.
        lowest_filler = np.where(counts(surplus(after.bottoms, before.bottoms)) > 0, _RANK, RANKS).min(axis=1)
        declined = (counts(after.wanted() | KINGS) > 0) | (lowest_filler[:, None] < _RANK)
        self.cleared[who] = np.where(declined, kept[:, None], cleared)
        self.surprises[who] += held_back | gap | movable_pile
        self.played[who] += total(played)
        self.turns[who] += 1
        self.evidence[who] += habits[manners]
        return manners


def expected_cards(unseen: Ints, sizes: Ints, tells: Tells, styles: Floats) -> tuple[Floats, Floats]:
    """How many of each kind every opponent holds on average, and the chance of each kind being drawn next."""
    supply = counts(unseen).astype(np.float32)
    size = sizes.astype(np.float32)[..., None]
    stock = np.maximum(supply.sum(axis=1, keepdims=True) - size.sum(axis=1), 0.01)
    ages = size * ((np.arange(_SLOTS, dtype=np.float32) + 0.5) / _SLOTS)
    doubt = np.maximum(styles @ HOLDS_BACK, 0.02, dtype=np.float32)[..., None, None]
    weights = np.maximum(ages[..., None] > tells.cleared[:, :, None, :], doubt).reshape(len(supply), -1, KINDS)
    slices = np.repeat(size / _SLOTS, _SLOTS, axis=1)
    scale = supply
    for _ in range(_BALANCING_PASSES):  # fit both margins: every hand is full, and every card is somewhere
        shares = slices / (weights @ scale[:, :, None] + 1e-6)
        demand = (shares.transpose(0, 2, 1) @ weights)[:, 0] + stock / (scale.sum(axis=1, keepdims=True) + 1e-6)
        scale = supply / demand
    by_player = shares.reshape(*sizes.shape, 1, _SLOTS) @ weights.reshape(*sizes.shape, _SLOTS, KINDS)
    return by_player[:, :, 0] * scale[:, None], scale / (scale.sum(axis=1, keepdims=True) + 1e-6)


def guessed_hands(unseen: Ints, held: Floats, sizes: Ints) -> Ints:
    """Hands that the next player might hold, and hands of those after, who are the same player in a game of two."""
    others = (sizes > 0).sum(axis=1)[:, None]
    later = np.where(others > 1, 1 + np.arange(GUESSES) % np.maximum(others - 1, 1), 0)
    whose = np.stack([np.zeros_like(later), later], axis=1)
    supply = counts(unseen)[:, None]
    each_card = np.minimum(held / np.maximum(supply, 1), 1, dtype=np.float32)
    cards = np.concatenate([each_card * (supply > 0), each_card * (supply > 1)], axis=2)
    shuffled = cards[np.arange(len(unseen))[:, None, None, None], whose[..., None], _SHUFFLES]
    # Systematic sampling: each card comes with its own chance, and a hand has the right size.
    taken = np.diff(np.floor(shuffled.cumsum(axis=3) + _OFFSETS), axis=3, prepend=0) > 0
    return np.asarray((taken << PLACES[_SHUFFLES % KINDS]).sum(axis=3))
