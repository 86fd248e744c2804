"""Styles are learned on the fast rulebook, and must be recognised in rounds on the real one."""

from statistics import fmean

import numpy as np
import pytest

from engine.hints.arena import Entrant, play_rounds
from engine.hints.knowledge import tells_of
from engine.hints.strategies import STRATEGIES
from engine.hints.styles import PRIOR, Style, likely_styles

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
