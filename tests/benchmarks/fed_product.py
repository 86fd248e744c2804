"""The product as `run` starts it, in a process of its own, with a camera that the benchmark feeds from outside.

Decoding a film is thus neither slowed nor counted with it. Like a real camera's, each frame is copied in.
"""

import multiprocessing
import re
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib import import_module
from io import TextIOBase
from pathlib import Path

import cv2
import numpy as np

from firmware import tracking_process
from firmware.appliance import Hardware
from firmware.cameras import FrameSource
from firmware.cli.serving import serve
from firmware.panel import mock_pins
from tests.benchmarks.slow_cores import run_slowly, slow_down
from tests.firmware.processes import Client
from vision.frames import Frame

SHAPE, SLOTS = (1080, 1920, 3), 3


class FedProduct(Client):
    def __init__(self, *, keep_all=False, slowdown=None):
        """With `keep_all`, `show` waits for the product, and no frame is dropped. `slowdown` is a shared double."""
        context = multiprocessing.get_context("spawn")
        self._folder, self._keep_all, self._shown = tempfile.TemporaryDirectory(), keep_all, 0
        slots, (self._pipe, theirs) = context.RawArray("B", SLOTS * int(np.prod(SHAPE))), context.Pipe()
        self._slots = _as_frames(slots)
        self.process = context.Process(target=_run, args=(self._folder.name, slots, theirs, keep_all, slowdown))
        self.process.start()
        theirs.close()
        super().__init__(*self._pipe.recv())
        self.become_host()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._pipe.close()
        self.process.terminate()
        self.process.join(30)
        self.process.kill()
        self._folder.cleanup()

    def show(self, frame):
        self._slots[self._shown % SLOTS] = frame.pixels
        self._pipe.send((frame.t, self._shown % SLOTS))
        self._shown += 1
        if self._keep_all and self._shown > 1:
            self._pipe.recv()


class _FedCamera(FrameSource):
    def __init__(self, slots, pipe, keep_all):
        super().__init__("the film")
        self._slots, self._pipe, self.waits = _as_frames(slots), pipe, keep_all
        self._thread.start()

    def _produce(self):
        with suppress(EOFError, OSError):
            while True:
                t, slot = self._pipe.recv()
                if self.waits:
                    with self._changed:
                        self._changed.wait_for(lambda: self._newest is None or self._closing.is_set())
                    self._offer(Frame(t, self._slots[slot].copy()))
                    self._pipe.send("taken")
                elif self._pipe.poll():  # a newer one has come already
                    self.dropped += 1
                else:
                    self._offer(Frame(t, self._slots[slot].copy()))


class _Greeting(TextIOBase):
    def __init__(self, pipe):
        self._pipe = pipe

    def write(self, text):
        if found := re.search(r"(http://\S+/)#host=(\S+)", text):
            self._pipe.send(found.groups())
        return len(text)


def _run(folder, slots, pipe, keep_all, slowdown):
    def open_hardware(_, opened):
        return Hardware(opened.enter_context(_FedCamera(slots, pipe, keep_all)), mock_pins())

    sys.modules["__main__"] = import_module("firmware.__main__")  # or the hint process would import the benchmark
    cv2.setNumThreads(1)
    if slowdown is not None:
        tracking_process.serve = partial(run_slowly, slowdown, "firmware.tracking_process:serve")
        slow_down(slowdown)
    with redirect_stdout(_Greeting(pipe)):
        serve("127.0.0.1", 0, Path(folder), open_hardware, None)


def _as_frames(slots):
    return np.frombuffer(slots, np.uint8).reshape(SLOTS, *SHAPE)
