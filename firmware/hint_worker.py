"""Works out hints and reviews in another process, so that they never hold up the camera or the referee."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from multiprocessing import parent_process
from typing import TYPE_CHECKING, Any, Protocol, Self

from pebble import ProcessExpired, ProcessPool

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.match import Match
from firmware.pipeline.worker import CHECKS_EVERY, NAMED_FOR, SPAWN, Heartbeat

if TYPE_CHECKING:
    from engine.hints.advice import Hint
    from engine.hints.retry import Attempt, Retry
    from engine.hints.review import Review, Turns

log = logging.getLogger(__name__)

_PATIENCE = 120.0  # seconds, after which a silent process is taken for stuck
_ATTEMPTS = 2


class HintFailedError(KingsCornerError):
    """The worker could not finish a job, through no fault of the player's."""


class Job(Protocol):
    """Pickled, and run in the other process."""

    def run(self) -> object: ...


@dataclass(frozen=True)
class HintJob:
    match: Match
    hand: Sequence[Card]

    def run(self) -> Hint:
        from engine.hints.advice import advise  # late: NumPy reads its number of threads as it is imported

        return advise(self.match, self.hand)


@dataclass(frozen=True)
class ReviewJob:
    """Rates one turn, and gives the job that rates the next, so that other work can come between them."""

    match: Match
    turns: Turns
    so_far: Review | None = None

    def run(self) -> Review | ReviewJob:
        from engine.hints.review import review

        rated = review([(self.match.rewound(start), hand) for start, hand in self.turns[:1]], self.match, self.so_far)
        return ReviewJob(self.match, self.turns[1:], rated) if self.turns[1:] else rated


@dataclass(frozen=True)
class RetryJob:
    retry: Retry

    def run(self) -> Attempt:
        return self.retry.rated()


@dataclass(frozen=True, eq=False)
class _Ticket:
    key: Hashable
    job: Job
    callback: Callable[[Any], object]
    urgent: bool


class HintWorker:
    """One job at a time, the urgent ones first. The process starts on first use, and again if it stops."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._wanted: dict[Hashable, _Ticket] = {}
        self._closed, self._stopped_at = threading.Event(), -inf
        self._pool: _Pool | None = None
        self._thread = threading.Thread(target=self._dispatch, name="hints", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str | None:
        lately = time.monotonic() - self._stopped_at < NAMED_FOR
        return "The hints' process had stopped, and was started again." if lately else None

    def submit(self, key: Hashable, job: Job, callback: Callable[[Any], object], *, urgent: bool = False) -> None:
        """Returns at once, and replaces any job with the same key.

        `callback` runs on the worker's thread, with the job's result or a KingsCornerError.
        """
        with self._changed:
            self._wanted.pop(key, None)
            self._wanted[key] = _Ticket(key, job, callback, urgent)
            self._changed.notify()

    def drop(self, key: Hashable) -> None:
        """Forget a job, waiting or running."""
        with self._changed:
            self._wanted.pop(key, None)

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._wanted.clear()
            self._changed.notify()
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _dispatch(self) -> None:
        while ticket := self._next():
            result = self._result(ticket.job)
            with self._changed:
                if self._wanted.get(ticket.key) is not ticket:
                    continue
                del self._wanted[ticket.key]
                if isinstance(result, ReviewJob):
                    self._wanted[ticket.key] = replace(ticket, job=result)
                    continue
            try:
                ticket.callback(result)
            except Exception:
                log.exception("A hint could not be delivered")
        self._stop_pool()

    def _next(self) -> _Ticket | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed.is_set() or self._wanted)
            if self._closed.is_set():
                return None
            return max(self._wanted.values(), key=lambda ticket: ticket.urgent)

    def _result(self, job: Job) -> object:
        for _ in range(_ATTEMPTS):
            self._pool = self._pool or _Pool()
            with suppress(ProcessExpired, TimeoutError, RuntimeError):  # the last is for a pool that has broken
                return self._pool.run(job, self._closed)
            if self._closed.is_set():
                break
            self._stopped_at = time.monotonic()
            log.warning("The hint process has stopped, and is started again")
            self._stop_pool()
        return HintFailedError("the hint could not be worked out; please ask again")

    def _stop_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()


class _Pool:
    """Pebble notices a process that has died or takes too long. One that is only stopped shows by its heartbeat."""

    def __init__(self) -> None:
        self._heart = Heartbeat()
        self._pool = ProcessPool(1, initializer=_prepare, initargs=[self._heart.beats], context=SPAWN)

    def run(self, job: Job, closed: threading.Event) -> object:
        outcome = self._pool.schedule(_outcome, [job], timeout=_PATIENCE)
        while not (wait([outcome], CHECKS_EVERY).done or closed.is_set() or self._heart.has_stopped()):
            pass
        return outcome.result(0)

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def use_one_core() -> None:
    """Call before NumPy is imported. The net is too small to gain from threads, and the camera needs the cores."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")


def _prepare(beats: Any) -> None:
    use_one_core()
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_beat, args=(beats,), daemon=True).start()


def _beat(beats: Any) -> None:
    while (parent := parent_process()) and parent.is_alive():
        beats.value += 1
        time.sleep(CHECKS_EVERY)
    os._exit(0)


def _outcome(job: Job) -> object:
    try:
        return job.run()
    except KingsCornerError as error:
        return error
    except Exception:
        log.exception("A hint failed")
        return HintFailedError("the hint could not be worked out for this table")
