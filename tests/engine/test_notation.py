import pytest

from engine.cards import DECK, Card, NotationError, Suit, first_repeat, parse_cards
from engine.moves import EndTurn, Play, Shift, Spot, parse_move
from engine.players import PlayersError, parse_players
from engine.rules import HouseRule, Rules, Scoring
from tests.engine.rounds import RULE_SETS


def test_every_card_reads_back_with_or_without_its_suit():
    assert len(set(DECK)) == 52
    assert all(Card.parse(str(card)) == card for card in (*DECK, *(card.kind for card in DECK)))


@pytest.mark.parametrize("text", ["10H", "th", "10♥", "T♥️", "10♡", "10❤️", "１０Ｈ", " 10h "])
def test_a_card_however_it_is_typed(text):
    assert Card.parse(text) == Card.of(10, Suit.HEARTS)


@pytest.mark.parametrize("text", ["", "1H", "11S", "H8", "8", "8X", "8HH"])
def test_what_is_not_a_card(text):
    with pytest.raises(NotationError, match="is not a card"):
        Card.parse(text)


def test_cards_have_names():
    assert [card.name for card in parse_cards("8H KS 7r")] == ["8 of hearts", "King of spades", "red 7"]


@pytest.mark.parametrize(
    ("cards", "repeat"),
    [("7H 7D 7C", "None"), ("7H 7r", "None"), ("7H 7H", "7H"), ("7r 7D 7H", "7H"), ("7H 7D 7r", "7r")],
)
def test_a_repeat_must_be_certain(cards, repeat):
    assert str(first_repeat(parse_cards(cards))) == repeat


def test_moves_read_back():
    moves = [Play(Card.parse("8H"), Spot.N), Shift(Spot.W, Spot.NE), Shift(Spot.N, Spot.E, Card.parse("7C")), EndTurn()]
    assert [str(move) for move in moves] == ["8H>N", "W>NE", "N:7C>E", "end"]
    assert [parse_move(str(move)) for move in moves] == moves


def test_spots_have_bearings_and_labels():
    assert [(spot.bearing, spot.label) for spot in (Spot.W, Spot.SE)] == [(270, "west"), (135, "south-east")]


def test_rules_read_back():
    assert all(Rules.parse(str(rules)) == rules for rules in RULE_SETS)
    assert Rules.parse("Standard,Draw First, split_piles") == Rules.of(HouseRule.DRAW_FIRST, HouseRule.SPLIT_PILES)


def test_the_three_ways_of_scoring():
    assert [scoring.penalty(parse_cards("KS 4D AC")) for scoring in Scoring] == [3, 12, 18, 3]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Ann", "2 to 5 players, not 1"),
        ("a,b,c,d,e,f", "not 6"),
        ("Ann, ANN", "two players"),
        ("A\x1b, B", "character"),
    ],
)
def test_players_who_cannot_sit_down(names, cause):
    with pytest.raises(PlayersError, match=cause):
        parse_players(names)
