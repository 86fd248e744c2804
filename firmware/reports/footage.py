"""The last two minutes of the camera, as JPEGs in memory: small frames, and a whole one for each change."""

import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import inf

from engine.moves import Spot
from engine.referee import Sighting
from firmware.game.journal import KEPT_SECONDS
from vision.frames import Frame, Pixels
from vision.jpeg import jpeg
from vision.table.watcher import TableWatcher

SMALL_STEP = 0.29  # seconds between small frames
LARGE_STEP, LONGEST_STEP = 1.9, 30.0  # between whole ones. The longest is for a table that is never found
MOST_SMALL_BYTES, MOST_LARGE_BYTES = 5 * 10**6, 13 * 10**6
SMALL_QUALITY, LARGE_QUALITY = 60, 70


@dataclass(frozen=True)
class Still:
    t: float
    jpeg: bytes


Reels = tuple[tuple[Still, ...], tuple[Still, ...]]  # the small ones and the large ones, oldest first


class _Reel:
    def __init__(self, quality: int, most_bytes: int) -> None:
        self.stills: deque[Still] = deque()
        self.taken_at = -inf
        self.encoding = False  # at most one picture waits, so a slow computer keeps fewer and never a backlog
        self.quality = quality
        self._most_bytes, self._bytes = most_bytes, 0

    def add(self, still: Still) -> None:
        self.stills.append(still)
        self._bytes += len(still.jpeg)
        self.trim(still.t)

    def trim(self, now: float) -> None:
        while self.stills and (self._bytes > self._most_bytes or not 0 <= now - self.stills[0].t <= KEPT_SECONDS):
            self._bytes -= len(self.stills.popleft().jpeg)


class Footage:
    """`note` and `look` are for the reading thread, which only hands pictures over to be encoded."""

    def __init__(self, *, most_bytes: tuple[int, int] = (MOST_SMALL_BYTES, MOST_LARGE_BYTES)) -> None:
        self._small, self._large = _Reel(SMALL_QUALITY, most_bytes[0]), _Reel(LARGE_QUALITY, most_bytes[1])
        self._encoder = ThreadPoolExecutor(1, "footage")
        self._lock = threading.Lock()  # over the reels' stills, and `_keeping`
        self._keeping = True
        self._piles: dict[Spot, object] = {}
        self._changed = False

    def note(self, sighting: Sighting) -> None:
        """By what was read and not by what was called, since a play that was missed needs its picture most."""
        piles = {spot: (view.bare, {seen.kind for seen in view.readings}) for spot, view in sighting.piles.items()}
        self._changed |= any(self._piles.get(spot) != pile for spot, pile in piles.items())
        self._piles.update(piles)

    def look(self, frame: Frame, watcher: TableWatcher) -> None:
        view = watcher.view
        if not self._keeping or view is None or view.t != frame.t:
            return
        if self._takes(self._small, frame.t, SMALL_STEP):
            self._encoder.submit(self._encode, self._small, frame.t, view.picture.copy())
        if self._takes(self._large, frame.t, LARGE_STEP if self._changed else LONGEST_STEP):
            self._changed = False
            self._encoder.submit(self._encode, self._large, frame.t, frame.pixels)

    def keep(self, on: bool) -> None:
        """Switching it, either way, forgets all."""
        with self._lock:
            self._keeping = on
            for reel in (self._small, self._large):
                reel.trim(inf)
                reel.taken_at = -inf

    def stills(self) -> Reels:
        self._encoder.submit(lambda: None).result()  # after those that are on their way
        with self._lock:
            return tuple(self._small.stills), tuple(self._large.stills)

    def close(self) -> None:
        self._keeping = False
        self._encoder.shutdown()

    def _takes(self, reel: _Reel, t: float, step: float) -> bool:
        if reel.encoding or 0 <= t - reel.taken_at < step:
            return False
        reel.taken_at, reel.encoding = t, True
        return True

    def _encode(self, reel: _Reel, t: float, pixels: Pixels) -> None:
        try:
            still = Still(t, jpeg(pixels, quality=reel.quality))
            with self._lock:
                if self._keeping and reel.taken_at == t:  # or it was forgotten meanwhile
                    reel.add(still)
                    self._large.trim(t)
        finally:
            reel.encoding = False
