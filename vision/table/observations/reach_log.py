"""The visits of all hands, as they are reported to the referee."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf

from engine.moves import Spot
from engine.referee import Reach
from vision.table.observations.reach_detector import ReachDetector, Surroundings
from vision.table.observations.reach_record import LETTING_GO, ReachRecord
from vision.table.occlusion.hand_tracker import HandTrack

LANDS_WITHIN, FLIGHT = 3.0, 0.5  # seconds: from a hand's going to the reading of its card, and in the air
LONGEST_TOSS = 300.0  # mm


class ReachLog:
    def __init__(self, numbers: Iterator[int]) -> None:
        self._detectors: dict[HandTrack, ReachDetector] = {}
        self.numbers = numbers
        self._recent: list[ReachRecord] = []  # that have ended
        self._unreported: list[ReachRecord] = []
        self._unseen: list[Reach] = []

    def __bool__(self) -> bool:
        """Whether any arm is among the piles."""
        return any(detector.among_piles for detector in self._detectors.values())

    @property
    def any_ended(self) -> bool:
        return any(record.reach() for record in self._unreported)

    @property
    def handled(self) -> set[Spot]:
        """The piles touched by an arm that is still here."""
        return set[Spot]().union(*(detector.handled for detector in self._detectors.values()))

    def in_hand(self, t: float) -> set[Spot]:
        return set[Spot]().union(*(detector.in_hand(t) for detector in self._detectors.values()))

    def advance(self, tracks: Sequence[HandTrack], around: Surroundings) -> None:
        ended = [detector.end() for track, detector in self._detectors.items() if track not in tracks]
        self._detectors = {
            track: self._detectors.get(track) or ReachDetector(self.numbers, came=track.came) for track in tracks
        }
        ended += [
            each.advance(track.hand, around) for track, each in self._detectors.items() if track.seen_at == around.t
        ]
        self._unreported += filter(None, ended)
        for one, other in combinations(self._going_on, 2):
            if one.works_with(other):
                one.partner, other.partner = other, one
        self._recent = [
            each for each in (*self._recent, *filter(None, ended)) if around.t - each.path[-1].t < LANDS_WITHIN
        ]

    def credit(self, spot: Spot, place: complex, unchanged_at: float) -> None:
        """A card has come or gone here. If no hand was seen to halt, one that swung towards it has tossed it."""
        records, since = [each for each in (*self._recent, *self._going_on) if each.arrived], unchanged_at - FLIGHT
        dwells = (dwell for record in records for dwell in (*record.dwells, *record.tosses))
        if any(spot in dwell.spots and dwell.until >= unchanged_at for dwell in dwells):
            return
        throws = [
            (distance - each.approach(place, step), step, each)
            for each in records
            for step in each.path
            if step.t >= since and (distance := abs(step.place - place)) <= LONGEST_TOSS
        ]
        _, step, record = min(throws, key=lambda each: each[0], default=(inf, None, None))
        if step is None or record is None:
            # From outside the picture, or under a head. Without a visit, the last one would be blamed.
            self._unseen.append(
                Reach(next(self.numbers), None, LETTING_GO, frozenset({spot}), frozenset({spot}), 0.0, True)
            )
        elif spot not in record.stops:
            record.toss(spot, step)
            self._unreported += [record] * (record.left and record not in self._unreported)

    def report(self) -> tuple[Reach, ...]:
        """Those that have ended since the last report, and those that go on."""
        reaches = [*self._unseen, *(record.reach() for record in (*self._unreported, *self._going_on))]
        self._unseen, self._unreported = [], []
        return tuple(sorted(filter(None, reaches), key=lambda reach: reach.number))

    @property
    def _going_on(self) -> list[ReachRecord]:
        return [detector.record for detector in self._detectors.values() if detector.record]
