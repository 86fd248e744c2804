import sys
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from firmware.cameras import CameraTrouble, chosen, open_camera, webcam
from firmware.cameras.ribbon import NoRibbonCamera
from firmware.settings import CameraSettings, Settings
from tests.firmware.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="video nodes are Linux's")


class Capture:
    """A 30 fps webcam that, like most, has its full size only when compressed."""

    def __init__(self):
        self.asked, self.frames, self.working = {}, 0, True
        self.set = self.asked.__setitem__

    def get(self, side):
        compressed = self.asked.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        largest = (1920, 1080) if compressed else (640, 480)
        return min(self.asked.get(side, 320), largest[side == cv2.CAP_PROP_FRAME_HEIGHT])

    def isOpened(self):
        return True

    def grab(self):
        self.frames += 1
        return self.working

    def retrieve(self):
        return True, np.full((1, 1, 3), self.frames)

    def release(self):
        pass


@pytest.fixture
def capture(tmp_path, monkeypatch):
    """Webcam 8, on a Pi whose other video nodes are not cameras."""
    (tmp_path / "class").mkdir()
    for number, bus, index in [(0, "platform/csi", 0), (8, "xhci/usb1/1-1", 0), (9, "xhci/usb1/1-1", 1)]:
        node = tmp_path / "devices" / bus / f"video{number}"
        node.mkdir(parents=True)
        (node / "index").write_text(f"{index}\n")
        (tmp_path / "class" / node.name).symlink_to(node)
        (tmp_path / node.name).touch()
    capture = Capture()
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    monkeypatch.setattr(webcam, "VIDEO_CLASS", tmp_path / "class")
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: 100 + capture.frames / 30, sleep=id))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: capture)
    return capture


def test_auto_finds_the_webcam_at_its_largest_size(capture, monkeypatch):
    def absent(*_):
        raise NoRibbonCamera

    monkeypatch.setattr(chosen, "RibbonCamera", absent)
    with open_camera("auto", Settings()) as source:
        wait_for(source.read)
        assert source.name == "webcam 8, 1920x1080"


def test_only_the_wanted_frames_are_decoded(capture):
    camera = webcam.Webcam(8, CameraSettings(frames_per_second=10))
    taken = [camera.capture()[0, 0, 0] for _ in range(32)]
    assert taken[-1] - taken[1] == pytest.approx(90, abs=2)


def test_missing_busy_and_unplugged_are_told_apart(capture):
    with pytest.raises(CameraTrouble, match="no webcam 3"):
        webcam.Webcam(3, CameraSettings())
    camera = webcam.Webcam(8, CameraSettings())
    capture.working = False
    with pytest.raises(CameraTrouble, match="has stopped"):
        camera.capture()
    with pytest.raises(CameraTrouble, match="busy"):
        webcam.Webcam(8, CameraSettings())


class DirectShow(Capture):
    """Setting the size drops MJPG, and `grab` returns at once."""

    def __init__(self):
        super().__init__()
        self.now, self.set = 100.0, self._set

    def _set(self, name, value):
        self.asked.pop(cv2.CAP_PROP_FOURCC, None)
        self.asked[name] = value

    def grab(self):
        self.now += 1e-5
        return super().grab()

    def sleep(self, seconds):
        self.now += seconds


def test_on_windows_it_stays_compressed_and_does_not_spin(monkeypatch):
    capture = DirectShow()
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: capture.now, sleep=capture.sleep))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: capture)
    camera = webcam.Webcam(0, CameraSettings())
    for _ in range(11):
        camera.capture()
    assert camera.name == "webcam 0, 1920x1080"
    assert capture.now == pytest.approx(101, abs=0.1)
    assert capture.frames < 300


@pytest.mark.parametrize("allows", [True, False])
def test_on_a_mac_the_user_is_asked_and_a_refusal_is_named(monkeypatch, allows):
    capture = Capture()
    capture.working = False

    def avfoundation(number, backend):
        if threading.current_thread() is threading.main_thread():  # only there does it show its prompt
            capture.working = allows
        return capture

    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(cv2, "VideoCapture", avfoundation)
    with open_camera("0", Settings()) as source:
        outcome = wait_for(lambda: source.problem or (source.read() and source.name))
    assert ("1920x1080" if allows else "Privacy & Security") in outcome
