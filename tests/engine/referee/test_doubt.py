"""The referee doubts its own picture before it doubts the players."""

from dataclasses import replace

import pytest

from engine.cards import Card, parse_cards
from engine.events import SetHand
from engine.moves import SPOTS, Spot
from engine.referee import Sighting
from tests.engine.referee.noisy_rounds import NoisyRound
from tests.engine.referee.sighted_table import SightedTable, reading


def restarted(table, fan="open"):
    """The same match under a referee that has seen none of it."""
    after = SightedTable(" ".join(table.match.players), fan=fan)
    after.match = table.match
    return after


@pytest.mark.parametrize("fan", ["open", "ends", "squared"])
def test_a_wrong_card_that_was_laid_during_a_power_cut_is_no_run_of_plays_and_no_win(fan):
    before = SightedTable("Ann Bo").deal()
    before.overrule(before.match.apply(SetHand(0, 5)))
    table = restarted(before, fan).set_out(N="9S", E="6H", S="KD", W="7C", NE="9C")
    table.look(seconds=40)
    assert (table.moves, table.round.winner) == ("", None)
    assert table.questions == ["What happened at the marked pile? NE"]


def test_a_play_made_out_of_sight_is_caught_up_within_three_seconds():
    table = SightedTable().deal()
    table.look(seconds=5)
    table.t += 20
    table.piles[Spot.N] += parse_cards("8H")
    table.look(SPOTS, 3, after_gap=True)
    assert (table.moves, table.fouls) == ("8H>N", [])


def test_after_a_gap_the_watcher_is_asked_to_read_every_spot_afresh():
    table = SightedTable().deal()
    assert table.referee.observe(table.match, Sighting(table.t + 9, {}, after_gap=True)).look_again == SPOTS


def test_a_picture_with_no_colour_accuses_nobody():
    table = SightedTable().deal()
    table.spoilt, table.misread = True, {"6H": "6S", "KD": "KC", "8H": "8C", "5D": "5S"}
    for moves in ("8H>N", "5C>E end", "7S>N"):
        table.play(moves, pause=6)
    assert table.fouls == []
    assert table.moves.endswith("7S>N") or table.referee.question


@pytest.mark.parametrize(("late", "fouls", "questions"), [(1.0, ["Ann 2D>N wrong-rank"], 0), (2.5, [], 1)])
def test_a_referee_that_is_far_behind_the_table_asks_about_a_foul_and_does_not_call_it(late, fouls, questions):
    table = SightedTable().deal()
    table.late = late
    table.play("2D>N", pause=6)
    assert (table.fouls, len(table.questions)) == (fouls, questions)


def test_one_reading_votes_once_however_often_it_is_handed_over():
    table = SightedTable().deal()
    table.play("8H>N", pause=8)
    table.misread = {"6H": "2S"}
    table.look([Spot.E], 0.05)
    once, views = dict(table.referee.posterior), table.sightings[-1].piles
    for tenth in range(1, 10):
        copies = {spot: replace(view) for spot, view in views.items()}
        table.referee.observe(table.match, Sighting(table.t + tenth / 10, copies))
    assert table.referee.posterior == pytest.approx(once)


def test_a_pile_in_doubt_is_read_again_before_anybody_is_asked():
    table = SightedTable().deal()
    table.play("8H>N", pause=8)
    table.misread, table.looked_again = {"6H": "2S"}, []
    table.look([Spot.E], 1.5)
    table.misread = {}
    table.look((), 8)
    assert (table.looked_again, table.questions, table.pile("E")) == ([Spot.E], [], "6H")


def test_a_second_open_card_is_a_foul_only_if_a_hand_brought_it():
    def beside_the_nine():
        table = SightedTable().deal()
        table.misread = {"9S": [reading(Card.parse("9S"), True)]}
        return table

    stray = beside_the_nine()
    stray.misread["9S"].append(reading(Card.parse("2D"), True))
    stray.look([Spot.N], 5)
    assert (stray.fouls, stray.pile("N")) == ([], "9S")

    tossed = beside_the_nine()
    tossed.play("2D>N", pause=4)
    assert tossed.fouls == ["Ann 2D>N wrong-rank"]


def test_a_dealt_card_whose_ends_read_differently_is_one_card():
    table = SightedTable()
    table.misread = {"9S": [reading(Card.parse("9S"), False), reading(Card.parse("6S"), False, certainty=0.98)]}
    table.deal().play("8H>N")
    assert (table.pile("N"), table.fouls, table.questions) == ("9S 8H", [], [])


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_round_with_the_cameras_errors_is_followed_to_its_end_with_no_false_alarm(seed):
    counts = NoisyRound(seed).play()
    assert (counts["false_alarms"], counts["wrong_winners"], counts["stuck"]) == (0, 0, 0)
    assert counts["caught"] >= counts["fouls"] - 1
