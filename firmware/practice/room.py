"""Every practice game on the device. It runs on the threads of the phones' requests, and has none of its own."""

from __future__ import annotations

import itertools
import math
import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from engine.errors import KingsCornerError
from engine.game import commands as c
from engine.game.refusals import Busy, Missing, Refusal, Stale
from engine.game.snapshot import Device, Snapshot
from engine.practice.game import PracticeGame
from engine.practice.view import NO_GAME, PracticeView, seat_token
from firmware.game.coaching import Worker
from firmware.practice.computers import IDLE_SECONDS
from firmware.practice.notes import DealerNote
from firmware.practice.session import PracticeSession, saved_game
from firmware.store import Store

MOST_GAMES = 60
UNUSED_SECONDS = 300.0  # after which a game leaves memory, and may lose its place to a new one
PATIENCE_SECONDS = 2.0  # for a stalled disk, which must not take up the real table's threads
UNREADABLE = "A practice game could not be read. It is kept among the saved games."


@dataclass
class _Place:
    phones: Collection[str]
    used_at: float = -math.inf
    session: PracticeSession | None = None


class PracticeRoom:
    """Any phone may have a seat in one game. Until one asks, nothing is read from the store."""

    def __init__(self, store: Store, worker: Worker, rng: Random, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self._worker, self._rng, self._clock = store, worker, rng, clock
        self._lock = threading.Lock()
        self._boot, self._serials = secrets.token_hex(4), itertools.count()
        self._problems: tuple[str, ...] = ()

    def view(self, phone: str) -> PracticeView:
        with self._locked():
            return self._view(phone)

    def submit(self, request: c.Request) -> PracticeView:
        with self._locked():
            phone = request.phone or ""
            session = self._session_of(phone)
            if session is None or not session.has_done(request):
                self._carry_out(request, phone, session)
            return self._view(phone)

    def tidy(self) -> None:
        """Gives back the memory of games that nobody is looking at."""
        if "_places" in vars(self) and self._lock.acquire(blocking=False):
            for place in filter(self._is_unused, self._places.values()):
                place.session = None
            self._lock.release()

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Nobody plays meanwhile, and afterwards the store is read afresh."""
        with self._locked():
            vars(self).pop("_places", None)
            self._problems = ()
            yield

    @cached_property
    def _places(self) -> dict[str, _Place]:
        return {name: _Place(phones) for name, phones in self._store.practice_phones().items()}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=PATIENCE_SECONDS):
            raise Busy("Practice is busy. Try again.")
        try:
            yield
        finally:
            self._lock.release()

    def _view(self, phone: str) -> PracticeView:
        session, serial = self._session_of(phone), next(self._serials)
        if session is None:
            blank = Snapshot(self._boot, serial, NO_GAME, device=Device(problems=self._problems))
            return PracticeView(blank, IDLE_SECONDS)
        if session.advance(self._clock()):
            self._save(session)
        view = session.view(phone, serial, Device(problems=self._store.problems * self._store.behind), self._clock())
        return replace(view, snapshot=replace(view.snapshot, boot=self._boot))

    def _carry_out(self, request: c.Request, phone: str, own: PracticeSession | None) -> None:
        command, session = request.command, own
        if own is None and isinstance(command, c.Leave):
            return
        if not isinstance(command, c.TableCommand | c.NoKing | c.DealAgain):  # a move makes only those stale
            if (request.version or "").partition(".")[0] != (own.id if own else NO_GAME):
                raise Stale
            request = replace(request, version=None)
        if isinstance(command, c.NewMatch):
            session = self._start(command, own)
            request = replace(request, command=c.TakeSeat(seat_token(session.id, session.game.people[0])))
        elif isinstance(command, c.TakeSeat) and (session := self._open(command.token.partition(".")[0])) is None:
            raise Missing("That practice game has ended.")
        if session is None:
            raise Refusal("This phone has no practice game. Start one first.")
        if isinstance(command, c.Leave):
            self._leave(phone, session)
        elif isinstance(command, c.TakeSeat) and session is own:
            if command.token != seat_token(session.id, session.roles.of(phone).seat or 0):
                raise Refusal("This phone has a seat in that game already. The code is for a friend's phone.")
        else:
            session.handle(request, self._clock())
            if not isinstance(command, c.SeatCommand):
                self._save(session)
            if own and own is not session:
                self._leave(phone, own)

    def _start(self, new: c.NewMatch, own: PracticeSession | None) -> PracticeSession:
        game, name = PracticeGame.start(new), secrets.token_hex(6)
        if len(self._places) >= MOST_GAMES and (own is None or len(own.roles.seats) > 1):
            oldest = min(self._places, key=lambda name: self._places[name].used_at)
            if not self._is_unused(self._places[oldest]):
                raise Busy(f"All {MOST_GAMES} practice games are in use. Join a friend's, or try again later.")
            self._delete(oldest)
        saved = saved_game(name, game.setup, DealerNote.of(game, 0), {})
        return PracticeSession(saved, self._worker, self._rng, self._clock())

    def _leave(self, phone: str, session: PracticeSession) -> None:
        """Friends play on, with a computer in the seat."""
        if len(session.roles.seats) > 1:
            session.handle(c.Request(c.Leave(), phone), self._clock())
            self._save(session)
        else:
            self._delete(session.id)

    def _is_unused(self, place: _Place) -> bool:
        return self._clock() - place.used_at >= UNUSED_SECONDS

    def _session_of(self, phone: str) -> PracticeSession | None:
        """The newest, since a power cut may come between taking one seat and leaving another."""
        return self._open(next((name for name in reversed(self._places) if phone in self._places[name].phones), ""))

    def _open(self, name: str) -> PracticeSession | None:
        if (place := self._places.get(name)) is None:
            return None
        place.used_at = self._clock()
        try:
            saved = None if place.session else self._store.practice_game(name)
            place.session = PracticeSession(saved, self._worker, self._rng, place.used_at) if saved else place.session
        except (KingsCornerError, LookupError, ValueError):  # whose words may name a hidden card
            place.phones, self._problems = (), (UNREADABLE,)
        return place.session

    def _save(self, session: PracticeSession) -> None:
        self._places.pop(session.id, None)
        self._places[session.id] = _Place(tuple(session.roles.seats.values()), self._clock(), session)
        self._store.save_practice(session.id, session.finish()[0])

    def _delete(self, name: str) -> None:
        self._store.save_practice(name, None)
        del self._places[name]
