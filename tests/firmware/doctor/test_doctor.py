import json
import socket
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from firmware.cameras import PacedFrames
from firmware.cli import main
from firmware.doctor import computer, examination, sight, wiring
from firmware.doctor.findings import Finding, State
from firmware.doctor.wiring import WiringCheck
from firmware.panel import mock_pins
from firmware.settings import Pins, Settings
from firmware.store import FolderLock
from tests.firmware.waiting import wait_for
from vision.frames import Frame
from vision.simulator import Stage


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    monkeypatch.setattr(examination, "check_reader", lambda: Finding("reader", State.OK, "Tested below."))
    monkeypatch.setattr(examination, "check_pace", lambda _: Finding("pace", State.OK, "Tested apart."))
    monkeypatch.setattr(examination, "find_pins", lambda: (mock_pins(), "Mock pins."))

    def run(*options):
        result = CliRunner().invoke(
            main, ["doctor", "--data", str(tmp_path), "--port", "0", "--camera", "none", *options]
        )
        assert result.exit_code == 0, result.output
        return result.output

    return run


def findings(output):
    return {found["part"]: (found["state"], found["detail"]) for found in json.loads(output)["findings"]}


def test_every_part_gets_a_line(doctor):
    assert list(findings(doctor("--json"))) == [
        "settings",
        "storage",
        "network",
        "reader",
        "pace",
        "computer",
        "camera",
        "panel",
    ]


def test_one_broken_part_does_not_hide_the_next(doctor, tmp_path):
    (tmp_path / "settings.toml").write_text("[pins]\nbuzer = 12")
    (tmp_path / "games.sqlite3").write_bytes(b"not a store" * 100)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        output = " ".join(doctor("--port", str(taken.getsockname()[1]), "--camera", "gone.mp4").split())
    for words in (
        "Did you mean buzzer?",
        "is damaged",
        "is in use",
        "no video 'gone.mp4'",
        "Correct the settings first",
    ):
        assert words in output
    assert "To put right: settings, storage, network" in output
    assert (tmp_path / "games.sqlite3").read_bytes() == b"not a store" * 100


def test_a_running_referee_keeps_its_camera_and_pins(doctor, tmp_path):
    with closing(FolderLock(tmp_path)):
        found = findings(doctor("--json"))
    assert found["camera"] == found["panel"]
    assert "referee is running" in found["camera"][1]


def test_a_nearly_full_disk_and_no_network_are_warned_of(doctor, monkeypatch):
    monkeypatch.setattr(computer.shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    monkeypatch.setattr(computer, "lan_address", lambda: None)
    found = findings(doctor("--json"))
    assert (found["storage"][0], found["network"][0]) == ("warning", "warning")


def test_the_reader_is_timed_on_cards_that_it_must_get_right(monkeypatch):
    monkeypatch.setattr(sight, "TRIAL_RUNS", 1)
    assert " ms." in sight.check_reader().detail
    monkeypatch.setattr(sight.CardReader, "read_region", lambda *_: [])
    assert sight.check_reader().state is State.PROBLEM


def look_at(monkeypatch, frames):
    monkeypatch.setattr(sight, "open_camera", lambda *_: PacedFrames(frames, "table", speed=100, keep_all=True))
    return list(sight.check_camera("auto", Settings()))


def test_the_view_names_the_cards_in_it(monkeypatch):
    stage = Stage(fps=5)
    stage.deal("9S 6H KD 7C")
    camera, view = look_at(monkeypatch, stage.frames())
    assert (camera.state, view.state) == (State.OK, State.OK)
    assert "N 9S, E 6H, S KD, W 7C" in view.detail


def test_a_small_dark_picture_gets_advice(monkeypatch):
    camera, view = look_at(monkeypatch, (Frame(n / 5, np.zeros((480, 640, 3), np.uint8)) for n in range(10)))
    assert "1080p" in camera.detail
    assert "too dark" in view.detail


class Person:
    """Sees only what the pins do. The LED of seat 2 is in backwards."""

    def __init__(self, factory):
        self.pins = {part: factory.pin(gpio) for part, gpio in Pins().wired().items()}

    def answer(self, question):
        if "beeps" in question:
            return [change.state for change in self.pins["buzzer"].states].count(1) == 3
        part = next(part for part in self.pins if part in question)
        wait_for(lambda: len(self.pins[part].states) > 2)
        return part != "seat 2" and not any(self.pins[other].state for other in set(self.pins) - {part, "button"})


@pytest.fixture
def check_wiring(monkeypatch):
    monkeypatch.setattr(wiring, "BLINK_SECONDS", 0.001)
    monkeypatch.setattr(wiring, "BUTTON_PATIENCE", 0.01)
    factory = mock_pins()
    return factory, partial(WiringCheck, Settings(), factory)


@pytest.mark.parametrize("pressed", [True, False])
def test_each_part_is_tried_and_a_dead_one_is_placed_on_the_header(check_wiring, pressed):
    factory, check = check_wiring
    found = list(check(lambda _: pressed and factory.pin(5).drive_low(), Person(factory).answer).run())
    problems = {finding.part: finding.detail for finding in found if finding.state is not State.OK}
    assert len(found) == 9
    assert list(problems) == ["seat 2 light"] + ["button"] * (not pressed)
    assert "GPIO 27 (header pin 13)" in problems["seat 2 light"]


def test_with_nobody_to_ask_the_lights_blink_and_nothing_is_called_well(check_wiring):
    factory, check = check_wiring
    assert {finding.state for finding in check(print, None).run()} == {State.UNCHECKED}
    for gpio in (*Pins().seats, Pins().foul, Pins().unsure):
        assert [change.state for change in factory.pin(gpio).states] == [0, 1, 0, 1, 0]
