"""The work that the watcher leaves out, and that it misses nothing by it."""

from itertools import pairwise

import cv2
import numpy as np
import pytest

from engine.moves import SPOTS, Spot
from tests.vision.table.watched_stage import CAMERA, WatchedStage, reader
from vision.frames import Frame
from vision.simulator import Setting, Stage
from vision.table.haste import Haste
from vision.table.miniature import is_near
from vision.table.motion_gate import Motion, MotionGate
from vision.table.piles.read_scheduler import ENOUGH, IN_HASTE, LOOKS, ReadScheduler
from vision.table.piles.sweep import Sweep
from vision.table.watcher import TableWatcher

CHECKS = np.dstack([(np.indices((1080, 1920)) // 25).sum(0) % 2 * 200 + 30] * 3).astype(np.uint8)


def test_the_gate_thins_out_a_swaying_table_and_lets_a_plain_arm_on_a_checked_cloth_through_at_once():
    gate = MotionGate(Frame(0, CHECKS))
    swaying = [gate.admit(Frame(n / 10, np.roll(CHECKS, n % 3 * 3, 1)), None) for n in range(1, 41)]
    assert Motion.MOVE not in swaying[20:]
    assert 1 <= swaying[20:].count(Motion.TREMOR) <= 2
    assert 3 <= sum(motion is not None for motion in swaying[20:]) <= 5
    arm = cv2.rectangle(CHECKS.copy(), (0, 400), (300, 540), (130, 130, 130), cv2.FILLED)
    assert gate.admit(Frame(4.1, arm), None) is Motion.MOVE


@pytest.mark.parametrize(("settled", "looks"), [(True, ENOUGH), (False, len(LOOKS))])
def test_a_pile_is_read_only_until_it_is_settled(settled, looks):
    schedule, others = ReadScheduler(0), set(SPOTS) - {Spot.N}
    schedule.changed([Spot.N])
    due = [schedule.due(n / 10, others, lambda _: settled, lambda _: 0, hurried=False) for n in range(45)]
    assert sum(bool(afresh or again) for afresh, again in due) == looks
    assert any(again.get(Spot.N) for _, again in due) != settled


def test_haste_puts_off_further_looks_but_never_the_first_and_no_frame_reads_every_pile():
    schedule = ReadScheduler(0)
    schedule.changed(SPOTS)
    due = [schedule.due(n / 10, set(), lambda _: True, lambda _: 0, hurried=True) for n in range(4)]
    assert [(len(afresh), again) for afresh, again in due] == [(IN_HASTE, {})] * 4
    assert set(schedule.due(0.7, set(), lambda _: True, lambda _: 0, hurried=True)[1]) == set(SPOTS)


def test_haste_puts_off_no_look_at_a_pile_that_may_hold_a_foul():
    schedule = ReadScheduler(0)
    assert schedule.due(0.1, set(), lambda spot: spot is not Spot.N, lambda _: 0, hurried=True)[1].keys() == {Spot.N}


def test_a_pile_under_a_passing_shadow_waits_to_be_read_unless_a_hand_comes():
    schedule = ReadScheduler(0)
    for spot in (Spot.N, Spot.E):
        schedule.was_shadow(spot, 1.0)
    schedule.looks_changed([Spot.N, Spot.E, Spot.S])
    schedule.changed([Spot.E])
    due = [schedule.due(t, set(), lambda _: True, lambda _: 0, hurried=False)[0] for t in (1.1, 1.5, 2.0)]
    assert due == [{Spot.E, Spot.S}, set(), {Spot.N}]


def test_the_foot_of_a_long_pile_is_read_again_only_when_it_is_doubted():
    table = WatchedStage()
    for move in ("8H>N", "7S>N", "6D>N"):
        table.stage.play(move)

    def foot_after_a_while():
        table.stage.wait(2)
        for frame in table.stage.frames():
            table.replay.show(frame)
        return table.replay.watcher.cards.piles[Spot.N][0].tracks[0]

    foot = foot_after_a_while()
    table.stage.play("5S>N")
    assert foot_after_a_while() is foot
    table.replay.watcher.look_again({Spot.N})
    assert foot_after_a_while() is not foot
    assert table.moves == "8H>N 7S>N 6D>N 5S>N"


def test_a_watcher_that_is_far_behind_tracks_half_of_the_frames_and_still_follows_the_game():
    table, tracked_at = WatchedStage(under="bodies forearms"), []
    for move in ("8H>N", "W>N"):
        table.stage.play(move)
    table.stage.draw()
    table.stage.wait(2)
    watcher = table.replay.watcher
    for frame in table.stage.frames():
        if tracked := watcher.tracker.track(frame, Haste.MUCH):
            tracked_at.append(frame.t)
            if sighting := watcher.observe(tracked, Haste.MUCH):
                table.replay.see(sighting)
    assert min(later - earlier for earlier, later in pairwise(tracked_at)) > 0.15
    assert (table.moves, table.faults()) == ("8H>N W>N end", [])


def test_the_sweep_finds_cards_with_no_help_from_the_people_net():
    stage = Stage(setting=Setting(camera=CAMERA))
    stage.deal("9S 6H QD 7C")
    stage.wait(10)
    watcher, sweep = TableWatcher(reader()), Sweep(reader())
    for frame in stage.frames():
        watcher.watch(frame)
        if leads := sweep.advance(watcher.view, colourless=False):
            break
    anchors = watcher.cards.projection.to_miniature(np.array([watcher.cards.layout.anchors[s] for s in SPOTS[:4]]))
    assert all(is_near(leads.where, at) for at in anchors.tolist())
    assert cv2.countNonZero(leads.where) < leads.where.size / 2
