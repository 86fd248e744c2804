"""Reading a card while it is being laid. It may never show again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from engine.cards import Card
from engine.referee import Glimpse, Shown
from vision.table.observations.dwells import Dwell, Step
from vision.table.piles.cards import BEYOND_DOUBT, SeenCard

SHOWS = 0.85  # certainty
UNHURRIED = 750.0  # mm a second; any faster, and an index is a smear
SAME_PLACE = 3.0  # mm
BLINK = 0.25  # seconds between two frames
ON_ITS_WAY = 0.12  # seconds before a hand leaves one pile, from which a card in it may be for the next
NEXT_CARD = 0.25  # seconds before a hand that has shown one plainly could show another
RESTING_LOOK = 0.5  # seconds between glances at a hand that stays there


class CarriedCards:
    """For one visit of one hand."""

    def __init__(self) -> None:
        self.shown: dict[Card, tuple[float, Glimpse]] = {}  # by kind: when it first showed, and its best reading
        self._place: complex | None = None
        self._t, self._pause = -inf, 0.0

    def due(self, t: float, place: complex, speed: float) -> bool:
        moved = self._place is None or abs(place - self._place) > SAME_PLACE
        return speed < UNHURRIED and t - self._t > (self._pause if moved else RESTING_LOOK)

    def note(self, t: float, place: complex, cards: Sequence[SeenCard]) -> None:
        self._t, self._place = t, place
        self._pause = NEXT_CARD if any(card.glimpse.certainty >= BEYOND_DOUBT for card in cards) else 0.0
        for glimpse in (card.glimpse for card in cards if card.glimpse.certainty >= SHOWS):
            since, best = self.shown.get(glimpse.kind, (t, glimpse))
            self.shown[glimpse.kind] = since, max(best, glimpse, key=lambda each: each.certainty * max(each.suits))

    def report(self, path: Sequence[Step], dwells: Sequence[Dwell]) -> tuple[Shown, ...]:
        gaps = (before.t for before, after in pairwise(path) if after.t - before.t > BLINK)
        # In frames that were missed, or before the hand was found, it may have laid anything.
        watched_until = -inf if dwells and dwells[0].since <= path[0].t else next(gaps, inf)

        def shown(since: float, glimpse: Glimpse) -> Shown:
            there = [next((dwell for dwell in dwells if dwell.until >= t), None) for t in (since, since + ON_ITS_WAY)]
            spots = frozenset(spot for dwell in there if dwell for spot in dwell.spots)
            halted = sum(max(min(since, dwell.until) - dwell.since, 0) for dwell in dwells)
            return Shown(glimpse, spots, halted if since <= watched_until else inf)

        return tuple(shown(*each) for each in self.shown.values())
