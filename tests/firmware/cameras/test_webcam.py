import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import firmware.cameras
from firmware.cameras import CameraTrouble, open_camera, webcam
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
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: 100 + capture.frames / 30))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: capture)
    return capture


def test_auto_finds_the_webcam_at_its_largest_size(capture, monkeypatch):
    def absent(settings):
        raise NoRibbonCamera

    monkeypatch.setattr(firmware.cameras, "RibbonCamera", absent)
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
