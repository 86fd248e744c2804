from engine.cards import parse_cards
from engine.hints.arena import Entrant, play_rounds
from engine.hints.review import MAX_LESSONS, Review, review
from engine.hints.strategies import greedy, hint, random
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


def test_following_the_hints_leaves_nothing_to_learn():
    assert list(reviews(hint, 2)) == [(), ()]


def test_the_costliest_turns_come_first():
    for lessons in reviews(random, 2):
        costs = [lesson.chance_better - lesson.chance_played for lesson in lessons]
        assert 0 < len(lessons) <= MAX_LESSONS
        assert costs == sorted(costs, reverse=True)
