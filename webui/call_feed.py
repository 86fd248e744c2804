"""The calls that one listener to the stream has not had yet."""

import re

from engine.game.refusals import Malformed
from engine.game.snapshot import Snapshot
from webui.move_state import Json


class CallFeed:
    """It starts with the next call, or with the one that follows `after`, which an earlier stream gave."""

    def __init__(self, now: Snapshot, after: str | None) -> None:
        self._had = now.calls_made
        if after is not None:
            if not (mark := re.fullmatch(r"(\w+)\.(\d{1,12})", after, re.ASCII)):
                raise Malformed("'after' must be the 'last_call' of an earlier message.")
            self._had = int(mark[2]) if mark[1] == now.boot else 0

    def news(self, snapshot: Snapshot) -> Json:
        numbered = enumerate(snapshot.calls, snapshot.calls_made - len(snapshot.calls) + 1)
        calls = [
            {
                "number": number,
                "kind": call.kind,
                "player": call.player,
                "move": call.move and str(call.move),
                "words": call.words,
                "gentle": call.gentle,
            }
            for number, call in numbered
            if number > self._had
        ]
        self._had = snapshot.calls_made
        return {"calls": calls, "last_call": f"{snapshot.boot}.{snapshot.calls_made}"}
