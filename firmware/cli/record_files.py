"""Opening a record that was named on the command line."""

from __future__ import annotations

import sys
from pathlib import Path

from engine.match import Match
from engine.record import MAX_RECORD_BYTES, RecordError, read_numbered


def load_record(name: str) -> tuple[Match, list[int]]:
    """A match that has been dealt, with each event's line number. `-` is standard input."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(MAX_RECORD_BYTES + 1)
        match, line_numbers = read_numbered(data)
    except OSError as error:
        raise RecordError(f"{name}: {error.strerror}") from None
    except RecordError as error:
        raise RecordError(f"{name}: {error}") from None
    if match.round is None:
        raise RecordError(f"{name}: the record ends before the deal; expected 'deal: N=9S E=6H S=KD W=7C' or the like")
    return match, line_numbers
