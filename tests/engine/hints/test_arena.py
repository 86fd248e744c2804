from random import Random

import pytest

from engine.hints.arena import Entrant, play_rounds, wilson_interval
from engine.hints.strategies import STRATEGIES, greedy, hoarder
from engine.moves import EndTurn, parse_move
from tests.engine.rounds import RULE_SETS, holding


def table(*names):
    return [Entrant(f"{name} {seat}", STRATEGIES[name]) for seat, name in enumerate(names)]


def turn(strategy, *position, **options):
    return " ".join(map(str, strategy(*holding(*position, **options), Random(0))))


def test_greedy_plays_kings_then_piles_then_builds_then_its_highest_card():
    assert turn(greedy, "2D 6H 10D KS", "N=8H E=7C S=4S W=4C") == "KS>NE E>N 6H>N 10D>E end"


def test_the_hoarder_waits_until_it_can_go_out():
    piles = "N=8H E=KC S=4S W=4C"
    assert turn(hoarder, "7C KS 9D", piles) == "end"
    assert turn(hoarder, "7C KS", piles) == "KS>NE 7C>N"
    assert turn(hoarder, "7C KS 9D", piles, rules="forced-kings") == "KS>NE end"
    assert turn(hoarder, "7C KS 9D", piles, stock=0) == "KS>NE 7C>N end"


def test_seats_rotate_and_a_seed_repeats():
    first, again, other = (list(play_rounds(table("greedy", "random", "hoarder"), 3, seed)) for seed in (1, 1, 2))
    assert [outcome.match.players[0] for outcome in first] == ["greedy 0", "random 1", "hoarder 2"]
    assert first == again != other


@pytest.mark.parametrize("rules", RULE_SETS[1:6] + RULE_SETS[-1:], ids=str)
def test_the_built_in_players_keep_to_every_rule(rules):
    names = list(STRATEGIES)
    for outcome in (*play_rounds(table(*names[:4]), 2, 0, rules), *play_rounds(table(*names[2:]), 2, 0, rules)):
        assert (outcome.forfeits, outcome.match.fouls, outcome.match.round.over) == ({}, (), True)


def test_hints_beat_greedy():
    assert sum(outcome.winner == "hint 0" for outcome in play_rounds(table("hint", "greedy"), 24, 0)) >= 19


@pytest.mark.parametrize("better", ["careful", "greedy"])
def test_the_beginner_is_clearly_weaker(better):
    wins = sum(outcome.winner == f"{better} 0" for outcome in play_rounds(table(better, "beginner"), 40, 0))
    assert wilson_interval(wins, 40)[0] > 0.5


def test_a_table_of_hints_finishes():
    assert all(outcome.winner for outcome in play_rounds(table("hint", "hint", "hint"), 3, 0))


def test_players_who_only_pass_end_with_no_winner():
    (outcome,) = play_rounds([Entrant(name, lambda *_: [EndTurn()]) for name in "ab"], 1, 0)
    assert (outcome.winner, outcome.match.round.over, len(outcome.match.moves)) == (None, True, 34 + 4)


@pytest.mark.parametrize("players", [2, 3])
def test_an_illegal_move_forfeits_the_round(players):
    cheat = Entrant("cheat", lambda *_: [parse_move("NE>N")])
    for outcome in play_rounds([cheat, *table(*["greedy"] * (players - 1))], 6, 1):
        assert "NE>N is illegal" in outcome.forfeits["cheat"]
        assert outcome.winner != "cheat"
        assert players > 2 or outcome.winner == "greedy 0"


def test_wilson_intervals():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
