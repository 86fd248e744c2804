"""A stage in a process of its own, with a heartbeat by which the main process watches it."""

from __future__ import annotations

import gc
import logging
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from firmware.heap import tune_heap
from firmware.pipeline.link import Job, Link

# A fork would copy the server's threads in whatever state they are.
SPAWN = multiprocessing.get_context("spawn")
IDLE = 0.25  # seconds for which a stage waits for a call
CHECKS_EVERY, STALLED, STARTS_WITHIN, STOPS_WITHIN = 0.5, 7.0, 90.0, 5.0  # seconds
NAMED_FOR = 20.0  # seconds for which the page says what had stopped


class Stage:
    """It answers calls between the steps of its own work."""

    def __init__(self, main: Link[Any], dispatch: Callable[[Job], object]) -> None:
        """`dispatch` is for further links."""
        self.main = main

    @property
    def has_work(self) -> bool:
        return False

    def work(self) -> None:
        """One short step, whether it has work or not."""

    def close(self) -> None:
        pass


S = TypeVar("S", bound=Stage)


class Heartbeat:
    """Silence is counted in checks and not by the clock, which runs on while the whole program is suspended."""

    def __init__(self) -> None:
        self.beats = SPAWN.RawValue("Q", 0)
        self._heard, self._silence = 0, 0.0

    def has_stopped(self) -> bool:
        """Call it every CHECKS_EVERY seconds."""
        heard, self._heard = self._heard, self.beats.value
        self._silence = self._silence + CHECKS_EVERY if heard == self._heard else 0.0
        return self._silence >= (STALLED if self._heard else STARTS_WITHIN)


class Worker(Generic[S]):
    """With `apart` off it is only a thread, for a camera that cannot leave this process."""

    def __init__(self, stage: type[S], arguments: tuple[object, ...], listener: object, *, apart: bool) -> None:
        """The stage's calls to the main process go to the `listener`."""
        (ours, theirs), self._heart = SPAWN.Pipe(), Heartbeat()
        given = stage, arguments, theirs, self._heart.beats
        self._runner: Any = (SPAWN.Process if apart else threading.Thread)(
            target=serve_apart if apart else _serve, args=given, name=stage.__name__, daemon=True
        )
        self._apart = apart
        self._runner.start()
        for pipe in (theirs, *arguments):
            if apart and isinstance(pipe, type(theirs)):
                pipe.close()
        self.link: Link[S] = Link(ours, lambda job: job(listener))

    @property
    def ready(self) -> bool:
        return bool(self._heart.beats.value) and not self.link.closed

    def give_way(self) -> None:
        """To every other process. It is for one that is `apart`."""
        with suppress(AttributeError, OSError):  # Windows cannot
            os.setpriority(os.PRIO_PROCESS, self._runner.pid, 19)

    def has_stopped(self) -> bool:
        return self.link.closed or (self._apart and self._heart.has_stopped())

    def close(self, *, at_once: bool = False) -> None:
        if not (at_once and self._apart):
            threading.Thread(target=self.link.close, daemon=True).start()  # a stalled stage may have a full pipe
            self._runner.join(STOPS_WITHIN)
        if self._apart:
            self._runner.kill()
            self._runner.join()


def serve_apart(stage: type[Stage], arguments: tuple[object, ...], pipe: Connection, beats: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to act on
    tune_heap()
    try:
        _serve(stage, arguments, pipe, beats, logging.getLogger())
    finally:
        os._exit(0)  # pictures may still lie in shared memory, which then cannot be closed


def _serve(
    stage: type[Stage], arguments: tuple[object, ...], pipe: Connection, beats: Any, root: logging.Logger | None = None
) -> None:
    calls = queue.SimpleQueue[Job]()
    main = Link[Any](pipe, calls.put)
    if root:
        root.addHandler(_Forwarding(main))
        logging.getLogger("firmware").setLevel(logging.INFO)
    try:
        with closing(stage(main, calls.put, *arguments)) as running:
            if root:
                gc.freeze()  # or each full collection would go through all that has been imported
            while not main.closed:
                beats.value += 1
                with suppress(queue.Empty):
                    calls.get(block=not running.has_work, timeout=IDLE)(running)
                    while not calls.empty():
                        calls.get()(running)
                running.work()
    except Exception:
        logging.getLogger(__name__).exception("%s has failed", stage.__name__)
    finally:
        main.close()


class _Forwarding(QueueHandler):
    """There is one log, and the main process writes it."""

    def __init__(self, main: Link[Any]) -> None:
        super().__init__(queue.SimpleQueue())
        self._main = main

    def enqueue(self, record: logging.LogRecord) -> None:
        self._main.tell(_log, record)


def _log(_: object, record: logging.LogRecord) -> None:
    logging.getLogger(record.name).handle(record)
