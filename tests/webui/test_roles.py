"""Nobody sees another's hand, and a watcher changes nothing. The sweeps go over every route and every command."""

import gzip
import io
import re
import zipfile

import pytest

from firmware.panel import HostProof
from tests.firmware.running import Table
from webui.command_bodies import BUILDERS

HAND = ["QH", "JC", "10D", "8H", "3S", "2C", "AD"]
ANY_FIELDS = {
    "move": "end",
    "moves": ["end"],
    "turn": 1,
    "player": 0,
    "cards": HAND,
    "spot": "N",
    "place": 0,
    "count": 3,
    "points": 3,
    "answer": "allow",
    "rule": "draw-first",
    "on": True,
    "choice": 0,
    "match": "current",
    "offer": "king",
    "pace": "steady",
    "secret": "a guess",
    "code": "a guess",
    "centre": [0.5, 0.5],
    "north": [0.5, 0.3],
}
HOST_ONLY = {"new-match", "allow-hints", "be-gentle", "mute", "free-seat", "wipe"}


def fields_for(command):
    return {**ANY_FIELDS, "players": [0] if command in ("allow-hints", "be-gentle") else ["Cy", "Di"]}


def paths(table, method):
    match = table.watcher().state["match"]
    rules = (rule.rule for rule in table.app.url_map.iter_rules() if method in rule.methods)
    return [re.sub("<.*>", "after", rule.replace("<match_id>", match)) for rule in rules]


def unpacked(response):
    if response.mimetype != "application/zip":
        return response.data
    with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return b" ".join(gzip.decompress(member) if name.endswith(".gz") else member for name, member in members.items())


def all_that_it_can_read(table, phone):
    answers = []
    for path in paths(table, "GET"):
        with phone.client.get(path) as response:
            answers.append(next(response.iter_encoded()) if path == "/api/stream" else unpacked(response))
    return b" ".join(answers).decode(errors="replace")


def cards_in(text):
    return {card for card in HAND if re.search(rf"\b{card}\b", text)}


def test_only_the_seats_own_phone_can_read_its_hand_or_hint(table, monkeypatch):
    monkeypatch.setattr("webui.classroom.routes.first_rounds", dict)  # its scripted hand is nobody's
    host, ann, bo = table.dealt(), table.player(0), table.player(1)
    ann.does("enter-hand", cards=HAND)
    ann.does("ask-hint")
    reason = ann.waits_for(lambda state: state["you"]["hint"])["you"]["hint"]["reason"]
    assert cards_in(all_that_it_can_read(table, ann)) == set(HAND)
    assert not cards_in(ann.client.get("/api/state").text)
    for other in (host, bo, table.watcher()):
        readable = all_that_it_can_read(table, other)
        assert not cards_in(readable)
        assert reason not in readable


def test_a_refusal_does_not_tell_whether_another_player_holds_a_card(table):
    table.dealt()
    table.player(0).does("enter-hand", cards=HAND)
    assert table.player(1).does("enter-hand", cards=HAND)["you"]["hand"] == HAND


def test_a_watcher_can_change_nothing(table):
    table.dealt()
    watcher = table.watcher()
    watcher.post("host/ask")  # which gives it a cookie and no role
    before = watcher.state["version"]
    assert {watcher.tries(command, **fields_for(command)).status_code for command in BUILDERS} == {403}
    open_to_all = {"/api/commands", "/api/host/ask", "/api/phone", "/api/vote", "/api/practice/commands"}
    for method in ("POST", "DELETE"):
        for path in set(paths(table, method)) - open_to_all:
            assert watcher.client.open(path, method=method, json=ANY_FIELDS).status_code == 403, path
    assert watcher.state["version"] == before


def test_a_player_is_not_the_host_and_does_not_move_for_others(table):
    table.dealt()
    bo = table.player(1)
    assert {bo.tries(command, **fields_for(command)).status_code for command in HOST_ONLY} == {403}
    assert bo.post("invites", player=0).status_code == 403
    assert bo.client.get("/api/camera/picture.jpg").status_code == 403
    assert bo.tries("move", move="end").status_code == 403


def test_a_seat_code_works_once_and_only_the_newest_does(table):
    table.dealt()
    old, new = table.seat_code(0), table.seat_code(0)
    assert [table.watcher().post("seat", code=code).status_code for code in (old, new, new)] == [403, 200, 403]


def test_giving_a_seat_to_another_phone_clears_the_hand_even_on_an_open_stream(table):
    table.dealt()
    first = table.player(0)
    first.does("enter-hand", cards=HAND)
    with first.client.get("/api/stream") as stream:
        events = stream.iter_encoded()
        assert cards_in(next(events).decode())
        second = table.player(0)
        assert "hand" not in second.state["you"]
        second.does("enter-hand", cards=HAND)
        assert not cards_in(next(events).decode())
    assert first.state["you"]["seat"] is None


def test_phones_and_handicaps_follow_names_into_a_new_match(table):
    host, ann = table.dealt(), table.player(0)
    ann.does("enter-hand", cards=HAND)
    host.does("allow-hints", players=[1])
    state = host.does("new-match", players=["Bo", "Cy", "ann"])
    assert ann.state["you"] == {"host": False, "seat": 2, "asking": False}
    assert [seat["hints"] for seat in state["seats"]] == [True, True, False]


@pytest.mark.parametrize(("asking", "admitted"), [(1, [True]), (2, [False, False])])
def test_the_button_vouches_for_a_phone_only_when_it_alone_is_asking(table, asking, admitted):
    phones = [table.watcher() for _ in range(asking)]
    for phone in phones:
        assert phone.post("host/ask").json["you"]["asking"]
    table.gesture(HostProof())
    assert [phone.waits_for(lambda state: not state["you"]["asking"])["you"]["host"] for phone in phones] == admitted


def test_a_restart_keeps_seats_and_hands_and_refuses_commands_from_before_it(tmp_path):
    with Table(tmp_path) as table:
        host, ann = table.dealt(), table.player(0)
        ann.does("enter-hand", cards=HAND)
        version = ann.plays("8H>N")["version"]
    with Table(tmp_path) as table:
        assert table.welcomes_back(host).state["you"]["host"]
        state = table.welcomes_back(ann).state
        assert (state["moves"], len(state["you"]["hand"]), state["call"]) == (["8H>N"], 6, None)
        assert ann.post("commands", type="move", move="end", version=version).status_code == 409


def test_a_new_secret_shuts_out_every_phone(tmp_path):
    with Table(tmp_path) as table:
        token = table.watcher().post("host", secret=table.appliance.host_secret).headers["Set-Cookie"]
    (tmp_path / "host-secret").unlink()
    with Table(tmp_path) as table:
        phone = table.watcher()
        name = phone.post("host/ask").headers["Set-Cookie"].partition("=")[0]
        phone.client.set_cookie(name, re.search("=(.*?);", token)[1])
        assert not phone.state["you"]["host"]


def test_each_table_makes_a_secret_of_its_own(table, tmp_path):
    (tmp_path / "other").mkdir()
    with Table(tmp_path / "other") as other:
        assert table.watcher().post("host", secret=other.appliance.host_secret).status_code == 403
    assert (tmp_path / "host-secret").stat().st_mode & 0o077 == 0
