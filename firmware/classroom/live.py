"""Traces the live table's moves, for as long as a projector keeps asking for them."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from engine.errors import KingsCornerError
from engine.events import Position
from engine.match import Match
from engine.moves import EndTurn
from engine.record import write_record
from engine.referee import Verdict
from engine.summary import summarise
from firmware.classroom.takes import describe
from firmware.classroom.tracing import Trace, Tracer
from firmware.eye import Eye
from firmware.game.writer import Writer
from vision.frames import Frame
from vision.table.watcher import TableWatcher
from webui.classroom.ports import Json

LEASE_SECONDS = 5.0
FORGET_SECONDS = 6.0  # of stillness, after which an arm's visit has come to nothing


class LiveTracing:
    def __init__(self, eye: Eye, writer: Writer, clock: Callable[[], float] = time.monotonic) -> None:
        self._eye, self._writer, self._clock = eye, writer, clock
        self._asked_at = 0.0
        self._tracer = Tracer()
        self._newest: tuple[int, Trace] | None = None
        self._count = 0
        self._verdict: Verdict | None = None
        self._soundings = 0
        self._joining = threading.Lock()  # two projectors may ask at once

    def follow(self, seen: int) -> Json:
        """For the server's threads, which also do the encoding, so that the camera's thread does not."""
        self._asked_at = self._clock()
        with self._joining:
            if self._look_on not in self._eye.onlookers:
                self._verdict = self._writer.session.verdict
                self._soundings = self._writer.snapshots.latest.device.panel["soundings"]
                self._eye.onlookers.append(self._look_on)
        newest = self._newest
        if newest is None or newest[0] == seen:
            return {"number": seen, "take": None}
        return {"number": newest[0], "take": describe(newest[1]) | {"staged": _as_called(newest[1].verdict)}}

    def _look_on(self, frame: Frame, watcher: TableWatcher) -> None:
        if self._clock() - self._asked_at > LEASE_SECONDS:
            self._tracer, self._newest = Tracer(), None
            self._eye.onlookers.remove(self._look_on)
            return
        session, pins, tracer = self._writer.session, self._writer.snapshots.latest.device.panel, self._tracer
        tracer.follow(frame, watcher)
        verdict, before, sounded = session.verdict, self._verdict, pins["soundings"] > self._soundings
        self._verdict, self._soundings = verdict, pins["soundings"]
        if verdict and verdict is not before:
            played = any(not isinstance(call.move, EndTurn) for call in verdict.calls)
            question = verdict.question
            if played or (question and question.spots and question != (before and before.question)):
                self._count += 1
                self._newest = self._count, tracer.cut(frame, watcher, session.weighed, verdict, pins, sounded=sounded)
            if verdict.calls:
                self._tracer = Tracer()
        if tracer.film and frame.t - tracer.stirred_at > FORGET_SECONDS:
            self._tracer = Tracer()


def _as_called(verdict: Verdict) -> Json | None:
    """The position and the move that a class can vote on: the foul if there was one, or else the last play."""
    calls = [call for call in verdict.calls if call.foul] or [c for c in verdict.calls if c.move != EndTurn()]
    entries = [entry for entry in verdict.match.entries if calls and entry.move == calls[-1].move]
    table = verdict.match.steps[entries[-1].position].round if entries else None
    if table and table.turn is not None:
        with suppress(KingsCornerError):  # a table that fouls have left with one card twice
            match = Match(table.players, table.rules).apply(Position(table.piles, table.hands, table.turn, table.stock))
            move, player = str(entries[-1].move), entries[-1].player
            return {"record": write_record(match), "player": player, "move": move, "before": summarise(match)}
    return None
