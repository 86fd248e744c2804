"""When to read which pile: at once when it has changed, then a few more times so that the referee can be sure."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from itertools import cycle

from engine.moves import SPOTS, Spot

# Seconds after a pile has come to rest, and whether to search it for new indices or only to read the known ones again.
LOOKS = ((0.0, True), (0.08, False), (0.28, True), (0.68, False), (1.18, False), (1.98, True), (3.18, False))
ENOUGH = 4  # looks at a pile that is settled; if an arm hides one before it has had these, they begin again
AT_ONCE, IN_HASTE = 4, 2  # piles that are read afresh in one frame, so that none takes long
WAITS = 0.3  # seconds by which haste may put off a look at a settled pile, for each that it has had
SHADOW_PASSES = 0.9  # seconds for which a pile that only seemed to have changed is left, unless a hand comes to it
ROUTINE = 5.0  # seconds between looks at one more pile, when nothing is happening


class ReadScheduler:
    def __init__(self, t: float) -> None:
        self.stale: set[Spot] = set()  # changed, and not read since
        self._urgent: set[Spot] = set()  # those of them for which there is more than the picture's word
        self._shaded_until = dict.fromkeys(SPOTS, t)
        self._series: dict[Spot, tuple[float, int]] = dict.fromkeys(SPOTS, (t, 1))  # when it began, and the next look
        self._routine, self._last = cycle(SPOTS), t

    def changed(self, spots: Iterable[Spot]) -> None:
        self._urgent.update(spots)
        self.stale |= self._urgent

    def looks_changed(self, spots: Iterable[Spot]) -> None:
        """It may be only the edge of an arm's shadow, which changes a pile in frame after frame."""
        self.stale.update(spots)

    def was_shadow(self, spot: Spot, t: float) -> None:
        """The pile has just been read, and lies as it did."""
        self._shaded_until[spot] = t + SHADOW_PASSES

    def begin_again(self, spots: Iterable[Spot], t: float) -> None:
        self._series.update(dict.fromkeys(spots, (t, 1)))

    def due(
        self,
        t: float,
        hidden: Set[Spot],
        is_settled: Callable[[Spot], bool],
        news: Callable[[Spot], int],
        *,
        hurried: bool,
    ) -> tuple[set[Spot], dict[Spot, bool]]:
        """The piles to read afresh, by most `news`; and those to read again, each with whether to search it."""
        ripe = self._urgent | {spot for spot in self.stale if t >= self._shaded_until[spot]}
        waiting = sorted((spot for spot in SPOTS if spot in ripe and spot not in hidden), key=news, reverse=True)
        afresh = set(waiting[: IN_HASTE if hurried else AT_ONCE])
        self.stale -= afresh
        self._urgent -= afresh
        again = {}
        for spot in SPOTS:
            began, number = self._series[spot]
            if spot in afresh:
                self._series[spot] = (t, 1)
            elif spot in hidden or spot in self.stale:
                if number < ENOUGH:
                    self._series[spot] = (t, 1)
            elif number < len(LOOKS) and (overdue := t - began - LOOKS[number][0]) >= 0:
                if (settled := is_settled(spot)) and hurried and overdue < WAITS * number:
                    continue  # a foul is never settled, and cannot wait
                self._series[spot] = began, len(LOOKS) if settled and number + 1 >= ENOUGH else number + 1
                again[spot] = LOOKS[number][1] and not settled
        if (
            not (afresh or again or hurried)
            and t - self._last >= ROUTINE
            and (spot := next(self._routine)) not in hidden
        ):
            again[spot] = True
        if afresh or again:
            self._last = t
        return afresh, again
