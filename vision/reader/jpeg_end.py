"""Closes a JPEG that has no end marker, and tells whether any of its picture is missing.

A decoder that meets the end marker too early fills in the rest without complaint. So the file is closed in two ways,
with and without noise before the marker: only a picture that was already whole decodes alike from both.
"""

import random
import re

_END = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # but not a restart marker, which is part of a scan
_FRAMES, _PROGRESSIVE, _SCAN = (0xC0, 0xC1, 0xC2, 0xC9, 0xCA), (0xC2, 0xCA), 0xDA
_COEFFICIENTS = 64
_MOST_ZEROS = 8  # at a scan's end; more are the padding of an unfinished file, and would decode as pixels
# With every restart marker, since a decoder that is waiting for one skips all else.
_NOISE = b"".join(
    bytes(random.Random(restart).choices(range(0xFF), k=64)) + bytes([0xFF, restart]) for restart in range(0xD0, 0xD9)
)[:-2]
ENDINGS = (_END, _NOISE + _END)


def through_last_scan(content: bytes) -> bytes | None:
    """The file up to where one of ENDINGS belongs. None if it stops before its last scan has begun."""
    position, components, progressive = 2, 0, False
    finished: set[tuple[int, int]] = set()
    while marker := _MARKER.search(content, position):
        kind, start = marker[0][1], marker.end()
        position = start + int.from_bytes(content[start : start + 2])
        header = content[start + 2 : position]
        if kind in _FRAMES and len(header) > 5:
            components, progressive = header[5], kind in _PROGRESSIVE
        elif kind == _SCAN and len(header) > 5:
            first, last, bits = header[-3:] if progressive else (0, _COEFFICIENTS - 1, 0)
            if not bits & 0x0F:  # no finer bits of these coefficients are to come
                finished |= {(component, one) for component in header[1:-3:2] for one in range(first, last + 1)}
            if len(finished) == components * _COEFFICIENTS:
                following = _MARKER.search(content, position)
                end = following.start() if following else len(content)
                return content[: min(end, len(content[:end].rstrip(b"\0\xff")) + _MOST_ZEROS)].rstrip(b"\xff")
    return None
