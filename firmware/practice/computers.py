"""When a practice game moves on by itself. Time passes only while a phone asks, so nobody misses a move."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from random import Random

from engine.cards import Card
from engine.game.commands import Level, Pace
from engine.match import Match
from engine.moves import Move
from engine.practice.game import STRATEGIES, PracticeGame
from firmware.game.coaching import Later, Worker

MOVE_SECONDS = {Pace.SLOW: 3.0, Pace.STEADY: 1.4, Pace.QUICK: 0.5}
KING_SECONDS = {Pace.SLOW: 9.0, Pace.STEADY: 6.0, Pace.QUICK: 3.0}
THINKING_SECONDS, FRIEND_SECONDS, IDLE_SECONDS = 0.15, 0.7, 5.0  # until a phone should look again


@dataclass(frozen=True)
class TurnJob:
    """This is all that a computer is given."""

    match: Match
    hand: tuple[Card, ...]
    level: Level

    def run(self) -> list[Move]:
        rng = Random(f"{len(self.match.events)} {self.hand}")  # from nothing secret, and the same after a restart
        return list(STRATEGIES[self.level](self.match, self.hand, rng))


class Computers:
    def __init__(self, worker: Worker, later: Later) -> None:
        self._worker, self._later = worker, later
        self._plan: deque[Move] | None = deque()  # None while it is being worked out

    def think(self, game: PracticeGame) -> None:
        if game.dealer and game.computer_to_move and self._plan == deque():
            (seat, level), self._plan = game.computer_to_move, None
            job = TurnJob(game.match, game.dealer.hands[seat], level)
            self._worker.submit(self, job, lambda moves: self._later(lambda: self._planned(moves)))

    def step(self, game: PracticeGame, idle: float) -> PracticeGame:
        """The game after whatever is due, once nothing has happened in it for `idle` seconds."""
        if idle < _pause(game):
            return game
        if _king_is_timed(game):
            return game.without_a_king()
        return game.after_computer(self._plan.popleft()) if self._plan else game

    def _planned(self, moves: object) -> None:
        self._plan = deque(moves if isinstance(moves, list) else ())  # after a failure, it thinks again


def seconds_until_news(game: PracticeGame, idle: float) -> float:
    if game.computer_to_move is not None:
        return max(_pause(game) - idle, THINKING_SECONDS)
    return FRIEND_SECONDS if len(game.people) > 1 else IDLE_SECONDS


def _king_is_timed(game: PracticeGame) -> bool:
    """Among friends the wait is as long with a King as without, and does not depend on anybody's phone."""
    return game.deciding is not None and len(game.people) > 1


def _pause(game: PracticeGame) -> float:
    return (KING_SECONDS if _king_is_timed(game) else MOVE_SECONDS)[game.pace]
