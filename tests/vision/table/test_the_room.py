"""Light, tables, clutter and cameras, through pixels."""

from dataclasses import replace

import numpy as np
import pytest

from engine.moves import Spot
from tests.vision.table.watched_stage import CAMERA, WatchedStage
from vision.frames import Frame
from vision.simulator import Camera


def test_changes_of_light_are_no_moves():
    table = WatchedStage(surface="wood")
    table.stage.set_light(brightness=0.45, warmth=1, flicker=0.02)
    table.stage.play("8H>N")
    table.stage.fade(1.0, 2)
    table.stage.wait(2)
    table.stage.set_light(lamp=-300 + 200j, falloff=0.5, warmth=-0.5)
    table.stage.play("W>N end")
    assert table.watch().faults() == []


def test_darkness_is_named_and_the_round_goes_on_when_the_light_is_back():
    table = WatchedStage()
    table.stage.play("8H>N")
    table.stage.set_light(brightness=0.02)
    assert "too dark" in table.watch(5).advice
    table.stage.set_light(brightness=1)
    table.stage.wait(3)
    table.stage.play("W>N")
    assert (table.watch().faults(), table.advice) == ([], "")


@pytest.mark.parametrize(
    ("surface", "shift", "turn"), [("checked", 12 + 8j, 2), ("wood", 25 - 15j, -4), ("white", 70 + 40j, 14)]
)
def test_the_layout_is_found_again_after_a_bump(surface, shift, turn):
    table = WatchedStage(surface=surface)
    table.stage.play("8H>N KS>NE")
    table.stage.bump(shift, turn)
    table.stage.wait(2)
    table.stage.play("W>N KH>SW end")
    assert table.watch().faults() == []


def test_a_creeping_layout_is_followed():
    table = WatchedStage()
    table.stage.creep(45 + 20j, 12)
    table.stage.wait(12)
    table.stage.play("KS>NE 8H>N end")
    assert table.watch().faults() == []


@pytest.mark.parametrize("surface", ["felt", "wood", "white", "checked"])
def test_only_the_eight_spots_count(surface):
    table = WatchedStage(surface=surface, clutter=("mug", "chips", "phone", "cards"), camera=Camera(px_per_mm=1.45))
    table.stage.lay_hand("2C 9H KS", by="Bo")
    table.stage.lay_stray("N", "back")
    table.stage.wait(1)
    table.stage.lift_stray("N")
    table.stage.play("8H>N end")
    assert table.watch().faults() == []


def test_a_card_in_two_places_is_a_question_and_no_foul():
    table = WatchedStage()
    table.stage.lay_stray("N", "6H")
    assert (table.watch(5).fouls, table.moves) == ([], "")
    assert table.questions == ["What happened at the marked pile? N"]


def test_glare_over_a_pile_is_named_and_is_no_move():
    table = WatchedStage()
    table.stage.play("8H>N")
    table.stage.glare("N", radius=110)
    assert "glare on the pile at the top as the camera sees it" in table.watch(5).advice
    table.stage.glare(None)
    assert (table.watch().moves, table.fouls, table.replay.game.question) == ("8H>N", [], None)


def test_a_joker_in_the_deal_is_said_to_be_unreadable():
    table = WatchedStage(deal=None)
    table.stage.deal("9S 6H QD 7C", joker="E")
    assert "cannot read the card at the right as the camera sees it" in table.watch(3).advice
    assert table.round is None


@pytest.mark.parametrize(
    ("camera", "advice"),
    [
        (replace(CAMERA, px_per_mm=0.95), "too small"),
        (replace(CAMERA, blur=3.5), "blurred"),
        (replace(CAMERA, centre=-235j), "out of the picture"),
        (replace(CAMERA, centre=620), "No cards in view"),
    ],
)
def test_a_poor_view_is_named(camera, advice):
    assert advice in WatchedStage(camera=camera).watch(2).advice


def test_a_round_that_is_under_way_is_read_and_asked_about():
    table = WatchedStage(deal=None)
    piles = {"N": "9S 8H 7C", "E": "4D", "S": "JC 10H", "W": "2S", "NE": "KS QH", "SW": "KD"}
    table.stage.join(piles, hands=(3, 5, 4), turn="Bo")
    table.watch(3)
    assert {spot: table.pile(spot) for spot in piles} == piles
    assert table.questions == ["This round has already begun. Whose turn is it?"]


@pytest.mark.parametrize("camera", [Camera(size=(1080, 1920), px_per_mm=1.6), Camera(size=(3840, 2160), px_per_mm=3)])
def test_portrait_and_4k_pictures(camera):
    table = WatchedStage(camera=camera)
    table.stage.play("8H>N end")
    assert table.watch(1).faults() == []


def test_spots_can_be_placed_by_hand():
    table = WatchedStage(deal=None)
    table.stage.join({"N": "9S", "NE": "KS"}, hands=(3, 5, 4), turn="Bo")
    assert table.watch().statuses[-1].lost
    table.replay.watcher.place((640, 540), (640, 380))
    assert {str(index.card) for index in table.watch().replay.watcher.indices(Spot.NE)} == {"KS"}
    table.stage.sweep_up()
    assert table.watch(3).statuses[-1].found


def test_a_crop_shows_the_pile_and_never_the_arm_over_it():
    table = WatchedStage("Ann Bo")
    clear = table.watch(3).replay.watcher.snapshot(Spot.N).pixels
    table.stage.rest("N", 10, meanwhile=True, by="Bo")
    table.watch(4)
    assert Spot.N in table.statuses[-1].hidden
    assert np.array_equal(table.replay.watcher.snapshot(Spot.N).pixels, clear)
    assert np.median(clear) > 150


def test_a_camera_that_changes_size_or_clock_starts_afresh():
    table = WatchedStage()
    assert table.replay.watcher.watch(Frame(0.0, np.zeros((48, 64, 3), np.uint8))) is None
    table.stage.wait(2)
    table.stage.play("8H>N")
    assert table.watch().moves == "8H>N"
