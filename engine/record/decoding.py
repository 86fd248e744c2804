"""From what was given as a record to its text."""

from __future__ import annotations

import re

from engine.errors import KingsCornerError
from engine.text import text_of

MAX_RECORD_BYTES = 2**20

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\ud800-\udfff]")


class RecordError(KingsCornerError, ValueError):
    """A record that cannot be read. The message gives the line, the word and what was expected."""


def decode(data: bytes | str) -> str:
    size = len(data if isinstance(data, bytes) else data.encode(errors="replace"))
    if size > MAX_RECORD_BYTES:
        raise RecordError("this is larger than 1 MB, the limit for a record")
    text = data if isinstance(data, str) else text_of(data)
    if text is None or _NOT_TEXT.search(text) or text.startswith(("{\\rtf", "%PDF")):
        raise RecordError("this is not plain text, or is cut off; expected a game record, saved as a .txt file")
    return text.rstrip("\x1a")  # the end-of-file mark of old Windows tools
