"""Which phone may be the camera."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.game.refusals import Forbidden
from firmware.private_files import write_private
from webui.tokens import digest, new_token

log = logging.getLogger(__name__)

FILE_NAME = "camera-phone"
CODE_SECONDS = 15 * 60


class Pairing:
    """For the server's threads. The phone is kept in a file of its own, so it outlives a restart and a restore."""

    def __init__(self, data_dir: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock, self._lock = data_dir / FILE_NAME, clock, threading.Lock()
        self._phone, self._code, self._code_ends, self._taken = b"", "", 0.0, False
        with suppress(OSError):
            self._phone = self._path.read_bytes()

    def new_code(self) -> str:
        """It cancels the last."""
        with self._lock:
            code = new_token()
            self._code, self._code_ends, self._taken = digest(code), self._clock() + CODE_SECONDS, False
            return code

    def pair(self, phone: str, code: str) -> None:
        """The phone that took a code may show it again, since the answer can be lost."""
        with self._lock:
            if digest(code) != self._code or self._clock() > self._code_ends or (self._taken and not self.has(phone)):
                raise Forbidden("That code has been used, or is too old. Ask the host for a new one.")
            self._taken = True
            self._keep(phone)

    def unpair(self) -> None:
        with self._lock:
            self._code = ""
            self._keep("")

    def has(self, phone: str) -> bool:
        return bool(phone) and phone.encode() == self._phone

    def _keep(self, phone: str) -> None:
        self._phone = phone.encode()
        try:
            write_private(self._path, self._phone)
        except OSError as error:
            log.error("The camera's phone cannot be saved, so it is known only until a restart: %s", error.strerror)
