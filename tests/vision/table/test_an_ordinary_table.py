"""People in the picture, cameras that move or tilt, cards laid any way and faults of the picture, through pixels."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.table.watched_stage import CAMERA, WatchedStage
from vision.frames import Frame
from vision.simulator import Camera, Colours

WIDE = Camera(size=(1440, 1080))


@pytest.mark.parametrize(
    "conditions",
    [
        "bodies heads held-cards forearms sway",
        "hand-held lopsided slid",
        "tilt wide-lens bent-elbows",
        "wide stock-aside tossed",
        "tight curved-fans auto-exposure",
        "rows two-hands bands",
        "small-cards mirrored",
    ],
)
def test_plays_a_draw_and_a_foul_are_called_as_on_a_tidy_table(conditions):
    table = WatchedStage(camera=WIDE, under=conditions, seed=1)
    for move in ("8H>N", "KS>NE", "W>N", "end", "3H>E"):
        table.stage.play(move)
    assert (table.watch(2.5).faults(), table.fouls) == ([], ["Bo 3H>E wrong-rank"])
    assert not any(status.lost for status in table.statuses)


def test_people_who_are_there_from_the_first_frame_hide_no_pile():
    table = WatchedStage(camera=WIDE, under="bodies held-cards forearms", seed=2).watch(2)
    assert {status.hidden for status in table.statuses} == {frozenset()}
    assert table.replay.watcher.fingertips()


def test_moving_the_stock_is_no_draw_and_draws_are_seen_where_it_then_lies():
    table = WatchedStage(camera=WIDE)
    table.stage.draw()
    table.stage.move_stock()
    assert table.watch().moves == "end"
    table.stage.draw()
    assert (table.watch().moves, table.faults()) == ("end end", [])


@pytest.mark.parametrize(
    ("condition", "advice"),
    [("no-colour", "no colour"), ("swapped-colours", "colours are false"), ("four-colour", "colours are false")],
)
def test_ink_that_cannot_be_trusted_is_named_and_accuses_nobody(condition, advice):
    table = WatchedStage(under=condition)
    for move in ("8H>N", "W>N", "JC>S", "5C>E"):
        table.stage.play(move)
    assert table.watch(3).fouls == []
    assert advice in table.advice


def test_colour_that_goes_in_mid_round_is_named_and_accuses_nobody():
    table = WatchedStage()
    table.stage.set_camera(colours=Colours.GREY)
    table.stage.play("8H>N")
    assert table.watch(3).fouls == []
    assert "no colour" in table.advice


@pytest.mark.parametrize(
    ("camera", "advice"), [(replace(CAMERA, tilt=55j), "tilted"), (replace(CAMERA, exposure=6), "over-exposed")]
)
def test_a_camera_beyond_its_limits_is_named(camera, advice):
    assert advice in WatchedStage(camera=camera).watch(3).advice


@pytest.mark.parametrize("mishap", [{"centre": 900}, {"blur": 7}, {"px_per_mm": 0.5}, {"exposure": 12}])
def test_a_table_that_is_lost_is_said_to_be_within_five_seconds_and_is_found_again(mishap):
    table = WatchedStage()
    table.stage.play("8H>N")
    table.watch(1).stage.set_camera(**mishap)
    status = table.watch(4.8).statuses[-1]
    assert status.lost
    assert status.advice
    table.stage.set_camera(**{name: getattr(CAMERA, name) for name in mishap})
    table.stage.wait(4)
    table.stage.play("W>N")
    assert (table.watch().moves, table.fouls, table.advice) == ("8H>N W>N", [], "")


def test_a_hand_over_the_lens_is_said_within_five_seconds():
    table = WatchedStage()
    table.stage.wait(4.8)
    for frame in table.stage.frames():
        table.replay.show(Frame(frame.t, np.full_like(frame.pixels, (70, 90, 150))))
    assert table.replay.watcher.status.lost
    assert table.advice
    assert table.moves == ""
