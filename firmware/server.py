"""Serves the pages with Uvicorn, on a thread beside the game. A connection that is idle holds no thread."""

import asyncio
import errno
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware

from engine.errors import KingsCornerError
from webui.limits import MOST_PHOTO_BYTES, MOST_STREAMS
from webui.routes.play import HAS_GONE

SPARE_THREADS = 12  # every live page holds a thread; these serve everything else
MOST_FILES = 8192  # a phone opens six connections as it arrives, and systems start with as few as 256
STALLED_SECONDS = 30  # in which a phone has sent or taken nothing, as when it has gone to sleep


class ListenError(KingsCornerError):
    """The address or the port cannot be had."""


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Done before anything else is opened, so a port in use changes nothing."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((socket.getaddrinfo(host or None, port, family)[0][4][0], port), family=family)
    except (socket.gaierror, UnicodeError):
        raise ListenError(f"Cannot listen on '{host}': it is not an address. Try --host 0.0.0.0.") from None
    except OSError as error:
        reason = {
            errno.EADDRINUSE: f"Port {port} is in use. Stop the program that has it, or choose another with --port.",
            errno.EACCES: f"Port {port} is not open to this user. Choose one from 1024 up with --port.",
            errno.EADDRNOTAVAIL: f"{host} is not an address of this machine. Try --host 0.0.0.0.",
        }.get(error.errno or 0, f"Cannot listen on {host} port {port}: {os.strerror(error.errno or 0)}.")
        raise ListenError(reason) from None


def listen_beside(listener: socket.socket) -> socket.socket:
    """For https: 443 beside 80, and 8443 beside 8080. The same each time, so that the camera's phone finds it again."""
    host, port = listener.getsockname()[:2]
    with suppress(ListenError, OverflowError):
        return listen(host, port + 443 - 80)
    return listen(host, 0)


class Server:
    def __init__(self, app: Any, listener: socket.socket, certificate: Path | None = None) -> None:
        _allow_files()
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # for phones that connect and walk off
        self._app: Any = WSGIMiddleware(app, workers=MOST_STREAMS + SPARE_THREADS, send_queue_size=1)
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ssl_certfile=certificate,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="server", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(timeout=5)

    async def _answer(self, scope: Any, receive: Any, send: Any) -> None:
        """A slow phone must not hold a thread, so its body is taken in first, and it is given up if it stalls."""
        declared, body = int(dict(scope["headers"]).get(b"content-length", 0)), bytearray()
        with suppress(TimeoutError):
            while max(declared, len(body)) <= MOST_PHOTO_BYTES:  # the routes refuse more
                message = await asyncio.wait_for(receive(), STALLED_SECONDS)
                body += message.get("body", b"")
                if not message.get("more_body"):
                    break
        gone = asyncio.create_task(receive() if max(declared, len(body)) <= MOST_PHOTO_BYTES else asyncio.sleep(0))

        async def taken_in() -> object:
            return {"type": "http.request", "body": bytes(body)}

        async def send_or_give_up(message: object) -> None:
            try:
                if not gone.cancelled():
                    await asyncio.wait_for(send(message), STALLED_SECONDS)
            except TimeoutError:
                gone.cancel()

        await self._app({**scope, HAS_GONE: gone.done}, taken_in, send_or_give_up)


def _allow_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < MOST_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(MOST_FILES, hard) if hard > 0 else MOST_FILES, hard))
