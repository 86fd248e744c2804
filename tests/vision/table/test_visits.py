"""Whose card it is, when a hand rests nearby or frames are lost. The pile's new card lies at 0."""

from itertools import count

import pytest

from engine.moves import SPOTS, Spot
from tests.vision.table.watched_stage import WatchedStage
from vision.table.observations.visit import UNTOLD, Step, Visit
from vision.table.observations.visits import Visits
from vision.table.piles.pile_watcher import Look

MIDDLE = 150


def visit(began, places, *, in_lane=False):
    far = dict.fromkeys((*SPOTS, None), 200.0)
    path = [Step(began + n / 10, complex(at), far | {Spot.W: 200.0 * (not in_lane)}) for n, at in enumerate(places)]
    return Visit(0, path, MIDDLE, real=True)


def doers(*hands, lapse_ended=0.0):
    visits = Visits(count())
    visits._visits, visits.lapse_ended = list(hands), lapse_ended
    visits.note_look(Look(Spot.W, True, 0j, None, 10.3), 11.0)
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
