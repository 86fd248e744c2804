import cv2
import numpy as np
import pytest

from firmware.settings import load_settings
from tests.firmware.cameras.phone_apps import MjpegApp
from tests.firmware.running import Film, Table
from tests.firmware.waiting import wait_for
from tests.vision.reader.pictures import rows
from tests.webui.streaming import LOGIN, PASSWORD, PatientCamera


@pytest.fixture(scope="module")
def app():
    with MjpegApp(rows("QH 10C 3S"), LOGIN) as serving:
        serving.idle_seconds = 0.3
        yield serving


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, PatientCamera()) as running:
        yield running


def test_only_the_host_sets_or_sees_a_stream_and_tries_cards(table, app, tmp_path):
    table.dealt()
    asked = len(app.asked)
    for phone in (table.watcher(), table.player(0)):
        answers = [phone.post("camera/stream", address=app.address(LOGIN)), phone.post("camera/trial")]
        answers += [phone.client.open("/api/camera/stream", method=method) for method in ("GET", "DELETE")]
        assert [answer.status_code for answer in [*answers, phone.client.get("/api/camera/layout")]] == [403] * 5
    assert (len(app.asked), (tmp_path / "settings.toml").exists()) == (asked, False)


def test_the_page_takes_no_other_kind_of_address(table, tmp_path):
    host = table.host()
    for address in ("", "0", "pi", "none", str(tmp_path), f"file://{tmp_path}", "concat:a|b", "udp://127.0.0.1:1"):
        answer = host.post("camera/stream", address=address)
        assert (answer.status_code, "starts with http://" in answer.json["message"]) == (422, True)
    assert host.post("camera/stream", address=0).status_code == 400
    assert not (tmp_path / "settings.toml").exists()


def test_a_stream_is_kept_until_it_is_dropped_and_its_address_stays_with_the_host(table, app, tmp_path):
    host = table.host()
    assert host.post("camera/stream", address=app.address(LOGIN)).status_code == 200
    state = table.watcher().waits_for(lambda state: state["camera"]["name"].startswith("stream"))
    assert str(app.port) not in str(state["camera"])
    assert host.client.get("/api/camera/stream").json == {"address": f"http://127.0.0.1:{app.port}/…"}
    refusal = host.post("camera/stream", address=app.address(LOGIN, "/vido"))
    assert (refusal.status_code, PASSWORD in refusal.text) == (422, False)
    assert load_settings(tmp_path).camera.source.url == app.address(LOGIN)
    host.client.delete("/api/camera/stream")
    host.waits_for(lambda state: state["camera"]["problem"] == "No camera was found.")
    assert (load_settings(tmp_path).camera.source, host.client.get("/api/camera/stream").json["address"]) == (
        "auto",
        None,
    )


def test_a_stream_that_cannot_be_saved_is_used_and_the_host_is_told(table, app, tmp_path):
    (tmp_path / "settings.new").mkdir()
    host = table.host()
    assert "only until a restart" in host.post("camera/stream", address=app.address(LOGIN)).json["message"]
    host.waits_for(lambda state: state["camera"]["name"].startswith("stream"))


def test_a_video_is_not_swapped_for_a_stream(tmp_path, app):
    film = Film()
    with Table(tmp_path, film.camera) as table:
        assert "plays a video" in table.host().post("camera/stream", address=app.address(LOGIN)).json["message"]
        film.end()


def test_cards_are_tried_in_a_photo_or_in_the_live_picture(table, app):
    host = table.host()

    def in_photo(content):
        return host.client.post("/api/camera/trial", data=content, content_type="image/jpeg")

    assert in_photo(b"not a photo").status_code == 422
    bare = in_photo(cv2.imencode(".jpg", np.full((90, 160, 3), 90, np.uint8))[1].tobytes()).json
    assert (bare["marks"], bare["message"][:21]) == ([], "No card could be read")
    assert host.post("camera/trial").status_code == 422
    host.post("camera/stream", address=app.address(LOGIN))
    trial = wait_for(lambda: (answer := host.post("camera/trial")).status_code == 200 and answer.json)
    assert [mark["card"] for mark in sorted(trial["marks"], key=lambda mark: mark["x"])] == ["QH", "10C", "3S"]
    assert trial["message"].startswith("3 cards were read.")
