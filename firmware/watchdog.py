"""Tells systemd that the referee is ready and still alive. Outside systemd it does nothing."""

import contextlib
import os
import socket
import time


class Watchdog:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        self._interval = int(microseconds) / 1e6 / 10 if microseconds.isdigit() else None
        self._next_ping = 0.0

    @property
    def supervised(self) -> bool:
        """Whether something will start the program again if it exits."""
        return bool(self._address)

    def ready(self) -> None:
        self._send("READY=1")

    def ping(self) -> None:
        """Call on every pass of the main loop, with or without a frame; it sends only as often as needed."""
        if self._interval is not None and time.monotonic() >= self._next_ping:
            self._next_ping = time.monotonic() + self._interval
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if self._address:
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.settimeout(1)
                channel.sendto(message.encode(), self._address)
