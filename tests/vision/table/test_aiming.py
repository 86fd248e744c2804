"""Mounts whose true height is known: a Module 3 at 1080p sees 73 cm from one metre."""

from functools import cache
from itertools import islice
from math import radians, tan

import cv2
import numpy as np
import pytest

from engine.moves import Spot
from firmware.cameras import PacedFrames
from firmware.doctor import sight
from firmware.settings import Settings
from tests.vision.table.watched_stage import WatchedStage
from vision.frames import Frame
from vision.reader import CardReader
from vision.simulator import Camera
from vision.table.advice import COARSE, FROZEN
from vision.table.aiming import BARE, ENOUGH, ROOM, aim_of
from vision.table.geometry import heading
from vision.table.watcher import TableWatcher

VIEW = 66


def mount(height, size=(1920, 1080), **more):
    return Camera(size, max(size) / 2 / tan(radians(VIEW / 2)) / height, **more)


def watcher_under(camera, deal="9S 6H QD 7C"):
    table = WatchedStage(camera=camera, deal=None)
    table.stage.deal(deal)
    for frame in table.stage.frames():
        table.replay.show(frame)
        if table.replay.watcher.cards:
            break
    return table.replay.watcher


@cache
def aim_under(camera):
    return aim_of(watcher_under(camera), VIEW)


def has_room(camera):
    return camera.sees([ENOUGH * ROOM * heading(bearing) for bearing in range(0, 360, 15)])


def test_a_mount_that_is_28_cm_too_low_is_told_so_and_is_well_once_raised():
    aim = aim_under(mount(720))
    assert aim.advice == ("Raise the camera by about 30 cm, or long piles will run out of the picture.",)
    assert (aim.cut >= {Spot.N, Spot.S}, aim.cut & {Spot.E, Spot.W}, aim.arrow) == (True, set(), None)
    raised = mount(720 + aim.rise)
    assert (has_room(raised), aim_under(raised).advice, aim_under(raised).cut) == (True, (), set())


def test_a_mount_that_is_too_high_is_lowered_but_keeps_its_room():
    aim = aim_under(mount(1300))
    assert aim.advice[0].startswith("Lower the camera by about 25 cm.")
    assert has_room(mount(1300 + aim.rise))


@pytest.mark.parametrize(
    ("camera", "towards"),
    [
        (mount(1000, centre=120j), "9 of spades"),
        (mount(1000, (1080, 1920), centre=-120, mirrored=True), "6 of hearts"),
    ],
    ids=["wide", "upright and mirrored"],
)
def test_a_mount_that_is_to_one_side_is_moved_towards_a_card(camera, towards):
    aim = aim_under(camera)
    assert [said.partition(",")[0] for said in aim.advice] == [
        f"Move the camera about 10 cm towards the side with the {towards}"
    ]
    assert aim.arrow[1] == pytest.approx(camera.pixel(0j), abs=15)


def test_a_picture_that_cannot_hold_both_is_not_sent_up_and_down():
    aim = aim_under(mount(680, (1280, 720)))
    assert (aim.advice, aim.rise) == ((COARSE,), 0)


def test_spots_that_are_placed_on_bare_table_are_not_well():
    table = WatchedStage(deal=None)
    table.replay.watcher.place((640, 540), (640, 380))
    aim = aim_of(table.watch(0.8).replay.watcher)
    assert (table.replay.watcher.status.found, aim.advice, aim.lanes) == (True, (BARE,), {})


def test_the_doctor_gives_the_same_advice(monkeypatch):
    table = WatchedStage(camera=mount(690), deal=None)
    table.stage.deal("9S 6H QD 7C")
    frames = islice(table.stage.frames(), 8)
    monkeypatch.setattr(sight, "open_camera", lambda *_: PacedFrames(frames, "table", speed=100, keep_all=True))
    *_, view = sight.check_camera("auto", Settings())
    assert (view.state, view.detail[:25]) == ("warning", "Raise the camera by about")


@pytest.mark.parametrize(
    "camera", [Camera((640, 360), 1.1), Camera((400, 300), 1.1)], ids=["360p", "a card is a third"]
)
def test_a_small_picture_is_told_to_be_larger_first_and_never_to_come_closer(camera):
    advice = aim_under(camera).advice
    assert (advice[0], [said for said in advice if "Lower" in said]) == (COARSE, [])


def test_an_apps_grey_notice_is_not_taken_for_night_mode():
    notice, watcher, said = np.full((240, 320, 3), 110, np.uint8), TableWatcher(CardReader()), set()
    cv2.putText(notice, "Connection lost", (30, 120), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2)
    for tick in range(60):
        watcher.watch(Frame(tick / 5, notice))
        said.update(watcher.status.advice)
    assert (watcher.status.advice, [each for each in said if "night mode" in each]) == ((FROZEN,), [])
