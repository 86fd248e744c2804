"""`kings-corner check`: referee typed records."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from engine.cards import KING
from engine.events import Moved
from engine.match import Match
from engine.moves import SIDES, SPOTS
from engine.record import RecordError
from engine.round import Round
from engine.rules import HouseRule
from engine.summary import summarise
from firmware.cli import EXIT_BAD_INPUT, EXIT_FOUL, report
from firmware.cli.record_files import load_record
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
    table = match.round
    assert table is not None
    yield f"{name}: {len(fouls) or 'no'} foul{'' if len(fouls) == 1 else 's'}"
    for foul in fouls:
        fate = foul["fate"].replace("-", " ")
        yield f"  line {foul['line']}, {foul['player']}, {foul['move']}: {foul['reason']} ({fate})"
        yield f"    {foul['sentence']}"
        if foul["allowed_by"]:
            yield f"    The house rule {foul['allowed_by']} would allow it."
    yield f"  Round {match.round_number} ({match.rules_now}): {_standing(table)}"
    for spot in SPOTS:
        yield f"    {spot:<2}  {' '.join(map(str, table.pile(spot))) or '-'}"
    yield f"  Cards in hand: {_by_name(match, table.hands)}. Stock: {table.stock}."
    yield from _remarks(table)
    if match.round_scores:
        yield f"  Penalty points ({match.scoring}): {_by_name(match, match.scores)}."
    if match.undeclared:
        waiting = ", ".join(match.players[seat] for seat in match.undeclared)
        yield f"  With no 'left:' line for {waiting}, their cards count one point each."
    if match.winners:
        yield f"  The match goes to {' and '.join(match.players[seat] for seat in match.winners)}."


def _standing(table: Round) -> str:
    if table.turn is not None:
        return f"it is {table.players[table.turn]}'s turn."
    return "ended with no winner." if table.winner is None else f"{table.players[table.winner]} has won."


def _remarks(table: Round) -> Iterator[str]:
    if table.circles_passed:
        yield "  Everybody has passed on an empty stock. The line 'winner: none' ends the round."
    king_on_side = any(table.pile(spot) and table.pile(spot)[0].rank == KING for spot in SIDES)
    if king_on_side and not table.over and HouseRule.KING_PILES_TO_CORNER not in table.rules:
        yield f"  A King on a side spot stays there, unless you play with {HouseRule.KING_PILES_TO_CORNER}."


def _by_name(match: Match, numbers: tuple[int, ...]) -> str:
    return ", ".join(f"{player} {count}" for player, count in zip(match.players, numbers, strict=True))
