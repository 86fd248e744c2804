"""From the bytes of a file, however it was saved, to text."""

import logging
from json import detect_encoding

logging.getLogger("bs4.dammit").disabled = True  # it warns of lost characters when a file is merely empty


def text_of(data: bytes) -> str | None:
    """The first that fits of UTF-8, UTF-16 or UTF-32, and Windows-1252. A statistical guess would garble names."""
    from bs4 import UnicodeDammit  # late: it is memory that the camera's processes can spare

    return UnicodeDammit(data, user_encodings=[detect_encoding(data), "cp1252", "latin-1"]).unicode_markup
