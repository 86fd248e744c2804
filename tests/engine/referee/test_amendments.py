"""What an account may take itself to have misread."""

import pytest

from engine.cards import Card, parse_cards
from engine.events import Deal
from engine.match import Match
from engine.referee.kinds import kind_of
from engine.referee.proposals.amendments import amended
from engine.referee.proposals.routes import Amendment


def second_pile_read_as(card):
    return Amendment("misread", ((1, (kind_of(Card.parse(card)),)),))


@pytest.mark.parametrize("earlier", [(), (Deal(parse_cards("9b 6r Kr 7b")),)], ids=["first round", "later round"])
def test_a_dealt_card_is_not_read_again_as_a_third_of_its_kind(earlier):
    match = Match(("Ann", "Bo")).apply(*earlier, Deal(parse_cards("7r Jr 2r 2r")))
    assert amended(match, second_pile_read_as("2r"), set()) is None
    assert amended(match, second_pile_read_as("2b"), set()).events[-1] == Deal(parse_cards("7r 2b 2r 2r"))
