"""The host sends a video, and its round goes to the past games."""

import pytest

from firmware.films import FILE_NAME
from tests.firmware.cli.filming import film_short_round
from tests.firmware.running import Table
from tests.firmware.waiting import wait_for
from tests.webui.measuring import flaws
from webui.limits import MOST_FILM_BYTES


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    film_short_round(path := tmp_path_factory.mktemp("film") / "round.mp4")
    return path


def begins(host, size, upload="a", players=("Cy", "Di")):
    return host.post("upkeep/film", id=upload, size=size, players=players, rules=[])


def sends(host, content, upload="a"):
    assert begins(host, len(content), upload).status_code == 200
    piece = f"/api/upkeep/film/piece?id={upload}&offset=0"
    return host.client.post(piece, data=content, content_type="application/octet-stream")


def progress(host):
    return host.client.get("/api/upkeep/film").json["progress"]


def test_a_video_goes_to_past_games_and_the_live_table_is_left_alone(open_screen, film, tmp_path):
    with Table(tmp_path) as table:
        host = table.dealt()
        screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")
        screen.tap("More", "Referee a video")
        screen.sees("up to 2 GB")
        found = flaws(screen, "film-form")
        screen.sheet.get_by_label("Player 1", exact=True).fill("Cy")
        chooser = screen.sheet.locator("input[type=file]")
        chooser.set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"text"})
        screen.sees("That file is not a video")
        chooser.set_input_files(film)
        screen.sees("Watching it")
        found += flaws(screen, "film-progress")
        live = host.plays("8D>N")
        screen.sees("It is in Past games")
        filmed = host.client.get(f"/api/matches/{progress(host)['match']}").json
        assert (filmed["players"], filmed["moves"]) == (["Cy", "Bo"], ["8H>N", "end"])
        assert [foul["move"] for foul in filmed["illegal"]] == ["5H>NW"]
        steps = host.client.get(f"/api/matches/{progress(host)['match']}/steps").json["steps"]
        (picture,) = (step["foul"]["picture"] for step in steps if step.get("foul"))
        assert [host.client.get(picture[part]).status_code for part in ("before", "after", "clip")] == [200] * 3
        assert (host.state["version"], found, (tmp_path / FILE_NAME).exists()) == (live["version"], [], False)
        film_id = progress(host)["match"]
        screen.page.goto("about:blank")
    with Table(tmp_path) as table:
        assert (table.host().state["match"], table.host().state["moves"]) == (live["match"], ["8D>N"])
        table.host().does("take-up", match=film_id)
    with Table(tmp_path) as table:
        assert table.host().state["moves"] == ["8H>N", "end"]


@pytest.mark.parametrize("stop", [lambda host: host.client.delete("/api/upkeep/film"), lambda host: host.does("wipe")])
def test_cancel_and_wipe_stop_it_and_keep_nothing(table, film, tmp_path, stop):
    host, cut_off = table.host(), film.read_bytes()[:2_000_000]
    assert sends(host, cut_off).status_code == 200
    assert "Another video" in begins(host, 1, "b").json["message"]
    stop(host)
    assert (progress(host), (tmp_path / FILE_NAME).exists(), table.store.matches()) == (None, False, [])


def test_what_cannot_be_taken_is_refused_before_it_is_sent(table, monkeypatch):
    host = table.host()
    assert begins(table.watcher(), 1).status_code == 403
    assert "over 2 GB" in begins(host, MOST_FILM_BYTES + 1).json["message"]
    assert begins(host, 1, players=["Ann"]).status_code == 400
    monkeypatch.setattr("firmware.films.LEAVES_FREE", 10**18)
    assert "no room" in begins(host, 1).json["message"]


def test_an_empty_file_says_so_and_a_video_that_a_power_cut_left_is_deleted(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"left")
    with Table(tmp_path) as table:
        assert not (tmp_path / FILE_NAME).exists()
        sends(host := table.host(), b"")
        wait_for(lambda: progress(host)["stage"] == "failed")
        assert progress(host)["message"] == "That file is empty."
