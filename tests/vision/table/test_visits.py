"""Whose card it is, when a hand rests nearby or frames are lost. The pile's new card lies at 0."""

from itertools import count

import pytest

from engine.cards import Card
from engine.moves import SPOTS, Spot
from tests.engine.referee.sighted_table import SKIN, reading
from tests.vision.table.watched_stage import WatchedStage
from vision.table.observations.arms import ArmSight, Pointer
from vision.table.observations.visit import UNTOLD, Step, Visit
from vision.table.observations.visits import Visits
from vision.table.piles.pile_watcher import Look

MIDDLE = 150


def visit(began, places, *, in_lane=False):
    far = dict.fromkeys((*SPOTS, None), 200.0)
    path = [Step(began + n / 10, complex(at), far | {Spot.W: 200.0 * (not in_lane)}) for n, at in enumerate(places)]
    return Visit(0, path, MIDDLE, [ArmSight(Pointer(0.0, 0.3), (SKIN, SKIN))], real=True)


def doers(*hands, lapse_ended=0.0, card=None):
    visits = Visits(count())
    visits._visits, visits.lapse_ended = list(hands), lapse_ended
    visits.note_look(Look(Spot.W, True, 0j, card, 10.3), 11.0)
    return [hand for hand in hands if hand.changed]


def test_a_toss_outbids_a_hand_that_rests_further_out_in_the_piles_lane():
    resting, tossing = visit(10, [-220] * 10, in_lane=True), visit(10.2, [600, 300, 60, 250])
    assert doers(resting, tossing) == [tossing]


@pytest.mark.parametrize(
    ("places", "lapse_ended", "credited"),
    [
        ([200, 280, 450], 0.0, True),
        ([200, 280, 450], 10.9, False),
        ([300, 80, 450], 10.9, True),  # it had only just been there
        ([450, 280, 200], 10.9, True),  # it was on its way in
    ],
)
def test_a_hand_that_was_leaving_gets_no_card_that_came_while_frames_were_lost(places, lapse_ended, credited):
    assert bool(doers(visit(10, places), lapse_ended=lapse_ended)) == credited


@pytest.mark.parametrize("arrived", [False, True])
def test_a_hand_that_hardly_moves_gets_a_tossed_card_only_if_it_has_just_come(arrived):
    hand = visit(10.3, [210, 170, 210])
    hand.arrived = arrived
    assert bool(doers(hand)) == arrived


@pytest.mark.parametrize("showed_it", [False, True])
def test_a_hand_that_had_gone_before_frames_were_lost_gets_only_a_card_that_it_showed(showed_it):
    card, hand = reading(Card.parse("5S"), True), visit(10, [450, 280, 100])
    hand.ended_at = 10.3
    hand.show(10.1, [card] * showed_it)
    assert bool(doers(hand, lapse_ended=10.9, card=card)) == showed_it


def test_no_visit_is_reported_before_one_that_ended_earlier():
    visits, waiting, later = Visits(count()), visit(10, [300, 0]), visit(10.2, [300, 100])
    waiting.covered, waiting.ended_at = {Spot.W}, 10.2
    later.number, later.covered, later.ended_at = 1, {Spot.N}, 10.4
    visits._visits = [waiting, later]
    assert [reach.left for reach in visits.report(1j, {Spot.W}, 10.4)] == [False, False]
    assert [(reach.left, reach.gone) for reach in visits.report(1j, set(), 10.5)] == [(True, 0.3), (True, 0.1)]


def test_a_hand_that_is_first_found_at_a_far_pile_is_not_from_the_far_side():
    assert abs(visit(10, [-100, -100, 100]).pointer.direction) < 0.1


@pytest.mark.parametrize(
    ("places", "again"), [([300, 0, 150, 250], False), ([300, 0, 250, 150], True), ([300, 0, 40, -100], False)]
)
def test_a_hand_that_goes_back_for_another_card_sets_out_on_another_visit(places, again):
    hand = visit(10, places)
    hand.change(Spot.W, 0j, reading(Card.parse("5S"), True), 10, 10.15)
    assert hand.sets_out_again == again


def test_a_draw_whose_frames_were_lost_is_left_open_and_not_denied():
    table = WatchedStage()
    table.stage.draw()
    table.stage.wait(2)
    watcher, lost_until = table.replay.watcher, None
    for frame in table.stage.frames():
        if lost_until is None or frame.t > lost_until:
            table.replay.show(frame)
        if lost_until is None and any(abs(at - watcher.outlines()[None].mean()) < 280 for at in watcher.fingertips()):
            lost_until = frame.t + 0.9
    assert max(reach.draw for sighting in table.sightings for reach in sighting.reaches) >= UNTOLD
