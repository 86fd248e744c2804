"""Who gets a game and a seat, what is stored, and what the real table is spared."""

import itertools
import multiprocessing
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine.game.snapshot import CameraView, Device
from firmware.game.hub import Hub
from firmware.practice import room
from firmware.practice.computers import IDLE_SECONDS, KING_SECONDS
from firmware.practice.room import UNUSED_SECONDS
from firmware.store import Store
from tests.firmware.practice.practising import Player, disk_full
from tests.firmware.practice.test_games import DEAL
from tests.firmware.waiting import wait_for
from webui.app import create_app
from webui.routes import practice


def test_the_deal_waits_for_friends_and_a_code_seats_one_phone(club):
    ann, bo, stranger = club.phone(), club.phone(), club.phone()
    state = ann.starts(None, None, None)
    assert (state["phase"], state["you"]["hand"], state["practice"]["free"]) == ("deal", [], [1, 2])
    code = ann.code(1)
    assert stranger.client.get("/api/practice/invites/1").status_code == 404
    assert "not the code" in stranger.is_refused("join", code=code.replace(".1.", ".2."))
    assert "not the code" in stranger.is_refused("join", code="é")
    assert "friend's phone" in ann.is_refused("join", code=code)
    assert [bo.does("join", code=code)["you"]["seat"] for _ in range(2)] == [1, 1]
    assert "has been taken" in stranger.is_refused("join", code=code)
    assert "your own seat" in bo.is_refused("hand-over", player=1)
    late = ann.code(2)
    assert len(ann.does("hand-over", player=2)["you"]["hand"]) == 7
    assert "has been taken" in stranger.is_refused("join", code=late)
    assert ann.client.get("/api/practice/invites/2").status_code == 404


def test_friends_play_on_when_somebody_starts_afresh(club):
    ann, bo = club.starts(None, None)
    hand = bo.state["you"]["hand"]
    ann.starts(None, "hard")
    state = bo.waits()
    assert (state["you"]["hand"], state["practice"]["levels"]) == (hand, ["medium", None])
    assert [bo.does("leave")["phase"] for _ in range(2)] == ["set-up"] * 2
    assert len(club.games()) == 1


def test_games_are_bounded_and_only_an_unused_one_gives_way(club, monkeypatch):
    monkeypatch.setattr(room, "MOST_GAMES", 2)
    first, second, third = club.starts(None, "easy"), club.starts(None, "easy"), club.phone()
    assert "in use" in third.is_refused("new-match", players=["A", "B"], levels=[None, "easy"])
    second.starts(None, "hard")
    club.now += UNUSED_SECONDS
    kept = first.state["match"]
    third.starts(None, "easy")
    assert (first.state["match"], second.state["phase"], len(club.games())) == (kept, "set-up", 2)


def test_a_game_resumes_in_the_middle_of_a_computers_turn(club):
    ann = club.starts("medium", None, cards="9S 6H 4D 7C 8H 5S JS JC AD AH QS", scoring="chips")
    ann.state  # noqa: B018
    club.now += 2
    before = ann.state
    assert (len(before["moves"]), before["turn"]) == (1, "Ann")
    club.restart()
    assert {key for key, value in ann.state.items() if value != before[key]} == {"boot", "serial", "call"}
    assert ann.waits()["turn"] == "Bo"


def test_an_unused_game_leaves_memory_and_comes_back(club):
    ann = club.starts(None, "easy")
    before, (place,) = ann.state, club.room._places.values()
    club.room.tidy()
    assert place.session
    club.now += UNUSED_SECONDS
    club.room.tidy()
    assert not place.session
    assert ann.state["you"] == before["you"]


def test_a_game_whose_deck_is_damaged_is_named_and_kept(club):
    ann, store = club.starts(None, "easy"), club.table.store
    (saved,) = map(store.practice_game, club.games())
    saved.notes["dealer"]["deck"] = saved.notes["dealer"]["deck"][3:]
    store.save_practice(saved.match_id, saved)
    club.restart()
    assert (ann.state["phase"], ann.state["problems"]) == ("set-up", [room.UNREADABLE])
    assert (ann.starts(None, "easy")["phase"], len(club.games())) == ("play", 2)


def test_play_goes_on_while_the_disk_takes_nothing_and_is_saved_with_nobody_looking(club):
    ann, store = club.starts(None, "easy", cards=DEAL), club.table.store
    with disk_full():
        assert "not being saved" in ann.plays("KS>NE")["problems"][0]
        club.restart()
        assert ann.state["moves"] == ["KS>NE"]
        assert b"KS>NE" in store.copy(())
    wait_for(lambda: not store.behind)
    with closing(Store(club.folder)) as reopened:
        assert str(reopened.practice_game(*club.games()).match.moves[0].move) == "KS>NE"


def test_the_real_tables_commands_are_refused_in_practice_and_the_reverse(club):
    ann, host = club.starts(None, "easy", cards=DEAL), club.table.dealt()
    for command, fields in ("wipe", {}), ("set-count", {"player": 0, "count": 1}), ("enter-hand", {"cards": []}):
        ann.is_refused(command, **fields)
    ann.is_refused("missed-play", move="5S>E", player=1)
    assert (ann.state["hands"], host.tries("deal-again").status_code) == ({"Ann": 7, "Bo": 7}, 422)


def test_practice_slows_down_when_it_takes_too_much_from_a_round_at_the_camera(club, monkeypatch):
    ann = club.starts(None, "easy")
    club.table.dealt()
    services = club.table.appliance.services()
    real = Hub(services.game.snapshots.latest)
    services = replace(services, practice=club.room, game=SimpleNamespace(snapshots=real))
    ann.client.application = create_app(services, clock=lambda: club.now)
    # Each request takes a tenth of a second.
    monkeypatch.setattr(practice, "time", SimpleNamespace(thread_time=itertools.count(step=0.1).__next__))
    assert [ann.state["practice"]["wait"] for _ in range(3)] == [IDLE_SECONDS] * 3
    real.publish(replace(real.latest, device=Device(CameraView("above"))))
    assert ann.state["practice"]["wait"] == pytest.approx(8 * IDLE_SECONDS)
    club.now += 20
    assert ann.state["practice"]["wait"] == IDLE_SECONDS


def test_the_real_match_is_left_alone_and_a_wipe_takes_practice_too(club):
    host = club.table.dealt()
    before, children = host.state, set(multiprocessing.active_children())
    club.app = club.table.app  # with the appliance's own room
    ann = Player(club)
    ann.starts(None, "easy")
    assert set(multiprocessing.active_children()) == children
    assert {key for key, value in host.state.items() if value != before[key]} <= {"serial", "health", "panel"}
    (club.folder / "practice").mkdir()
    (club.folder / "practice" / "old.damaged-1.json").touch()
    host.does("wipe")
    assert (ann.state["phase"], (club.folder / "practice").exists()) == ("set-up", False)


def test_the_command_opens_no_camera_pins_or_net(tmp_path):
    script = """
import cv2, sys
import firmware.appliance, firmware.cameras, firmware.panel
from firmware.cli import main
cv2.dnn = cv2.VideoCapture = firmware.cameras.open_camera = firmware.panel.find_pins = None
serve = firmware.appliance.Appliance.serve
firmware.appliance.Appliance.serve = lambda self, port, greet: serve(self, port, lambda: (greet(), self.stop()))
main(sys.argv[1:])
"""
    command = [sys.executable, "-c", script, "practice", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[0].endswith("/practice")


def test_anybody_can_play_on_without_the_first_person_and_the_others_are_told(club):
    ann, bo, cy = club.starts(None, None, None)
    bo.does("hand-over", player=0)
    assert (cy.state["call"]["words"], ann.state["phase"]) == ("Ann has left, and a computer plays on.", "set-up")


def test_among_friends_the_wait_for_a_king_is_the_same_with_one_and_without_and_ends_by_itself(club):
    for drawn in ("KD", "9D"):
        ann, bo = club.starts(None, None, cards=f"{DEAL} {drawn}", rules=["drawn-king-at-once"])
        assert "turn" not in ann.plays("KS>NE end")["call"]["words"] + bo.state["call"]["words"]
        club.now += KING_SECONDS["steady"] - 0.1
        assert bo.state["practice"]["deciding"] == 0
        club.now += 0.2
        assert (bo.state["practice"]["deciding"], bo.state["call"]["words"]) == (None, "Your turn.")


def test_a_review_outlasts_playing_again_and_a_restart(club):
    ann = club.starts(None, "easy", rounds=1)
    ann.follows_hints()
    chances = ann.reviews()["chances"]
    ann.does("deal-again")
    club.restart()
    assert ann.reviews()["chances"] == chances
    assert any(chances["turns"])
