"""`kings-corner check`: referee typed records."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from engine.events import Moved
from engine.match import Match
from engine.record import RecordError
from engine.summary import summarise
from firmware.cli import EXIT_BAD_INPUT, EXIT_FOUL, report
from firmware.cli.record_files import load_record
from firmware.cli.standing import table_lines
from firmware.cli.terminal import say


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON summary a line.")
def command(records: tuple[str, ...], as_json: bool) -> None:
    """Referee typed game records (- reads standard input).

    The exit status is 0 for clean records, 1 if there was a foul, and 2 if one could not be read.
    """
    status = 0
    for name in records:
        try:
            match, line_numbers = load_record(name)
        except RecordError as error:
            report(error)
            status = EXIT_BAD_INPUT
            continue
        fouls = _all_fouls(match, line_numbers)
        status = max(status, EXIT_FOUL if fouls else 0)
        if as_json:
            click.echo(json.dumps(summarise(match) | {"match_fouls": fouls}))
        else:
            say(*_described(name, match, fouls))
    sys.exit(status)


def _all_fouls(match: Match, line_numbers: list[int]) -> list[dict[str, Any]]:
    return [
        {
            "round": step.number,
            "line": line_number,
            "player": match.players[event.player],
            "move": str(step.foul.move),
            "reason": step.foul.reason.value,
            "sentence": step.foul.sentence,
            "fate": event.fate.value,
            "allowed_by": step.foul.allowed_by,
        }
        for event, step, line_number in zip(match.events, match.steps[1:], line_numbers, strict=True)
        if step.foul and isinstance(event, Moved)
    ]


def _described(name: str, match: Match, fouls: list[dict[str, Any]]) -> Iterator[str]:
    yield f"{name}: {len(fouls) or 'no'} foul{'' if len(fouls) == 1 else 's'}"
    for foul in fouls:
        fate = foul["fate"].replace("-", " ")
        yield f"  line {foul['line']}, {foul['player']}, {foul['move']}: {foul['reason']} ({fate})"
        yield f"    {foul['sentence']}"
        if foul["allowed_by"]:
            yield f"    The house rule {foul['allowed_by']} would allow it."
    yield from table_lines(match)
