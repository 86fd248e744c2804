import http.client
import resource
import socket
import threading
import tracemalloc
from contextlib import ExitStack, closing
from urllib.request import urlopen

import pytest

from firmware import server
from firmware.server import Server, listen
from tests.firmware.running import Table
from webui.limits import MOST_STREAMS
from webui.routes.play import HAS_GONE

PIECE, PIECES = b"x" * 20_000, 300


def test_a_long_stream_does_not_keep_what_it_has_sent():
    taken = threading.Semaphore(0)

    def app(environ, start_response):
        start_response("200 OK", [("Content-Type", "text/event-stream")])
        for _ in range(PIECES):
            yield PIECE
            taken.acquire(timeout=30)

    with (
        listen("127.0.0.1", 0) as listener,
        closing(Server(app, listener)),
        closing(http.client.HTTPConnection(*listener.getsockname(), timeout=30)) as phone,
    ):
        phone.request("GET", "/")
        response = phone.getresponse()
        tracemalloc.start()
        try:
            for _ in range(PIECES):
                assert response.read(len(PIECE)) == PIECE
                taken.release()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert peak < len(PIECE) * PIECES / 3


def test_the_host_gets_in_behind_the_connections_of_two_hundred_phones(tmp_path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with Table(tmp_path) as table, ExitStack() as hall:
        for _ in range(6 * 200):
            last = hall.enter_context(socket.create_connection(("127.0.0.1", table.port)))
        with urlopen(f"http://127.0.0.1:{table.port}/api/state", timeout=60) as answer:
            assert answer.status == 200
        last.sendall(b"GET /api/state HTTP/1.0\r\nHost: localhost\r\n\r\n")
        assert last.recv(15).endswith(b"200 OK"), "nobody had to make room"


def test_phones_that_are_slow_to_send_hold_up_nobody(tmp_path):
    with Table(tmp_path) as table, ExitStack() as slow:
        for _ in range(2 * MOST_STREAMS):
            phone = slow.enter_context(socket.create_connection(("127.0.0.1", table.port)))
            phone.sendall(b"POST /api/phone HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
        with urlopen(f"http://127.0.0.1:{table.port}/api/state", timeout=20) as answer:
            assert answer.status == 200


@pytest.mark.parametrize("how", ["hangs up", "sleeps"])
def test_a_stream_ends_when_its_phone_has_gone(how, monkeypatch):
    monkeypatch.setattr(server, "STALLED_SECONDS", 0.2 if how == "sleeps" else 600)
    ended = threading.Event()

    def app(environ, start_response):
        start_response("200 OK", [("Content-Type", "text/event-stream")])
        while not environ["asgi.scope"][HAS_GONE]():
            yield PIECE
        ended.set()

    with (
        listen("127.0.0.1", 0) as listener,
        closing(Server(app, listener)),
        socket.create_connection(listener.getsockname()) as phone,
    ):
        phone.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert phone.recv(15).endswith(b"200 OK")
        if how == "hangs up":
            phone.close()
        assert ended.wait(60)
