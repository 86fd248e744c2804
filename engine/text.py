"""From the bytes of a file, however it was saved, to text."""

from charset_normalizer import from_bytes

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def text_of(data: bytes) -> str | None:
    """None if it is text in none of the encodings."""
    found = from_bytes(data, cp_isolation=ENCODINGS, threshold=1e9, preemptive_behaviour=False).best()
    return None if found is None else str(found)
