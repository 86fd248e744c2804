import resource
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from engine.events import Fate
from engine.record import read_record
from firmware.links import host_secret
from firmware.store import FILE_NAME, FolderInUse, FolderLock, Picture, Saved, Store, StoreError, check_store
from tests.firmware.processes import Product
from tests.firmware.running import DEAL, Table

VERSION_1, VERSION_2 = (Path(__file__).with_name(f"version-{number}.sqlite3") for number in (1, 2))
MATCH = read_record("players: Ann, Bo\ndeal: N=9S E=6H S=4D W=7C\nAnn: 8H>N 5H>NW (lying) W>N end\nBo: 3S>S")


def picture(name, size=10):
    return Picture(name, "m", f"foul {name}", "A foul.", None, bytes(size))


def reopened(folder):
    with closing(Store(folder)) as store:
        return store.loaded


def saved_in(folder, *pictures):
    with closing(Store(folder)) as store:
        store.save(Saved("m", MATCH), *pictures)
    return folder / FILE_NAME


@contextmanager
def disk_that_takes_nothing():
    old = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, old[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, old)


@pytest.fixture(autouse=True)
def _no_log_to_a_full_disk(monkeypatch):
    monkeypatch.setattr("firmware.store.store.log.disabled", True)


def test_appended_rewound_and_rewritten_matches_read_back(tmp_path):
    with closing(Store(tmp_path)) as store:
        for match in (MATCH.rewound(2), MATCH, MATCH.settled(2, Fate.ALLOWED), MATCH.rewound(1)):
            store.save(Saved("m", match, {"note": [len(match.events)]}))
            assert reopened(tmp_path) == Saved("m", match, {"note": [len(match.events)]})


def test_the_oldest_pictures_go_when_the_cap_is_reached(tmp_path):
    with closing(Store(tmp_path, most_picture_bytes=250_000)) as store:
        for number in range(30):
            store.save(Saved("m", MATCH), picture(str(number), 100_000))
        assert [note.id for note in store.pictures("m")] == ["28", "29"]
    assert (tmp_path / FILE_NAME).stat().st_size < 400_000


def test_on_a_full_disk_play_goes_on_and_is_saved_once_there_is_room(tmp_path):
    with Table(tmp_path) as table:
        host = table.dealt()
        with disk_that_takes_nothing():
            state = host.plays("8H>N W>N")
        assert state["moves"] == ["8H>N", "W>N"]
        assert "disk is full" in state["problems"][0]
        host.waits_for(lambda state: not state["problems"])
        assert len(reopened(tmp_path).match.moves) == 2


def test_a_first_start_on_a_full_disk_keeps_pictures_in_memory(tmp_path):
    with disk_that_takes_nothing():
        store = Store(tmp_path)
        store.save(Saved("m", MATCH), picture("p"))
    with closing(store):
        assert store.behind
        assert store.picture("p", before=False) == bytes(10)
        store.save(Saved("m", MATCH))
        assert (store.problems, len(store.pictures("m")), reopened(tmp_path).match) == ((), 1, MATCH)


def _garble_an_event(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE events SET text = '1: 8H>X' WHERE position = 1")


def _garble_a_note(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("""INSERT INTO notes VALUES ('hands', '{"0": {"had": 7}}')""")


def _garble_an_edit(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO edits VALUES (0, 1, '', '1: 2C>N', 0)")


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "a garbled edit": _garble_an_edit,
    "overwritten": lambda path: path.write_bytes(b"not a database " * 500),
    "cut off": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "zeroed": lambda path: path.write_bytes(path.read_bytes()[:4096] + bytes(path.stat().st_size - 4096)),
    "a garbled event": _garble_an_event,
    "a garbled note": _garble_a_note,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_kept_and_named_and_play_goes_on(tmp_path, damage):
    path = saved_in(tmp_path)
    DAMAGE[damage](path)
    damaged = path.read_bytes()
    with Table(tmp_path) as table:
        assert "kept as games.damaged-1.sqlite3" in table.watcher().state["problems"][0]
        table.dealt().plays("end")
    assert (tmp_path / "games.damaged-1.sqlite3").read_bytes() == damaged
    assert len(reopened(tmp_path).match.moves) == 1


def test_the_match_is_rescued_when_the_damage_is_elsewhere(tmp_path):
    path = saved_in(tmp_path, picture("p", 50_000))
    path.write_bytes(path.read_bytes()[:-20_000] + b"\xff" * 20_000)
    assert "damaged" in check_store(tmp_path)
    with closing(Store(tmp_path)) as store:
        assert (store.loaded.match, "rescued" in store.problems[0]) == (MATCH, True)
    assert reopened(tmp_path).match == MATCH


@pytest.mark.parametrize("harm", [DAMAGE["overwritten"], Path.unlink], ids=["overwritten", "deleted"])
def test_harm_in_mid_play_loses_nothing_of_the_match(tmp_path, harm):
    with closing(Store(tmp_path)) as store:
        store.save(Saved("m", MATCH.rewound(3)))
        harm(tmp_path / FILE_NAME)
        store.save(Saved("m", MATCH))
        assert "This match is safe" in store.problems[0]
    assert reopened(tmp_path).match == MATCH


def test_a_newer_store_is_refused_untouched(tmp_path):
    path = saved_in(tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(StoreError, match="newer kings-corner"):
        Store(tmp_path)
    assert "newer" in check_store(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_version_1_store_opens_with_its_matches_seats_hands_and_pictures(tmp_path):
    shutil.copy(VERSION_1, tmp_path / FILE_NAME)
    (tmp_path / "host-secret").write_text("the-secret-of-the-fixture\n")
    with Table(tmp_path) as table:
        zoe = table.watcher()
        zoe.client.set_cookie("kings-corner-7abd44", "the-phone-of-the-fixture")
        state = zoe.state
        assert (state["problems"], state["turn"], state["moves"]) == ([], "Bo", ["8H>N", "end"])
        assert (state["you"]["host"], state["you"]["hand"], state["you"]["missing"]) == (
            True,
            ["QH", "JC", "10D", "3S", "2C", "AD"],
            1,
        )
        assert [(seat["side"], seat["hints"]) for seat in state["seats"]] == [("E", True), ("W", False)]
        assert zoe.client.get(state["foul"]["picture"]["after"]).data.startswith(b"\xff\xd8")
        _, past = zoe.client.get("/api/matches").json["matches"]
        assert zoe.client.get(f"/api/matches/{past['id']}").json["scores"] == past["scores"] == {"Ann": 20, "Bo": 24}


def test_a_folder_takes_one_instance_at_a_time(tmp_path):
    with closing(FolderLock(tmp_path)), pytest.raises(FolderInUse):
        FolderLock(tmp_path)
    FolderLock(tmp_path).close()


@pytest.mark.parametrize("full_from", range(6))
def test_a_disk_that_fills_at_any_step_loses_no_match_once_there_is_room(tmp_path, full_from):
    steps = [
        ("new-match", {"players": ["Ann", "Bo"], "rounds": 1}),
        ("deal", {"cards": DEAL}),
        ("end-round", {}),
        ("deal", {"cards": DEAL}),
        ("move", {"move": "8H>N"}),
        ("new-match", {"players": ["Cy", "Di"]}),
        ("deal", {"cards": DEAL}),
    ]
    with Table(tmp_path) as table, ExitStack() as disk:
        host, records = table.host(), {}
        for number, (command, fields) in enumerate(steps):
            if number == full_from:
                disk.enter_context(disk_that_takes_nothing())
            match_id = host.does(command, **fields)["match"]
            records[match_id] = host.client.get("/api/matches/current/record").data
        assert host.state["problems"]
        disk.close()
        host.waits_for(lambda state: not state["problems"])
    with closing(Store(tmp_path)) as store:
        assert [match["id"] for match in store.matches()] == list(records)[::-1]
        assert [store.match(match_id) for match_id in records] == list(map(read_record, records.values()))


def test_an_upgrade_on_a_full_disk_plays_on_and_is_finished_once_there_is_room(tmp_path):
    shutil.copy(VERSION_1, tmp_path / FILE_NAME)
    with disk_that_takes_nothing():
        store = Store(tmp_path)
    with closing(store):
        assert (store.behind, len(store.loaded.match.moves)) == (True, 2)
        store.save(store.loaded)
        assert (store.problems, len(store.matches())) == ((), 2)


def test_mends_that_version_1_stored_as_overwrites_are_undone_whole_and_swallow_nothing(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / FILE_NAME)
    events = ["deal: N=9S E=6H S=4D W=7C", "1: end", "pile: N=9C", "hands: 1=9", "stock: 32"]
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO matches VALUES (9, 'old', '2026-01-01T00:00:00+00:00', 'players: Ann, Bo', '{}')")
        db.executemany("INSERT INTO events VALUES ('old', ?, ?)", enumerate(events))
    with Table(tmp_path) as table:
        host = table.host()
        state = host.does("missed-play", player=0, move="8H>N")
        assert (state["piles"]["N"], state["hands"]["Ann"], state["stock"]) == (["9C", "8H"], 8, 32)
        host.does("undo")
        state = host.does("undo")
        assert (state["piles"]["N"], state["hands"]["Ann"], state["stock"]) == (["9C"], 8, 33)


def test_a_version_2_store_opens_with_its_undo_and_redo(tmp_path):
    shutil.copy(VERSION_2, tmp_path / FILE_NAME)
    with Table(tmp_path) as table:
        host = table.host()
        assert host.does("redo")["hands"] == {"Ann": 8, "Bo": 6}
        assert [host.does("undo")["moves"] for _ in range(2)] == [["8H>N", "end", "3S>S"], ["end", "3S>S"]]


def test_a_version_3_store_opens_with_its_practice_game(tmp_path):
    shutil.copy(VERSION_2.with_name("version-3.sqlite3"), tmp_path / FILE_NAME)
    with Table(tmp_path) as table:
        ((phone,),) = table.store.practice_phones().values()
        own = table.appliance.services().practice.view(phone).snapshot
        assert (table.watcher().state["moves"], len(own.match.moves)) == (["8H>N", "end"], 1)
        assert " ".join(map(str, own.private[0].cards)) == "KS 2C 2D JD JH 10C"


def test_a_damaged_secret_is_kept_and_named_and_the_product_starts_whatever_the_lock_holds(tmp_path):
    name = "host-secret"
    (tmp_path / "lock").write_bytes(b"\x00 garbage \xff" * 50)
    (tmp_path / name).write_bytes(b"\x00 garbage \xff" * 50)
    with Product("run", "--camera", "none", "--data", tmp_path) as product:
        assert f"kept as {name}.damaged-1." in product.state["problems"][0]
    assert (tmp_path / f"{name}.damaged-1").read_bytes() == b"\x00 garbage \xff" * 50


def test_a_damaged_deck_is_named_for_as_long_as_it_is_there(tmp_path):
    (deck := tmp_path / "deck.json").write_text("[1]")
    with Table(tmp_path) as table:
        assert "deck.json" in table.watcher().state["problems"][0]
        assert deck.read_text() == "[1]"
        deck.unlink()
        table.watcher().waits_for(lambda state: not state["problems"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_secret_that_an_editor_saved_still_opens_the_printed_card(tmp_path, encoding):
    (tmp_path / "host-secret").write_text("the-secret-of-the-card\r\n", encoding=encoding)
    assert host_secret(tmp_path) == "the-secret-of-the-card"
