"""The product put together: frames, pins, the store and systemd."""

import io
import socket
import zipfile
from contextlib import closing

import cv2
import numpy as np
import pytest

from engine.cards import Card
from firmware.cameras import CameraTrouble, PacedFrames
from firmware.panel import Hold, Start
from firmware.settings import Pins
from tests.firmware.running import Film, Table
from tests.firmware.waiting import wait_for
from tests.vision.reader.pictures import fan, rows, whole_suit
from vision.frames import Frame
from vision.reader import DeckMemory
from vision.simulator import Stage
from vision.video import Video, VideoRecorder


def picture_at(phone, address):
    return cv2.imdecode(np.frombuffer(phone.client.get(address).data, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_a_foul_in_pixels_is_shown_with_its_crops_and_clip_corrected_learned_and_recorded(tmp_path):
    stage, film, video = Stage(("Ann", "Bo"), fps=8), Film(), tmp_path / "fault.mp4"
    with closing(VideoRecorder(video)) as recorder, Table(tmp_path, film.camera, recorder) as table:
        host, watcher = table.host(), table.watcher()
        host.does("new-match", players=["Ann", "Bo"])
        stage.deal("9S 6H 4D 7C")
        stage.play("5H>NW")
        film.show(stage.frames())
        foul = watcher.waits_for(lambda state: state["foul"])["foul"]
        assert (foul["move"], foul["reason"]) == ("5H>NW", "corner-needs-king")
        before, after = (picture_at(watcher, foul["picture"][moment]) for moment in ("before", "after"))
        assert (before > 160).mean() < 0.15 < (after > 160).mean(), "a white card has arrived on the felt"

        assert watcher.client.get("/api/camera/picture.jpg").status_code == 403
        assert picture_at(host, "/api/camera/picture.jpg").shape == (540, 960)
        assert len(host.client.get("/api/camera/layout").json["outlines"]) == 9

        assert host.does("settle-foul", answer="misread", card="KH")["moves"] == ["KH>NW"]
        examples = wait_for(lambda: DeckMemory(tmp_path).examples)
        assert {example.card.kind for example in examples} == {Card.parse("Kr")}
        film.end()
        host.waits_for(lambda state: "has ended" in (state["camera"]["problem"] or ""))

        (kept,), clip = wait_for(lambda: list(tmp_path.glob("clips/*.json"))), foul["picture"]["clip"]
        assert [phone.client.get(clip).status_code for phone in (host, table.player(1), watcher)] == [200, 200, 403]
        frame = host.client.get(clip).json["frames"][0]["jpeg"].encode()
        for name in ("backup", "report"):
            with zipfile.ZipFile(io.BytesIO(host.client.get(f"/api/upkeep/{name}.zip").data)) as archive:
                assert not any(frame in archive.read(member) for member in archive.namelist())
        host.does("wipe")
        assert (host.client.get(clip).status_code, kept.exists()) == (404, False)
    assert max(frame.t for frame in Video(video)) == pytest.approx(stage.now, abs=0.5)


def test_after_a_power_cut_the_match_resumes_and_catches_up_from_the_table(tmp_path):
    with Table(tmp_path) as table:
        table.dealt().plays("8H>N")
    stage, film = Stage(("Ann", "Bo"), fps=8), Film()
    stage.join({"N": "9S 8H", "E": "6H 5C", "S": "4D", "W": "7C"}, (5, 7))
    stage.wait(2)
    with Table(tmp_path, film.camera) as table:
        assert table.watcher().state["panel"]["last_sound"] == "ready"
        film.show(stage.frames())
        film.end()
        state = table.watcher().waits_for(lambda state: len(state["moves"]) > 1)
        assert (state["moves"], state["illegal"]) == (["8H>N", "5C>E"], [])


def test_the_host_teaches_a_deck_and_places_the_spots(tmp_path):
    film, suit = Film(), rows(whole_suit("C"))
    with Table(tmp_path, film.camera) as table:
        host = table.host()
        assert "no picture yet" in host.post("camera/deck").json["message"]
        film.show([Frame(0, suit)])
        wait_for(lambda: host.client.get("/api/camera/picture.jpg").status_code == 200)
        assert "Learned the 13 clubs" in host.post("camera/deck").json["message"]
        assert len(DeckMemory(tmp_path).examples) == 13
        host.client.delete("/api/camera/deck")
        assert not DeckMemory(tmp_path).examples

        assert host.post("camera/layout", centre=[0.5, 0.5], north=[0.5, 0.5]).status_code == 422
        assert host.post("camera/layout", centre=[0.5, 2], north=[0.5, 0.3]).status_code == 400
        assert host.post("camera/layout", centre=[0.4, 0.5], north=[0.4, 0.3]).status_code == 200
        film.show(Frame(n / 10, suit) for n in range(1, 12))
        film.end()
        host.waits_for(lambda state: state["camera"]["problem"])
        stock = host.client.get("/api/camera/layout").json["outlines"]["stock"]
        assert np.mean(stock, axis=0) == pytest.approx((0.4, 0.5), abs=0.02)


def test_a_photo_of_a_hand_is_read_but_not_entered_until_it_is_confirmed(tmp_path):
    photo = cv2.imencode(".jpg", fan("QH 10C 3S", rank_height=30)[0])[1].tobytes()
    with Table(tmp_path) as table:
        table.dealt()
        ann = table.player(0)
        answer = ann.client.post("/api/hand/photo", data=photo, content_type="image/jpeg").json
        assert (sorted(answer["cards"]), "hand" in ann.state["you"]) == (["10C", "3S", "QH"], False)


def test_a_camera_that_stops_is_named_by_page_and_lights_and_play_goes_on_by_tapping(tmp_path):
    def frames():
        yield Frame(0, np.zeros((360, 640, 3), np.uint8))
        raise CameraTrouble("The cable is out.")

    with Table(tmp_path, PacedFrames(frames(), "a webcam")) as table:
        host = table.dealt()
        state = host.waits_for(lambda state: state["camera"]["problem"])
        assert (state["camera"]["problem"], state["panel"]["unsure"]) == ("The cable is out.", "blink")
        assert host.plays("8H>N end end")["moves"] == ["8H>N", "end", "end"]


def test_a_table_that_is_lost_in_mid_round_is_named_by_page_and_lights(tmp_path):
    film = Film()
    with Table(tmp_path, film.camera) as table:
        host = table.dealt()
        film.show(Frame(tenth / 10, np.full((360, 640, 3), (60, 110, 40), np.uint8)) for tenth in range(10))
        state = host.waits_for(lambda state: state["camera"]["advice"])
        assert (state["camera"]["lost"], state["panel"]["unsure"]) == (True, "blink")
        assert "No cards in view" in state["camera"]["advice"][0]
        film.end()


def test_the_panel_alone_starts_a_match_ends_turns_and_undoes(tmp_path):
    with Table(tmp_path) as table:
        host = table.dealt(rules=["split-piles"])
        button = table.pins.pin(Pins().button)
        button.drive_low()
        button.drive_high()
        assert host.waits_for(lambda state: state["moves"])["turn"] == "Bo"
        assert [table.pins.pin(pin).state > 0 for pin in Pins().seats[:2]] == [False, True]
        table.gesture(Hold())
        assert host.state["turn"] == "Ann"
        table.gesture(Start(2))
        assert (host.state["players"], host.state["phase"]) == (["Ann", "Bo"], "deal")
        table.gesture(Start(3))
        assert (host.state["players"], host.state["rules_on"]) == (["Seat 1", "Seat 2", "Seat 3"], ["split-piles"])


def test_a_move_is_on_the_disk_before_any_page_or_light_shows_it(tmp_path, monkeypatch):
    with Table(tmp_path) as table:
        host, save, shown = table.dealt(), table.store.save, []

        def watched_save(*arguments):
            save(*arguments)
            shown.append((table.appliance.writer.snapshots.latest.turn, table.pins.pin(Pins().seats[1]).state))

        monkeypatch.setattr(table.store, "save", watched_save)
        assert host.plays("end")["turn"] == "Bo"
        assert shown == [(0, 0)]


def test_systemd_hears_that_it_is_ready_alive_and_stopping(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path has to be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "600000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(30)
        with Table(tmp_path):
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
        assert systemd.recv(99) == b"STOPPING=1"
