"""What every request must pass: the right Host and Origin, and no flood. Also the headers of every answer."""

import ipaddress
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from urllib.parse import urlsplit

from flask import Flask, Response, request

from engine.game.refusals import Busy, Forbidden

# Names that no public DNS can answer for, so that no web site can rebind one to this device.
LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
READS_A_SECOND = 200
WRITES_A_SECOND = 20
BURST_SECONDS = 3
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class RateLimit:
    """A token bucket for each address."""

    MOST_ADDRESSES = 1000

    def __init__(self, a_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = a_second
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def admits(self, address: str) -> bool:
        full = self._rate * BURST_SECONDS
        with self._lock:
            now = self._clock()
            tokens, then = self._buckets.pop(address, (full, now))
            tokens = min(full, tokens + (now - then) * self._rate)
            self._buckets[address] = (tokens - 1 if tokens >= 1 else tokens, now)
            if len(self._buckets) > self.MOST_ADDRESSES:
                self._buckets.popitem(last=False)
            return tokens >= 1


def is_local_name(host: str) -> bool:
    try:
        name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return False
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return bool(name) and ("." not in name or name.endswith(LOCAL_ENDINGS))
    return True


def install(app: Flask, clock: Callable[[], float]) -> None:
    reads, writes = RateLimit(READS_A_SECOND, clock), RateLimit(WRITES_A_SECOND, clock)

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "")
        if not is_local_name(host):
            raise Forbidden("Open this page by its numeric address or its .local name.")
        if not request.path.startswith("/api/"):
            return
        origin = request.headers.get("Origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != host.lower()
        if foreign or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise Forbidden("Requests from other web sites are refused.")
        limit = reads if request.method in ("GET", "HEAD") else writes
        if not limit.admits(request.remote_addr or ""):
            raise Busy("Too many requests. Wait a moment.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
