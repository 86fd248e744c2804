"""When to read which pile: at once when it has changed, then a few more times so that the referee can be sure."""

from __future__ import annotations

from collections.abc import Iterable, Set
from itertools import cycle

from engine.moves import SPOTS, Spot

# Seconds after a pile has settled, and whether to search it for new indices or only to read the known ones again.
LOOKS = ((0.0, True), (0.08, False), (0.28, True), (0.68, False), (1.18, False), (1.98, True), (3.18, False))
ENOUGH = 5  # looks; if an arm hides the pile before it has had these, they begin again
ROUTINE = 5.0  # seconds between looks at one more pile, when nothing is happening


class ReadScheduler:
    def __init__(self, t: float) -> None:
        self.stale: set[Spot] = set()  # changed, and not read since
        self._series: dict[Spot, tuple[float, int]] = dict.fromkeys(SPOTS, (t, 1))  # when it began, and the next look
        self._routine, self._last = cycle(SPOTS), t

    def changed(self, spots: Iterable[Spot]) -> None:
        self.stale.update(spots)

    def begin_again(self, spots: Iterable[Spot], t: float) -> None:
        self._series.update(dict.fromkeys(spots, (t, 1)))

    def due(self, t: float, hidden: Set[Spot]) -> tuple[set[Spot], dict[Spot, bool]]:
        """The piles to read afresh, and those to read again, each with whether to search it."""
        afresh = self.stale - hidden
        self.stale -= afresh
        again = {}
        for spot in SPOTS:
            began, number = self._series[spot]
            if spot in afresh:
                self._series[spot] = (t, 1)
            elif spot in hidden:
                if number < ENOUGH:
                    self._series[spot] = (t, 1)
            elif number < len(LOOKS) and t - began >= LOOKS[number][0]:
                self._series[spot], again[spot] = (began, number + 1), LOOKS[number][1]
        if not (afresh or again) and t - self._last >= ROUTINE and (spot := next(self._routine)) not in hidden:
            again[spot] = True
        if afresh or again:
            self._last = t
        return afresh, again
