"""How each opponent plays, inferred from their public moves.

Every turn falls into one of some thousands of manners, such as "passed with a gap open". Training counts how often each
style of player makes each manner of turn, and Bayes' rule does the rest.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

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
ALL_ALIKE = 0.7  # the share of tables at which everybody has the same style
HOLDS_BACK = np.array([0.85, 0.01, 0.2, 0.4, 1.0, 1.0])  # how likely to keep a card that fits
PLAYED_ALREADY = -1  # in place of the number of turns that a player has had without playing a card
SHOWS_ITSELF_AFTER = 2  # such turns. Or else two people who follow the hints would take each other for hoarders

_CHANCES_TO_PLAY, _CARDS_PLAYED = (5, 12, 30), (1, 2, 3, 5)  # the edges of their classes
CIRCUMSTANCES = (3, 2, 2, 2, len(_CHANCES_TO_PLAY) + 1)
CONDUCT = (len(_CARDS_PLAYED) + 1, 2, 2, 2, 2, 2, 3)
_LOW_CARDS = 3 * (ONES & (1 << RANKS - 1) - 1 | ONES & ((1 << RANKS - 1) - 1) << 32)  # ace to six
_FEAR_OF_GREED = 10  # times the odds. It must be met in the first turn, and most people play so
_OFF_MODEL = 0.01  # people fit no style exactly, so no single turn may rule one out


class Turns(NamedTuple):
    """The public facts of some finished turns. The positions' hands are not looked at."""

    before: Positions
    after: Positions
    played: Ints
    kept: Ints  # how many cards
    stock: Ints


def manner_of(turns: Turns, silence: Ints, chances_to_play: Ints, held_back: Bools) -> Ints:
    """`chances_to_play` counts the pairs of a place on the table and a card in the hand that might fit it."""
    before, after, played, _, stock = turns
    waited = np.digitize(silence, (0, SHOWS_ITSELF_AFTER))
    circumstances = waited, stock == 0, *left_open(before), np.digitize(chances_to_play, _CHANCES_TO_PLAY)
    fillers, moved_a_pile = surplus(after.bottoms, before.bottoms), surplus(before.bottoms, after.bottoms) != 0
    filler = np.select([fillers & _LOW_CARDS != 0, fillers != 0], [2, 1])
    laid = np.digitize(total(played), _CARDS_PLAYED)
    conduct = laid, *left_open(after), held_back, played & 3 * KINGS != 0, moved_a_pile, filler
    return np.asarray(np.ravel_multi_index((*circumstances, *conduct), (*CIRCUMSTANCES, *CONDUCT)))


def habits_from(tally: Floats) -> Floats:
    """From how many turns of each manner each style has made, to the logarithm of their relative likelihoods."""
    seen = tally.reshape(np.prod(CIRCUMSTANCES), np.prod(CONDUCT), len(Style))
    anybody = seen.sum(axis=2, keepdims=True) + 0.01
    seen = seen + 3 * anybody / anybody.sum(axis=1, keepdims=True)  # so a rare circumstance says little
    shares = seen / seen.sum(axis=1, keepdims=True)
    hedged = (1 - _OFF_MODEL) * shares / shares.mean(axis=2, keepdims=True) + _OFF_MODEL
    return np.asarray(np.log(hedged).round(2).reshape(tally.shape), dtype=np.float32)


def likely_styles(evidence: Floats, seated: Bools) -> Floats:
    """The chance of each style, by table and opponent. One opponent's turns also say something of the others."""
    likelihood = np.exp(np.maximum(evidence - evidence.max(axis=2, keepdims=True), -40), dtype=np.float64)
    likelihood = np.where(seated[:, :, None], likelihood / (likelihood @ PRIOR)[:, :, None], 1)
    alike = ALL_ALIKE * PRIOR * likelihood.prod(axis=1, keepdims=True)
    either = alike + (1 - ALL_ALIKE) * PRIOR * likelihood
    return np.asarray(either / either.sum(axis=2, keepdims=True) * seated[:, :, None], dtype=np.float32)


def feared_styles(styles: Floats) -> Floats:
    """What to guard against: a greedy player's quick start, and a strong player who only seems to hoard."""
    feared = styles.copy()
    feared[:, :, Style.GREEDY] *= _FEAR_OF_GREED
    feared[:, :, Style.SHREWD] += styles[:, :, Style.HOARDER]
    feared[:, :, Style.HOARDER] = 0
    return np.asarray(feared / np.maximum(feared.sum(axis=2, keepdims=True), 1))


def left_open(table: Positions) -> tuple[Bools, Bools]:
    """Whether there is a gap, and whether a pile can move."""
    return table.gaps() > 0, table.options()[:, Action.SHIFT] != 0
