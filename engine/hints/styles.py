"""How each opponent plays, inferred from their public moves.

Every turn falls into one of a few thousand manners, such as "passed with a gap open". Training counts how often each
style of player makes each manner of turn, and Bayes' rule does the rest.
"""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from engine.hints.packed import KINGS, ONES, RANKS, Action, Bools, Floats, Ints, Positions, surplus, total


class Style(IntEnum):
    SHREWD = 0  # plays as the hints do
    GREEDY = 1
    CASUAL = 2  # greedy, with lapses
    RANDOM = 3
    HOARDER = 4  # holds everything until it can go out, or the stock is empty
    MISER = 5  # hoards on an empty stock too


PRIOR = np.array([0.24, 0.24, 0.04, 0.24, 0.235, 0.005])
ALL_ALIKE = 0.5  # the share of tables at which everybody has the same style
HOLDS_BACK = np.array([0.85, 0.01, 0.2, 0.4, 1.0, 1.0])  # how likely to keep a card that fits

_CHANCES_TO_PLAY, _CARDS_PLAYED = (5, 12, 30), (1, 2, 3, 5)  # the edges of their classes
CIRCUMSTANCES = (2, 2, 2, len(_CHANCES_TO_PLAY) + 1)
CONDUCT = (len(_CARDS_PLAYED) + 1, 2, 2, 2, 2, 2)
_LOW_CARDS = 3 * (ONES & (1 << RANKS - 1) - 1 | ONES & ((1 << RANKS - 1) - 1) << 32)  # ace to six
_OFF_MODEL = 0.02  # people fit no style exactly, so no single turn may rule one out


def manner_of_turns(
    before: Positions, after: Positions, played: Ints, stock: Ints, chances_to_play: Ints, held_back: Bools
) -> Ints:
    """`chances_to_play` counts the pairs of a place on the table and a card in the hand that might fit it."""
    circumstances = stock == 0, *_open(before), np.digitize(chances_to_play, _CHANCES_TO_PLAY)
    low_filler = surplus(after.bottoms, before.bottoms) & _LOW_CARDS != 0
    conduct = np.digitize(total(played), _CARDS_PLAYED), *_open(after), held_back, played & 3 * KINGS != 0, low_filler
    return np.asarray(np.ravel_multi_index((*circumstances, *conduct), (*CIRCUMSTANCES, *CONDUCT)))


def habits_from(tally: Floats) -> Floats:
    """From how many turns of each manner each style has made, to the logarithm of their likelihoods."""
    seen = tally.reshape(np.prod(CIRCUMSTANCES), np.prod(CONDUCT), len(Style)) + 0.02
    shares = seen / seen.sum(axis=1, keepdims=True)
    hedged = (1 - _OFF_MODEL) * shares + _OFF_MODEL * shares.mean(axis=2, keepdims=True)
    return np.asarray(np.log(hedged).reshape(tally.shape), dtype=np.float32)


def likely_styles(evidence: Floats, seated: Bools) -> Floats:
    """The chance of each style, by table and opponent. One opponent's turns also say something of the others."""
    likelihood = np.exp(np.maximum(evidence - evidence.max(axis=2, keepdims=True), -40), dtype=np.float64)
    likelihood = np.where(seated[:, :, None], likelihood / (likelihood @ PRIOR)[:, :, None], 1)
    alike = ALL_ALIKE * PRIOR * likelihood.prod(axis=1, keepdims=True)
    either = alike + (1 - ALL_ALIKE) * PRIOR * likelihood
    return np.asarray(either / either.sum(axis=2, keepdims=True) * seated[:, :, None], dtype=np.float32)


def _open(table: Positions) -> tuple[Bools, Bools]:
    """Whether there is a gap, and whether a pile can move."""
    return table.gaps() > 0, table.options()[:, Action.SHIFT] != 0
