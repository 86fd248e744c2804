"""Other web sites, bad bodies and floods."""

import http.client
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from tests.firmware.running import Table
from webui.guards import LATELY_SECONDS, WRITES, is_local_name
from webui.limits import MOST_JSON_BYTES, MOST_PHONES, MOST_PHOTO_BYTES, MOST_WATCHER_STREAMS


@pytest.mark.parametrize("host", ["localhost:8080", "10.42.0.1", "[::1]:80", "kings-corner", "Kings-Corner.local."])
def test_names_of_the_home_network_are_admitted(host):
    assert is_local_name(host)


@pytest.mark.parametrize("host", ["", "example.com", "10.0.0.1.example.com", "pi.local.example.com:8080", "[::1"])
def test_names_that_a_web_site_could_own_are_not(host):
    assert not is_local_name(host)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_can_neither_command_nor_read(table, headers):
    host = table.dealt()
    command = {"type": "move", "move": "end", "version": host.state["version"]}
    assert host.client.post("/api/commands", json=command, headers=headers).status_code == 403
    assert host.client.get("/api/view", headers=headers).status_code == 403
    assert host.client.post("/api/commands", json=command, headers={"Origin": "http://localhost"}).status_code == 200


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        (b'{"type": "undo"', "application/json", 400),
        (b"\xff\xfe\x00", "application/json", 400),
        (b"[" * 10_000, "application/json", 400),
        (b"[]", "application/json", 400),
        (b'{"type": "undo"}', "application/json", 400),
        (b'{"type": "undo"}', "text/plain", 415),
        (b" " * (MOST_JSON_BYTES + 1), "application/json", 413),
    ],
    ids=["cut off", "not text", "deep", "not an object", "no version", "a form's type", "too large"],
)
def test_a_bad_body_gets_a_4xx_and_disturbs_nothing(table, body, kind, status):
    host = table.dealt()
    version = host.state["version"]
    response = host.client.post("/api/commands", data=body, content_type=kind)
    assert (response.status_code, host.state["version"]) == (status, version)
    assert response.json["message"]


def test_the_server_refuses_a_huge_body_before_it_is_sent(table):
    with closing(http.client.HTTPConnection("127.0.0.1", table.port, timeout=30)) as connection:
        connection.request("POST", "/api/hand/photo", headers={"Content-Length": str(MOST_PHOTO_BYTES + 1)})
        assert connection.getresponse().status == 413


def phone_at(table, number):
    (phone := table.watcher()).client.environ_base["REMOTE_ADDR"] = f"127.0.1.{number}"
    return phone


def test_a_flood_is_turned_away_without_shutting_out_other_phones(table, monkeypatch):
    now, flooder = [0.0], phone_at(table, 1)
    monkeypatch.setattr("limits.storage.memory.time", SimpleNamespace(time=lambda: now[0]))
    table.app.config["RATE_LIMITS"] = True
    statuses = [flooder.post("host", secret="a guess").status_code for _ in range(100)]
    assert statuses.count(403) == WRITES.amount
    assert statuses[-1] == 429
    assert table.dealt().plays("end")["turn"] == "Bo"
    now[0] += WRITES.get_expiry()
    assert flooder.post("host", secret="a guess").status_code == 403


def test_past_the_limit_a_phone_is_told_that_it_is_full_and_the_host_and_players_get_in(tmp_path, caplog):
    now = [0.0]
    with Table(tmp_path, clock=lambda: now[0]) as table:
        table.dealt()
        hall = [phone_at(table, number) for number in range(MOST_PHONES)]
        assert all(phone.state["turn"] == "Ann" for phone in hall)
        assert [phone_at(table, number).state["error"] for number in (201, 202)] == ["full"] * 2
        assert caplog.text.count("told that it is full") == 1
        assert table.host().state["turn"] == table.player(1).state["turn"] == hall[0].state["turn"] == "Ann"
        now[0] += LATELY_SECONDS
        assert phone_at(table, 201).state["turn"] == "Ann"


def test_late_watchers_are_told_to_poll_and_players_still_get_a_stream(table):
    table.dealt()
    ann, watcher = table.player(0), table.watcher()
    with ExitStack() as streams:
        for _ in range(MOST_WATCHER_STREAMS):
            assert streams.enter_context(watcher.client.get("/api/stream")).status_code == 200
        assert watcher.client.get("/api/stream").status_code == 429
        assert watcher.state["turn"] == "Ann"
        assert streams.enter_context(ann.client.get("/api/stream")).status_code == 200
    with watcher.client.get("/api/stream") as stream:
        assert stream.status_code == 200
