"""Keeps a real camera going: names its trouble, and takes it up again when it can."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Protocol

from firmware.cameras.source import CameraTrouble, FrameSource
from firmware.cameras.throttle import Clock
from vision.frames import Frame, Freeze, Pixels

log = logging.getLogger(__name__)

KEEPS = 5.0  # seconds after it was taken, until which a frame that knows its time waits for the reader


class Device(Protocol):
    """An open camera."""

    name: str
    restart_may_help: bool  # whether its driver can be left in a state that only a new process clears

    def capture(self) -> Pixels | Frame:
        """The next picture, blue first; with its time, if that is not now. Raises CameraTrouble."""

    def close(self) -> None: ...


class LiveCamera(FrameSource):
    def __init__(
        self,
        open_device: Callable[[], Device],
        *,
        retry_seconds: float = 2.0,
        restart_seconds: float = 30.0,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__("camera")
        self._open_device = open_device
        self._retry_seconds = retry_seconds
        self._restart_seconds = restart_seconds
        self._clock = clock
        self._started = self._last_taken = clock()
        self._interrupted = threading.Event()
        self._restart_due: float | None = None
        self._thread.start()

    @property
    def wants_restart(self) -> bool:
        # Set only by a frame, so a camera that stays dead costs one restart and not an endless row of them.
        return self._restart_due is not None and self._clock() > self._restart_due

    def reopen(self) -> None:
        """Lets go of the device, and opens one again without delay. The frames' clock runs on."""
        self._interrupted.set()

    def close(self) -> None:
        self._closing.set()
        self._interrupted.set()
        super().close()

    def _produce(self) -> None:
        while not self._closing.is_set():
            device = None
            try:
                device = self._open_device()
                self._stream(device)
            except CameraTrouble as trouble:
                if not self._interrupted.is_set():
                    self._report(str(trouble))
            except Exception as error:  # drivers raise all sorts, and none may end the game
                self._report(f"The camera failed: {error}. Check its cable; the referee keeps trying.")
            if device is not None:
                try:
                    device.close()
                except Exception as error:
                    log.warning("%s did not close cleanly: %s", device.name, error)
            if self._interrupted.wait(self._retry_seconds):
                self._interrupted.clear()
                self._restart_due = None  # it was let go, and did not die

    def _stream(self, device: Device) -> None:
        self.name = device.name
        freeze = Freeze()
        while not self._interrupted.is_set():
            shot = device.capture()
            now = self._clock()
            if self.problem is not None:
                log.info("%s is working again", device.name)
            self.problem = None
            self._restart_due = now + self._restart_seconds if device.restart_may_help else None
            self._offer(frame := self._timed(shot, now))
            if freeze.holds(frame):  # the watcher says so; a new connection is all that can be done here
                self.reopen()

    def _timed(self, shot: Pixels | Frame, now: float) -> Frame:
        if isinstance(shot, Frame):  # these come in bursts, which would overflow the queue
            self._wait_until_read(shot.t + KEEPS - now)
            now, shot = max(shot.t, self._last_taken + 0.001), shot.pixels
        self._last_taken = now
        return Frame(now - self._started, shot)

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem
