"""How much of a core some kind of request has been taking lately."""

import math
import threading
from collections.abc import Callable

MEMORY_SECONDS = 5.0


class CpuShare:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._share, self._at = 0.0, clock()
        self._lock = threading.Lock()

    def adding(self, cpu_seconds: float) -> float:
        """The moving average, from 0 to 1, with this much more spent."""
        with self._lock:
            now = self._clock()
            self._share = self._share * math.exp((self._at - now) / MEMORY_SECONDS) + cpu_seconds / MEMORY_SECONDS
            self._at = now
            return self._share
