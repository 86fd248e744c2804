"""A camera that a benchmark feeds from another process. The tracking process imports only this."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from firmware.cameras import FrameSource
from vision.frames import Frame

SHAPE, SLOTS = (1080, 1920, 3), 3


class FedCamera(FrameSource):
    def __init__(self, slots, pipe, keep_all, _):
        super().__init__("the film")
        self._slots, self._pipe, self.waits = as_frames(slots), pipe, keep_all
        self._thread.start()

    def _produce(self):
        Path("/proc/thread-self/comm").write_text("camera")
        with suppress(EOFError, OSError):
            while True:
                t, slot = self._pipe.recv()
                if self.waits:
                    with self._changed:
                        self._changed.wait_for(lambda: not self._unread or self._closing.is_set())
                    self._offer(Frame(t, self._slots[slot].copy()))
                    self._pipe.send("taken")
                elif self._pipe.poll():  # a newer one has come already
                    self.dropped += 1
                else:
                    self._offer(Frame(t, self._slots[slot].copy()))


def as_frames(slots):
    return np.frombuffer(slots, np.uint8).reshape(SLOTS, *SHAPE)
