"""`kings-corner replay`: referee a recording."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click
import platformdirs
from rich.console import Console
from rich.progress import Progress

from engine.players import parse_players
from engine.rules import Rules
from firmware.cli import EXIT_FOUL
from firmware.cli.standing import table_lines
from firmware.cli.terminal import say
from firmware.replay import Announcement, Replay
from vision.frames import Frame
from vision.reader import CardReader, DeckMemory
from vision.table.overlay import annotated
from vision.video import Video, VideoRecorder

CAPTION_SECONDS = 4.0


@click.command()
@click.argument("video", type=click.Path(path_type=Path, readable=False))
@click.option("--players", required=True, metavar="Ann,Bo", help="Clockwise, from the one who starts.")
@click.option("--rules", default="", metavar="RULE,RULE", help="House rules.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary, events and questions as one line of JSON.")
@click.option("--annotate", type=click.Path(path_type=Path), metavar="OUT.mp4", help="Write a video of what was seen.")
@click.option("--data", type=click.Path(path_type=Path), metavar="DIR", help="The data folder with a learned deck.")
def command(video: Path, players: str, rules: str, as_json: bool, annotate: Path | None, data: Path | None) -> None:
    """Referee a video of a round, filmed from above.

    The exit status is 0 for a clean round, 1 if there was a foul, and 2 if the video could not be read.
    """
    names, house_rules, frames = parse_players(players), Rules.parse(rules), Video(video)
    if annotate and annotate.exists() and annotate.samefile(video):
        raise click.UsageError("--annotate would write over the video itself.")
    memory = DeckMemory(data or platformdirs.user_data_path("kings-corner"))
    memory.load()
    replay = Replay(names, house_rules, CardReader(memory))
    console = Console(stderr=True)
    with ExitStack() as opened:
        recorder = opened.enter_context(closing(VideoRecorder(annotate))) if annotate else None
        progress = opened.enter_context(Progress(console=console, transient=True, disable=not console.is_terminal))
        task = progress.add_task("Watching", total=frames.seconds)
        for frame in frames:
            replay.show(frame)
            if recorder:
                recorder.write(Frame(frame.t, annotated(frame.pixels, replay.watcher, _captions(replay, frame.t))))
            progress.update(task, completed=frame.t)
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
    return [_clock(t) + ("" if turn is None else f"  Turn: {match.players[turn]}"), *recent, *question]


def _described(replay: Replay) -> Iterator[str]:
    match = replay.game.match
    if match.round is None:
        yield "No round was seen. " + " ".join(replay.watcher.status.advice)
        return
    lines = [(each.t, _call_text(replay, each)) for each in replay.log.announcements]
    lines += [(t, f"Unsure: {question.text}") for t, question in replay.log.questions]
    yield from (f"{_clock(t)}  {text}" for t, text in sorted(lines, key=lambda line: line[0]))
    yield from table_lines(match)


def _call_text(replay: Replay, announcement: Announcement) -> str:
    call = announcement.call
    text = f"{replay.game.match.players[call.player]}: {call.move}"
    return f"{text}  FOUL ({call.foul.reason}). {call.foul.sentence}" if call.foul else text


def _clock(t: float) -> str:
    return f"{int(t // 60):2}:{int(t % 60):02}"
