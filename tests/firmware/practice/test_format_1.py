"""Games that were stored as a file each open whole."""

import json
import os
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from firmware.practice.format_1 import migrate
from firmware.store import Store
from tests.firmware.practice.practising import Club, disk_full
from tests.firmware.running import Table

SAMPLE = json.loads(Path(__file__).with_name("version-1.json").read_text())


def stored(folder, content):
    (folder / "practice").mkdir()
    (path := folder / "practice/0123456789ab.json").write_text(content)
    return path


def test_it_opens_at_the_first_start_and_play_goes_on(tmp_path):
    with Table(tmp_path) as table:
        ann = (club := Club(table, tmp_path)).starts(None, "easy")
        ((phone,),) = table.store.practice_phones().values()
        ann.does("leave")
    path = stored(tmp_path, json.dumps(SAMPLE | {"seats": [[None, phone], *SAMPLE["seats"][1:]]}))
    with Table(tmp_path) as club.table:
        club.restart()
        state = ann.state
        assert (state["round"], state["scoring"], state["practice"]["levels"]) == (2, "chips", [None, "easy", "hard"])
        assert (state["you"]["hand"], path.exists()) == (["2D", "7S", "4C", "5S", "9C", "9S", "10S"], False)
        assert ann.follows_hints()["round_over"]
        assert all(ann.reviews()["chances"]["turns"])


@pytest.mark.parametrize(
    "content",
    [
        "",
        json.dumps(SAMPLE)[:-40],
        json.dumps(SAMPLE | {"deck": SAMPLE["deck"][3:]}),
        json.dumps(SAMPLE | {"deck": " ".join(reversed(SAMPLE["deck"].split()))}),
        json.dumps(SAMPLE | {"deck": None}),
        json.dumps(SAMPLE | {"seats": SAMPLE["seats"][:1]}),
    ],
    ids=["empty", "cut off", "a card short", "another deck", "no deck", "a seat short"],
)
def test_a_damaged_file_is_named_and_kept(tmp_path, content):
    kept = stored(tmp_path, content).with_suffix(".damaged-1.json")
    with Table(tmp_path) as table:
        assert kept.name in table.watcher().state["problems"][0]
        assert (kept.read_text(), table.store.practice_phones()) == (content, {})


def test_a_full_disk_keeps_the_file_and_the_game_can_be_played(tmp_path):
    path = stored(tmp_path, json.dumps(SAMPLE))
    with disk_full(), closing(Store(tmp_path)) as store:
        assert (migrate(tmp_path, store), path.exists(), list(store.practice_phones())) == ([], True, [path.stem])
    with closing(Store(tmp_path)) as store:
        assert (migrate(tmp_path, store), path.exists(), list(store.practice_phones())) == ([], False, [path.stem])


def test_a_power_cut_before_the_file_is_deleted_does_not_take_the_game_back(tmp_path, monkeypatch):
    (data := tmp_path / "data").mkdir()
    path, cut = stored(data, json.dumps(SAMPLE)), tmp_path / "cut"
    with closing(Store(data)) as store, monkeypatch.context() as patch:
        patch.setattr(os, "unlink", lambda _: shutil.copytree(data, cut))
        migrate(data, store)
    with closing(Store(cut)) as store:
        saved = store.practice_game(path.stem)
        store.save_practice(path.stem, replace(saved, notes=saved.notes | {"requests": ["later"]}))
        assert (migrate(cut, store), store.practice_game(path.stem).notes["requests"]) == ([], ["later"])
        assert not list(cut.glob("practice/*"))
