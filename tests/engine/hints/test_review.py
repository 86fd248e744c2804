from functools import reduce

import pytest

from engine.cards import parse_cards
from engine.hints.comparison import why_better
from engine.hints.lines import Line
from engine.hints.review import MAX_LESSONS, Review, review
from engine.moves import parse_move
from tests.engine.hints.facts import checked
from tests.engine.hints.reviewing import reviews
from tests.engine.rounds import holding

PILES = "N=9S E=KH S=KD W=KS"


def test_a_missed_way_out_is_the_lesson_even_after_the_next_deal():
    final, _ = holding("8H 7C", PILES, then="Ann: 8r>N end\nBo: end\ndeal: N=9S E=6H S=KD W=7C\nBo: end")
    match, hand = holding("8H 7C", PILES)
    (lesson,) = review([(match, hand)], final).lessons
    assert (lesson.turn, lesson.reason, lesson.chance_better) == (1, "You could have gone out in this turn.", 1)
    assert [" ".join(map(str, line.moves)) for line in (lesson.played, lesson.better)] == ["8H>N", "8H>N 7C>N"]


def test_turns_that_do_not_match_the_hand_entered_are_passed_over():
    match, hand = holding("8H 7C", PILES)
    final, _ = holding("8H 7C", PILES, then="Ann: QC>E end")
    assert review([(match, hand), (match, parse_cards("8H")), (final, hand)], final) == Review()


def test_a_turn_is_rated_from_after_the_king_that_the_player_before_drew():
    turns = "Ann: end\nBo: end KS>NE\nAnn: end"
    final, _ = holding("8H 7C", "N=9S E=KH S=KD W=2S", rules="drawn-king-at-once", then=turns)
    (lesson,) = review([(final.rewound(3), parse_cards("8H 7C QD"))], final).lessons
    assert lesson.reason == "You could have gone out in this turn."
    assert "QD>NE" in map(str, lesson.better.moves)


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
        ("9H 2D", "N=10S E=8C S=KS W=KH", "9H>N", "", "Your 9 of hearts lets the 8's pile move onto it, so Bo"),
        ("AD 5D", "N=9S E=8H S=KS W=KH", "", "E>N AD>E", "You missed that the 8's pile could go on the black 9"),
        ("KC 2D", "N=9S E=6S S=3H W=AS", "KC>NE", "", "Your King of clubs opened a corner for any red Queen"),
        ("8H 8D 2D", PILES, "8H>N", "", "The 8 of hearts was safe to keep: nobody else can have a red 8"),
        ("AD 5D", "N=9S E=8H S=KS W=KH", "E>N", "E>N AD>E", "You left Bo a gap, which takes any card."),
        (
            "AD 5D",
            "N=9S E=KH S=KS",
            "5D>W",
            "AD>W",
            "a gap on the 5 of diamonds, and the better turn gives one to the Ace of diamonds",
        ),
        ("8H 7C 2D", PILES, "8H>N 7C>N", "", "You left Bo a place for any red 6"),
    ],
)
def test_a_reason_names_what_differs_between_the_two_turns(hand, piles, played, better, reason):
    match, cards = holding(hand, piles)
    start = Line(match.round, cards)
    lines = [reduce(Line.then, map(parse_move, moves.split()), start) for moves in (played, better)]
    assert reason in why_better(start, *lines)
    assert all(true for _, true in checked(why_better(start, *lines), start, *lines))


def test_following_the_hints_leaves_nothing_to_learn():
    assert [each.lessons for each in reviews("hint", ["greedy"], 2)] == [(), ()]


def test_the_costliest_turns_come_first_and_their_reasons_are_true():
    rounds = list(reviews("random", ["greedy"], 3))
    assert any(each.lessons for each in rounds)
    for each in rounds:
        costs = [lesson.cost for lesson in each.lessons]
        assert costs == sorted(costs, reverse=True)[:MAX_LESSONS]
        for turn in each.lessons:
            assert all(true for _, true in checked(turn.reason, turn.start, turn.played, turn.better)), turn
