"""The way that a hand took over the table, and where it halted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from engine.moves import Spot

STILL, FASTEST_HALT = 110.0, 520.0  # mm a second
DIP = 0.65  # of its speed before and after, to which a hurried hand slows when it touches something
SPAN = 3  # frames to either side in which that speed is sought
THERE = 30.0  # mm from where it came to rest
ON_THE_STOCK = 52.0  # mm from its centre


@dataclass(frozen=True)
class Step:
    """A hand in one frame."""

    t: float
    at: complex  # its fingers, in mm from the stock
    spots: frozenset[Spot]  # within their touch
    holds_back: float
    palms_stock: bool = False  # its fingers are just past the stock, and the rest of it hides that
    place: complex = 0j  # its fingers on the table
    to_elbow: complex = 1

    @property
    def on_stock(self) -> bool:
        return abs(self.at) <= ON_THE_STOCK


@dataclass(frozen=True)
class Dwell:
    spots: frozenset[Spot]  # none on the stock
    since: float
    until: float


def dwells_of(path: Sequence[Step]) -> list[Dwell]:
    """At piles and on the stock. Touches of one pile in a row are one dwell, since a twitch looks like two."""
    dwells: list[Dwell] = []
    for number in _rests(path):
        rest = path[number]
        if not (rest.spots or rest.on_stock):
            continue
        since, until = (_edge(path, number, way) for way in (-1, 1))
        if dwells and (dwells[-1].spots & rest.spots or dwells[-1].spots == rest.spots):
            dwells[-1] = Dwell(dwells[-1].spots & rest.spots, dwells[-1].since, max(until, dwells[-1].until))
        else:
            dwells.append(Dwell(rest.spots, since, until))
    return dwells


def _rests(path: Sequence[Step]) -> list[int]:
    """The frames in which it stood still, or was slowest. Over two frames, turning back is as slow as stopping."""
    speeds = [abs(after.at - before.at) / (after.t - before.t) for before, after in zip(path, path[2:], strict=False)]
    rests = []
    for number, speed in enumerate(speeds):
        earlier, later = speeds[max(number - SPAN, 0) : number], speeds[number + 1 : number + 1 + SPAN]
        slowest = speed <= min([*earlier[-1:], *later[:1]], default=speed)
        dips = speed < DIP * min(max(earlier, default=FASTEST_HALT), max(later, default=FASTEST_HALT))
        if speed < STILL or (slowest and dips and speed < FASTEST_HALT):
            rests.append(number + 1)
    return rests


def _edge(path: Sequence[Step], rest: int, way: int) -> float:
    """When it came within reach of that place, or left it, between two frames."""
    place, number = path[rest].at, rest
    while 0 <= number + way < len(path):
        inner, outer = path[number], path[number + way]
        near, far = abs(inner.at - place), abs(outer.at - place)
        if far > THERE:
            return inner.t + (outer.t - inner.t) * (THERE - near) / (far - near)
        number += way
    return path[number].t
