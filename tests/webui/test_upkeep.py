"""The upkeep routes, on the whole product."""

import gzip
import io
import json
import logging
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from engine.game.snapshot import CameraView, Device
from firmware.cli import main
from firmware.panel import Tap
from firmware.settings import load_settings
from firmware.system.client import SOCKET_VARIABLE
from firmware.upkeep import log_file
from firmware.upkeep.checks import check_running
from firmware.upkeep.log_file import keeping_log
from firmware.upkeep.panel_trial import LAPSE_SECONDS
from tests.firmware.running import Film, Table
from tests.firmware.system.fake_pi import OWN_PASSWORD, FakePi, helper_of
from tests.firmware.waiting import wait_for
from webui.limits import MOST_PIECE_BYTES

STREAM = "rtsp://ann:hunter22@127.0.0.1:9/key-in-the-path"
HAND = ["QD", "JD", "8H", "2C", "3S", "4S", "5S"]
OLD_STORE = Path(__file__).parents[1] / "firmware/store/version-1.sqlite3"


def get(phone, path):
    return phone.client.get(f"/api/upkeep{path}")


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            if member is not None:
                archive.writestr(name, member)
    return content.getvalue()


def send(phone, piece, offset=0, name="a"):
    address = f"/api/upkeep/upload?id={name}&offset={offset}"
    return phone.client.post(address, data=piece, content_type="application/octet-stream")


def restore(phone, content, name="a"):
    for offset in range(0, len(content) or 1, MOST_PIECE_BYTES):
        assert send(phone, content[offset : offset + MOST_PIECE_BYTES], offset, name).status_code == 200
    return phone.post("upkeep/restore", id=name, size=len(content))


def test_watchers_and_players_are_refused_all_of_it(tmp_path, monkeypatch):
    pi = FakePi()
    with helper_of(pi) as (_, socket):
        monkeypatch.setenv(SOCKET_VARIABLE, socket)
        with Table(tmp_path) as table:
            table.dealt()
            rules = [rule for rule in table.app.url_map.iter_rules() if rule.rule.startswith("/api/upkeep")]
            tries = [(rule.rule, method) for rule in rules for method in rule.methods & {"GET", "POST"}]
            assert len(tries) >= 18
            for phone in (table.watcher(), table.player(0)):
                for path, method in tries:
                    answer = phone.client.open(path, method=method, json={"action": "reboot", "on": False})
                    assert (answer.status_code, answer.json["message"]) == (403, "Only the host can do that."), path
            assert pi.power == []
            for action in ("reboot", "poweroff"):
                assert table.host().post("upkeep/power", action=action).status_code == 200
            assert pi.power == ["reboot", "poweroff"]
            assert "Only this computer" in get(table.host(), "/card.html").json["message"]
            table.appliance.services().upkeep.device.only_here = False
            assert OWN_PASSWORD in get(table.host(), "/card.html").text


def test_a_laptop_is_never_switched_off(table):
    host = table.host()
    assert not get(host, "").json["appliance"]
    for action in ("restart", "reboot", "poweroff"):
        assert host.post("upkeep/power", action=action).status_code == 422
    assert get(host, "/wifi").status_code == 422


def test_settings_are_checked_saved_and_taken_up_by_a_restart(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "nobody"))
    with Table(tmp_path) as table:
        host = table.host()
        refused = host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}, "pins": {"foul": 12}})
        assert "GPIO 12 is used for both" in refused.json["message"]
        assert host.post("upkeep/settings", changes={"pins": {"foul": {"a": 1}}}).status_code == 400
        assert not (tmp_path / "settings.toml").exists()
        assert host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}}).json["settings_wait"]
        assert get(host, "/settings").json["camera"]["mains_hz"] == load_settings(tmp_path).camera.mains_hz == 60
        assert host.post("upkeep/power", action="restart").status_code == 200
        wait_for(lambda: table.appliance.writer.snapshots.closed)


def test_the_checks_name_what_is_wrong(tmp_path):
    film = Film()
    with Table(tmp_path, film.camera) as table:
        host = table.host()
        (tmp_path / "settings.toml").write_text("[pins]\nbuzer = 12")
        film.end()
        host.waits_for(lambda state: state["camera"]["problem"])
        found = {each["part"]: each for each in get(host, "/checks").json["findings"]}
        assert list(found) == ["settings", "storage", "network", "computer", "camera"]
        assert "Did you mean buzzer?" in found["settings"]["detail"]
        assert (found["storage"]["state"], found["camera"]["state"]) == ("ok", "problem")


def test_each_part_is_tried_alone_and_the_game_gets_them_back(table, monkeypatch):
    host = table.dealt()
    host.does("allow-hints", players=[])
    lights = {"seat 1": 17, "seat 2": 27, "seat 3": 22, "seat 4": 23, "seat 5": 24, "foul": 25, "unsure": 16}

    def only(part):
        return wait_for(lambda: [name for name, gpio in lights.items() if table.pins.pin(gpio).state] == [part])

    parts = get(host, "/checks").json["parts"]
    assert [each["part"] for each in parts] == [*lights, "buzzer", "button"]
    assert "GPIO 17 (header pin 11)" in parts[0]["cure"]
    for part in lights:
        host.post("upkeep/panel", part=part)
        only(part)
    soundings = host.state["panel"]["soundings"]
    host.post("upkeep/panel", part="buzzer")
    host.waits_for(lambda state: state["panel"]["soundings"] == soundings + 1)
    assert host.post("upkeep/panel", part="button").json == {"pressed": False}
    table.appliance._pressed(Tap())
    assert get(host, "/panel").json == {"pressed": True}
    assert host.does("mute", on=False)["turn"] == "Ann"
    monkeypatch.setattr("firmware.upkeep.panel_trial.LAPSE_SECONDS", -LAPSE_SECONDS)
    host.post("upkeep/panel", part="foul")
    only("seat 1")
    assert host.post("upkeep/panel", part="seat 6").status_code == 422


def test_the_log_outlives_a_crash_stays_short_and_holds_no_password(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "MOST_BYTES", 2000)

    def crash():
        with keeping_log(tmp_path):
            for _ in range(100):
                logging.getLogger("firmware.cameras").warning("Cannot open '%s'", STREAM)
            raise ZeroDivisionError(STREAM)

    with pytest.raises(ZeroDivisionError):
        crash()
    with Table(tmp_path) as table:
        text = get(table.host(), "/log").json["text"]
    assert "ZeroDivisionError: rtsp://127.0.0.1:9/…" in text
    assert ("hunter22" in text, "key-in" in text, len(text) <= 4000) == (False, False, True)


def test_a_backup_goes_onto_another_device_and_lets_nobody_in(tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "settings.toml").write_text("# ours\n[camera]\nmains_hz = 60\n")
    with Table(old) as table:
        table.dealt(["Cy", "Di"])
        host, ann = table.dealt(), table.player(0)
        ann.does("enter-hand", cards=HAND)
        host.plays("8H>N W>N")
        backup, matches = get(host, "/backup.zip").data, host.client.get("/api/matches").json
        roles = table.appliance.writer.snapshots.latest.roles
        for private in (table.appliance.host_secret, "QD", *roles.hosts, *roles.seats.values()):
            assert not any(private.encode() in member for member in members(backup).values())
    film = Film()
    with Table(tmp_path, film.camera) as table:
        host, player = table.dealt(["Ed", "Flo"]), table.player(0)
        half = len(backup) // 2
        for offset, piece in ((0, backup[:half]), (0, backup[:half]), (half, backup[half:])):  # one is sent again
            assert send(host, piece, offset).status_code == 200
        assert host.post("upkeep/restore", id="a", size=len(backup)).json["settings_wait"]
        assert (host.client.get("/api/matches").json, host.state["paused"]) == (matches, True)
        assert (host.state["you"]["host"], player.state["you"]["seat"]) == (True, None)
        assert host.does("undo")["moves"] == ["8H>N"]
        assert host.post("upkeep/restore", id="a", size=len(backup)).status_code == 200, "its answer was lost"
        film.end()
    assert load_settings(tmp_path) == load_settings(old)
    with Table(tmp_path) as table:
        state = table.welcomes_back(host).state
        assert (state["moves"], state["you"]["host"]) == (["8H>N"], True)


def test_a_backup_has_the_moves_that_a_full_disk_did_not_take(table):
    host = table.dealt()
    table.store._db.execute("PRAGMA query_only = ON")
    assert host.plays("8H>N")["problems"]
    assert restore(host, get(host, "/backup.zip").data).status_code == 200
    assert (host.state["moves"], host.state["problems"]) == (["8H>N"], [])


def edited(store, statement, folder):
    (path := folder / "edited").write_bytes(store)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)
    return path.read_bytes()


def test_a_bad_or_partial_backup_loses_nothing(tmp_path, tmp_path_factory):
    (tmp_path / "settings.toml").write_text("# ours\n")
    with Table(tmp_path) as table:
        table.dealt(["Cy", "Di"])
        host = table.dealt()
        backup, work = get(host, "/backup.zip").data, tmp_path_factory.mktemp("work")
        good, games = members(backup), "games.sqlite3"
        host.plays("8H>N")
        before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}, host.state["version"]
        changes = [
            ({"backup.json": None}, "not a backup"),
            ({"backup.json": good["backup.json"].replace(b'"version":1', b'"version":2')}, "newer release"),
            ({"settings.toml": None}, "lacks settings.toml"),
            ({"settings.toml": "[pins]\nfoul = 12"}, "settings.toml is damaged"),
            ({"settings.toml": "version = 2"}, "settings.toml is from a newer release"),
            ({games: None}, "lacks games.sqlite3"),
            ({games: b""}, "games.sqlite3 is damaged"),
            ({games: good[games][:9000]}, "games.sqlite3 is damaged"),
            ({games: edited(good[games], "PRAGMA user_version = 99", work)}, "newer release"),
            ({games: edited(good[games], "UPDATE matches SET header = '?' WHERE number = 1", work)}, "is damaged"),
            ({games: edited(good[games], "UPDATE notes SET value = '7'", work)}, "is damaged"),
        ]
        flipped = backup[:300] + bytes([backup[300] ^ 1]) + backup[301:]
        files = [(b"", "not a backup"), (backup[:-40], "cut short"), (flipped, "damaged")]
        for content, words in files + [(zipped(good | change), words) for change, words in changes]:
            answer = restore(host, content)
            assert (answer.status_code, words in answer.json["message"]) == (422, True), answer.json
        assert send(host, backup[:100]).status_code == 200
        assert send(host, backup[200:], 200).status_code == 422
        assert "did not arrive" in host.post("upkeep/restore", id="a", size=len(backup)).json["message"]
        assert ({path.name: path.read_bytes() for path in tmp_path.iterdir()}, host.state["version"]) == before

        stray = {"../stray": "x", "host-secret": "x" * 24, games: OLD_STORE.read_bytes()}
        assert restore(host, zipped(good | stray)).status_code == 200
        assert host.state["moves"]
        assert (tmp_path / "host-secret").read_bytes() == before[0]["host-secret"]
        assert not list(tmp_path.parent.glob("**/stray"))


def test_a_report_holds_no_secret_and_replays_what_was_tapped(tmp_path):
    (tmp_path / "settings.toml").write_text(f'[camera]\nsource = "{STREAM}"\nmains_hz = 60')
    with keeping_log(tmp_path), Table(tmp_path) as table:
        host = table.dealt()
        table.player(0).does("enter-hand", cards=HAND)
        logging.getLogger("firmware").error("At http://kings.local/#host=%s", table.appliance.host_secret)
        host.plays("8H>N 2C>N")
        (tmp_path / "report.zip").write_bytes(report := get(host, "/report.zip").data)
        files = members(report)
        everything = b"".join([*files.values(), gzip.decompress(files["journal.jsonl.gz"])]).decode("latin-1")
        for secret in (table.appliance.host_secret, "hunter22", "key-in", '"QD"'):
            assert secret not in everything
    about = json.loads(files["report.json"])
    assert (about["saved_settings"]["camera"]["mains_hz"], about["program"].encode() in files["log.txt"]) == (60, True)
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "report.zip")])
    assert result.exit_code == 1
    assert "Ann: the black 2 on the red 8. FOUL" in result.output
    assert "These are the calls that the table made" in result.output


def test_switched_off_nothing_is_kept_even_after_a_wipe_and_a_restart(tmp_path):
    with Table(tmp_path) as table:
        host = table.dealt()
        assert not host.post("upkeep/report", on=False).json["keeping"]
        assert list(members(get(host, "/report.zip").data)) == ["report.json", "log.txt", "game.txt"]
        host.does("wipe")
    with Table(tmp_path) as table:
        host = table.dealt()
        (tmp_path / "report.zip").write_bytes(get(host, "/report.zip").data)
        result = CliRunner().invoke(main, ["replay", str(tmp_path / "report.zip")])
        assert (result.exit_code, "switched off" in result.output) == (2, True)
        host.post("upkeep/report", on=True)
        assert "journal.jsonl.gz" in members(get(host, "/report.zip").data)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"camera": {"focus_cm": 3}}, "Focus must be from 10 to 300 cm."),
        ({"pins": {"seats": [17, 40]}}, "The pin of the seat 2 light must be"),
        ({"pins": {"foul": 12}}, "both the foul light and the buzzer"),
    ],
)
def test_a_mistake_in_the_form_is_told_in_the_forms_words(table, changes, said):
    message = table.host().post("upkeep/settings", changes=changes).json["message"]
    assert (said in message, set(message) & set('[]_"')) == (True, set())


def test_a_password_that_breaks_the_settings_reaches_neither_the_log_nor_a_report(tmp_path):
    with keeping_log(tmp_path), Table(tmp_path) as table:
        (tmp_path / "settings.toml").write_text("[camera]\npassword = Hunter2x\n")
        host = table.dealt()
        told = [get(host, path).data for path in ("/settings", "/checks", "/log")]
        assert b"line 2 cannot be read" in told[1]
        assert not any(b"Hunter2x" in each for each in (*told, *members(get(host, "/report.zip").data).values()))


def test_the_log_has_a_line_for_a_setting_a_restore_and_a_wipe(tmp_path):
    with keeping_log(tmp_path), Table(tmp_path) as table:
        host = table.dealt()
        host.post("upkeep/settings", changes={"camera": {"mains_hz": 60}})
        restore(host, get(host, "/backup.zip").data)
        host.does("wipe")
        assert all(line in get(host, "/log").text for line in ("settings were saved", "was restored", "were wiped"))


def test_the_checks_and_the_card_promise_no_phone_a_page_that_only_this_computer_can_open(table):
    host = table.host()
    (network,) = (each for each in get(host, "/checks").json["findings"] if each["part"] == "network")
    assert (network["state"], "Only this computer" in network["detail"]) == ("warning", True)
    assert "Only this computer" in get(host, "/card.html").json["message"]


def test_the_check_of_the_view_repeats_what_the_camera_sheet_advises(tmp_path):
    device = Device(CameraView("above", found=True))
    found = {each.part: each for each in check_running(tmp_path, None, device, ["Raise the camera by about 25 cm."])}
    assert (found["view"].state, found["view"].detail) == ("warning", "Raise the camera by about 25 cm.")
