"""Past games, the table of wins, the scores under chips, and the shower for a win."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from firmware.store import FILE_NAME, Store
from tests.firmware.running import DEAL, Table

STORES = sorted((Path(__file__).parents[1] / "firmware/store").glob("version-*.sqlite3"))
COUNT_SHOWERS = """
    window.showers = [];
    new MutationObserver((changes) => {
        for (const added of changes.flatMap((change) => [...change.addedNodes]))
            if (added.className === "celebration") showers.push(added.children.length);
    }).observe(document, { childList: true, subtree: true });
"""
TAKES_A_TAP = """() => [...document.querySelectorAll(".celebration, .celebration *")]
    .some((piece) => getComputedStyle(piece).pointerEvents !== "none")"""


def play(table, players, winner):
    host = table.dealt(players, rounds=1)
    if winner is None:
        host.does("end-round")
    else:
        host.does("set-count", player=winner, count=0)


def groups(table):
    found = table.watcher().client.get("/api/wins").json["groups"]
    return [
        (group["matches"], [tuple(each[key] for key in ("name", "wins", "latest")) for each in group["standings"]])
        for group in found
    ]


def test_a_group_is_the_same_names_in_any_order_or_case_and_only_finished_matches_count(table):
    assert groups(table) == []
    play(table, ["Ann", "Zoë"], 1)
    play(table, ["Ann", "Zoë", "Cy"], 2)
    play(table, ["ZOË", "ann"], 0)
    play(table, ["Ann", "Zoe\u0308"], None)  # shared
    table.dealt(["Ann", "Zoë"])
    assert groups(table) == [
        (3, [("Zoë", 3, [True, True, True]), ("Ann", 1, [False, False, True])]),
        (1, [("Cy", 1, [True]), ("Ann", 0, [False]), ("Zoë", 0, [False])]),
    ]


def test_a_win_that_is_undone_no_longer_counts(table):
    play(table, ["Ann", "Bo"], 0)
    table.host().does("undo")
    assert groups(table) == []


def test_every_match_counts_though_only_the_newest_are_listed(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db, db:
        for number in range(250):
            winners = ["Ann" if number < 150 else "Bo"]
            digest = {"players": ["Ann", "Bo"], "scores": {"Ann": 0, "Bo": 0}, "rounds": 1, "match_winners": winners}
            started = f"{1800 + number}-01-01T00:00:00+00:00"
            db.execute(
                "INSERT INTO matches VALUES (?, ?, ?, 'players: Ann, Bo', ?)",
                (number, number, started, json.dumps(digest)),
            )
            db.execute("INSERT INTO events VALUES (?, 0, 'deal: N=9S E=6H S=4D W=7C')", (number,))
    with Table(tmp_path) as table:
        get = table.watcher().client.get
        assert [match["id"] for match in get("/api/matches").json["matches"]] == [str(n) for n in range(249, 49, -1)]
        assert groups(table) == [(250, [("Ann", 150, [False] * 10), ("Bo", 100, [True] * 10)])]
        assert get("/api/wins").json["groups"][0]["since"].startswith("1800")


@pytest.mark.parametrize("store", STORES, ids=lambda path: path.stem)
def test_the_wins_in_an_earlier_store_are_those_of_its_replayed_matches(tmp_path, store):
    shutil.copy(store, tmp_path / FILE_NAME)
    with Table(tmp_path) as table:
        play(table, table.store.loaded.match.players, 0)
        matches = [table.store.match(listed["id"]) for listed in table.store.matches()]
        winners = [match.players[seat] for match in matches for seat in match.winners]
        counted = [name for _, standings in groups(table) for name, wins, _ in standings for _ in range(wins)]
    assert sorted(counted) == sorted(winners)


def test_under_chips_the_page_shows_the_pot_and_the_highest_total_wins_and_is_remembered(table, open_screen):
    play(table, ["bo", "ann"], 1)
    host = table.dealt(scoring="chips", rounds=2)
    screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")
    banner, sheet = screen.page.locator("#banner"), screen.sheet
    expect(banner).to_contain_text("Pot 2 · host")
    screen.tap("Scores")
    host.plays("end")
    screen.sees("The pot holds 3 chips so far.")
    screen.sees("one for each turn with no move")
    screen.sees("The highest total wins.")
    host.does("end-round")
    expect(sheet).to_contain_text("Nobody went out, so the pot of 18 chips is carried to the next round.")
    expect(banner).to_contain_text("Pot 18, carried")
    expect(screen.page.get_by_role("button", name="Count")).to_have_count(0)
    host.does("deal", cards=DEAL)
    host.does("set-count", player=1, count=0)
    expect(sheet.locator(".standings li")).to_have_text(["Bo27027", "Ann000"])
    expect(sheet.locator(".crowned .who")).to_have_text("Bo")
    expect(sheet).to_contain_text("Bo took the pot of 27 chips.")

    screen.tap("Close", "Table of wins")
    expect(sheet.locator(".standings li")).to_have_text(["Ann1", "Bo1"])
    screen.sees("2 matches since")
    screen.tap("Past games")
    expect(sheet.locator(".totals")).to_have_text(["Ann 0Bo 27", "bo 7ann 0"])
    expect(sheet.locator("time").first).to_contain_text(":")
    screen.tap("Table of wins")
    screen.sees("2 matches since")


def test_each_win_is_celebrated_once_and_never_on_a_reload_or_against_a_wish_for_stillness(open_screen, table):
    host, screen = table.dealt(rounds=2), open_screen("about:blank")
    page = screen.page
    page.add_init_script(COUNT_SHOWERS)
    page.goto(f"http://127.0.0.1:{table.port}/")
    screen.sees("Ann’s turn")

    def wins(words):
        host.does("set-count", player=0, count=0)
        screen.sees(words)
        return page.evaluate("showers")

    assert wins("Ann wins the round!") == []
    host.does("undo")
    screen.sees("Ann’s turn")
    page.emulate_media(reduced_motion="no-preference")
    (for_a_round,) = wins("Ann wins the round!")
    assert not page.evaluate(TAKES_A_TAP)
    host.does("mute", on=True)
    host.does("deal", cards=DEAL)
    _, for_the_match = wins("Ann wins the match!")
    assert for_the_match > for_a_round
    page.evaluate("document.getAnimations().forEach((fall) => fall.animationName === 'shower' && fall.finish())")
    expect(page.locator(".celebration")).to_have_count(0)
    page.reload()
    screen.sees("Ann wins the match!")
    assert page.evaluate("showers") == []
