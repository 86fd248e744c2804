"""From a whole record to its match."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from engine.cards import NotationError, quoted
from engine.errors import KingsCornerError
from engine.events import Event
from engine.match import Match
from engine.moves import ARROW
from engine.record.decoding import RecordError, decode
from engine.record.lines import Line, Seats, events_of, number
from engine.record.words import COMMAS, FORMAT_VERSION, SEAT_NUMBERS, SETTINGS, split_outside_quotes, unquote
from engine.rules import Rules, Scoring


def read_record(data: bytes | str) -> Match:
    """Raises RecordError for anything that is not a record. An illegal move is a foul, not an error."""
    return read_numbered(data)[0]


def read_numbered(data: bytes | str) -> tuple[Match, list[int]]:
    """The match, and the number of the line that each of its events stands on."""
    match, lines = _settings(_lines(decode(data)))
    seats, line_numbers = Seats(match.players), []

    def events() -> Iterator[Event]:
        for line_number, line in lines.items():
            with _on_line(line_number):
                found = events_of(line, seats)
            for event in found:
                line_numbers.append(line_number)
                yield event

    try:
        return match.extended(events()), line_numbers
    except RecordError:
        raise
    except KingsCornerError as error:
        raise RecordError(f"line {line_numbers[-1]}: {error}") from None


def event_from_text(text: str) -> Event:
    """The reverse of `event_to_text`."""
    try:
        line = Line.split(text)
        events = events_of(line, Seats(SEAT_NUMBERS)) if line else []
    except NotationError as error:
        raise RecordError(str(error)) from None
    if len(events) != 1:
        raise RecordError(f"{quoted(text)} holds {len(events)} events; expected one")
    return events[0]


@contextmanager
def _on_line(line_number: int) -> Iterator[None]:
    try:
        yield
    except KingsCornerError as error:
        raise RecordError(f"line {line_number}: {error}") from None


def _lines(text: str) -> dict[int, Line]:
    """Whatever stands above the first line with a keyword is a title."""
    numbered = list(enumerate(re.split("\r*\n|[\r\u2028\u2029]", text), start=1))
    first = next((n for n, raw in numbered if _has_keyword(raw)), 1)
    lines: dict[int, Line] = {}
    for line_number, raw in numbered:
        if line_number >= first or ARROW.search(raw):  # a move is never passed over
            with _on_line(line_number):
                if line := Line.split(raw.lstrip("\ufeff")):
                    lines[line_number] = line
    return lines


def _has_keyword(raw: str) -> bool:
    with suppress(NotationError):
        return bool((line := Line.split(raw.lstrip("\ufeff"))) and line.keyword)
    return False


def _settings(lines: dict[int, Line]) -> tuple[Match, dict[int, Line]]:
    """The empty match that the lines before the first move describe, in any order, and the other lines."""
    if not lines:
        raise RecordError("the record is empty; expected a line such as 'players: Ann, Bo'")
    first = next((n for n, line in lines.items() if line.keyword == "players"), None)
    if first is None:
        start, line = next(iter(lines.items()))
        raise RecordError(f"line {start}: found {quoted(line.head)}; expected a line such as 'players: Ann, Bo' first")
    with _on_line(first):
        names = split_outside_quotes(lines[first].value, f"[{COMMAS}]")
        match = Match(tuple(unquote(name) for name in names if name.strip()))
    seats, rest, seen = Seats(match.players), dict(lines), set[str]()
    for line_number, line in lines.items():
        keyword = "players" if line_number == first else seats.keyword_of(line)
        if keyword is None:
            break
        if keyword in SETTINGS:
            with _on_line(line_number):
                if keyword in seen:
                    raise NotationError(f"'{keyword}:' is given twice; expected it once")
                match = _with_setting(match, keyword, line.value)
            seen.add(keyword)
            del rest[line_number]
    return match, rest


def _with_setting(match: Match, keyword: str, value: str) -> Match:
    if keyword == "format" and number(value) != FORMAT_VERSION:
        raise NotationError(f"format {number(value)} needs another release of kings-corner; expected {FORMAT_VERSION}")
    if keyword == "rules":
        return replace(match, rules=Rules.parse(value))
    if keyword == "scoring":
        return replace(match, scoring=Scoring.parse(value))
    if keyword == "target":
        return replace(match, target=number(value))
    return replace(match, rounds=number(value)) if keyword == "rounds" else match
