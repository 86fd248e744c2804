import itertools
import time

import cv2
import numpy as np
import pytest

from engine.errors import KingsCornerError
from firmware.cameras import CameraTrouble, PacedFrames, open_camera
from firmware.cameras.live import LiveCamera
from firmware.settings import CameraSettings, Settings
from tests.firmware.waiting import wait_for
from vision.frames import Frame

PICTURE = np.zeros((4, 4, 3), np.uint8)


def frames(count, step):
    return (Frame(number * step, PICTURE) for number in range(count))


def read_all(source):
    read = []
    while not source.finished:
        read += filter(None, [source.read(0.01)])
    return read


def test_a_slow_reader_gets_the_newest_frames_and_the_rest_are_counted():
    with PacedFrames(frames(10, 1), "film", speed=1000) as source:
        wait_for(lambda: source.dropped == 7)
        assert not source.finished
        assert [frame.t for frame in read_all(source)] == [7, 8, 9]
        assert source.read(0) is None


def test_the_opening_frames_wait_for_the_reader():
    with PacedFrames(frames(10, 1), "film", speed=1000, opening=2) as source:
        assert [source.read(5).t for _ in range(2)] == [0, 1]


def test_no_frame_comes_before_its_time():
    start = time.monotonic()
    with PacedFrames(frames(6, 0.1), "film", speed=2) as source:
        read_all(source)
        assert time.monotonic() - start >= 0.25


def test_frames_can_wait_for_the_reader():
    with PacedFrames(frames(10, 1), "film", speed=1000, keep_all=True) as source:
        time.sleep(0.05)
        assert [frame.t for frame in read_all(source)] == list(range(10))
        assert source.dropped == 0
        assert source.frame_rate > 0


def test_closing_ends_an_endless_source():
    closed = []

    def endless():
        try:
            yield from (Frame(t, PICTURE) for t in itertools.count())
        finally:
            closed.append(True)

    with PacedFrames(endless(), "table", keep_all=True) as source:
        wait_for(source.read)
    assert wait_for(lambda: closed)


def test_a_recording_that_breaks_is_named():
    def broken():
        yield from frames(1, 1)
        raise KingsCornerError("film.mp4 is cut off.")

    with PacedFrames(broken(), "film") as source:
        assert len(read_all(source)) == 1
        assert source.problem == "film.mp4 is cut off."


def test_a_video_is_a_camera(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "round.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 20, (320, 240))
    for shade in range(0, 250, 50):
        writer.write(np.full((240, 320, 3), shade, np.uint8))
    writer.release()
    with open_camera(str(tmp_path / "round.avi"), Settings()) as source:
        last = read_all(source)[-1]
    assert (last.t, last.pixels.mean()) == (pytest.approx(0.2), pytest.approx(200, abs=4))


def test_a_mistyped_camera_is_refused_at_once():
    with pytest.raises(CameraTrouble, match=r"no video 'webcam'.*auto, pi, phone, none"):
        open_camera("webcam", Settings())


def test_none_is_no_camera_whether_typed_or_set():
    assert open_camera("None", Settings()) is None
    assert open_camera("auto", Settings(camera=CameraSettings(source="none"))) is None


class DyingDevice:
    name = "dying"

    def __init__(self, pictures, restart_may_help):
        self.pictures, self.restart_may_help = pictures, restart_may_help

    def capture(self):
        if not self.pictures:
            raise OSError(12, "Cannot allocate memory")
        return self.pictures.pop()

    def close(self):
        raise RuntimeError("wedged")


@pytest.mark.parametrize(
    ("pictures", "may_help", "wanted"),
    [(1, True, True), (0, True, False), (1, False, False)],
    ids=["ribbon camera that died", "one that never worked", "webcam"],
)
def test_a_restart_is_asked_for_only_where_it_may_help(pictures, may_help, wanted):
    device = DyingDevice([PICTURE] * pictures, may_help)
    with LiveCamera(lambda: device, retry_seconds=0.01, restart_seconds=-1) as source:
        assert "Cannot allocate memory" in wait_for(lambda: source.problem)
        assert source.wants_restart == wanted
        assert not source.finished


def test_a_camera_that_repeats_one_picture_is_opened_again():
    opened, clock = [], itertools.count()

    def open_device():
        opened.append(next(clock))
        return DyingDevice([PICTURE] * 100, False)

    with LiveCamera(open_device, retry_seconds=60, clock=lambda: next(clock)):
        wait_for(lambda: len(opened) > 1)
    assert 8 < opened[1] - opened[0] < 12
