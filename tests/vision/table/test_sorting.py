"""Which cards are a game, a pile or a hand, which lies on which, and where they are after a jump. In millimetres."""

import random
from cmath import phase, rect

import numpy as np
import pytest

from engine.cards import DECK, Card, Suit
from engine.moves import Spot
from vision.reader import Index
from vision.table.cards.index_tracks import IndexTrack
from vision.table.cards.order import bottom_first, is_buried, places_along
from vision.table.cards.seen import SeenCard
from vision.table.piles.bystanders import Bystanders, is_a_hand
from vision.table.piles.landmarks import Landmarks
from vision.table.piles.layout import Layout
from vision.table.piles.layout_detector import find_layout
from vision.table.piles.sorting import sort_into_piles

CROSS = {"9S": -100j, "6H": 100, "QD": 100j, "7C": -100}
LAYOUT = Layout.around(0j, dict(zip(Spot, CROSS.values(), strict=False)))


def lying(name, centre, down=1j, ends=(1, -1)):
    card = Card.parse(str(name))
    ranks, suits = tuple(float(card.rank == n) for n in range(1, 14)), tuple(float(card.suit is s) for s in Suit)

    def index(end):
        at = centre + complex(-35, 24) * down * end
        return IndexTrack(
            Index(at.real, at.imag, np.degrees(phase(down * end)) - 90, 8.5, 1.0, ranks, card.red, suits, 0)
        )

    return SeenCard(tuple(map(index, ends)), (centre,))


def fan(names, start, way):
    return [lying(name, start + 20 * n * way, way, ends=[1]) for n, name in enumerate(names.split())]


def names(cards):
    return " ".join(str(card.reading.card) for card in cards)


def test_a_card_whose_index_shows_on_another_lies_on_it_whichever_way_they_point():
    under, over = lying("9S", 0j, ends=[1]), lying("8H", 25 + 0j, down=1, ends=[1])
    top = lying("7C", 45 - 20j)
    assert {names(bottom_first(pile)) for pile in ([over, top, under], [under, over, top])} == {"9S 8H 7C"}
    assert places_along([under, over, top]) == ()


def test_of_two_crossed_cards_that_both_show_their_ends_the_newer_is_on_top():
    old, new = lying("9S", 0j), lying("8H", 0j, down=1)
    assert (names(bottom_first([new, old], [old])), names(bottom_first([new, old], [new]))) == ("9S 8H", "8H 9S")
    assert is_buried(old, [new])


def test_crossed_cards_that_came_together_are_not_put_in_an_order_that_is_a_foul():
    ten, nine = lying("10D", 3 + 0j), lying("9C", 0j, down=1)
    assert {names(bottom_first(pile)) for pile in ([ten, nine], [nine, ten])} == {"10D 9C"}


@pytest.mark.parametrize(
    ("cards", "hand"),
    [("9S 8H 7C", False), ("KS JC 5S", False), ("9S 8H 7C 2C", False), ("2C 9H KS 4D", True), ("9S 8H QH 2C", True)],
)
def test_a_pile_may_have_a_foul_or_unread_cards_but_a_hand_is_no_run(cards, hand):
    assert is_a_hand(fan(cards, 0j, 1)) is hand


def test_a_hand_in_a_corners_line_stays_out_of_the_game_when_the_pile_grows_up_to_it():
    way, bystanders = LAYOUT.outward(Spot.NE), Bystanders()
    hand, pile = fan("2C 9H 5S 4D", 260 * way, way), fan("KS QH JC 10D 9C 8D", 130 * way, way)
    assert bystanders.without(hand, [], LAYOUT, 0) == []
    assert bystanders.without([*pile, *hand], pile[:-1], LAYOUT, 1) == pile


ROWS = Layout.around(0j, {Spot.N: -100j, Spot.E: 72, Spot.S: 100j, Spot.W: -72, Spot.NE: 72 - 100j})


def sorted_into_rows(cards, before=None):
    piles = sort_into_piles(cards, ROWS, before or {}, lambda points: all(abs(points.real) < 30), [])
    return {str(spot): names(pile) for spot, pile in piles.items() if pile}


def test_the_top_of_a_squeezed_row_belongs_to_the_spot_that_it_is_in_line_with():
    assert sorted_into_rows([lying("5H", -100j), lying("AC", 72 - 180j)]) == {"N": "5H", "NE": "AC"}


def test_a_fan_that_was_given_to_its_neighbour_goes_to_its_own_spot():
    cards = [lying("5H", -100j), lying("QD", 72 - 100j, ends=[1]), lying("JC", 72 - 124j)]
    assert sorted_into_rows(cards, {Spot.N: cards}) == {"N": "5H", "NE": "QD JC"}


def test_no_unread_cards_lead_on_from_a_card_that_shows_both_ends():
    assert sorted_into_rows([lying("5H", -100j), lying("9D", -200j, down=1)]) == {"N": "5H"}


def test_a_cross_is_a_game_and_the_cards_of_other_games_seldom_are():
    assert find_layout([lying(*each) for each in CROSS.items()], []).anchors[Spot.N] == -100j
    tables = {
        "poker": [75 * n for n in range(-2, 3)] + [x + y for x in (-36, 36) for y in (170j, -170j)],
        "blackjack": [at + step for at in (-130j, -170 + 90j, 140j, 170 + 90j) for step in (0, 18 + 14j)],
    }
    for places in tables.values():
        deals = (random.Random(seed).sample(DECK, len(places)) for seed in range(20))
        assert sum(bool(find_layout(list(map(lying, deal, places)), [260 - 190j])) for deal in deals) <= 2


def test_the_piles_are_found_at_any_turn_though_a_card_was_played_but_not_in_a_new_deal():
    known = Landmarks(
        {spot: [lying(*each)] for spot, each in zip(Spot, CROSS.items(), strict=False)}, LAYOUT, -1j, None
    )
    turn = rect(1.04, 2.2)
    now = [lying(name, at * turn + 50, 1j * turn / abs(turn)) for name, at in CROSS.items()]
    jump = known.jump_to([*now[:3], lying("6D", now[3].centre)])
    assert (jump.turn, jump.shift) == pytest.approx((turn, 50))
    assert known.jump_to([]) is None
    assert known.jump_to([lying(*each) for each in zip(("9S", "6H", "2C", "JD"), CROSS.values(), strict=True)]) is None
