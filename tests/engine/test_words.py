"""Moves and the table in a family's words."""

import re

import pytest

from engine.cards import Card
from engine.game.words import event_words, move_words, table_words
from engine.hints.advice import advise
from engine.hints.table import table_hints
from engine.moves import Spot, parse_move
from engine.naming import pile_name, whereabouts
from tests.engine.rounds import position, positions_to_play

COMPASS = re.compile(r"north|south|\beast|\bwest|\b[NS]?[EW]\b|\b[NS]\b")
PILES = "N=9S 8H E=7C 6H 5S S=6D NE=KD"


@pytest.mark.parametrize(
    ("piles", "move", "words"),
    [
        (PILES, "5C>S", "the black 5 on the red 6"),
        (PILES, "KS>SE", "the King of spades in a corner"),
        (PILES, "E>N", "the 7's pile on the red 8"),
        (PILES, "2D>W", "the 2 of diamonds in the gap"),
        (PILES, "2r>W", "the red 2 in the gap"),
        (PILES, "E:5S>S", "the black 5 on the red 6"),
        (PILES, "E:6H>N", "the red 6 with the cards on it on the red 8"),
        (PILES, "E:7C>N", "the 7's pile on the red 8"),
        (PILES, "W>N", "an empty spot on the red 8"),
        ("N=8H E=8D", "7C>E", "the black 7 on the 8 of diamonds"),
        ("N=8H E=8D", "7C>W", "the 7 of clubs in a gap"),
        ("N=8H E=7C S=7D", "E>N", "the black 7's pile on the red 8"),
        ("N=8H E=7C S=7S", "E>N", "the 7 of clubs' pile on the red 8"),
    ],
)
def test_a_move_is_named_by_the_cards_that_tell_it_from_any_other(piles, move, words):
    assert move_words(position(piles).round, parse_move(move)) == words


def test_where_a_card_lies_and_what_a_bare_spot_is_called():
    table = position(PILES).round
    cards = [Card.parse(card) for card in ("7C", "8H", "6D")]
    places = [whereabouts(table.piles, table.find(card), card) for card in cards]
    assert places == ["under the 5 of spades", "on the 9 of spades", "by itself"]
    assert [pile_name(table.piles, spot) for spot in (Spot.W, Spot.SW)] == ["the gap", "an empty corner"]


def test_the_table_read_out():
    assert table_words(position(PILES, hands="1 7").round) == [
        "It is Ann's turn.",
        "At the sides: the 9 of spades down to the 8 of hearts; the 7 of clubs down to the 5 of spades; "
        "the 6 of diamonds; 1 gap.",
        "In the corners: the King of diamonds; 3 empty corners.",
        "Ann has 1 card, Bo has 7 cards.",
        "The stock has 37 cards.",
    ]
    won = table_words(position("N=9S", hands="1 7", stock=0, then="Ann: 8H>N").round)
    assert won[::2] == ["Ann has won the round.", "There are 4 empty corners.", "The stock has no cards."]


def test_nothing_that_is_said_of_a_round_names_a_compass_point():
    for match, hand in positions_to_play(range(3), every=6):
        hint = advise(match, hand)
        said = [*hint.reasons, hint.nudge, hint.nudge_reason, hint.reason, *table_words(match.round)]
        said += [shift.sentence for shift in table_hints(match.round).shifts]
        said += [event_words(match, place) for place in range(len(match.events))]
        assert not COMPASS.search(" ".join(said))
