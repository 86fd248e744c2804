from contextlib import closing

import numpy as np
import pytest

from vision.frames import Frame
from vision.video import Video, VideoError, VideoRecorder


def record(path, times):
    with closing(VideoRecorder(path)) as recorder:
        for number, t in enumerate(times):
            recorder.write(Frame(t, np.full((48, 64, 3), 40 * number, np.uint8)))
    return [(frame.t, round(frame.pixels.mean() / 40)) for frame in Video(path)]


def test_a_recording_keeps_the_times_of_uneven_frames(tmp_path):
    assert record(tmp_path / "a.mp4", [7.0, 7.03, 7.1, 7.4]) == [(0, 0), (0.1, 2), (0.2, 2), (0.3, 2), (0.4, 3)]


def test_a_long_silence_of_the_camera_does_not_fill_the_disk(tmp_path):
    assert len(record(tmp_path / "a.mp4", [0, 0.1, 3600])) < 40


@pytest.mark.parametrize(("name", "complaint"), [("a.txt", "ends in .mp4"), ("missing/a.mp4", "folder is missing")])
def test_a_recording_that_cannot_be_made_is_refused_at_once(tmp_path, name, complaint):
    with pytest.raises(VideoError, match=complaint):
        VideoRecorder(tmp_path / name)
