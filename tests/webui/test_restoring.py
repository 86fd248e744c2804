"""A restore is all or nothing, and a backup has every game and no password."""

import errno
import http.client
import io
import itertools
import os
import shutil
import tempfile
import time
import zipfile
from contextlib import closing

import cv2
import numpy as np
import pytest

from firmware.settings import load_settings
from firmware.store import Store
from firmware.upkeep import backup_file
from tests.firmware.running import Table
from tests.webui.test_upkeep import STREAM, get, members, restore, zipped

EMPTY_DECK = '{"version": 1, "examples": []}'


def practises(phone, name):
    start = {
        "type": "new-match",
        "version": practice(phone)["version"],
        "players": [name, "Max"],
        "levels": [None, "easy"],
    }
    assert phone.client.post("/api/practice/commands", json=start).status_code == 200


def practice(phone):
    return phone.client.get("/api/practice/view").json


def test_a_backup_has_no_password_and_leaves_this_devices_stream_alone(tmp_path):
    (tmp_path / "settings.toml").write_text(f'# was hunter22\n[camera]\nsource = "{STREAM}"\n')
    with Table(tmp_path) as table:
        backup = get(table.dealt(), "/backup.zip").data
        assert not any(b"hunter22" in member for member in members(backup).values())
        assert not restore(table.host(), backup).json["settings_wait"]
    assert load_settings(tmp_path).camera.source.url == STREAM


@pytest.mark.parametrize(("ours", "theirs"), [("phone", "auto"), ("auto", "phone")])
def test_a_restore_neither_takes_a_paired_phone_away_nor_waits_for_another_devices(table, tmp_path, ours, theirs):
    host = table.dealt()
    backup = members(get(host, "/backup.zip").data) | {"settings.toml": f'[camera]\nsource = "{theirs}"\n'}
    (tmp_path / "settings.toml").write_text(f'[camera]\nsource = "{ours}"\n')
    assert restore(host, zipped(backup)).status_code == 200
    assert load_settings(tmp_path).camera.source == ours


def test_the_stream_of_an_earlier_releases_backup_is_said_to_wait_for_a_restart(table):
    host = table.dealt()
    old = members(get(host, "/backup.zip").data) | {"settings.toml": f'[camera]\nsource = "{STREAM}"\n'}
    assert restore(host, zipped(old)).json["settings_wait"]


def test_it_brings_back_practice_and_the_defaults_also_when_zipped_again(table, tmp_path):
    host = table.dealt()
    practises(host, "Ann")
    backup = members(get(host, "/backup.zip").data)
    practises(host, "Bo")
    (tmp_path / "deck.json").write_text(EMPTY_DECK)
    assert host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}}).status_code == 200
    assert restore(host, zipped({f"my backup/{name}": each for name, each in backup.items()})).status_code == 200
    assert (practice(host)["players"], len(table.store.practice_phones())) == (["Ann", "Max"], 1)
    assert (load_settings(tmp_path).camera.mains_hz, (tmp_path / "deck.json").exists()) == (50, False)


def test_a_backup_needs_no_room_on_any_disk(table, monkeypatch):
    host = table.dealt()
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    assert "games.sqlite3" in members(get(host, "/backup.zip").data)


def test_a_huge_deck_is_refused_by_its_size(table):
    host = table.dealt()
    files = members(get(host, "/backup.zip").data)
    files |= {"backup.json": files["backup.json"].replace(b'"files":[', b'"files":["deck.json",')}
    files |= {"deck.json": " " * (backup_file.MOST_OPTIONAL_BYTES + 1)}
    with zipfile.ZipFile(small := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    assert "deck.json is far too large" in restore(host, small.getvalue()).json["message"]


def test_a_power_cut_at_any_step_leaves_all_of_the_old_or_all_of_the_new(tmp_path, monkeypatch):
    def held_by(folder):
        with closing(Store(folder)) as store:
            names = store.loaded.match.players[0], store.practice_game(*store.practice_phones()).match.players[0]
        return *names, load_settings(folder).camera.mains_hz, (folder / "deck.json").exists()

    def copying_first(step):
        def copying(*arguments, **keywords):
            cuts.append(shutil.copytree(data, tmp_path / str(next(numbers))))
            return step(*arguments, **keywords)

        return copying

    (data := tmp_path / "data").mkdir()
    cuts, numbers = [], itertools.count()
    with Table(data) as table:
        practises(host := table.dealt(), "Ann")
        backup = get(host, "/backup.zip").data
        table.dealt(["Cy", "Di"])
        practises(host, "Cy")
        host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}})
        (data / "deck.json").write_text(EMPTY_DECK)
        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "unlink", "rmdir", "fsync"):
                patch.setattr(os, name, copying_first(getattr(os, name)))
            assert restore(host, backup).status_code == 200
    for cut in cuts:
        backup_file.finish_restore(cut)
        assert not list(cut.glob("restor*"))
    outcomes = [outcome for outcome, _ in itertools.groupby(map(held_by, cuts))]
    assert outcomes == [("Cy", "Cy", 60, True), ("Ann", "Ann", 50, False)]


def test_a_backup_is_made_with_the_clock_in_1971(table, monkeypatch):
    host = table.dealt()
    monkeypatch.setattr(time, "time", lambda: 4e7)
    assert "games.sqlite3" in members(get(host, "/backup.zip").data)


def test_a_large_photo_of_a_hand_needs_no_disk_either(table, monkeypatch):
    table.dealt()
    cookie = next(iter(table.player(0).client.post("/api/phone", json={}).headers.getlist("Set-Cookie")))
    photo = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 255, (900, 900, 3), np.uint8))[1].tobytes()
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    with closing(http.client.HTTPConnection("127.0.0.1", table.port, timeout=120)) as phone:
        phone.request("POST", "/api/hand/photo", photo, {"Content-Type": "image/jpeg", "Cookie": cookie.split(";")[0]})
        assert (len(photo) > 512 * 1024, phone.getresponse().status) == (True, 200)


def test_a_disk_that_fills_at_any_step_of_a_restore_leaves_all_of_the_old_or_all_of_the_new(tmp_path, monkeypatch):
    def failing(step):
        def fails_when_due(*arguments, **keywords):
            if next(steps) == due:
                raise OSError(errno.ENOSPC, "No space left on device")
            return step(*arguments, **keywords)

        return fails_when_due

    with Table(tmp_path) as table:
        practises(host := table.dealt(), "Ann")
        backup, outcomes = get(host, "/backup.zip").data, set()
    for due in itertools.count():  # noqa: B007
        with Table(tmp_path) as table:
            table.dealt(["Cy", "Di"])
            practises(table.welcomes_back(host), "Cy")
            host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}})
            with monkeypatch.context() as patch:
                steps = itertools.count()
                for name in ("mkdir", "rename", "replace", "fsync"):
                    patch.setattr(os, name, failing(getattr(os, name)))
                status = restore(host, backup).status_code
        backup_file.finish_restore(tmp_path)
        with Table(tmp_path) as table:
            names = table.welcomes_back(host).state["players"][0], practice(host)["players"][0]
        outcomes.add((*names, load_settings(tmp_path).camera.mains_hz))
        assert status in (200, 422)
        if status == 200:
            break
    assert outcomes == {("Cy", "Cy", 60), ("Ann", "Ann", 50)}
