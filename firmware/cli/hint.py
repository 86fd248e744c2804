"""`kings-corner hint`: the best whole turn, for a person or for a program."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from engine.cards import parse_cards
from engine.errors import KingsCornerError
from engine.record import MAX_RECORD_BYTES, read_record
from firmware.cli import EXIT_BAD_INPUT, report
from firmware.cli.record_files import load_record
from firmware.cli.terminal import say
from firmware.hint_worker import HintJob, use_one_core

if TYPE_CHECKING:
    from engine.hints.advice import Hint

_MAX_LINE_BYTES = 7 * MAX_RECORD_BYTES  # JSON may spell a byte with six
_EXAMPLE = '{"record": "<text>", "hand": ["KS", "4D"]}'


@click.command()
@click.argument("record")
@click.option("--hand", metavar="CARDS", help='The hand of the player whose turn it is, such as "KS 4D 9C".')
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(record: str, hand: str | None, as_json: bool) -> None:
    """The best whole turn for the player whose turn it is at the end of RECORD.

    With - for RECORD and no --hand, it answers each line of standard input, such as
    {"record": "<text>", "hand": ["KS", "4D"]}.
    """
    use_one_core()
    if hand is not None:
        _show(HintJob(load_record(record)[0], parse_cards(hand)).run(), as_json)
    elif record == "-":
        sys.exit(_answer_lines(as_json))
    else:
        raise click.UsageError('Say what the player holds, such as --hand "KS 4D 9C"')


def _answer_lines(as_json: bool) -> int:
    status = 0
    for number, line in enumerate(_lines(sys.stdin.buffer), start=1):
        if line is not None and not line.strip():
            continue
        try:
            _show(_job(line).run(), as_json)
        except KingsCornerError as error:
            report(f"request {number}: {error}")
            if as_json:  # the caller is waiting for a line
                click.echo(json.dumps({"error": str(error)}))
            status = EXIT_BAD_INPUT
    return status


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line that was too long to keep."""
    while line := stream.readline(_MAX_LINE_BYTES):
        if len(line) < _MAX_LINE_BYTES:
            yield line
            continue
        while line and not line.endswith(b"\n"):
            line = stream.readline(_MAX_LINE_BYTES)
        yield None


def _job(line: bytes | None) -> HintJob:
    if line is None:
        raise KingsCornerError("this is larger than 1 MB, the limit for a record")
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        raise KingsCornerError(f"this is not JSON; expected one line such as {_EXAMPLE}") from None
    record, hand = (request.get("record"), request.get("hand")) if isinstance(request, dict) else (None, None)
    if isinstance(hand, list) and all(isinstance(card, str) for card in hand):
        hand = " ".join(hand)
    if not (isinstance(record, str) and isinstance(hand, str)):
        raise KingsCornerError(f"a record and a hand are needed; expected one line such as {_EXAMPLE}")
    return HintJob(read_record(record), parse_cards(hand))


def _show(hint: Hint, as_json: bool) -> None:
    moves = [str(move) for move in hint.moves]
    if as_json:
        answer: dict[str, Any] = {"moves": moves, "reasons": hint.reasons, "reason": hint.reason}
        answer |= {"nudge": hint.nudge, "nudge_reason": hint.nudge_reason, "chance": round(hint.chance, 2)}
        click.echo(json.dumps(answer))
        return
    say(f"Best turn: {' '.join(moves)}")
    say(*(f"  {move:<8} {reason}" for move, reason in zip(moves, hint.reasons, strict=True)))
    say("This wins the round." if hint.chance == 1 else f"Chance of winning the round: about {hint.chance:.0%}.")
