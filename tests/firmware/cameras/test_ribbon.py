import contextlib
import importlib.util
import sys
from pathlib import Path

import pytest

from firmware.cameras import CameraTrouble, open_camera, ribbon, tuning
from firmware.cameras.live import LiveCamera
from firmware.cameras.ribbon import RibbonCamera
from firmware.settings import CameraSettings, Settings
from tests.firmware.cameras.fake_libcamera import Camera, manager, real_picamera2
from tests.firmware.waiting import wait_for

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="picamera2 runs only on Linux"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:picamera2"),
]

SCAN = 16  # frames, for the stand-in's scan and for its result to be held


@pytest.fixture(scope="module", autouse=True)
def picamera2():
    assert importlib.util.find_spec("picamera2"), "these tests need: pip install --no-deps picamera2"
    with real_picamera2():
        yield


def attach(model):
    manager.cameras = [Camera(model)]
    return manager.cameras[0]


def opened(**settings):
    return contextlib.closing(RibbonCamera(CameraSettings(**settings)))


def take(camera, frames):
    for _ in range(frames):
        camera.capture()


def settle(camera):
    take(camera, tuning.METERING_FRAMES + 2 * ribbon.BUFFERS)  # controls wait behind the buffers already queued


@pytest.mark.parametrize(
    ("model", "name", "size", "bits"),
    [
        ("imx219", "Camera Module 2", (1640, 1232), 10),
        ("imx708", "Camera Module 3", (2304, 1296), 10),
        ("imx708_wide", "Camera Module 3 Wide", (2304, 1296), 10),
        ("imx708_wide_noir", "Camera Module 3 Wide", (2304, 1296), 10),
        ("imx477", "HQ Camera", (2028, 1520), 12),
        ("ov5647", "ov5647", (2592, 1944), 10),
    ],
)
def test_each_module_gives_its_whole_view_blue_first(model, name, size, bits):
    sensor = attach(model)
    with opened() as camera:
        pixels = camera.capture()
    assert sensor.sensor_mode == (size, bits)
    assert camera.name == f"{name}, {size[0]}x{size[1]}"
    assert pixels.shape == (size[1], size[0], 3)
    assert pixels[0, 0].tolist() == pixels[-1, -1].tolist() == [30, 100, 200]
    assert not sensor.acquired


@pytest.mark.parametrize(("mains_hz", "period", "exposure"), [(50, 10000, 20000), (60, 8333, 16666)])
def test_exposure_is_held_at_whole_flickers_and_the_same_brightness(mains_hz, period, exposure):
    sensor = attach("imx219")
    with opened(mains_hz=mains_hz) as camera:
        settle(camera)
    applied = sensor.applied
    assert (applied["AeFlickerMode"], applied["AeFlickerPeriod"], applied["ExposureTime"]) == (1, period, exposure)
    assert applied["ExposureTime"] * applied["AnalogueGain"] == pytest.approx(26000 * 2.0)
    assert (applied["AeEnable"], applied["AwbEnable"], applied["ColourGains"]) == (False, False, (1.9, 1.6))
    assert applied["FrameDurationLimits"] == (100000, 100000)


@pytest.mark.parametrize(("gain", "held"), [(4.0, 12.0), (8.0, 16.0)])
def test_by_a_dim_lamp_the_shutter_is_two_flickers_and_the_gain_makes_up_what_it_can(gain, held):
    sensor = attach("imx219")
    sensor.metered |= {"ExposureTime": 60000, "AnalogueGain": gain}
    with opened() as camera:
        settle(camera)
    assert (sensor.applied["ExposureTime"], sensor.applied["AnalogueGain"]) == (20000, held)


def test_an_exposure_shorter_than_a_flicker_keeps_its_brightness():
    sensor = attach("imx219")
    sensor.metered["ExposureTime"] = 3000
    with opened() as camera:
        settle(camera)
    assert (sensor.applied["ExposureTime"], sensor.applied["AnalogueGain"]) == (6000, 1.0)


def test_exposure_can_be_left_automatic():
    sensor = attach("imx219")
    with opened(lock_exposure=False) as camera:
        settle(camera)
    assert not {"AeEnable", "ExposureTime", "AwbEnable"} & set(sensor.applied)


@pytest.mark.parametrize(("focus_cm", "dioptres", "searched"), [(None, 1.2, True), (50, 2.0, False)])
def test_focus_is_found_once_or_set_and_then_held(focus_cm, dioptres, searched):
    sensor = attach("imx708")
    with opened(focus_cm=focus_cm) as camera:
        settle(camera)
        take(camera, SCAN)
    assert (sensor.applied["AfMode"], sensor.applied["LensPosition"]) == (0, dioptres)
    assert ("AfTrigger" in sensor.applied) == searched


def test_switching_on_the_lamp_finds_exposure_and_focus_again_but_a_sleeve_does_not():
    sensor = attach("imx708")
    lit, dark = sensor.colour, {"r": 5, "g": 5, "b": 5}
    sensor.colour, sensor.sharp_at = dark, None
    with opened(frames_per_second=4) as camera:
        settle(camera)
        take(camera, SCAN)
        assert (sensor.applied["AfMode"], sensor.applied["LensPosition"]) == (0, 1.0)
        sensor.colour, sensor.sharp_at = lit, 1.2
        sensor.metered["ExposureTime"] = 10000
        take(camera, 20 + 2 * ribbon.BUFFERS + 2)
        assert (sensor.applied["AeEnable"], sensor.applied["ExposureTimeMode"]) == (True, 0)
        settle(camera)
        take(camera, SCAN)
        assert (sensor.applied["ExposureTime"], sensor.applied["LensPosition"]) == (10000, 1.2)

        sensor.colour = dark
        take(camera, 10)
        sensor.colour = lit
        take(camera, 15)
        assert sensor.applied["AeEnable"] is False


def test_a_webcam_that_libcamera_lists_is_not_taken_for_a_pi_camera():
    manager.cameras = [Camera("imx219", bus="/base/axi/pcie/rp1/usb@200000-1")]
    with pytest.raises(CameraTrouble, match="No Pi camera was found"):
        opened()


def test_a_missing_camera_is_named():
    manager.cameras = []
    with open_camera("pi", Settings()) as source:
        assert "ribbon cable" in wait_for(lambda: source.problem)


def test_a_busy_camera_is_named_and_retrying_it_leaks_no_files():
    attach("imx708").acquired = True
    before = len(list(Path("/proc/self/fd").iterdir()))
    for _ in range(20):
        with pytest.raises(CameraTrouble, match="busy"):
            opened()
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 10


def test_a_camera_that_stops_mid_game_is_named_and_taken_up_again(monkeypatch):
    monkeypatch.setattr(ribbon, "FRAME_TIMEOUT", 0.5)
    sensor = attach("imx219")
    with LiveCamera(lambda: RibbonCamera(CameraSettings()), retry_seconds=0.01) as source:
        first = wait_for(source.read)
        sensor.connected = False
        assert "has stopped" in wait_for(lambda: source.problem)
        sensor.connected = True
        wait_for(lambda: source.problem is None)
        assert wait_for(source.read).t > first.t
    wait_for(lambda: not sensor.acquired)
