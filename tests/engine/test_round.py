from itertools import pairwise

import pytest

from engine.cards import DECK, KING, Card, parse_cards
from engine.events import Deal
from engine.fouls import IllegalMoveError, ImpossibleError, Reason
from engine.moves import CORNERS, SPOTS, Shift, parse_move
from engine.round import Round
from engine.rules import HouseRule, Rules
from tests.engine.rounds import NAMES, RULE_SETS, position, random_round

PILES = "N=9D 8S 7H E=8C S=KD NE=KS QH"


def after(table, moves):
    for move in moves.split():
        table = table.play(parse_move(move))
    return table


def dealt(rules="standard", players=2):
    return Round.deal(NAMES[:players], Deal(parse_cards("9S 6H KD 7C")), Rules.parse(rules))


@pytest.mark.parametrize(
    ("move", "reason", "sentence"),
    [
        ("8C>W", "card-on-table", "The 8 of clubs is already on the table, by itself."),
        ("8b>W", "card-on-table", "The black 8 is already on the table, under the 7 of hearts."),
        ("N:7H>E", "partial-pile", "A pile only moves as a whole. The 7 of hearts cannot leave the 9 of diamonds"),
        ("W>N", "empty-pile", "There is no pile there"),
        ("5H>NW", "corner-needs-king", "The 5 of hearts is not a King."),
        ("E>NW", "corner-needs-king", "The 8 of clubs is not a King."),
        ("S>NW", "king-from-hand", "The King of diamonds stays where it is."),
        ("NE>NW", "king-from-hand", "Only a King from your hand"),
        ("E>W", "gap-from-hand", "The 8 of clubs cannot move to a gap."),
        ("NE>W", "gap-from-hand", "Fill it with a card from your hand."),
        ("5H>N", "wrong-rank", "The 5 of hearts cannot go on the 7 of hearts. Only a black 6 goes there."),
        ("6D>N", "wrong-colour", "The 6 of diamonds is red, and so is the 7 of hearts. Only a black 6 goes there."),
    ],
)
def test_each_foul_has_its_reason_and_a_sentence(move, reason, sentence):
    foul = position(PILES).round.judge(parse_move(move))
    assert foul.reason == reason
    assert sentence in foul.sentence


def test_the_first_reason_that_applies_is_given():
    table = position(PILES, hands="1 7").round
    assert table.judge(parse_move("8C>N"), 1).sentence == "It is Ann's turn, not Bo's."
    assert after(table, "2C>W").judge(parse_move("8C>N"), 1).sentence == "The round is over. Ann has won."


def test_ranks_do_not_wrap():
    assert "Nothing goes on an Ace" in position("N=AH").round.judge(parse_move("KS>N")).sentence


def test_doubt_about_a_suit_is_no_foul():
    table = position("N=8S 7r E=8C").round
    assert table.reason(parse_move("7H>E")) is None
    assert after(table, "7H>E").reason(parse_move("7D>W")) is Reason.CARD_ON_TABLE


def test_a_card_is_on_the_table_when_its_twin_was_read_twice():
    table = position("N=9S E=AH").round.force(parse_move("AH>S"))
    assert table.judge(parse_move("AD>W")).sentence.endswith("on the table, by itself.")


def test_play_is_checked_and_force_is_not():
    table, move = dealt(), parse_move("5H>NW")
    with pytest.raises(IllegalMoveError, match="corner-needs-king"):
        table.play(move)
    assert table.force(move).top(move.to) == Card.parse("5H")


def test_a_card_that_is_not_in_the_pile_cannot_be_moved():
    with pytest.raises(ImpossibleError, match="pile N has no 7C"):
        dealt().judge(parse_move("N:7C>E"))


@pytest.mark.parametrize(
    ("move", "rule"), [("S>NW", "king-piles-to-corner"), ("N:7H>E", "split-piles"), ("NE>NW", None), ("N:8S>E", None)]
)
def test_a_foul_names_the_house_rule_that_would_allow_it(move, rule):
    assert position(PILES).round.judge(parse_move(move)).allowed_by == rule
    lenient = position(PILES, rules="king-piles-to-corner, split-piles").round
    assert (lenient.judge(parse_move(move)) is None) == (rule is not None)


@pytest.mark.parametrize(
    ("rules", "moves", "hands", "stock"),
    [
        ("standard", "8H>N end end", (7, 8), 32),
        ("draw-first", "", (8, 7), 33),
        ("draw-first", "8H>N end", (7, 8), 32),
        ("draw-only-if-stuck", "8H>N end end", (6, 8), 33),
        ("draw-only-if-stuck", "E>W end", (8, 7), 33),
        ("draw-first, draw-only-if-stuck", "8H>N end end", (6, 8), 33),
        ("forced-kings", "end", (8, 7), 33),
    ],
)
def test_who_draws_when(rules, moves, hands, stock):
    table = after(dealt(rules), moves)
    assert (table.hands, table.stock) == (hands, stock)


def test_changing_the_draw_rule_gives_a_turn_exactly_one_card():
    adopted = dealt().under(Rules.of(HouseRule.DRAW_FIRST))
    assert adopted.hands == (8, 7)
    assert after(adopted.under(Rules()), "end").hands == (8, 7)


def test_the_winner_does_not_draw():
    table = after(position(PILES, hands="1 7", stock=5).round, "2C>W")
    assert (table.winner, table.turn, table.hands, table.stock) == (0, None, (0, 7), 5)


def test_circles_of_passes_count_only_on_an_empty_stock():
    table = after(position(PILES, stock=1).round, "end end")
    assert table.circles_passed == 0
    assert after(table, "end").circles_passed == 1
    assert after(table, "end end end").circles_passed == 2
    assert after(table, "end 2C>W end end").circles_passed == 0


@pytest.mark.parametrize("seed", range(len(RULE_SETS)))
def test_what_always_holds(seed):
    for match, hands, stock in random_round(seed, RULE_SETS[seed], eagerness=0.6):
        table = match.round
        cards = [*table.table_cards(), *stock, *(card for hand in hands for card in hand)]
        assert (len(cards), set(cards)) == (52, set(DECK))
        assert (table.stock, table.hands) == (len(stock), tuple(map(len, hands)))
        assert all(upper.fits_on(lower) for pile in table.piles for lower, upper in pairwise(pile))
        assert all(table.pile(corner)[0].rank == KING for corner in CORNERS if table.pile(corner))
        assert table.over or stock or any(table.legal_plays(hand) for hand in hands)
        assert not match.fouls


@pytest.mark.parametrize("rules", ["standard", "king-piles-to-corner, split-piles"])
def test_the_shifts_listed_are_exactly_the_legal_ones(rules):
    for match, _, _ in list(random_round(1, Rules.parse(rules)))[::3]:
        table = match.round
        every = [Shift(a, b, card) for a in SPOTS for b in SPOTS if a != b for card in (None, *table.pile(a)[1:])]
        assert set(table.legal_shifts()) == {shift for shift in every if not table.judge(shift)}
