"""A phone's browser as the camera. It sends the tiles of its picture that have changed, and here they are put together.

Decoding whole frames would cost as much as all the rest of the referee.
"""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from math import ceil, inf

import cv2
import numpy as np

from firmware.cameras.source import CameraTrouble
from firmware.cameras.throttle import Clock
from vision.frames import Frame, Pixels
from webui.camera_ports import TILE, Parcel

PATIENCE = 5.0  # seconds of silence. The phone keeps its frames for a little less, so a shorter cut loses nothing
MOST_WAITING = 40  # parcels
DRIFT = 1e-4  # seconds from one parcel to the next, by which two clocks may run apart

SILENT = "The camera's phone sends no picture. Wake it and open its page, or let the host show it a new code."
UNREADABLE = "The camera's phone sends pictures that cannot be read. Reload its page."


class Inbox:
    """Parcels that wait to be unpacked. Each builds on the one before it, so only an unbroken run is taken."""

    def __init__(self, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self.waiting = queue.Queue[tuple[Parcel, float]](MOST_WAITING)  # with what turns its times into ours
        self._last: Parcel | None = None
        self._offset = inf

    def put(self, parcel: Parcel) -> bool:
        """False if the phone must begin a new run, with a whole picture."""
        last = self._last if self._last and (self._last.run, self._last.size) == (parcel.run, parcel.size) else None
        if last and parcel.number <= last.number:
            return True  # its answer was lost
        offset = self._clock() - parcel.sent  # too large by the time on the way, so the least is the truest
        if parcel.number != (last.number + 1 if last else 0) or (last and offset - self._offset > PATIENCE):
            return False
        self._offset = min(offset, self._offset + DRIFT) if last else offset
        try:
            self.waiting.put_nowait((parcel, self._offset))
        except queue.Full:
            self.forget()
            return False
        self._last = parcel
        return True

    def forget(self) -> None:
        self._last, self.waiting = None, queue.Queue(MOST_WAITING)


class PhoneCamera:
    name = "phone"
    restart_may_help = False

    def __init__(self, inbox: Inbox, let_go: Callable[[], bool]) -> None:
        self._inbox, self._let_go = inbox, let_go
        self._frames = self._unpacked()

    def capture(self) -> Frame:
        return next(self._frames)

    def close(self) -> None:
        self._inbox.forget()

    def _unpacked(self) -> Iterator[Frame]:
        picture: Pixels | None = None
        while True:
            parcel, offset = self._next_parcel()
            if parcel.number == 0:
                picture = np.zeros((*parcel.size[::-1], 3), np.uint8)
            if picture is None:
                continue
            tiles = deque(_tiles_in(parcel.jpeg))
            for taken, places in parcel.frames:
                picture = picture.copy() if places else picture  # earlier frames are still being looked at
                for place in places:
                    row, column = divmod(place, ceil(parcel.size[0] / TILE))
                    patch = picture[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE]
                    patch[:] = tiles.popleft()[: patch.shape[0], : patch.shape[1]]
                yield Frame(taken + offset, picture)

    def _next_parcel(self) -> tuple[Parcel, float]:
        steps = 20
        for _ in range(steps):
            try:
                return self._inbox.waiting.get(timeout=PATIENCE / steps)
            except queue.Empty:
                if self._let_go():
                    break
        raise CameraTrouble(SILENT)


def _tiles_in(jpeg: bytes) -> list[Pixels]:
    if not jpeg:
        return []
    sheet = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if sheet is None:
        raise CameraTrouble(UNREADABLE)
    height, width = sheet.shape[:2]
    return [sheet[y : y + TILE, x : x + TILE] for y in range(0, height, TILE) for x in range(0, width, TILE)]
