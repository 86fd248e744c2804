"""From a move to 60 live pages, on loopback: python -m tests.benchmarks.live_pages [SECONDS]

The product follows the demo's table in a process of its own, dropping frames if it falls behind, as with a real
camera. A move's time runs from the sighting that settles it, through the referee and the store, to each page's
socket. Ten later pages are refused a stream and poll. This is wall-clock time, so it needs a quiet machine.
"""

import json
import multiprocessing
import re
import selectors
import socket
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

STREAMS, POLLERS = 60, 10
MOST_P95, MOST_DROPPED = 0.150, 0.02


def referee(pipe):
    from firmware.cameras import PacedFrames
    from tests.firmware.running import Table
    from vision.simulator import LiveTable

    moved_at, started = {}, threading.Event()

    def frames():
        started.wait()
        yield from LiveTable().frames()

    with tempfile.TemporaryDirectory() as folder, Table(Path(folder), PacedFrames(frames(), "the demo")) as table:
        table.host().does("new-match", players=["Ann", "Bo", "Cy"], rounds=99)
        session, see = table.appliance.writer.session, table.appliance.writer.session.see

        def timed_see(*arguments):
            before, began = session.match, time.monotonic()
            see(*arguments)
            if session.match != before:
                moved_at[session.version] = began

        session.see = timed_see
        started.set()
        table.watcher().waits_for(lambda state: state["turn"])
        moved_at.clear()  # the deal comes before the pages
        pipe.send(table.port)
        pipe.recv()
        pipe.send(dict(moved_at))
        pipe.recv()


def open_stream(port):
    stream = socket.create_connection(("127.0.0.1", port))
    stream.sendall(b"GET /api/stream HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    return stream, int(stream.recv(12, socket.MSG_WAITALL)[9:])


def view(port):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api/view", timeout=10) as response:
        return json.load(response)


def poll(port, end, polls):
    while time.monotonic() < end:
        polls.append(view(port)["version"])
        time.sleep(1 / POLLERS)


def arrivals(streams, end):
    """For each stream, the time at which each version had arrived whole."""
    arrived, unread = {stream: {} for stream in streams}, dict.fromkeys(streams, b"")
    with selectors.DefaultSelector() as selector:
        for stream in streams:
            selector.register(stream, selectors.EVENT_READ)
        while time.monotonic() < end:
            for key, _ in selector.select(0.5):
                *events, unread[key.fileobj] = (unread[key.fileobj] + key.fileobj.recv(1 << 20)).split(b"\n\n")
                for version in re.findall(rb'"version":"(.*?)"', b"".join(events)):
                    arrived[key.fileobj].setdefault(version.decode(), time.monotonic())
    return arrived.values()


def main(seconds=90):
    context = multiprocessing.get_context("spawn")
    pipe, theirs = context.Pipe()
    process = context.Process(target=referee, args=(theirs,))
    process.start()
    port = pipe.recv()
    opened = [open_stream(port) for _ in range(STREAMS + POLLERS)]
    streams = [stream for stream, status in opened if status == 200]
    refused = sum(status == 429 for _, status in opened)
    first, polls, end = view(port), [], time.monotonic() + seconds
    poller = threading.Thread(target=poll, args=(port, end, polls))
    poller.start()
    threading.Timer(seconds - 1, pipe.send, ["moves so far"]).start()
    pages = arrivals(streams, end)
    poller.join()
    moved_at, health = pipe.recv(), view(port)["health"]
    pipe.send("done")
    process.join()

    def delay(page, version):
        """A page that is a moment late is sent the newest state at once, which holds the move too."""
        number = lambda version: int(version.partition(".")[2])  # noqa: E731
        return (
            min((at for seen, at in page.items() if number(seen) >= number(version)), default=end) - moved_at[version]
        )

    delays = [delay(page, version) for page in pages for version in moved_at]
    p95, dropped = statistics.quantiles(delays, n=20)[-1], health["dropped"] - first["health"]["dropped"]
    print(f"{len(streams)} streams; {refused} later pages refused, and answered {len(polls)} polls")
    print(f"{len(moved_at)} moves: median {statistics.median(delays) * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms")
    print(f"the referee ran at {health['frame_rate']} frames a second and dropped {dropped} of about {seconds * 10}")
    kept_up = dropped <= MOST_DROPPED * seconds * 10 and health["frame_rate"] >= 9
    return int((len(streams), refused) != (STREAMS, POLLERS) or p95 > MOST_P95 or not kept_up)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
