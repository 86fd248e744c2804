"""A seat's review as JSON, and a turn of it that is being played again."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from engine.game.refusals import Forbidden
from engine.game.snapshot import Private, Snapshot
from engine.hints.advice import whole_turn
from engine.hints.lines import Line
from engine.hints.retry import Attempt, Retry
from engine.hints.review import RatedTurn, Review, turns_taken
from engine.match import Match
from engine.moves import Move, parse_move
from webui.bodies import Body, checked, written
from webui.move_state import Json, piles_state, texts, turn_state


class RetryQuery(Body):
    turn: Annotated[int, Field(strict=False)]
    moves: Annotated[tuple[Move, ...], written(lambda text: tuple(map(parse_move, text.split())))] = ()


def review_state(private: Private, seat: int) -> Json:
    review, match = private.review, private.reviewed
    return {
        "can_review": match is not None,
        "review": review and [_lesson_state(lesson) for lesson in review.lessons],
        "chances": review and match and _chances_state(match, review, seat),
        "attempt": private.attempt and _attempt_state(private.attempt),
    }


def retry_state(snapshot: Snapshot, seat: int | None, query: Mapping[str, str]) -> Json:
    """The table after the moves so far. They come with every request, so nothing is kept between two."""
    if seat is None:
        raise Forbidden("Only a phone with a seat has a review.")
    asked, private = checked(RetryQuery, dict(query)), snapshot.private.get(seat) or Private((), None)
    return _position_state(Retry.of(private.reviewed, private.review, asked.turn, asked.moves).line)


def _position_state(line: Line) -> Json:
    return {"piles": piles_state(line.table), "hand": texts(line.hand), "legal": texts(line.legal_moves())}


def _lesson_state(lesson: RatedTurn) -> Json:
    table = lesson.start.table
    assert table.turn is not None
    others = [(table.turn + ahead) % len(table.players) for ahead in range(1, len(table.players))]
    return {
        **_position_state(lesson.start),
        "turn": lesson.turn,
        "stock": table.stock,
        "others": [{"name": table.players[seat], "cards": table.hands[seat]} for seat in others],
        "played": turn_state(table, whole_turn(lesson.played)),
        "better": turn_state(table, whole_turn(lesson.better)),
        "chance_played": lesson.chance_played,
        "chance_better": lesson.chance_better,
        "reason": lesson.reason,
    }


def _chances_state(match: Match, review: Review, seat: int) -> Json:
    rated, winner = {each.turn: each.chance_played for each in review.rated}, match.round and match.round.winner
    return {
        "turns": [rated.get(turn) for turn in range(1, max([turns_taken(match, seat), *rated]) + 1)],
        "even": 1 / len(match.players),
        "won": None if winner is None else winner == seat,
    }


def _attempt_state(attempt: Attempt) -> Json:
    return {
        "turn": attempt.turn,
        "moves": texts(attempt.moves),
        "chance": attempt.chance,
        "grade": attempt.grade,
        "reason": attempt.reason,
    }
