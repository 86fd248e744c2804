"""The whole product on mock pins, seen only through the lights and the buzzer."""

import contextlib
import queue
import threading

import pytest

import firmware.appliance
from firmware.cameras import CameraTrouble, FrameSource
from firmware.cameras.live import LiveCamera
from firmware.pipeline.tracking import TrackingStage
from tests.firmware.panel.bench import Bench
from tests.firmware.running import Table
from tests.firmware.waiting import wait_for
from vision.simulator import Stage

TICK, TURN, FOUL, UNDO, READY, WIN = ".", "..", "=", "-.", "...", "...-.-"
LIGHTS = ("seat 1", "seat 2", "seat 3", "foul", "unsure")
CLICK = "."  # as a held button reaches its next meaning


class ScriptedCamera(FrameSource):
    """Hands over what the test has staged, as slowly as the referee needs."""

    has_frame = True

    def __init__(self):
        super().__init__("table")
        self.waits = True
        self._stages = queue.SimpleQueue()
        self._frames, self._all_seen = iter(()), threading.Event()

    def show(self, stage):
        all_seen = threading.Event()
        self._stages.put((stage.frames(), all_seen))
        assert all_seen.wait(300)

    def read(self, _):
        frame = next(self._frames, None)
        if frame is None:
            self._all_seen.set()
            with contextlib.suppress(queue.Empty):
                self._frames, self._all_seen = self._stages.get(timeout=0.02)
        return frame

    def close(self):
        pass


class Room(Table):
    """Each step gives what was heard, and which lights are not dark."""

    def __init__(self, folder, benches):
        self.camera = ScriptedCamera()
        super().__init__(folder, self.camera)
        self.bench = benches[-1]

    def film(self, stage):
        stage.wait(1.5)
        self.camera.show(stage)
        wait_for(lambda: not self.appliance.pipeline.tracking.ask(TrackingStage.backlog))
        return self.signals()

    def press(self, seconds=0.1):
        self.bench.press(seconds)
        return self.signals()

    def signals(self):
        self.appliance.writer.post(lambda: None).result(30)
        return self.bench.heard(), [part for part in LIGHTS if any(self.bench.levels(part))]


@pytest.fixture
def benches(monkeypatch):
    made = []

    def panel(settings, pins, on_gesture):
        made.append(Bench(settings, on_gesture, pins))
        return made[-1].panel

    monkeypatch.setattr(firmware.appliance, "Panel", panel)
    return made


def test_a_round_with_no_phone_through_a_foul_an_undo_and_a_restart(tmp_path, benches):
    stage = Stage(("Ann", "Bo"))
    with Room(tmp_path, benches) as room:
        assert room.signals() == (READY, ["seat 1", "seat 2", "seat 3"])
        assert room.press() == (TICK, ["seat 1", "seat 2"])
        assert room.press(2) == (CLICK, ["seat 1", "seat 2"])
        stage.deal("9S 6H QD 4C")
        assert room.film(stage) == (TURN, ["seat 1"])
        stage.play("8H>N")
        assert room.film(stage) == (TICK, ["seat 1"])
        stage.forget_draw()
        assert room.press() == (TURN, ["seat 2"])
        stage.play("5H>NW")
        assert room.film(stage) == (FOUL, ["seat 2", "foul"])
        stage.take_back()
        assert room.film(stage) == ("", ["seat 2"])
        assert room.press() == (TURN, ["seat 1"])
        assert room.press(2) == (CLICK + UNDO, ["seat 2"])
    assert room.bench.lit() == []

    with Room(tmp_path, benches) as room:
        assert room.signals() == (READY, ["seat 2"])
        assert room.film(stage) == ("", ["seat 2"])
        for move in ["7C>N", "5S>E", "JC>S", "3D>W", "10H>S", "2S>W"]:
            stage.play(move)
            assert room.film(stage) == (TICK, ["seat 2"]), move
        stage.play("KS>NE")
        assert room.film(stage) == (TICK + WIN, ["seat 2"])
        assert room.bench.levels("seat 2") == {0, 1}


def test_with_the_camera_gone_amber_blinks_and_the_game_goes_on_by_tapping(tmp_path, benches):
    def unplugged():
        raise CameraTrouble("The camera is unplugged.")

    with Table(tmp_path, LiveCamera(unplugged)) as table:
        host, bench = table.dealt(), benches[-1]
        host.waits_for(lambda state: "unplugged" in str(state))
        assert bench.levels("unsure") == {0, 1}
        host.plays("8H>N")
        bench.press()
        host.waits_for(lambda state: state["turn"] == "Bo")
        assert "seat 2" in bench.lit()
