"""Where each player sits, learned from the side that their arm comes from."""

from __future__ import annotations

from collections import deque
from itertools import combinations, pairwise

SAME_SEAT = 15.0  # degrees within which two reaches surely come from one chair
NEAR, CLEAR_OF, ELSEWHERE = 30.0, 35.0, 45.0


def apart(one: float, other: float) -> float:
    """The angle between two bearings."""
    return abs((one - other + 180) % 360 - 180)


class Seats:
    def __init__(self, count: int) -> None:
        self._sides: list[deque[float]] = [deque(maxlen=9) for _ in range(count)]
        self.bearings: dict[int, float] = {}

    def learn(self, player: int, side: float | None) -> None:
        if side is not None:
            sides = self._sides[player]
            sides.append(side)
            # The most central one, so that a neighbour's helping hand does not move the seat.
            self.bearings[player] = min(sides, key=lambda one: sum(apart(one, other) for other in sides))
            if len(self.bearings) == len(self._sides):
                self._put_in_order()

    def _put_in_order(self) -> None:
        """Turns go round the table. If they seem not to, a first turn was missed and the names have slipped."""
        first, players = next(iter(self.bearings)), range(len(self._sides))
        clockwise = sorted(players, key=lambda player: (self.bearings[player] - self.bearings[first]) % 360)
        steps = {(after - before) % len(players) for before, after in pairwise(clockwise)}
        told_apart = all(apart(one, other) > NEAR for one, other in combinations(self.bearings.values(), 2))
        if told_apart and steps not in ({1}, {len(players) - 1}):
            self.bearings = {(first + n) % len(players): self.bearings[was] for n, was in enumerate(clockwise)}
            self._sides = [self._sides[clockwise[(player - first) % len(players)]] for player in players]

    def whose(self, side: float | None, expected: int) -> int:
        """The player whose arm this is: the expected one, unless the side says otherwise."""
        if side is None or not self.bearings:
            return expected
        off = {player: apart(side, bearing) for player, bearing in self.bearings.items()}
        nearest = min(off, key=off.__getitem__)
        if expected not in off:
            return nearest if off[nearest] < SAME_SEAT else expected
        count = len(self._sides)
        elsewhere = min(ELSEWHERE, 0.45 * 360 / count)
        if off[expected] < off[nearest] + SAME_SEAT and (off[expected] < elsewhere or len(off) == count):
            return expected
        if off[nearest] < NEAR:
            return nearest
        later = ((expected + step) % count for step in range(1, count))
        return next((player for player in later if player not in off), nearest)

    def certainly(self, side: float | None, player: int) -> bool:
        """Whether every seat is learned, and the arm can only be this player's."""
        if side is None or len(self.bearings) < len(self._sides):
            return False
        off = apart(side, self.bearings[player])
        others = min(apart(side, bearing) for other, bearing in self.bearings.items() if other != player)
        seen_there = sum(apart(side, each) < NEAR for each in self._sides[player]) >= 2
        return seen_there and off < NEAR and others > max(CLEAR_OF, 2.5 * off)
