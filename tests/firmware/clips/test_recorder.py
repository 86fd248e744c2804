"""Clips of a simulated table, through the real watcher."""

import json
from base64 import b64decode
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine.cards import Card
from engine.moves import Spot
from firmware.clips.recorder import ClipRecorder
from firmware.clips.shots import Mask
from firmware.clips.veil import veiled
from firmware.game.evidence import ClipOrder
from tests.vision.table.watched_stage import reader
from vision.jpeg import jpeg
from vision.simulator import Camera, Setting, Stage
from vision.table.watcher import TableWatcher


@pytest.fixture(scope="module")
def filmed():
    """Another card has been laid on the 8 of hearts since, and the call comes later still."""
    stage = Stage(("Ann", "Bo"), "standard", Setting(camera=Camera(size=(1024, 864), px_per_mm=1.6)), fps=5)
    stage.deal("9S 6H QD 7C")
    stage.wait(2)
    stage.play("8H>N")
    stage.wait(2)
    stage.play("7S>N")
    stage.wait(2)
    watcher = TableWatcher(reader())
    with closing(ClipRecorder()) as recorder:
        for frame in stage.frames():
            recorder.look(watcher, watcher.watch(frame))
        yield recorder, ClipOrder(stage.now, (Spot.N,), Card.parse("8H")), stage.truth()["events"][0]


def kinds_in(layer):
    picture = cv2.imdecode(np.frombuffer(b64decode(layer["jpeg"]), np.uint8), cv2.IMREAD_COLOR)
    return {str(index.card.kind) for index in reader().read_region(cv2.resize(picture, None, fx=2, fy=2), 22)}


def test_a_late_call_gets_the_moment_when_its_card_was_laid(filmed):
    recorder, order, laid = filmed
    start, end = recorder._span(order)
    assert start < laid["start"] + 0.3 < laid["clear"] < end < order.t - 2
    clip = json.loads(recorder.clip(order).result(60))
    assert (len(clip["frames"]) >= 8, clip["marks"].count("M")) == (True, 1)
    assert kinds_in(clip["plates"][-1]) - kinds_in(clip["plates"][0]) == {"8r"}


def test_nothing_is_sharp_where_an_arm_is(filmed):
    with_arms = [shot for shot in filmed[0]._shots if shot.people.pixels().any()]
    assert len(with_arms) >= 8
    assert not any((shot.people.pixels() & (shot.sharp.pixels() | shot.at_rest.pixels())).any() for shot in with_arms)


def test_a_card_off_the_piles_is_blank_a_head_is_flat_and_beyond_the_piles_is_black(filmed):
    shot = filmed[0]._shots[-1]
    *_, width, height = shot.area.box
    picture, nobody = np.full((height, width, 3), 230, np.uint8), np.zeros((height, width), np.uint8)
    middle, mm = (width // 2, height // 2), shot.area.px_per_mm

    def contrast(radius, people):
        marked = cv2.circle(picture.copy(), middle, round(radius * mm), (0, 0, 0), cv2.FILLED)
        shown = veiled(replace(shot, jpeg=jpeg(marked), people=Mask(people), at_rest=Mask(nobody)))
        assert not shown[0, 0].any()
        return np.ptp(shown[middle[1] - 20 : middle[1] + 20, middle[0] - 20 : middle[0] + 20])

    head = cv2.circle(nobody.copy(), middle, round(90 * mm), 255, cv2.FILLED)
    assert (contrast(8, nobody) < 20, contrast(30, nobody) > 150, contrast(30, head)) == (True, True, 0)


def test_with_no_shots_there_is_no_clip():
    with closing(ClipRecorder()) as recorder:
        assert recorder.clip(ClipOrder(5.0, ())).result(60) is None
