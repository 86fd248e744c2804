"""How the unprivileged referee asks the helper."""

import json
import os
import socket
from typing import Any, Self

from engine.game.refusals import Refusal

SOCKET_VARIABLE = "KINGS_CORNER_HELPER"
PATIENCE_SECONDS = 10


class HelperClient:
    def __init__(self, path: str) -> None:
        self._path = path

    @classmethod
    def of_the_unit(cls) -> Self | None:
        """None except on the appliance, so the page can never switch a laptop off."""
        path = os.environ.get(SOCKET_VARIABLE)
        return cls(path) if path else None

    def ask(self, action: str, **fields: str) -> dict[str, Any]:
        try:
            with socket.socket(socket.AF_UNIX) as channel, channel.makefile("rb") as answers:
                channel.settimeout(PATIENCE_SECONDS)
                channel.connect(self._path)
                channel.sendall(json.dumps({"action": action, **fields}).encode() + b"\n")
                answer: dict[str, Any] = json.loads(answers.readline())
        except (OSError, ValueError):
            raise Refusal("The service that looks after Wi-Fi and power does not answer. Try again shortly.") from None
        if "error" in answer:
            raise Refusal(answer["error"])
        return answer
