"""What reading and writing a record agree on: keywords, and names in quotes."""

from __future__ import annotations

import re

from engine.players import name_key

FORMAT_VERSION = 1
SETTINGS = ("format", "players", "rules", "scoring", "target", "rounds")
EVENTS = (
    "deal",
    "position",
    "missed-draw",
    "turn",
    "hands",
    "stock",
    "pile",
    "identify",
    "adopt",
    "drop",
    "winner",
    "left",
    "points",
)
SEAT_NUMBERS = ("1", "2", "3", "4", "5")  # stand in for the names when an event is stored by itself

QUOTED = r'"(?:[^"]|"")*"|[“„][^“”„"]*[”“]'  # word processors and phones curl them
COMMAS = ",，、،;"


def quote(name: str) -> str:
    """The name as it is written in a record: in double quotes wherever it could be mistaken for syntax."""
    key = name_key(name)
    if key in SETTINGS + EVENTS or re.search(f'[{COMMAS}:#="“”„]', key):
        return '"' + name.replace('"', '""') + '"'
    return name


def unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTED, text) else text


def masked(text: str) -> str:
    """The text with its quoted names blotted out, so that separators can be looked for at the same offsets."""
    return re.sub(QUOTED, lambda found: "_" * len(found[0]), text)


def split_outside_quotes(text: str, separator: str) -> list[str]:
    parts, start = [], 0
    for found in re.finditer(separator, masked(text)):
        parts.append(text[start : found.start()])
        start = found.end()
    return [*parts, text[start:]]
