"""Picks the frames that are worth decoding from a camera that sends more than are wanted."""

from collections.abc import Callable

Clock = Callable[[], float]


class Throttle:
    def __init__(self, frames_per_second: float, clock: Clock) -> None:
        self._interval = 1 / frames_per_second
        self._clock = clock
        self._due = 0.0

    def takes(self) -> bool:
        now = self._clock()
        if now < self._due:
            return False
        # Half a step of slack, so that a camera at just the wanted rate loses no frame to jitter.
        self._due = max(self._due, now - self._interval / 2) + self._interval
        return True
