"""`kings-corner replay`: referee a recording."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from engine.players import parse_players
from engine.rules import Rules
from firmware.cli import EXIT_FOUL
from firmware.cli.standing import table_lines
from firmware.cli.terminal import say
from firmware.cli.watching import annotate_option, clock, data_option, frames_of, reader_of, video_argument
from firmware.replay import Announcement, Replay

CAPTION_SECONDS = 4.0


@click.command()
@video_argument
@click.option("--players", required=True, metavar="Ann,Bo", help="Clockwise, from the one who starts.")
@click.option("--rules", default="", metavar="RULE,RULE", help="House rules.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary, events and questions as one line of JSON.")
@annotate_option
@data_option
def command(video: Path, players: str, rules: str, as_json: bool, annotate: Path | None, data: Path | None) -> None:
    """Referee a video of a round, filmed from above.

    The exit status is 0 for a clean round, 1 if there was a foul, and 2 if the video could not be read.
    """
    replay = Replay(parse_players(players), Rules.parse(rules), reader_of(data))
    for frame in frames_of(video, annotate, replay.watcher, partial(_captions, replay)):
        replay.show(frame)
    if as_json:
        click.echo(json.dumps(replay.summary()))
    else:
        say(*_described(replay))
    sys.exit(EXIT_FOUL if any(each.call.foul for each in replay.log.announcements) else 0)


def _captions(replay: Replay, t: float) -> list[str]:
    match = replay.game.match
    turn = match.round.turn if match.round else None
    recent = [_call_text(replay, each) for each in replay.log.announcements[-6:] if t - each.t < CAPTION_SECONDS]
    question = [replay.game.question.text] if replay.game.question else []
    return [clock(t) + ("" if turn is None else f"  Turn: {match.players[turn]}"), *recent, *question]


def _described(replay: Replay) -> Iterator[str]:
    match = replay.game.match
    if match.round is None:
        yield "No round was seen. " + " ".join(replay.watcher.status.advice)
        return
    lines = [(each.t, _call_text(replay, each)) for each in replay.log.announcements]
    lines += [(t, f"Unsure: {question.text}") for t, question in replay.log.questions]
    yield from (f"{clock(t)}  {text}" for t, text in sorted(lines, key=lambda line: line[0]))
    yield from table_lines(match)


def _call_text(replay: Replay, announcement: Announcement) -> str:
    call = announcement.call
    text = f"{replay.game.match.players[call.player]}: {call.move}"
    return f"{text}  FOUL ({call.foul.reason}). {call.foul.sentence}" if call.foul else text
