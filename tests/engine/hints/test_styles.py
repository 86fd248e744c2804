"""Styles are learned on the fast rulebook, and must be recognised in rounds on the real one."""

from statistics import fmean

import numpy as np
import pytest

from engine.hints.advice import advise
from engine.hints.arena import Entrant, play_rounds
from engine.hints.knowledge import outlook_of, tells_of
from engine.hints.strategies import STRATEGIES
from engine.hints.styles import PRIOR, Style, likely_styles
from engine.moves import EndTurn
from tests.engine.rounds import holding

SEATED = np.array([[True, True, False]])


@pytest.mark.parametrize(
    ("name", "style"),
    [("greedy", Style.GREEDY), ("hoarder", Style.HOARDER), ("random", Style.RANDOM), ("hint", Style.SHREWD)],
)
def test_a_players_style_is_told_from_their_moves(name, style):
    entrants = [Entrant("Ann", STRATEGIES[name]), *(Entrant(other, STRATEGIES["hoarder"]) for other in ("Bo", "Cy"))]
    chances = []
    for outcome in play_rounds(entrants, 8, seed=1):
        evidence = tells_of(outcome.match).evidence[outcome.match.players.index("Ann")]
        chances.append(likely_styles(evidence[None, None], SEATED[:, :1])[0, 0, style])
    assert fmean(chances) > 0.5  # twice the prior


def test_before_a_move_every_opponent_is_anybody():
    styles = likely_styles(np.zeros((1, 3, len(Style)), np.float32), SEATED)[0]
    assert styles == pytest.approx(np.array([PRIOR, PRIOR, 0 * PRIOR]))


def test_one_opponents_style_makes_it_likelier_in_another():
    evidence = np.zeros((1, 3, len(Style)), np.float32)
    evidence[0, 0, Style.GREEDY] = 500
    first, second, _ = likely_styles(evidence, SEATED)[0, :, Style.GREEDY]
    assert PRIOR[Style.GREEDY] < second < first == pytest.approx(1)


def passed(times):
    """Ann holds a red 8, which fits."""
    return holding("8H 2C 2D 5S 5C JS JC", "N=9S E=4H S=KD W=7H", then="Ann: end\nBo: end\n" * times + "hands: Ann=7")


def test_by_the_third_turn_a_hint_plays_a_card_if_the_other_may_be_shrewd():
    assert [outlook_of(*passed(times)).must_play_a_card[0] for times in range(3)] == [False, False, True]
    assert advise(*passed(2)).moves != (EndTurn(),)


def test_the_chance_rises_as_a_player_proves_to_hoard():
    match, hand = passed(0)
    assert advise(match, hand).chance < advise(*passed(8)).chance
