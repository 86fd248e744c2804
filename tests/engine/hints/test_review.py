from functools import reduce

import pytest

from engine.cards import parse_cards
from engine.hints.arena import Entrant, play_rounds
from engine.hints.comparison import why_better
from engine.hints.lines import Line
from engine.hints.review import MAX_LESSONS, Review, review
from engine.hints.strategies import greedy, hint, random
from engine.moves import parse_move
from tests.engine.rounds import holding

PILES = "N=9S E=KH S=KD W=KS"


def reviews(strategy, rounds):
    turns = []

    def watched(match, hand, rng):
        turns.append((match, hand))
        return strategy(match, hand, rng)

    for outcome in play_rounds([Entrant("me", watched), Entrant("other", greedy)], rounds, seed=1):
        yield review(turns, outcome.match).lessons
        turns.clear()


def test_a_missed_way_out_is_the_lesson_even_after_the_next_deal():
    final, _ = holding("8H 7C", PILES, then="Ann: 8r>N end\nBo: end\ndeal: N=9S E=6H S=KD W=7C\nBo: end")
    match, hand = holding("8H 7C", PILES)
    (lesson,) = review([(match, hand)], final).lessons
    assert (lesson.turn, lesson.reason, lesson.chance_better) == (1, "You could have gone out in this turn.", 1)
    assert [" ".join(map(str, moves)) for moves in (lesson.played, lesson.better)] == ["8H>N end", "8H>N 7C>N"]


def test_turns_that_do_not_match_the_hand_entered_are_passed_over():
    match, hand = holding("8H 7C", PILES)
    final, _ = holding("8H 7C", PILES, then="Ann: QC>E end")
    assert review([(match, hand), (match, parse_cards("8H")), (final, hand)], final) == Review((), rated=0)


def test_a_turn_is_rated_from_after_the_king_that_the_player_before_drew():
    turns = "Ann: end\nBo: end KS>NE\nAnn: end"
    final, _ = holding("8H 7C", "N=9S E=KH S=KD W=2S", rules="drawn-king-at-once", then=turns)
    (lesson,) = review([(final.rewound(3), parse_cards("8H 7C QD"))], final).lessons
    assert lesson.reason == "You could have gone out in this turn."
    assert "QD>NE" in map(str, lesson.better)


@pytest.mark.parametrize(
    ("hand", "piles", "played", "better", "reason"),
    [
        (
            "8H 2D",
            PILES,
            "8H>N",
            "",
            "You left Bo a place for any black 7, and the better turn does not. "
            "The 8 of hearts could wait, with a place still open.",
        ),
        ("9H 2D", "N=10S E=8C S=KS W=KH", "9H>N", "", "You left the 8's pile ready to move, so Bo could open a gap."),
        ("AD 5D", "N=9S E=8H S=KS W=KH", "E>N", "E>N AD>E", "You left Bo a gap, which takes any card."),
        (
            "AD 5D",
            "N=9S E=KH S=KS",
            "5D>W",
            "AD>W",
            "gets rid of the Ace of diamonds, which you kept with nowhere",
        ),
        ("8H 7C 2D", PILES, "8H>N 7C>N", "", "You left Bo a place for any red 6"),
    ],
)
def test_a_reason_names_what_differs_between_the_two_turns(hand, piles, played, better, reason):
    match, cards = holding(hand, piles)
    start = Line(match.round, cards)
    lines = [reduce(Line.then, map(parse_move, moves.split()), start) for moves in (played, better)]
    assert reason in why_better(start, *lines)


def test_following_the_hints_leaves_nothing_to_learn():
    assert list(reviews(hint, 2)) == [(), ()]


def test_the_costliest_turns_come_first():
    for lessons in reviews(random, 2):
        costs = [lesson.chance_better - lesson.chance_played for lesson in lessons]
        assert 0 < len(lessons) <= MAX_LESSONS
        assert costs == sorted(costs, reverse=True)
