"""A short simulated round as a video file."""

from contextlib import closing

from vision.simulator import Camera, Setting, Stage
from vision.video import VideoRecorder


def film_short_round(path):
    """A play, a draw and a foul that is taken back, by Ann and Bo. Gives the truth."""
    stage = Stage(("Ann", "Bo"), "standard", Setting(camera=Camera(size=(1024, 864), px_per_mm=1.6)))
    stage.deal("9S 6H QD 7C")
    stage.play("8H>N end")
    stage.play("5H>NW")
    stage.take_back()
    stage.wait(1)
    with closing(VideoRecorder(path)) as recorder:
        for frame in stage.frames():
            recorder.write(frame)
    return stage.truth()
