"""What every request must pass: the right Host and Origin, and no flood. Also the headers of every answer."""

import ipaddress
import logging
import threading
from collections.abc import Callable
from math import inf
from urllib.parse import urlsplit

from flask import Flask, Response, request
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import RequestEntityTooLarge

from engine.game.refusals import Busy, Forbidden, Full
from webui.limits import MOST_PHONES, MOST_PHOTO_BYTES

log = logging.getLogger(__name__)

# Names that no public DNS can answer for, so that no web site can rebind one to this device.
LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
READS, WRITES = RateLimitItemPerSecond(600, 3), RateLimitItemPerSecond(60, 3)  # in so many seconds, from one address
LATELY_SECONDS = 15
WAYS_IN = (
    "/api/host",
    "/api/host/ask",
    "/api/seat",
    "/api/phone",
    "/api/camera/phone",
)  # which stay open when it is full
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Hall:
    """The addresses that have asked for something lately."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._seen: dict[str, float] = {}
        self._refusing = False

    def admits(self, address: str) -> bool:
        with self._lock:
            now = self._clock()
            if not (known := now - self._seen.get(address, -inf) < LATELY_SECONDS):
                self._seen = {each: at for each, at in self._seen.items() if now - at < LATELY_SECONDS}
                if len(self._seen) >= MOST_PHONES and not self._refusing:
                    log.warning("%d phones are here, so others are told that it is full", MOST_PHONES)
                self._refusing = len(self._seen) >= MOST_PHONES
            if admitted := known or not self._refusing:
                self._seen[address] = now
            return admitted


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


def install(app: Flask, clock: Callable[[], float], is_at_table: Callable[[], bool]) -> None:
    app.config["RATE_LIMITS"] = True
    limiter, hall = FixedWindowRateLimiter(MemoryStorage()), Hall(clock)

    @app.before_request
    def check() -> None:
        if (request.content_length or 0) > MOST_PHOTO_BYTES:
            raise RequestEntityTooLarge(f"The request is over {MOST_PHOTO_BYTES // 1024} KB.")
        host = request.headers.get("Host", "")
        if not is_local_name(host):
            raise Forbidden("Open this page by its numeric address or its .local name.")
        if not request.path.startswith("/api/"):
            return
        origin = request.headers.get("Origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != host.lower()
        if foreign or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise Forbidden("Requests from other web sites are refused.")
        limit, address = READS if request.method in ("GET", "HEAD") else WRITES, request.remote_addr or ""
        if app.config["RATE_LIMITS"] and not limiter.hit(limit, address):
            raise Busy("Too many requests. Wait a moment.")
        if not (request.path in WAYS_IN or is_at_table() or hall.admits(address)):
            raise Full(f"The table is full: {MOST_PHONES} phones are here already. This page gets in when one leaves.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
