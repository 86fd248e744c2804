"""Each seat's hint, or review and try at one of its turns, from the asking to the answer."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from engine.game.snapshot import Private
from engine.game.words import sentence
from engine.hints.advice import Hint
from engine.hints.retry import Attempt, Retry
from engine.hints.review import Review, Turns
from engine.match import Match
from engine.moves import Move
from firmware.hint_worker import HintJob, Job, RetryJob, ReviewJob

Later = Callable[[Callable[[], None]], None]  # runs a function on the game's own thread


class Worker(Protocol):
    def submit(self, key: Hashable, job: Job, callback: Callable[[Any], object], *, urgent: bool = False) -> None: ...

    def drop(self, key: Hashable) -> None: ...


class Hands(Protocol):
    """What is known of the players' cards, whether they entered them or were dealt them here."""

    def held(self, match: Match) -> dict[int, Private]: ...

    def reviewable(self, match: Match, seat: int) -> Match | None: ...

    def turns(self, played: Match, seat: int) -> Turns: ...


@dataclass
class _Tried:
    outcome: Attempt | KingsCornerError | None = None


@dataclass
class _Asked:
    job: HintJob | ReviewJob
    outcome: Hint | Review | KingsCornerError | None = None
    tried: _Tried | None = None  # which goes with its review


class Coach:
    def __init__(self, worker: Worker, later: Later, *, urgent: bool = True) -> None:
        """`urgent` hints go before all other work, since people at a real table are waiting."""
        self._worker, self._later, self._urgent = worker, later, urgent
        self._asked: dict[int, _Asked] = {}

    def ask_hint(self, hands: Hands, match: Match, seat: int) -> None:
        held = hands.held(match).get(seat)
        if match.round is None or match.round.turn != seat:
            raise Refusal("Hints are for your own turn.")
        if match.lying:
            raise Refusal("Put the last move right first.")
        if held and held.missing is not None and held.conflict:
            raise Refusal(f"{held.conflict} Check your hand first.")
        if held is None or held.missing != 0:
            raise Refusal("Enter your whole hand first.")
        self._ask(seat, HintJob(match, held.cards), urgent=self._urgent)

    def ask_review(self, hands: Hands, match: Match, seat: int) -> None:
        if (played := hands.reviewable(match, seat)) is None:
            raise Refusal("A review needs a round that is over, and in which your hand was known.")
        self._ask(seat, ReviewJob(played, hands.turns(played, seat)), urgent=False)

    def try_turn(self, seat: int, turn: int, moves: Sequence[Move]) -> None:
        asked = self._asked.get(seat)
        review = asked.outcome if asked and isinstance(asked.outcome, Review) else None
        retry = Retry.of(asked.job.match if asked else None, review, turn, moves)
        if not retry.whole:
            raise Refusal("A turn is rated once it has ended, or has emptied the hand.")
        tried = self._asked[seat].tried = _Tried()
        self._submit(seat, RetryJob(retry), tried, urgent=False)

    def drop(self, *seats: int) -> None:
        for seat in seats:
            if self._asked.pop(seat, None):
                self._worker.drop((self, seat))

    def follow(self, hands: Hands, match: Match, hinted: Container[int]) -> None:
        """Call after every change, to drop what was asked about another table."""
        for seat, asked in list(self._asked.items()):
            about = hands.reviewable(match, seat) if isinstance(asked.job, ReviewJob) else seat in hinted and match
            if asked.job.match != about:
                self.drop(seat)

    def private(self, hands: Hands, match: Match) -> dict[int, Private]:
        def coached(seat: int, held: Private) -> Private:
            asked, played = self._asked.get(seat), hands.reviewable(match, seat)
            outcome, last = asked and asked.outcome, asked and (asked.tried or asked)
            return replace(
                held,
                hint=outcome if isinstance(outcome, Hint) else None,
                review=outcome if isinstance(outcome, Review) else None,
                reviewed=played,
                attempt=last.outcome if last and isinstance(last.outcome, Attempt) else None,
                thinking=last is not None and last.outcome is None,
                trouble=sentence(last.outcome) if last and isinstance(last.outcome, KingsCornerError) else None,
            )

        return {seat: coached(seat, held) for seat, held in hands.held(match).items()}

    def _ask(self, seat: int, job: HintJob | ReviewJob, *, urgent: bool) -> None:
        old = self._asked.get(seat)
        if old is None or old.job != job or isinstance(old.outcome, KingsCornerError):
            asked = self._asked[seat] = _Asked(job)
            self._submit(seat, job, asked, urgent=urgent)

    def _submit(self, seat: int, job: Job, waiting: _Asked | _Tried, *, urgent: bool) -> None:
        def answer(outcome: object) -> None:
            self._later(lambda: setattr(waiting, "outcome", outcome))

        self._worker.submit((self, seat), job, answer, urgent=urgent)
