"""Exposure and focus, through the real picamera2, over a table whose light the stand-in meters as libcamera does."""

import sys
from contextlib import closing

import numpy as np
import pytest

from firmware.cameras import focus, ribbon, tuning
from firmware.cameras.exposure import Box
from firmware.cameras.metering import top_cards
from firmware.cameras.ribbon import Module, RibbonCamera, SensorMode
from firmware.settings import CameraSettings
from tests.firmware.cameras import fake_libcamera
from tests.firmware.cameras.fake_libcamera import Camera, manager, real_picamera2
from tests.firmware.cameras.lit_table import LitTable
from tests.vision.table.watched_stage import WatchedStage

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="picamera2 runs only on Linux"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:picamera2"),
]

SIZE = (512, 288)
CARDS = [Box(left, 128, 20, 28) for left in (176, 224, 272, 320)]  # 1.5% of the picture
SETTLED = tuning.METERING_FRAMES + 10  # frames
SCAN = 20


def cloth(shade, cards=(), lamp=None):
    picture = np.full((*SIZE[::-1], 3), shade, np.float32)
    for (left, top, width, height), level in [*((card, 220) for card in cards), *([(lamp, 3000)] if lamp else [])]:
        picture[top : top + height, left : left + width] = level
    return picture


class Rig:
    def __init__(self, picture):
        manager.cameras = [Camera("imx708")]
        self.sensor, self.cards = manager.cameras[0], None
        self.table = self.sensor.table = LitTable(picture)
        self.camera = RibbonCamera(CameraSettings(frames_per_second=8), lambda: self.cards)
        self.close = self.camera.close

    def paper_after(self, frames):
        for _ in range(frames):
            pixels = self.camera.capture()
        return pixels[140, 185, 0]


@pytest.fixture(scope="module", autouse=True)
def small_module():
    with real_picamera2(), pytest.MonkeyPatch.context() as patch:
        patch.setitem(fake_libcamera.SENSORS, "imx708", (10, {SIZE: 1}))
        patch.setitem(ribbon.MODULES, "imx708", Module("Small", SensorMode(SIZE, 10)))
        yield


@pytest.mark.parametrize("dealt_first", [False, True])
def test_cards_on_a_dark_cloth_are_not_burnt_out_and_the_exposure_outlasts_the_round(dealt_first):
    with closing(Rig(cloth(50, CARDS * dealt_first))) as rig:
        rig.paper_after(SETTLED)
        rig.table.lay(cloth(50, CARDS))
        assert 170 < (paper := rig.paper_after(50 + SETTLED)) < 248
        assert (rig.sensor.applied["AeConstraintMode"], rig.sensor.applied["AwbEnable"]) == (1, False)
        rig.table.lay(cloth(50))
        rig.paper_after(50)
        rig.table.lay(cloth(50, CARDS))
        assert rig.paper_after(6) == paper


@pytest.mark.parametrize("lamp", [0.2, 5])
def test_cards_stay_white_when_the_lamp_changes_but_an_arm_changes_nothing(lamp):
    with closing(Rig(cloth(140, CARDS))) as rig:
        rig.cards = CARDS
        paper = rig.paper_after(2 * SETTLED)
        rig.cards = []
        rig.table.lay(cloth(255))
        rig.paper_after(50)
        rig.table.lay(cloth(140, CARDS))
        assert rig.paper_after(6) == paper
        rig.cards, rig.table.lamp = CARDS, lamp
        assert 150 <= rig.paper_after(60) < 248


def test_a_lamps_reflection_is_not_taken_for_cards():
    with closing(Rig(cloth(140, lamp=Box(16, 16, 48, 32)))) as rig:
        rig.paper_after(2 * SETTLED + 50)
        rig.table.lay(cloth(140, CARDS, lamp=Box(16, 16, 48, 32)))
        assert 150 <= rig.paper_after(40) < 248


def test_it_focuses_on_the_cards_and_again_only_from_another_height():
    with closing(Rig(cloth(140, CARDS))) as rig:
        rig.sensor.sharp_at = None
        rig.paper_after(2 * SETTLED)
        assert rig.sensor.applied["LensPosition"] == 1.0
        rig.sensor.sharp_at, rig.cards = 1.2, CARDS
        rig.paper_after(SCAN)
        assert (rig.sensor.applied["LensPosition"], rig.sensor.applied["AfMetering"]) == (1.2, 1)
        assert rig.sensor.applied["AfWindows"][0].to_tuple() == (1375, 1000, 156, 219)  # of a sensor 4000 wide
        rig.sensor.sharp_at, rig.cards = 1.7, CARDS[1:]
        rig.paper_after(SCAN)
        assert rig.sensor.applied["LensPosition"] == 1.2
        rig.cards = [card._replace(width=28) for card in CARDS]
        rig.paper_after(SCAN)
        assert (rig.sensor.applied["LensPosition"], rig.sensor.applied["AfMode"]) == (1.7, 0)


def test_frames_keep_coming_while_it_focuses():
    with closing(Rig(cloth(140, CARDS))) as rig:
        rig.sensor.scan_frames, rig.cards = 10**5, CARDS  # far more than a busy computer could skip
        rig.paper_after(SETTLED + 108)
        assert (rig.sensor.applied["AfMode"], rig.sensor.metered["AfState"]) == (1, fake_libcamera.SCANNING)
        rig.paper_after(focus.LONGEST_SCAN - 108)
        assert (rig.sensor.applied["AfMode"], rig.sensor.applied["LensPosition"]) == (0, 1.0), "it is given up"


def test_cards_that_are_dealt_during_a_scan_get_one_of_their_own():
    with closing(Rig(cloth(140, CARDS))) as rig:
        rig.sensor.scan_frames = 108
        rig.paper_after(SETTLED)
        assert (rig.sensor.applied["AfMode"], rig.sensor.applied["AfMetering"]) == (1, 0)
        rig.cards = CARDS
        rig.paper_after(2 * (108 + SCAN))
        assert [rig.sensor.applied[name] for name in ("AfMode", "AfMetering", "LensPosition")] == [0, 1, 1.2]


def test_the_shutter_stays_short_when_the_lamp_is_turned_down():
    with closing(Rig(cloth(140, CARDS))) as rig:
        rig.cards, rig.table.lamp = CARDS, 0.4
        rig.paper_after(2 * SETTLED)
        rig.table.lamp = 0.1
        assert 150 <= rig.paper_after(60) < 248
        assert rig.sensor.applied["ExposureTime"] == 20000


def test_the_watcher_gives_the_middle_of_each_top_card():
    table = WatchedStage(deal=None)
    assert top_cards(table.replay.watcher) is None
    table.stage.deal("9S 6H 4D 7C")
    watcher = table.watch(0.1).replay.watcher
    faces = [watcher.view.pixels[top : top + h, left : left + w] for left, top, w, h in top_cards(watcher)]
    assert [np.median(face.min(axis=2)) > 180 for face in faces] == [True] * 4
