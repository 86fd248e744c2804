"""Finding the piles again by their cards, after the picture has jumped, turned or changed its scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.moves import Spot
from vision.table.cards.seen import LEGIBLE, SeenCard
from vision.table.geometry import Place
from vision.table.piles.layout import Layout

FEWEST = 3  # cards, so that a new deal cannot pass for the old table
MOST_TRIED = 12  # cards from which a fit is started
IN_PLACE, APART = 22.0, 70.0  # mm: off where it is expected, and between two cards that tell the turn
SAME_SIZE = 0.2  # a natural logarithm; both are in millimetres, but of two calibrations


@dataclass(frozen=True)
class Jump:
    """From the millimetres of then to those of now."""

    turn: complex
    shift: complex

    def __call__(self, points: Place) -> Place:
        return points * self.turn + self.shift


@dataclass(frozen=True)
class Landmarks:
    """The table as it last lay in plain view."""

    piles: Mapping[Spot, Sequence[SeenCard]]
    layout: Layout
    up: complex  # what the arms' bearings are counted from
    stock: complex | None  # if a draw has confirmed it

    def jump_to(self, cards: Sequence[SeenCard]) -> Jump | None:
        """The one that brings most of the known cards onto these. Some may have been played meanwhile."""
        known = [(old, spot) for spot, pile in self.piles.items() for old in pile if old.reading.certainty >= LEGIBLE]
        pairs = [(old, new, at) for old, at in known for new in cards if old.reading.card.could_be(new.reading.card)]
        pairs.sort(key=lambda pair: not pair[1].whole)
        then, now = np.array([(old.centre, new.centre) for old, new, _ in pairs]).reshape(-1, 2).T
        turns, best = np.array([new.down / old.down for old, new, _ in pairs]), np.zeros(len(pairs), bool)
        for one, other in combinations(range(min(len(pairs), MOST_TRIED)), 2):
            # The cards of one pile also move together when a player slides it.
            if pairs[one][2] is not pairs[other][2] and min(abs(at[one] - at[other]) for at in (then, now)) > APART:
                turn = (now[one] - now[other]) / (then[one] - then[other])
                there = np.abs((then - then[one]) * turn + now[one] - now) < IN_PLACE
                fits = there & (np.abs((turns / turn).imag) < 0.3) & (abs(np.log(abs(turn))) < SAME_SIZE)
                best = max(best, fits, key=np.count_nonzero)
        if np.count_nonzero(best) < FEWEST or len({pairs[number][2] for number in np.flatnonzero(best)}) < 2:
            return None
        return Jump(*np.polyfit(then[best], now[best], 1).tolist())
