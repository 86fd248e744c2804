"""What the other players' turns give away about their hands.

Most people play what they can. So when somebody ends a turn while a red 8 would fit, none of the cards that they
kept is likely to be a red 8, until they are caught holding something back.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.hints.packed import KINDS, KINGS, RANKS, Action, Floats, Ints, Positions, counts, surplus, total

_RANK = np.arange(KINDS) % RANKS
_DOUBT = np.array([0.02, 0.3, 0.6, 0.8], dtype=np.float32)  # of a "cleared" card, by how often its owner has surprised
_SLOTS = 12  # a hand is cut into this many equal slices, oldest card first
_BALANCING_PASSES = 3


class Tells(NamedTuple):
    """What the table has seen of each player. The leading axes are those of the players."""

    cleared: NDArray[np.int8]  # kind by kind, how many of their oldest cards seem not to be that kind
    surprises: Ints  # turns that a player who plays everything would not have made
    played: Ints
    turns: Ints

    @classmethod
    def blank(cls, *shape: int) -> Tells:
        surprises, played, turns = np.zeros((3, *shape), dtype=np.int64)
        return cls(np.zeros((*shape, KINDS), dtype=np.int8), surprises, played, turns)

    def take(self, *index: Ints) -> Tells:
        return Tells(self.cleared[index], self.surprises[index], self.played[index], self.turns[index])

    def note_turn(
        self, who: tuple[Ints, ...], bottoms_before: Ints, after: Positions, played: Ints, kept: Ints
    ) -> None:
        """Take in one turn each of the players `who`, from public facts alone: `after.hand` is not looked at."""
        cleared, laid = self.cleared[who], counts(played).astype(np.int8)
        held_back = ((laid > 0) & (cleared >= (kept + total(played))[:, None])).any(axis=1)
        left_open = (after.gaps() > 0) | (after.options()[:, Action.SHIFT] != 0)
        # Each card played is taken to be the oldest that it could have been.
        older = (cleared[:, None, :] < cleared[:, :, None]) * laid[:, None, :]
        cleared = np.clip(cleared - older.sum(axis=2, dtype=np.int8), 0, kept[:, None])
        # A gap usually gets the highest card.
        lowest_filler = np.where(counts(surplus(after.bottoms, bottoms_before)) > 0, _RANK, RANKS).min(axis=1)
        declined = (counts(after.wanted() | KINGS) > 0) | (lowest_filler[:, None] < _RANK)
        self.cleared[who] = np.where(declined, kept[:, None], cleared)
        self.surprises[who] += held_back | left_open
        self.played[who] += total(played)
        self.turns[who] += 1


def expected_cards(unseen: Ints, sizes: Ints, tells: Tells) -> tuple[Floats, Floats]:
    """How many of each kind every opponent holds on average, and the chance of each kind being drawn next."""
    supply = counts(unseen).astype(np.float32)
    size = sizes.astype(np.float32)[..., None]
    stock = np.maximum(supply.sum(axis=1, keepdims=True) - size.sum(axis=1), 0.01)
    ages = size * ((np.arange(_SLOTS, dtype=np.float32) + 0.5) / _SLOTS)
    doubt = _DOUBT[np.minimum(tells.surprises, len(_DOUBT) - 1)][..., None, None]
    weights = np.maximum(ages[..., None] > tells.cleared[:, :, None, :], doubt).reshape(len(supply), -1, KINDS)
    slices = np.repeat(size / _SLOTS, _SLOTS, axis=1)
    scale = supply
    for _ in range(_BALANCING_PASSES):  # fit both margins: every hand is full, and every card is somewhere
        shares = slices / (weights @ scale[:, :, None] + 1e-6)
        demand = (shares.transpose(0, 2, 1) @ weights)[:, 0] + stock / (scale.sum(axis=1, keepdims=True) + 1e-6)
        scale = supply / demand
    by_player = shares.reshape(*sizes.shape, 1, _SLOTS) @ weights.reshape(*sizes.shape, _SLOTS, KINDS)
    return by_player[:, :, 0] * scale[:, None], scale / (scale.sum(axis=1, keepdims=True) + 1e-6)
