import threading
from concurrent.futures import Future
from contextlib import closing

from firmware.store import Store
from firmware.store.clips import FOLDER, Clips
from tests.firmware.store.test_store import disk_that_takes_nothing, picture, saved_in
from tests.firmware.waiting import wait_for


def test_the_oldest_go_at_the_cap_across_a_restart(tmp_path):
    for name in "edcba":
        Clips(tmp_path, most_bytes=250).keep(name, name.encode() * 100)
    clips = Clips(tmp_path)
    assert (clips.ids(), clips.read("b"), clips.read("c"), clips.read("*")) == ({"a", "b"}, b"b" * 100, None, None)


def test_on_a_full_disk_the_last_few_are_kept_in_memory(tmp_path, monkeypatch):
    clips = Clips(tmp_path)
    with disk_that_takes_nothing():
        clips.keep("a", b"a")
    monkeypatch.setattr("firmware.store.clips.LEAVES_FREE", 10**18)
    for name in "bcd":
        clips.keep(name, name.encode())
    assert ([clips.read(name) for name in "abcd"], Clips(tmp_path).ids()) == ([None, b"b", b"c", b"d"], set())


def test_one_that_is_still_being_cut_is_waited_for_and_does_not_outlast_a_wipe(tmp_path):
    clips, cut, before = Clips(tmp_path), Future(), set(threading.enumerate())
    for name in "ab":
        clips.expect(name, cut.result)
    clips.keep_only({"a"})
    assert clips.ids() == {"a"}
    cut.set_result(b"late")
    wait_for(lambda: not any(thread.name == "clip" for thread in set(threading.enumerate()) - before))
    assert (clips.read("a"), clips.read("b"), len(list((tmp_path / FOLDER).iterdir()))) == (b"late", None, 1)


def test_a_restore_keeps_only_the_clips_of_the_games_that_it_brings(tmp_path):
    with closing(Store(saved_in(tmp_path, picture("ours")).parent)) as store:
        for name in ("ours", "gone"):
            store.clips.keep(name, b"{}")
        with store.replacing():
            pass
        assert (store.clips.ids(), [note.has_clip for note in store.pictures("m")]) == ({"ours"}, [True])
