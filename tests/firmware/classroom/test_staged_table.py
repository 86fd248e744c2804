"""The staged table: moves go through the real pipeline as pixels."""

from base64 import b64decode
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from engine.fouls import Reason
from engine.moves import parse_move
from engine.record import read_record
from firmware.classroom import staged_table
from firmware.classroom.film import CHANGED, FINGERTIPS, PERSON
from firmware.classroom.staged_table import TakeJob
from firmware.classroom.staging import FOULS, choose_shot, opening
from vision.reader import CardReader
from vision.simulator import DEMO_SETTING, StageError
from vision.table.geometry import transformed
from webui.classroom.ports import Order, Pick

START = "players: Ann, Bo\ndeal: N=9S E=6H S=KD W=7C"
ASKEW = {"tilt": 30, "sway": 8}


def take(wish, record=None, player=None, **dials):
    return TakeJob(Order(0, 0, record and read_record(record), wish, player, dials)).run()


@cache
def eight_on_nine(**dials):
    return take(parse_move("8H>N"), START, **dials)


def picture(text):
    return cv2.imdecode(np.frombuffer(b64decode(text), np.uint8), cv2.IMREAD_UNCHANGED)


def chance_of_red_eight(made):
    return max((i["presence"] * i["ranks"][7] * i["red"] for i in made["indices"] if i["spot"] == "N"), default=0)


def test_a_legal_move_leaves_its_trace_at_every_step():
    made = eight_on_nine()
    assert {index["card"] for index in made["indices"] if index["confidence"] > 0.9} >= {"8H", "6H", "KD", "7C"}
    best, *others = made["explanations"]
    assert ([call["move"] for call in best["calls"]], best["chance"] > 0.99) == (["8r>N"], True)
    assert [] in [each["calls"] for each in others]
    assert made["verdict"]["calls"] == [{"player": "Ann", "move": "8H>N", "foul": None}]
    assert (made["pins"]["foul"], made["pins"]["last_sound"]) == ("off", "play")
    assert made["staged"]["next_table"]["piles"]["N"] == ["9S", "8H"]


def test_the_arm_its_fingertips_and_the_card_that_it_left_are_marked():
    made = eight_on_nine()
    north = np.mean(next(pile["outline"] for pile in made["piles"] if pile["spot"] == "N"), axis=0)

    def marked(moment, colour):
        overlay = picture(moment["people"])
        return np.argwhere((overlay == colour).all(axis=2))[:, ::-1] * made["size"][0] / overlay.shape[1]

    def mm_from_north(pixels):
        return np.linalg.norm(pixels.mean(axis=0) - north) / made["plane"]["px_per_mm"]

    assert len(marked(max(made["film"], key=lambda moment: moment["covered"]), PERSON)) > 5000
    assert min(mm_from_north(marked(moment, FINGERTIPS)) for moment in made["film"] if moment["hands"]) < 70
    assert mm_from_north(marked(made["film"][-1], CHANGED)) < 50


@pytest.mark.parametrize("dials", [{}, ASKEW], ids=str)
def test_the_cards_are_sorted_into_piles_whose_outlines_hold_their_indices(dials):
    made = eight_on_nine(**dials)
    piles = {pile["spot"]: pile for pile in made["piles"] if pile["cards"]}
    assert {spot: pile["cards"][-1] for spot, pile in piles.items()} == {"N": "8H", "E": "6H", "S": "KD", "W": "7C"}
    assert piles["N"]["cards"] == ["9S", "8H"]
    for index in (index for index in made["indices"] if index["confidence"] > 0.9):
        assert cv2.pointPolygonTest(np.array(piles[index["spot"]]["outline"]), (index["x"], index["y"]), False) > 0
    assert np.mean(made["stock"], axis=0) == pytest.approx(np.divide(made["size"], 2), abs=40)


def test_a_swaying_camera_is_measured_and_its_picture_held_still():
    assert max(moment["moved"] for moment in eight_on_nine()["film"]) < 1
    film = eight_on_nine(**ASKEW)["film"]
    furthest = max(film, key=lambda moment: moment["moved"])
    assert 10 < furthest["moved"] < 50

    def shift(kind):
        first, later = (np.float32(picture(moment[kind])[40:-40, 40:-40, 1]) for moment in (film[0], furthest))
        return np.hypot(*cv2.phaseCorrelate(first, later)[0])

    assert shift("steadied") < 1 < 4 < shift("picture")


@pytest.mark.parametrize("dials", [{}, ASKEW], ids=str)
def test_the_grid_is_of_true_squares_on_the_table_and_the_tilt_is_told(dials):
    plane, tilt = eight_on_nine(**dials)["plane"], dials.get("tilt", 0)
    assert plane["tilt"] == pytest.approx(tilt, abs=8)
    to_table = np.linalg.inv(replace(DEMO_SETTING.camera, tilt=-1j * tilt).matrix)
    lines = transformed(to_table, np.array(plane["grid"]) @ (1, 1j))
    assert np.abs(np.diff(lines[4:11, 4:11])) == pytest.approx(plane["square_mm"], rel=0.1)


def reads_as(crop):
    padded = cv2.copyMakeBorder(picture(crop["crop"]), 40, 40, 40, 40, cv2.BORDER_REPLICATE)
    return [
        str(found.card) for found in CardReader().read_region(padded, 15) if abs((found.angle + 180) % 360 - 180) < 12
    ]


def test_a_crop_shows_upright_the_card_that_it_is_said_to_be():
    assert "8H" in reads_as(next(crop for crop in reversed(eight_on_nine(**ASKEW)["crops"]) if crop["card"] == "8H"))


def test_a_mirrored_camera_gives_the_same_crops(monkeypatch):
    def sevens(made):
        return [picture(crop["crop"])[:26, 6:-6, 1].ravel() for crop in made["crops"] if crop["card"] == "7C"]

    plain = sevens(eight_on_nine())[0]
    mirrored = replace(DEMO_SETTING, camera=replace(DEMO_SETTING.camera, mirrored=True))
    monkeypatch.setattr(staged_table, "DEMO_SETTING", mirrored)
    made = take(parse_move("8H>N"), START)
    assert made["plane"]["mirrored"]
    assert min(np.corrcoef(plain, seven)[0, 1] for seven in sevens(made)) > 0.8


@pytest.mark.parametrize("reason", [reason for reason in FOULS if reason is not Reason.CARD_ON_TABLE])
def test_each_kind_of_foul_is_staged_seen_and_taken_back(reason):
    made = take(reason)
    assert [foul["reason"] for foul in made["table"]["illegal"]] == [reason]
    assert made["verdict"]["calls"][0]["foul"] == made["staged"]["ruling"]["reason"]
    assert [call["reason"] for call in made["explanations"][0]["calls"]] == [reason]
    assert [each["called"] for each in made["explanations"]][:2] == [True, False]
    assert made["verdict"]["foul"]["table"]["piles"] == made["staged"]["before"]["piles"]
    assert made["verdict"]["foul"]["meeting"] == made["staged"]["ruling"]["meeting"]
    assert (made["pins"]["foul"], made["pins"]["last_sound"]) == ("on", "foul")
    assert made["staged"]["next_record"] == made["staged"]["record"]


def test_the_same_order_gives_the_same_take_to_the_last_pixel():
    assert take(parse_move("8H>N"), START) == eight_on_nine()


# Noise fools it by luck, so one setting proves little.
@pytest.mark.parametrize(
    ("dial", "settings"), [("light", [0.02]), ("blur", [3.3]), ("noise", [70, 75, 80]), ("resolution", [0.12])]
)
def test_each_dial_can_fool_the_camera_and_nobody_is_accused(dial, settings):
    takes = [eight_on_nine(**{dial: setting}) for setting in settings]
    assert min(map(chance_of_red_eight, takes)) < 0.7 < 0.95 < chance_of_red_eight(eight_on_nine())
    for verdict in (made["verdict"] for made in takes):
        assert verdict["kind"] != "foul"
        assert {call["move"] for call in verdict["calls"]} <= {"8H>N", "8r>N"}


def test_on_the_way_to_blindness_the_referee_turns_unsure():
    takes = (eight_on_nine(blur=blur) for blur in (2.7, 3.0, 3.3))
    assert any((made["verdict"]["kind"], made["pins"]["unsure"]) == ("unsure", "on") for made in takes)


def test_every_seed_can_stage_every_foul_even_after_the_table_has_moved_on():
    for seed in range(12):
        for reason in FOULS:
            for match in (None, read_record(START)):
                shot = choose_shot(Order(seed, 0, match, reason, None, {}))
                assert shot.table.reason(shot.move, shot.player) is reason
                assert shot.set_back == (match is not None and shot.match == opening(seed))


def test_a_lesson_of_surprises_follows_from_its_seed_and_outlasts_a_round():
    def lesson(seed):
        match, shots = None, []
        for number in range(120):
            shots.append(choose_shot(Order(seed, number, match, Pick.SURPRISE, None, {})))
            match = shots[-1].afterwards
        return shots

    shots = lesson(1)
    assert shots == lesson(1) != lesson(2)
    assert 40 < sum(shot.table.reason(shot.move, shot.player) is None for shot in shots) < 80
    assert any(shot.afterwards.round.over for shot in shots[:-1])


def test_what_cannot_be_staged_is_refused_with_its_cause():
    with pytest.raises(StageError, match="no pile on the north-east"):
        take(parse_move("NE>N"), START)
    with pytest.raises(StageError, match="blur dial"):
        take(Pick.LEGAL, blur=99)
    with pytest.raises(StageError, match="tilt dial"):
        take(Pick.LEGAL, tilt=80)
    with pytest.raises(StageError, match="nothing to see"):
        take(Reason.EMPTY_PILE)
