"""From the bytes of a file, however it was saved, to text."""

from __future__ import annotations

import codecs
import re

from engine.errors import KingsCornerError

MAX_RECORD_BYTES = 2**20

_MARKS = (  # UTF-32 first: its little-endian mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\ud800-\udfff]")


class RecordError(KingsCornerError, ValueError):
    """A record that cannot be read. The message gives the line, the word and what was expected."""


def decode(data: bytes | str) -> str:
    size = len(data if isinstance(data, bytes) else data.encode(errors="replace"))
    if size > MAX_RECORD_BYTES:
        raise RecordError("this is larger than 1 MB, the limit for a record")
    text = data if isinstance(data, str) else _guess(data)
    if _NOT_TEXT.search(text) or text.startswith(("{\\rtf", "%PDF")):
        raise RecordError("this is not plain text; expected a game record, saved as a .txt file")
    return text.rstrip("\x1a")  # the end-of-file mark of old Windows tools


def _guess(data: bytes) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 8:  # most of a record is ASCII, whose UTF-16 is half zeros
        encoding = "utf-16-be" if data[0::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise RecordError("this is cut off, damaged or not text; expected a game record") from None
        return data.decode("cp1252", errors="replace")  # what Windows calls ANSI
