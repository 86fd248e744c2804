from dataclasses import replace

import pytest

from engine.hints.retry import Grade, Retry, RetryError
from engine.hints.review import Review, review
from engine.moves import parse_move
from tests.engine.rounds import holding

PILES = "N=9S E=KH S=KD W=2S"


def after(hand, played, **options):
    """The match once Ann has played that turn, and her review."""
    final, _ = holding(hand, PILES, then=f"Ann: {played}", **options)
    return final, review([holding(hand, PILES, **options)], final)


def retry(reviewed, moves, turn=1):
    return Retry.of(*reviewed, turn, [parse_move(move) for move in moves.split()])


def test_only_going_out_matches_a_turn_that_goes_out():
    reviewed = after("8H 7C", "end")
    assert not retry(reviewed, "8H>N").whole
    out, again = retry(reviewed, "8H>N 7C>N").rated(), retry(reviewed, "end").rated()
    assert (out.grade, out.chance, out.reason) == (Grade.BEST, 1, "This goes out, and wins.")
    assert (again.grade, again.reason) == (Grade.SAME, "You could have gone out in this turn.")
    assert again.chance == reviewed[1].lessons[0].chance_played


@pytest.mark.parametrize(
    ("chance", "grade", "reason"),
    [
        (0.2, Grade.WORSE, "The better turn keeps the 8 of hearts and the 7 of clubs"),
        (0.5, Grade.BETTER, "The better turn keeps the 8 of hearts and the 7 of clubs"),
        (0.695, Grade.BEST, "any red 6, and this try does not"),
    ],
)
def test_a_try_is_graded_between_the_two_turns(monkeypatch, chance, grade, reason):
    final, reviewed = after("8H 7C 4D", "8H>N 7C>N end")
    (turn,) = reviewed.rated
    lesson = replace(turn, better=turn.start, chance_played=0.3, chance_better=0.7)
    monkeypatch.setattr("engine.hints.retry.chances_after", lambda *_: [chance])
    attempt = retry((final, Review((lesson,))), "8H>N end").rated()
    assert attempt.grade is grade
    assert reason in attempt.reason


@pytest.mark.parametrize(
    ("moves", "turn", "words"),
    [
        ("", 2, "Turn 2 is not one of the costly turns"),
        ("8D>N", 1, "does not hold the 8 of diamonds"),
        ("7C>N", 1, "7 of clubs"),
        ("end 8H>N", 1, "No move can follow the end"),
        ("8H>N 7C>N KC>NE end", 1, "The round is over"),
        ("8H>N end", 1, "a King must be played"),
        ("N>E " * 201, 1, "at most 200 moves"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_try_is_told_why(moves, turn, words):
    with pytest.raises(RetryError, match=words):
        retry(after("8H 7C KC", "KC>NE end", rules="forced-kings"), moves, turn)
