"""The practice table: staged moves go through the real pipeline as pixels."""

from base64 import b64decode
from functools import cache

import cv2
import numpy as np
import pytest

from engine.fouls import Reason
from engine.moves import parse_move
from engine.record import read_record
from firmware.classroom.practice import TakeJob
from firmware.classroom.staging import FOULS, choose_shot, opening
from vision.reader import CardReader
from vision.simulator import StageError
from webui.classroom.ports import Order, Pick

START = "players: Ann, Bo\ndeal: N=9S E=6H S=KD W=7C"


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
    assert max(picture(moment["motion"])[..., 3].astype(bool).mean() for moment in made["film"]) > 0.01
    assert {index["card"] for index in made["indices"] if index["confidence"] > 0.9} >= {"8H", "6H", "KD", "7C"}
    best = min(made["explanations"], key=lambda each: each["cost"] + each["misfit"])
    assert best["moves"] == ["8H>N"]
    assert made["explanations"][0]["moves"] == []
    assert made["verdict"]["calls"] == [{"player": "Ann", "move": "8H>N", "foul": None}]
    assert (made["pins"]["foul"], made["pins"]["last_sound"]) == ("off", "play")
    assert made["staged"]["next_table"]["piles"]["N"] == ["9S", "8H"]


def test_a_crop_shows_the_card_that_it_is_said_to_be():
    index = next(index for index in reversed(eight_on_nine()["indices"]) if index["card"] == "8H")
    padded = cv2.copyMakeBorder(picture(index["crop"]), 40, 40, 40, 40, cv2.BORDER_REPLICATE)
    assert "8H" in [str(found.card) for found in CardReader().read_region(padded, 15)]


@pytest.mark.parametrize("reason", [reason for reason in FOULS if reason is not Reason.CARD_ON_TABLE])
def test_each_kind_of_foul_is_staged_seen_and_taken_back(reason):
    made = take(reason)
    assert [foul["reason"] for foul in made["table"]["illegal"]] == [reason]
    assert made["verdict"]["calls"][0]["foul"] == made["staged"]["ruling"]["reason"]
    assert (made["pins"]["foul"], made["pins"]["last_sound"]) == ("on", "foul")
    assert made["staged"]["next_record"] == made["staged"]["record"]


def test_the_same_order_gives_the_same_take_to_the_last_pixel():
    assert take(parse_move("8H>N"), START) == eight_on_nine()


@pytest.mark.parametrize("dial", [{"light": 0.02}, {"blur": 2.8}, {"noise": 30}, {"resolution": 0.12}], ids=str)
def test_each_dial_can_fool_the_camera_and_nobody_is_accused(dial):
    made = eight_on_nine(**dial)
    assert chance_of_red_eight(made) < 0.7 < 0.95 < chance_of_red_eight(eight_on_nine())
    assert made["verdict"]["kind"] in ("unsure", "nothing", "blind")


def test_on_the_way_to_blindness_the_referee_turns_unsure():
    made = eight_on_nine(blur=2.8)
    assert (made["verdict"]["kind"], made["pins"]["unsure"]) == ("unsure", "on")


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
    with pytest.raises(StageError, match="nothing to see"):
        take(Reason.EMPTY_PILE)
