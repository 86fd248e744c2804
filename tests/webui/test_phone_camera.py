"""A phone's browser as the camera, in a real browser."""

from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from firmware.pipeline.tracking import TrackingStage
from firmware.replay import Replay
from firmware.settings import load_settings
from tests.firmware.cameras.phones import Laptop
from tests.firmware.running import Table
from tests.firmware.waiting import wait_for
from tests.webui.browsing import Screen
from tests.webui.measuring import flaws
from tests.webui.phone_camera import Family, browser_filming, write_camera_film
from vision.frames import Frame
from vision.simulator import Camera, Setting, Stage

LEAD_IN, PAUSE = 2, 4  # seconds
ENDING = ("moves", "illegal", "piles", "hands", "turn")
TURNED = """(angle) => {
  Object.defineProperty(screen.orientation, "angle", { value: angle, configurable: true });
  screen.orientation.dispatchEvent(new Event("change"));
}"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr("firmware.pipeline.controls.usb_webcams", list)
    with Table(tmp_path, Laptop()) as running:
        yield running


def test_from_a_fresh_folder_to_the_calls_of_replay_through_a_reload_and_a_cut(table, tmp_path):
    stage = Stage(("Ann", "Bo"), setting=Setting(camera=Camera(size=(1024, 864), px_per_mm=1.6)))
    stage.deal("9S 6H QD 7C")
    stage.wait(2)
    stage.play("8H>N end")
    stage.wait(PAUSE)
    stage.play("5S>E")
    stage.play("5H>NW")
    stage.take_back()
    stage.wait(1)
    replay, film = Replay(stage.players), tmp_path / "round.y4m"
    write_camera_film(((replay.show(frame), frame)[1] for frame in stage.frames()), film, LEAD_IN, tail=6)
    expected = {key: replay.summary()[key] for key in ENDING}
    assert (expected["moves"], len(expected["illegal"])) == (["8H>N", "end", "5S>E"], 1)
    play = next(event for event in stage.truth()["events"] if event["move"] == "5S>E")

    with browser_filming(film) as browser:
        family = Family(browser, table.port, table.appliance.host_secret)
        assert not family.host.page.evaluate("isSecureContext")
        family.name(stage.players)
        family.tap("Start", "Scan a code")
        family.scan()
        family.host.sees("That phone is the camera now")
        family.phone.sees("Raise the camera by about")
        expect(family.phone.page.locator(".lane")).to_have_count(8)
        family.wait_until(LEAD_IN + play["start"] - PAUSE + 0.5)
        family.phone.page.reload()
        family.cut_network(LEAD_IN + play["start"], LEAD_IN + play["start"] + 2.5)
        state = table.host().waits_for(lambda state: state["foul"] and state["foul"]["fate"] != "lying", 60)
        assert {key: state[key] for key in ENDING} == expected
        assert family.taps <= 6
        assert family.host.errors + family.phone.errors == []
    film.unlink()
    assert load_settings(tmp_path).camera.source == "phone"


def test_the_picture_stays_as_the_phone_lies_and_only_one_phone_is_the_camera(table, tmp_path):
    pixels = np.full((360, 640, 3), 40, np.uint8)
    pixels[:100, :100] = (0, 0, 255)
    write_camera_film([Frame(0, pixels)], film := tmp_path / "still.y4m", 1, 0)

    def red_corner():
        picture = table.appliance.pipeline.tracking.ask(TrackingStage.picture)
        return [name for name, at in (("first", 20), ("last", -20)) if picture[at, at, 2] > 200]

    with browser_filming(film) as browser:
        family = Family(browser, table.port, table.appliance.host_secret)
        host = family.host
        host.sees("Choose a camera")
        found = flaws(host, "camera-ways")
        expect(host.page.get_by_text("Buzzer")).to_have_count(0)
        host.tap("Scan a code")
        expect(host.sheet.get_by_role("img", name="iPhone says")).to_be_visible()
        found += flaws(host, "camera-code")
        family.scan()
        family.phone.sees("This phone is the camera")
        host.sees("That phone is the camera now")
        found += flaws(family.phone, "camera-page")
        assert red_corner() == ["first"]
        family.phone.page.evaluate(TURNED, 180)  # a fake camera does not turn with the screen, so the undoing shows
        wait_for(lambda: red_corner() == ["last"])

        with closing((late := Screen(browser, family.link, ignore_https_errors=True)).page.context):
            late.sees("That code has been used")
        track = "document.querySelector('video').srcObject.getTracks()[0]"
        family.phone.page.evaluate(f"() => {track}.stop()")  # as a call does
        family.phone.page.wait_for_function(f"() => {track}.readyState === 'live'")

        host.tap("More", "Camera", "Change the camera", "Use this computer’s webcam")
        host.sees("No webcam is plugged")
        host.tap("Tap the moves in")
        family.phone.sees("This phone is not the camera")
        family.phone.page.wait_for_function(f"() => {track}.readyState === 'ended'")
        assert table.host().waits_for(lambda state: not state["camera"])["panel"]["unsure"] != "blink"
        assert load_settings(tmp_path).camera.source == "phone"
        host.tap("More", "Camera")
        host.sees("Use a webcam app")
        assert found + host.errors + family.phone.errors == []
