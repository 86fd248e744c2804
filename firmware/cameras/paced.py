"""Plays recorded or drawn frames at their own speed, as if a camera were taking them."""

import logging
import time
from collections.abc import Generator, Iterable

from engine.errors import KingsCornerError
from firmware.cameras.source import FrameSource
from vision.frames import Frame

log = logging.getLogger(__name__)


class PacedFrames(FrameSource):
    """With `keep_all`, the frames wait for a slow reader instead of being dropped. The `opening` ones do too."""

    def __init__(
        self, frames: Iterable[Frame], name: str, *, speed: float = 1.0, keep_all: bool = False, opening: int = 0
    ) -> None:
        super().__init__(name)
        self.speed = speed
        self._frames = iter(frames)
        self.waits, self._opening = keep_all, opening
        self._thread.start()

    def _produce(self) -> None:
        try:
            self._play()
        except KingsCornerError as error:
            self.problem = str(error)
        except Exception as error:
            log.exception("%s failed", self.name)
            self.problem = f"The pictures from {self.name} have stopped: {error}"
        finally:
            if isinstance(self._frames, Generator):
                self._frames.close()

    def _play(self) -> None:
        due = time.monotonic()
        previous: float | None = None
        for number, frame in enumerate(self._frames):
            step = 0.0 if previous is None else (frame.t - previous) / self.speed
            previous = frame.t
            # A late frame moves the schedule: a burst to catch up would only be dropped.
            due = max(due + step, time.monotonic())
            if self.waits or number <= self._opening:
                self._wait_until_read()
            if self._closing.wait(max(0.0, due - time.monotonic())):
                return
            self._offer(frame)
