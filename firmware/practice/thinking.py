"""Computers' turns, hints and reviews, worked out in the real table's hint process when it has time."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Protocol

from engine.cards import Card
from engine.events import Event, Moved
from engine.hints.advice import Hint, advise
from engine.hints.dealer import Dealer
from engine.hints.review import MAX_LESSONS, Review, review
from engine.match import Match
from engine.moves import Move
from engine.practice.commands import Level
from engine.rules import Rules
from firmware.hint_worker import Job

_tickets = itertools.count()


class Worker(Protocol):
    def submit(self, key: Hashable, job: Job, callback: Callable[[object], object]) -> None: ...


@dataclass(frozen=True)
class PublicRound:
    """The last round as a match of its own, seats numbered from its first player. A whole match is slow to pickle."""

    players: tuple[str, ...]
    rules: Rules
    events: tuple[Event, ...]

    @classmethod
    def of(cls, match: Match) -> PublicRound:
        players, first = match.players, (match.round_number - 1) % len(match.players)
        moves = (Moved((entry.player - first) % len(players), entry.move) for entry in match.entries)
        return cls((*players[first:], *players[:first]), match.rules_now, (match.events[match.round_start], *moves))

    def match(self) -> Match:
        return Match(self.players, self.rules).extended(self.events)


@dataclass(frozen=True)
class TurnJob:
    """This is all that a computer is given."""

    public: PublicRound
    hand: tuple[Card, ...]
    level: Level

    def run(self) -> list[Move]:
        rng = Random(f"{len(self.public.events)} {self.hand}")  # from nothing secret, and the same after a restart
        return list(self.level.strategy(self.public.match(), self.hand, rng))


@dataclass(frozen=True)
class AdviceJob:
    public: PublicRound
    hand: tuple[Card, ...]

    def run(self) -> Hint:
        return advise(self.public.match(), self.hand)


@dataclass(frozen=True)
class LessonsJob:
    """Rates one turn, and gives the job that rates the next, so that other work can come between them."""

    public: PublicRound
    start: int  # of the round, among the whole match's events
    turns: tuple[tuple[int, tuple[Card, ...]], ...]  # for each of the seat's, the events before it and the hand
    so_far: Review = field(default_factory=lambda: Review((), 0))

    @classmethod
    def of(cls, ended: Dealer, seat: int) -> LessonsJob:
        start, turns = ended.match.round_start, []
        for before, after in itertools.pairwise(Dealer.replay(ended.match, ended.deck)):
            if before.table.turn == after.match.entries[-1].player == seat and not before.table.moved:
                turns.append((len(before.match.events) - start, before.hands[seat]))
        return cls(PublicRound.of(ended.match), start, tuple(turns))

    def run(self) -> Review | LessonsJob:
        final = self.public.match()
        one = review(((final.rewound(count), hand) for count, hand in self.turns[:1]), final)
        lessons = [*self.so_far.lessons, *(replace(it, position=self.start + it.position) for it in one.lessons)]
        lessons.sort(key=lambda lesson: lesson.chance_played - lesson.chance_better)
        so_far = Review(tuple(lessons[:MAX_LESSONS]), self.so_far.rated + one.rated)
        return replace(self, turns=self.turns[1:], so_far=so_far) if self.turns[1:] else so_far


@dataclass(eq=False)
class Thought:
    job: Job
    about: Dealer
    outcome: object = None  # the job's result, or a KingsCornerError
    ticket: int = field(default_factory=lambda: next(_tickets))


class Thinker:
    """Hands the worker one turn's search at a time, so the real table's hint never waits behind more than that."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._busy = False

    def go_on(self, thoughts: Iterable[Thought]) -> None:
        """Starts on the oldest that has no outcome yet, unless one is being worked out."""
        if self._busy:
            return
        waiting = (thought for thought in thoughts if thought.outcome is None)
        if thought := min(waiting, key=lambda thought: thought.ticket, default=None):
            self._busy = True
            self._worker.submit("practice", thought.job, partial(self._done, thought))

    def _done(self, thought: Thought, outcome: object) -> None:
        """On the worker's thread."""
        if isinstance(outcome, LessonsJob):
            thought.job, thought.ticket = outcome, next(_tickets)
        else:
            thought.outcome = outcome
        self._busy = False
