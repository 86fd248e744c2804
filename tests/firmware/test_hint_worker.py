import multiprocessing
import os
import queue
import signal
import threading

import pytest

from engine.hints.advice import advise
from engine.hints.hands import HandError
from firmware.hint_worker import HintJob, HintWorker, ReviewJob
from tests.engine.rounds import holding

MATCH, HAND = holding("8H 7C", "N=9S E=KH S=KD W=KS")
FINAL, _ = holding("8H 7C", "N=9S E=KH S=KD W=KS", then="Ann: end")
PATIENCE = 60


@pytest.fixture(scope="module")
def worker():
    with HintWorker() as worker:
        yield worker


def answer(worker, job):
    results = queue.Queue()
    worker.submit("one", job, results.put)
    return results.get(timeout=PATIENCE)


def hint_processes():
    return {child for child in multiprocessing.active_children() if "pebble" in child.name}


def test_hints_reviews_and_errors_come_back(worker):
    assert answer(worker, HintJob(MATCH, HAND)) == advise(MATCH, HAND)
    assert answer(worker, ReviewJob(FINAL, ((len(MATCH.events), HAND),))).lessons[0].chance_better == 1
    assert isinstance(answer(worker, HintJob(MATCH, HAND[:1])), HandError)


def test_stale_jobs_are_dropped_and_hints_go_first(worker):
    busy, go_on, delivered = threading.Event(), threading.Event(), queue.Queue()
    worker.submit("blocker", HintJob(MATCH, HAND), lambda _: (busy.set(), go_on.wait(PATIENCE), 1 / 0))
    assert busy.wait(PATIENCE)
    worker.submit("review", ReviewJob(FINAL, ((len(MATCH.events), HAND),) * 2), lambda _: delivered.put("review"))
    for key, label in (("ann", "replaced"), ("bo", "dropped"), ("ann", "fresh")):
        worker.submit(key, HintJob(MATCH, HAND), lambda _, label=label: delivered.put(label), urgent=True)
    worker.drop("bo")
    worker.submit("practice", HintJob(MATCH, HAND), lambda _: delivered.put("between two turns"))
    go_on.set()
    assert [delivered.get(timeout=PATIENCE) for _ in range(3)] == ["fresh", "between two turns", "review"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_process_that_stops_is_replaced_and_closing_leaves_none(how, monkeypatch):
    monkeypatch.setattr("firmware.pipeline.worker.STALLED", 2.0)
    others = hint_processes()
    with HintWorker() as worker:
        answer(worker, HintJob(MATCH, HAND))
        (process,) = hint_processes() - others
        os.kill(process.pid, how)
        assert answer(worker, HintJob(MATCH, HAND)).chance == 1
        assert (
            how == signal.SIGKILL or "hints' process had stopped" in worker.problem
        )  # the pool may replace it unasked
    assert hint_processes() <= others
