import http.client
import threading
import tracemalloc
from contextlib import closing

from firmware.server import Server, listen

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
