import socket

from firmware.watchdog import Watchdog


def test_systemd_hears_readiness_and_no_more_pings_than_it_needs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "600000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(5)
        watchdog = Watchdog()
        watchdog.ready()
        for _ in range(5):
            watchdog.ping()
        watchdog.stopping()
        assert [systemd.recv(64) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"STOPPING=1"]
    watchdog.ready()  # nobody listens any more, and the game goes on
    assert watchdog.supervised


def test_outside_systemd_nothing_would_restart_it(monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    assert not Watchdog().supervised
