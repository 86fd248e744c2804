"""Works out hints and reviews in another process, so that they never hold up the camera or the referee."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any, Protocol, Self

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.match import Match
from firmware.child_process import ChildProcess

if TYPE_CHECKING:
    from engine.hints.advice import Hint
    from engine.hints.review import Review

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
    turns: Sequence[tuple[Match, Sequence[Card]]]
    final: Match

    def run(self) -> Review:
        from engine.hints.review import review

        return review(self.turns, self.final)


@dataclass(frozen=True, eq=False)
class _Ticket:
    key: Hashable
    job: Job
    callback: Callable[[Any], object]


class HintWorker:
    """One job at a time, hints before reviews. The process starts on first use, and again if it dies."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._wanted: dict[Hashable, _Ticket] = {}
        self._closed = False
        self._child: ChildProcess | None = None
        self._thread = threading.Thread(target=self._dispatch, name="hints", daemon=True)
        self._thread.start()

    def submit(self, key: Hashable, job: Job, callback: Callable[[Any], object]) -> None:
        """Returns at once, and replaces any job with the same key.

        `callback` runs on the worker's thread, with the job's result or a KingsCornerError.
        """
        with self._changed:
            self._wanted.pop(key, None)
            self._wanted[key] = _Ticket(key, job, callback)
            self._changed.notify()

    def drop(self, key: Hashable) -> None:
        """Forget a job, waiting or running."""
        with self._changed:
            self._wanted.pop(key, None)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._wanted.clear()
            self._changed.notify()
            if self._child:
                self._child.kill()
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
            try:
                ticket.callback(result)
            except Exception:
                log.exception("A hint could not be delivered")
        self._stop_child()

    def _next(self) -> _Ticket | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._wanted)
            if self._closed:
                return None
            return min(self._wanted.values(), key=lambda ticket: isinstance(ticket.job, ReviewJob))

    def _result(self, job: Job) -> object:
        for _ in range(_ATTEMPTS):
            try:
                pipe = self._pipe()
                pipe.send(job)
                if pipe.poll(_PATIENCE):
                    return pipe.recv()
            except (EOFError, OSError):
                pass
            self._stop_child()
            if self._closed:
                break
            log.warning("The hint process stopped answering")
        return HintFailedError("the hint could not be worked out; please ask again")

    def _pipe(self) -> Connection:
        if self._child is None:
            child = ChildProcess("kings-corner hints", _serve)
            with self._changed:
                self._child = child
        return self._child.pipe

    def _stop_child(self) -> None:
        with self._changed:
            child, self._child = self._child, None
        if child:
            child.close()


def use_one_core() -> None:
    """Call before NumPy is imported. The net is too small to gain from threads, and the camera needs the cores."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")


def _serve(pipe: Connection) -> None:
    use_one_core()
    if hasattr(os, "nice"):
        os.nice(5)
    while True:
        pipe.send(_outcome(pipe.recv()))


def _outcome(job: Job) -> object:
    try:
        return job.run()
    except KingsCornerError as error:
        return error
    except Exception:
        log.exception("A hint failed")
        return HintFailedError("the hint could not be worked out for this table")
