"""The one process that runs as root. Over a Unix socket it takes a line of JSON, and answers with one."""

import json
import logging
import socketserver
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from threading import Thread
from typing import Any

from engine.errors import KingsCornerError
from firmware.system import programs
from firmware.system.wifi import WifiKeeper

TICK_SECONDS = 5
MOST_REQUEST_BYTES = 4096


class Helper:
    def __init__(self, run: programs.Run, clock: Callable[[], float], hotspot_login: Path) -> None:
        self.wifi = WifiKeeper(run, clock)
        self._run = run
        self._hotspot_login = hotspot_login

    def answer(self, line: bytes) -> dict[str, Any]:
        try:
            match json.loads(line):
                case {"action": "status"}:
                    pass
                case {"action": "scan"}:
                    self.wifi.scan()
                case {"action": "join", "name": str(name), "password": str(password)}:
                    self.wifi.join(name, password)
                case {"action": "forget", "name": str(name)}:
                    self.wifi.forget(name)
                case {"action": "reboot" | "poweroff" as action}:
                    self._run("systemctl", "--no-block", action)
                case _:
                    return {"error": "The helper does not do that."}
        except KingsCornerError as error:
            return {"error": str(error)}
        except (ValueError, RecursionError):
            return {"error": "The request is not JSON."}
        return asdict(self.wifi.status) | {"own": self._own_network()}

    def listen(self, path: Path) -> socketserver.UnixStreamServer:
        """The unit's folder and umask decide who may connect."""
        answer = self.answer

        class Handler(socketserver.StreamRequestHandler):
            timeout = 5

            def handle(self) -> None:
                self.wfile.write(json.dumps(answer(self.rfile.readline(MOST_REQUEST_BYTES))).encode() + b"\n")

        return socketserver.UnixStreamServer(str(path), Handler)

    def _own_network(self) -> dict[str, str] | None:
        try:
            name, password = self._hotspot_login.read_text(encoding="utf-8").split("\n")[:2]
        except (OSError, ValueError):
            return None
        return {"name": name, "password": password}


def main(socket_path: str, hotspot_login: str) -> None:
    logging.basicConfig(format="%(message)s")
    helper = Helper(programs.run, time.monotonic, Path(hotspot_login))
    Thread(target=helper.listen(Path(socket_path)).serve_forever, daemon=True).start()
    while True:
        helper.wifi.tick()
        time.sleep(TICK_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
