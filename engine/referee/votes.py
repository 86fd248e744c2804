"""Counting how often, and since when, the sightings have said one thing."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass

from engine.moves import Spot


@dataclass(eq=False)
class Tally:
    since: float
    spots: frozenset[Spot]
    count: int = 0
    awaiting: frozenset[Spot] = frozenset()  # not looked at since the last vote


class Votes:
    def __init__(self) -> None:
        self._tallies: dict[object, Tally] = {}

    def cast(self, claim: object, spots: Set[Spot], t: float, *, awaiting: Set[Spot] = frozenset()) -> Tally:
        """One look is one vote, however often it is reported. `awaiting` are the spots with no new look this time."""
        tally = self._tallies.setdefault(claim, Tally(t, frozenset(spots)))
        tally.awaiting &= awaiting
        if not tally.awaiting:
            tally.count, tally.awaiting = tally.count + 1, tally.spots
        return tally

    def against(self, tally: Tally) -> int:
        """The most votes for anything else about the same spots."""
        rivals = (other.count for other in self._tallies.values() if other is not tally and other.spots & tally.spots)
        return max(rivals, default=0)

    def forget(self, spots: Set[Spot]) -> None:
        """Drop what was said about these spots, since they have changed or turned out to agree."""
        if spots and self._tallies:
            self._tallies = {claim: tally for claim, tally in self._tallies.items() if not tally.spots & spots}
