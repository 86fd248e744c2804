"""A costly turn, played again. It starts from the review's own table and hand, and touches no match."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import KingsCornerError
from engine.fouls import IllegalMoveError
from engine.hints.advice import chances_after
from engine.hints.arena import MAX_MOVES_A_TURN
from engine.hints.comparison import why_better
from engine.hints.dealer import HiddenFoulError, check_move
from engine.hints.lines import Line
from engine.hints.review import RatedTurn, Review
from engine.match import Match
from engine.moves import EndTurn, Move

ALIKE = 0.01  # chances that are closer than this are called the same


class RetryError(KingsCornerError, ValueError):
    """Its words are meant for the player."""


class Grade(StrEnum):
    BEST = "best"
    BETTER = "better"  # this and the rest: than the turn as it was played
    SAME = "same"
    WORSE = "worse"


@dataclass(frozen=True, slots=True)
class Attempt:
    turn: int
    moves: tuple[Move, ...]
    chance: float
    grade: Grade
    reason: str


@dataclass(frozen=True, slots=True)
class Retry:
    match: Match  # as the round ended
    lesson: RatedTurn
    moves: tuple[Move, ...]
    line: Line

    @classmethod
    def of(cls, match: Match | None, review: Review | None, turn: int, moves: Sequence[Move]) -> Retry:
        """Raises RetryError unless the review has that lesson, and the moves are legal in it."""
        if match is None or review is None:
            raise RetryError("That review is no longer at hand. Close this, and open the review again.")
        lesson = next((lesson for lesson in review.lessons if lesson.turn == turn), None)
        if lesson is None:
            raise RetryError(f"Turn {turn} is not one of the costly turns in your review.")
        if len(moves) > MAX_MOVES_A_TURN:
            raise RetryError(f"A turn has at most {MAX_MOVES_A_TURN} moves.")
        if EndTurn() in moves[:-1]:
            raise RetryError("No move can follow the end of the turn.")
        return cls(match, lesson, tuple(moves), _following(lesson.start, moves))

    @property
    def whole(self) -> bool:
        return not self.line.hand or EndTurn() in self.moves

    def rated(self) -> Attempt:
        lesson, start = self.lesson, self.lesson.start
        (chance,) = chances_after(self.match.rewound(lesson.position), start, [self.line])
        missed_way_out = bool(self.line.hand and not lesson.better.hand)
        if chance >= lesson.chance_better - ALIKE and not missed_way_out:
            grade, reason = Grade.BEST, why_better(start, lesson.played, self.line, "this try")
        else:
            gain = chance - lesson.chance_played
            grade = Grade.BETTER if gain > ALIKE else Grade.WORSE if gain < -ALIKE else Grade.SAME
            reason = why_better(start, self.line, lesson.better)
        return Attempt(lesson.turn, self.moves, chance, grade, reason if self.line.hand else "This goes out, and wins.")


def _following(line: Line, moves: Sequence[Move]) -> Line:
    for move in moves:
        try:
            check_move(line, move)
        except HiddenFoulError as error:
            raise RetryError(error.sentence) from None
        except IllegalMoveError as error:
            raise RetryError(error.foul.sentence) from None
        line = line if isinstance(move, EndTurn) else line.then(move)
    return line
