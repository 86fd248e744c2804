"""What the main loop sees of any camera: its frames, or the reason that there are none."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Self

from engine.errors import KingsCornerError
from vision.frames import Frame

RATE_WINDOW = 5.0  # seconds over which the frame rate is taken
MOST_UNREAD = 3


class CameraTrouble(KingsCornerError):
    """A camera is missing, busy or has stopped. The message says what to do."""


class FrameSource:
    """A thread produces frames into a short queue: a slow reader loses frames, and one that only stumbles does not."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.problem: str | None = None
        self.dropped = 0
        self.waits = False  # for a slow reader, so that no frame is lost
        self.on_frame: Callable[[], object] = lambda: None  # is called on the camera's thread
        self._unread: deque[Frame] = deque(maxlen=MOST_UNREAD)
        self._read_times: deque[float] = deque(maxlen=256)
        self._ended = False
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def read(self, timeout: float = 0.2) -> Frame | None:
        """The next frame; None if none comes within `timeout` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self._unread, timeout)
            frame = self._unread.popleft() if self._unread else None
            if frame is not None:
                self._read_times.append(time.monotonic())
                self._changed.notify_all()
            return frame

    @property
    def has_frame(self) -> bool:
        return bool(self._unread)

    @property
    def finished(self) -> bool:
        """True once the last frame of a recording has been read. A real camera never finishes."""
        return self._ended and not self._unread

    @property
    def wants_restart(self) -> bool:
        """True when only a fresh process is likely to bring the camera back."""
        return False

    @property
    def frame_rate(self) -> float:
        """Frames read a second, lately."""
        now = time.monotonic()
        with self._changed:
            recent = [moment for moment in self._read_times if now - moment <= RATE_WINDOW]
        return (len(recent) - 1) / max(now - recent[0], 1e-3) if recent else 0.0

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        self._thread.join(timeout=3)  # a hung driver must not hold up the shutdown

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        try:
            self._produce()
        finally:
            self._ended = True

    def _produce(self) -> None:
        raise NotImplementedError

    def _wait_until_read(self, timeout: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._unread or self._closing.is_set(), timeout)

    def _offer(self, frame: Frame) -> None:
        with self._changed:
            self.dropped += len(self._unread) == MOST_UNREAD
            self._unread.append(frame)
            self._changed.notify_all()
        self.on_frame()
