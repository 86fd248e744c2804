"""The first stage, with a reader that is held up."""

import threading
from contextlib import closing
from itertools import islice

import numpy as np

from engine.moves import Spot
from firmware.cameras import PacedFrames
from firmware.pipeline.pipeline import Camera, Pipeline
from firmware.pipeline.reading import ReadingStage
from firmware.pipeline.tracking import BACKLOG, WHOLE_BYTES, TrackingStage
from tests.firmware.waiting import wait_for
from tests.vision.table.watched_stage import CAMERA
from vision.simulator import Setting, Stage


class NeverDropping(PacedFrames):
    """It waits, so that the test does not depend on time, but tells the stage that it would not."""

    waits = property(lambda _: threading.current_thread().name == "camera", lambda *_: None)


def test_hands_are_followed_while_reading_is_held_up_and_few_whole_frames_are_kept(tmp_path, monkeypatch):
    stage, free, whole = Stage(setting=Setting(camera=CAMERA), fps=5), threading.Event(), []
    read = ReadingStage._read

    def held_up(self, tracked, *rest):
        free.wait()
        whole.append(0 if tracked.view.is_shed else tracked.view.pixels.nbytes)
        read(self, tracked, *rest)

    def in_step():
        for frame in stage.frames():
            yield frame
            wait_for(lambda: not camera._unread and not pipeline.tracking.ask(TrackingStage.backlog))

    def frames():
        stage.deal("9S 6H QD 7C")
        stage.wait(2)
        free.set()
        yield from in_step()
        free.clear()
        whole.clear()
        stage.play("8H>N")
        stage.wait(4)
        yield from islice(stage.frames(), BACKLOG - 2)
        wait_for(lambda: not camera._unread)
        free.set()
        wait_for(lambda: not pipeline.tracking.ask(TrackingStage.backlog))
        waited.extend(whole)
        yield from in_step()

    monkeypatch.setattr(ReadingStage, "_read", held_up)
    camera, waited = NeverDropping(frames(), "table", speed=1000), []
    with closing(pipeline := Pipeline(Camera(lambda _: camera, apart=False), tmp_path)):
        pipeline.start(lambda: None)
        wait_for(lambda: pipeline.bulletin.camera.finished)
        sightings = [each.sighting for each in pipeline.take_sightings()]
    assert 0 in waited
    assert np.sum(waited) < WHOLE_BYTES + max(waited)
    assert not any(sighting.after_gap for sighting in sightings[1:])
    reaches = [reach for sighting in sightings for reach in sighting.reaches]
    assert any(reach.left and reach.side is not None and Spot.N in reach.stops for reach in reaches)
    assert [str(reading.card) for reading in sightings[-1].piles[Spot.N].readings] == ["9S", "8H"]
