"""The ways to end a turn, holding back included, each with its chance of winning."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.hints.features import Outlook
from engine.hints.packed import KINGS, Action, Bools, Floats, Ints, Positions, bits, present, total
from engine.hints.value import ValueNet

_INDEX_BITS = 22
_MIXERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85, 0x27BB2EE687B0B0FD)  # any large odd numbers


class Endings(NamedTuple):
    """A tree for each turn of an outlook. The first nodes are the turns' starts, which is passing."""

    rows: Ints  # which turn
    positions: Positions
    parents: Ints
    moves: Ints
    chances: Floats
    permitted: Bools  # whether a hint may stop here

    def best(self, scores: Floats | None = None) -> Ints:
        """For each turn, its permitted ending with the highest chance (or score), and then the fewest moves."""
        merit = (self.chances if scores is None else scores) + 2.0 * self.permitted.astype(np.float64)
        order, ranks = _ranked(self.rows, merit)
        return order[np.flatnonzero(ranks == 0)]

    def route(self, node: int) -> list[int]:
        """The codes of the moves that lead to an ending."""
        codes = []
        while self.parents[node] >= 0:
            codes.append(int(self.moves[node]))
            node = int(self.parents[node])
        return codes[::-1]


def search(outlook: Outlook, net: ValueNet, width: int) -> Endings:
    """Add one move at a time, going on from each turn's best `width` positions: that bounds the work."""
    level, rows = outlook.start, np.arange(len(outlook.stock))
    primed = net.primed(outlook.wary_inputs)
    parents = moves = np.full(len(rows), -1)
    old_piles = present(level.bottoms)
    found: list[tuple[Ints, Ints, Ints, Floats]] = []
    levels: list[Positions] = []
    offset = 0
    while len(rows):
        chances = net.chances(outlook, primed, rows, level)
        found.append((rows, parents, moves, chances))
        levels.append(level)
        # Where Kings must be played, the search may not lose the way to that.
        order, ranks = _ranked(rows, chances - _kings_owed(outlook, rows, level))
        beam = order[ranks < width]
        options = level.take(beam).options()
        options[:, Action.SHIFT] &= old_piles[rows[beam]]  # a pile begun in this turn could have gone there directly
        origins, moves = np.divmod(np.flatnonzero(bits(options).view(bool)), options.shape[1] * 64)
        origins = beam[origins]
        children = level.take(origins).after(moves)
        fresh = _distinct(rows[origins], children)
        parents, offset = origins[fresh] + offset, offset + len(rows)
        level, rows, moves = children.take(fresh), rows[origins[fresh]], moves[fresh]
    rows, parents, moves, chances = (np.concatenate(column) for column in zip(*found, strict=True))
    positions = Positions.joined(levels)
    return Endings(rows, positions, parents, moves, chances, _permitted(outlook, rows, positions))


def _permitted(outlook: Outlook, rows: Ints, endings: Positions) -> Bools:
    """A hint keeps no King that must be played, and plays a card when it must: on an empty stock, or to show itself."""
    stalls = outlook.must_play_a_card[rows] & ~outlook.plays_a_card(rows, endings)
    return np.asarray(~stalls & (_kings_owed(outlook, rows, endings) == 0))


def _kings_owed(outlook: Outlook, rows: Ints, positions: Positions) -> Ints:
    return total(positions.hand & 3 * KINGS) * outlook.must_play_kings[rows]


def _ranked(rows: Ints, merit: Floats | NDArray[np.float64]) -> tuple[Ints, Ints]:
    """The order by turn and then by falling merit, and in that order each one's rank within its turn."""
    order = np.argsort(rows * 16.0 - merit, kind="stable")
    sizes = np.bincount(rows)
    return order, np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows[order]]


def _distinct(rows: Ints, positions: Positions) -> Ints:
    """The first of each set of equal positions, found by sorting hashes with the index in their low bits."""
    key = np.zeros(len(rows), dtype=np.int64)
    for column, mixer in zip((rows, *positions[:3]), _MIXERS, strict=True):
        key = (key ^ key >> 29 ^ column) * mixer
    key = np.sort((key ^ key >> 29) * _MIXERS[0] >> _INDEX_BITS << _INDEX_BITS | np.arange(len(rows)))
    first = np.ones(len(key), dtype=bool)
    first[1:] = key[1:] >> _INDEX_BITS != key[:-1] >> _INDEX_BITS
    return np.sort(key[first] & (1 << _INDEX_BITS) - 1)
