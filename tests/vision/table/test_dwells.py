"""From the places of a hand, ten times a second, to its halts and its draw."""

import pytest

from engine.moves import Spot
from vision.table.observations.draws import LIKELY, SEEN, TOUCHED, chance_of_draw
from vision.table.observations.dwells import Step, dwells_of

PILES = {Spot.N: -110j, Spot.E: 100 + 0j, Spot.S: 110j}
NO, YES = 0.01, 0.99


def path(places, backs=()):
    def spots(at):
        return frozenset(spot for spot, pile in PILES.items() if abs(at - pile) < 50)

    backs = [NO] * (len(places) - len(backs)) + list(backs)
    return [Step(n / 10, at, spots(at), back) for n, (at, back) in enumerate(zip(places, backs, strict=True))]


def halted_at(places):
    return [sorted(dwell.spots) for dwell in dwells_of(path(places))]


def test_a_hurried_hand_halts_where_it_turns_back():
    assert halted_at([500, 380, 230, 105, 190, 340, 500]) == [[Spot.E]]


def test_a_slow_hand_does_not_halt_at_the_piles_that_it_crosses():
    there = [1j * y for y in range(230, -111, -20)]
    assert halted_at([*there, -110j, -110j, *there[::-1]]) == [[Spot.N]]


def test_a_second_card_on_one_pile_lengthens_its_halt():
    one, two = (dwells_of(path([400, 250, *there, 250, 400])) for there in ([100] * 3, [100] * 3 + [112, 125, 125]))
    assert len(one) == len(two) == 1
    assert two[0].until - two[0].since > one[0].until - one[0].since + 0.25


@pytest.mark.parametrize(
    ("backs", "chance"),
    [
        ((YES, YES, YES, YES), SEEN),
        ((YES, YES, NO, NO), SEEN),  # lost over a cloth of its own colour
        ((NO, NO, NO, NO), TOUCHED),
        ((YES, YES, YES, NO, NO, NO), TOUCHED),  # the top card was only nudged
        ((YES,) * 10, LIKELY),  # the hand came with its own cards face down
    ],
)
def test_a_draw_is_a_back_that_leaves_the_stock(backs, chance):
    steps = path([-400, -250, -100, -10, 0, 0, -15, -90, -230, -400], backs)
    assert chance_of_draw(steps, dwells_of(steps)) == chance


def test_crossing_the_stock_is_not_even_a_touch():
    steps = path([-400, -260, -130, -10, 80, 100, 100, 80, -10, -130, -260])
    assert chance_of_draw(steps, dwells_of(steps)) == 0
