import re

import pytest

from engine.cards import DECK, KING, parse_cards
from engine.events import Moved
from engine.hints.advice import advise
from engine.hints.hands import HandError
from engine.hints.lines import Line
from engine.hints.reasons import move_reasons
from engine.moves import EndTurn, Play, Shift, parse_move
from engine.record import read_record
from engine.rules import HouseRule
from tests.engine.rounds import EXAMPLE, RULE_SETS, holding, position, positions_to_play

BY_NAME = {card.name: card for card in (*DECK, *(card.kind for card in DECK))}
CARD = "(" + "|".join(BY_NAME) + ")"


def moves(hint):
    return " ".join(map(str, hint.moves))


def check_claims(sentence, line):
    """Reads a reason back, and holds what it says against the table."""
    table, hand = line.table, line.hand
    tops = [pile[-1] for pile in table.piles if pile]

    def claims(pattern):
        return [[BY_NAME[name] for name in found.groups()] for found in re.finditer(pattern, sentence)]

    for card, top in claims(f"The {CARD} fits on the {CARD}"):
        assert top in tops
        assert card.fits_on(top)
    for (card,) in claims(f"Keep the {CARD}"):
        assert card in hand
        assert table.legal_plays([card])
    for card, kind in claims(f"Keep the {CARD}: it would open a place for a {CARD}, which you do not hold"):
        assert kind.fits_on(card)
        assert not any(held.kind == kind for held in hand)
    for (kind,) in claims(f"(?:you hold a|your) {CARD}"):
        assert any(held.could_be(kind) for held in hand)
    for (kind,) in claims(f"nobody else holds a {CARD}"):
        assert sum(card.kind == kind for card in (*hand, *table.table_cards())) == 2
    for (card,) in claims(f"The {CARD} .* fits nowhere else"):
        assert not any(card.fits_on(top) for top in tops)
    assert ("last card" in sentence) <= (len(hand) == 1)
    assert ("No card in your hand fits" in sentence) <= (not line.legal_moves() or HouseRule.SPLIT_PILES in table.rules)


@pytest.mark.parametrize(
    "seed", [n for n, rules in enumerate(RULE_SETS) if not 2 < len(rules.house) < len(HouseRule) - 1]
)
def test_hints_are_legal_whole_turns_with_true_reasons_under_every_pair_of_rules_and_nearly_all(seed):
    rules = RULE_SETS[seed]
    for match, hand in positions_to_play([seed], every=11, rules=rules, eagerness=0.6):
        hint, line = advise(match, hand), Line(match.round, hand)
        for move, reason in zip(hint.moves, hint.reasons, strict=True):
            assert line.table.judge(move) is None
            check_claims(reason, line)
            line = line if move == EndTurn() else line.then(move)
        assert hint.moves.count(EndTurn()) == (hint.moves[-1] == EndTurn()) == bool(line.hand) == (hint.chance < 1)
        assert HouseRule.FORCED_KINGS not in rules or all(card.rank < KING for card in line.hand)
        assert match.round.stock or line.table.moved or not line.legal_moves()


def test_going_out_takes_the_right_order():
    hint = advise(*holding("2C 9H", "N=8S S=KS W=KH"))
    assert (moves(hint), hint.chance, hint.nudge) == ("9H>E N>E 2C>N", 1, "You can go out this turn!")


def test_a_way_out_over_an_allowed_foul():
    match, hand = holding("4D 3C", "N=5S 9H E=10C S=KD W=KH", rules="split-piles")
    assert moves(advise(match, hand)) == "N:9H>E 4D>N 3C>N"


def test_a_king_is_not_sent_to_a_corner_that_a_foul_has_taken():
    match, hand = holding("KS 2C", "N=9S E=9C S=5H W=5D NE=KH SE=KD SW=KC NW=7C", rules="forced-kings")
    assert moves(advise(match, hand)) == "end"


def test_hints_often_hold_back_and_say_what():
    hints = [advise(match, hand) for match, hand in positions_to_play(range(3), every=5, rules=RULE_SETS[0], players=2)]
    assert sum(hint.reason.startswith("Keep the") for hint in hints) >= len(hints) / 5


@pytest.mark.parametrize(
    ("hand", "piles", "plays", "reason"),
    [
        (
            "7C 2D",
            "N=8H E=KD S=KS W=KH",
            "",
            "Keep the 7 of clubs: it would open a place for a red 6, which you do not",
        ),
        ("7C 6D 2D", "N=8H E=KD S=KS W=KH", "", "somebody else could take the place that your red 6 needs"),
        ("9H 2D", "N=10S E=8C S=KS W=KH", "", "the 8's pile could move onto it, and leave a gap"),
        ("7C 2D", "N=8H E=KD S=KS W=8D 7S", "", "Keep the 7 of clubs for later"),
        ("AC 9D", "N=2H E=AS S=KS W=KH", "", "Leave the Ace's pile for now"),
        ("AC 9D", "N=2H E=2D AS S=KS W=KH", "", "nobody else holds a black Ace"),
        ("KC 9D", "N=2H E=5S S=KS", "KC>W", "nobody can ever free that spot"),
        ("2D 9D", "N=8H E=7C S=KS W=KH", "E>N", "leaves a gap for any card"),
    ],
)
def test_reasons(hand, piles, plays, reason):
    match, cards = holding(hand, piles)
    start = line = Line(match.round, cards)
    for move in plays.split():
        line = line.then(parse_move(move))
    assert reason in move_reasons(start, line)[0]


def test_no_pass_on_an_empty_stock():
    assert isinstance(advise(*holding("7C 2D 4D", "N=8H E=KD S=KS W=KH", stock=0)).moves[0], Play)
    only_a_split = holding("2D", "N=8H 7C E=8D S=KS W=KH", stock=0, rules="split-piles")
    assert isinstance(advise(*only_a_split).moves[0], Shift)


def test_following_the_first_move_keeps_the_plan_as_good():
    for match, hand in positions_to_play([3], every=4, rules=RULE_SETS[0]):
        hint = advise(match, hand)
        if len(hint.moves) > 1:
            rest = Line(match.round, hand).then(hint.moves[0]).hand
            then = advise(match.apply(Moved(match.round.turn, hint.moves[0])), rest)
            assert then.chance == pytest.approx(hint.chance, abs=0.01)


def test_the_order_of_the_hand_changes_nothing():
    match, hand = read_record(EXAMPLE), parse_cards("JC JS 4H 9D 9H 7S")
    assert advise(match, hand) == advise(match, hand[::-1])


@pytest.mark.parametrize(
    ("hand", "message"),
    [
        ("JC 4H", "Cy holds 6 cards, but the hand given has 2"),
        ("JC 4H 9D 9H 7S JC", "the Jack of clubs .* is repeated"),
        ("JC 4H 9D 9H 7S 2C", "the 2 of clubs .* is already on the table, by itself"),
    ],
)
def test_a_hand_that_cannot_be(hand, message):
    with pytest.raises(HandError, match=message):
        advise(read_record(EXAMPLE), parse_cards(hand))


def test_no_hint_builds_on_a_foul_of_this_turn_until_it_is_allowed():
    hand = parse_cards("AS")
    with pytest.raises(HandError, match="a foul is still on the table"):
        advise(position("N=9S", hands="2 7", then="Ann: 2D>N (lying)"), hand)
    assert advise(position("N=9S", hands="2 7", then="Ann: 2D>N (allowed)"), hand).chance == 1


def test_no_hint_once_the_round_is_over():
    with pytest.raises(HandError, match="Ann has won"):
        advise(position("N=9S", hands="1 7", then="Ann: 8H>N"), ())
