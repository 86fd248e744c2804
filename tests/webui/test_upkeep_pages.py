"""Upkeep in a real browser."""

import json
import zipfile
from collections import Counter

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from firmware.cli import main
from firmware.panel import Tap
from firmware.settings import load_settings
from firmware.system.client import SOCKET_VARIABLE
from tests.firmware.running import Table
from tests.firmware.system.fake_pi import OWN, FakePi, Router, helper_of, waits
from tests.firmware.waiting import wait_for
from tests.webui.streaming import PASSWORD, streamed_table

HOME = "<img src=x> Café"


def as_host(open_screen, table):
    screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")
    expect(screen.page.locator("#banner")).to_contain_text("host")
    return screen


def test_a_backup_is_downloaded_and_restored_and_half_of_it_is_not(table, open_screen, tmp_path_factory):
    host = table.dealt()
    host.plays("8H>N")
    screen = as_host(open_screen, table)
    screen.tap("More", "Upkeep", "Backup")
    with screen.page.expect_download() as download:
        screen.tap("Download a backup")
    backup = tmp_path_factory.mktemp("phone") / download.value.suggested_filename
    download.value.save_as(backup)
    host.does("wipe")

    def choose(content):
        file = {"name": backup.name, "mimeType": "application/zip", "buffer": content}
        screen.sheet.get_by_label("Restore a backup").set_input_files(file)
        screen.sees("Restore this backup?")
        screen.tap("Restore")

    choose(backup.read_bytes()[:500])
    screen.sees("cut short. Nothing was changed.")
    assert host.state["players"] == []
    choose(bytes(1_500_000) + backup.read_bytes())  # a zip may have anything in front, and this takes two pieces
    screen.sees("The backup is restored.")
    screen.tap("Close")
    screen.sees_on_top("N", "8H")


def test_settings_are_mended_and_the_parts_are_tried(table, open_screen, tmp_path):
    table.appliance._panel._mock = False  # the page offers no test of mock pins
    table.dealt()
    screen = as_host(open_screen, table)
    screen.tap("More", "Upkeep", "Settings")
    screen.sheet.get_by_label("Seat 5 light").fill("")
    screen.sheet.get_by_label("Frames a second").fill("99")
    screen.tap("Save")
    screen.sees("Frames a second must be a number from 2 to 30.")
    screen.sheet.get_by_label("Frames a second").fill("12,5")
    screen.tap("Save")
    screen.sees("from the referee’s next start")
    saved = load_settings(tmp_path)
    assert (saved.camera.frames_per_second, saved.pins.seats) == (12.5, (17, 27, 22, 23, None))

    screen.tap("Checks", "Test the lights", "Yes")
    wait_for(lambda: table.pins.pin(27).state and not table.pins.pin(17).state)
    screen.tap("No", *["Skip"] * 6)
    wait_for(lambda: table.appliance._trial.part == "button")
    table.appliance._pressed(Tap())
    screen.sees("Button: ok")
    screen.sees("Wire GPIO 27 (header pin 13) to a resistor")
    wait_for(lambda: table.pins.pin(17).state)


@pytest.fixture
def new_home(tmp_path, monkeypatch):
    """A Pi that has been switched on where it knows no network."""
    pi = FakePi({HOME: Router("open sesame"), "Next door": Router("x", signal=30)})
    with helper_of(pi) as (helper, socket):
        monkeypatch.setenv(SOCKET_VARIABLE, socket)
        waits(pi, helper.wifi, 65)
        with Table(tmp_path) as table:
            yield pi, helper.wifi, table


def test_from_its_own_network_past_a_wrong_password_to_the_home_one_and_off(new_home, open_screen):
    pi, keeper, table = new_home
    screen = as_host(open_screen, table)
    screen.tap("More", "Upkeep", "Wi-Fi")
    screen.sees(f"The referee is on its own network, {OWN}")

    def join(password):
        screen.tap(HOME)
        screen.sheet.get_by_label("Its password").fill(password)
        screen.tap("Join")
        screen.sees(f"Joining “{HOME}”…")
        link = screen.sheet.get_by_role("link").get_attribute("href")
        assert link.endswith(f".local:{table.port}/#host={table.appliance.host_secret}")
        waits(pi, keeper)

    join("open barley")
    assert pi.network == OWN
    screen.sees("was not joined. The password seems to be wrong.")
    join("open sesame")
    pi.phones_on = {HOME}
    waits(pi, keeper, 400)
    assert pi.network == HOME
    screen.sees(f"The referee is on {HOME}, at 192.168.1.23.")
    assert screen.sheet.locator("img").count() == 0

    screen.tap("Forget")
    screen.sees("Forget this network?")
    screen.tap("Cancel", "More", "Upkeep", "Shut down")
    screen.sees("Shut down?")
    assert (pi.power, keeper.status.known) == ([], (HOME,))
    screen.tap("Shut down")
    screen.sees("Wait half a minute")
    assert wait_for(lambda: pi.power) == ["poweroff"]


def test_watchers_and_players_are_offered_none_of_it(table, open_screen):
    table.dealt()
    link = f"http://127.0.0.1:{table.port}/"
    watcher, player = open_screen(link), open_screen(f"{link}#seat={table.seat_code(0)}")
    player.sees("Your turn")
    for screen in (watcher, player):
        screen.tap("More")
        screen.sees("Become the host")
        assert screen.sheet.get_by_role("button", name="Upkeep").or_(screen.sheet.get_by_text("fault")).count() == 0
        for path in ("report.zip", "backup.zip", "wifi"):
            assert screen.page.evaluate(f"fetch('/api/upkeep/{path}').then((answer) => answer.status)") == 403


def test_a_report_from_a_streamed_round_with_a_mend_in_it_replays_to_the_same_calls(open_screen, tmp_path):
    with streamed_table(open_screen, tmp_path) as streamed:
        screen, stage = streamed.host, streamed.stage
        streamed.connect()
        screen.tap("Close")
        streamed.phone.does("new-match", players=stage.players)
        stage.deal("9S 6H QD 7C")
        stage.play("5H>NW")
        streamed.app.show(stage.frames())
        screen.tap("Allow it this once")
        streamed.phone.waits_for(lambda state: state["foul"]["fate"] == "allowed")
        stage.play("8H>N")
        stage.wait(1)
        streamed.app.show(stage.frames())
        state = streamed.phone.waits_for(lambda state: state["moves"])
        screen.tap("More", "Report a fault")
        screen.sees("Faces and players’ cards may show.")
        expect(screen.sheet.get_by_alt_text("Its last picture")).to_have_js_property("naturalWidth", 1024)
        with screen.page.expect_download() as download:
            screen.tap("Download the report")
        download.value.save_as(report := tmp_path / download.value.suggested_filename)
        streamed.phone.does("wipe")
        after_the_wipe = streamed.phone.client.get("/api/upkeep/report").json["small"]
    result = CliRunner().invoke(main, ["replay", str(report), "--json"])
    replayed = json.loads(result.output)
    assert (result.exit_code, replayed["report"]["same_calls"]) == (1, True)
    assert [(event["move"], event["illegal"]) for event in replayed["events"]] == [
        ("5H>NW", "corner-needs-king"),
        ("8H>N", None),
    ]
    assert (replayed["moves"], replayed["illegal"]) == (state["moves"], state["illegal"])
    with zipfile.ZipFile(report) as archive:
        folders = Counter(name.partition("/")[0] for name in archive.namelist())
    assert folders["frames"] > after_the_wipe
    assert folders["pictures"] >= 2
    for secret in (PASSWORD, streamed.table.appliance.host_secret):
        assert secret.encode() not in report.read_bytes()
