"""`kings-corner replay`: referee a recording."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from engine.players import parse_players
from engine.record import write_record
from engine.referee import Question
from engine.rules import Rules
from firmware.cli import EXIT_FOUL
from firmware.cli.standing import table_lines
from firmware.cli.terminal import say
from firmware.cli.video_options import a_new_file, fps_option
from firmware.cli.watching import annotate_option, clock, data_option, frames_of, reader_of, video_argument
from firmware.observation_files import SUFFIX, load_observations, saving_observations
from firmware.replay import Replay, Rerun
from firmware.reports.rerun import REPORT_SUFFIX, ReportRerun, rerun_report
from vision.table.overlay import Caption

CAPTION_SECONDS = 4.0


@click.command()
@video_argument
@click.option("--players", metavar="Ann,Bo", help="Clockwise, from the one who starts. A fault report has its own.")
@click.option("--rules", default="", metavar="RULE,RULE", help="House rules.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary, events and questions as one line of JSON.")
@fps_option
@annotate_option
@click.option(
    "--save", type=click.Path(path_type=Path), callback=a_new_file, metavar="OUT.jsonl", help="Write what was observed."
)
@click.option(
    "--write-record",
    "record",
    type=click.Path(path_type=Path),
    callback=a_new_file,
    metavar="OUT.txt",
    help="Write the game as a record that check reads.",
)
@data_option
def command(
    video: Path,
    players: str | None,
    rules: str,
    as_json: bool,
    fps: float | None,
    annotate: Path | None,
    save: Path | None,
    record: Path | None,
    data: Path | None,
) -> None:
    """Referee a video of a round, filmed from above, the observations that --save has kept of one, or a fault report.

    The exit status is 0 for a clean round, 1 if there was a foul, and 2 if the video could not be read.
    """
    replay: Rerun
    if video.suffix.lower() == REPORT_SUFFIX:
        if rules or annotate or save or fps:
            raise click.UsageError("A fault report takes no --rules, --fps, --annotate or --save.")
        replay = rerun_report(video)
    elif players is None:
        raise click.UsageError("Missing option '--players'.")
    elif video.suffix.lower() != SUFFIX:
        replay = _watched(
            Replay(parse_players(players), Rules.parse(rules), reader_of(data)), video, fps, annotate, save
        )
    elif annotate or save or fps:
        raise click.UsageError("--fps, --annotate and --save need a video, and saved observations have no pictures.")
    else:
        replay = Rerun(parse_players(players), Rules.parse(rules))
        for sighting in load_observations(video)[1]:
            replay.see(sighting)
    if as_json:
        click.echo(json.dumps(replay.summary()))
    else:
        say(*_described(replay), *_compared(replay))
    if record:
        try:
            record.write_text(write_record(replay.game.match), "utf-8")
        except OSError as error:
            raise click.FileError(str(record), error.strerror) from None
    sys.exit(EXIT_FOUL if any(each.call.foul for each in replay.log.announcements) else 0)


def _watched(replay: Replay, video: Path, fps: float | None, annotate: Path | None, save: Path | None) -> Replay:
    if save and save.suffix.lower() != SUFFIX:
        raise click.UsageError(f"--save needs a name that ends in {SUFFIX}.")
    with saving_observations(save) if save else nullcontext() as replay.onlooker:
        for frame in frames_of(video, fps, annotate, replay.watcher, partial(_captions, replay)):
            replay.show(frame)
    return replay


def _captions(replay: Replay, t: float) -> list[Caption]:
    match = replay.game.match
    turn = match.round.turn if match.round else None
    recent = [each for each in replay.log.announcements[-6:] if t - each.t < CAPTION_SECONDS]
    calls = [Caption(each.words, is_foul=bool(each.call.foul)) for each in recent]
    question = [Caption(replay.game.question.text)] if replay.game.question else []
    return [Caption(clock(t) + ("" if turn is None else f"  Turn: {match.players[turn]}")), *calls, *question]


def _described(replay: Rerun) -> Iterator[str]:
    match = replay.game.match
    if match.round is None:
        yield "No round was seen. " + " ".join(replay.advice)
        return
    lines = [(each.t, each.words) for each in replay.log.announcements]
    lines += [(t, _question_text(question)) for t, question in replay.log.questions]
    yield from (f"{clock(t)}  {text}" for t, text in sorted(lines, key=lambda line: line[0]))
    yield from table_lines(match)


def _question_text(question: Question) -> str:
    if question.notice:
        return question.text
    return f"Unsure{''.join(f' [{spot}]' for spot in question.spots)}: {question.text}"


def _compared(replay: Rerun) -> Iterator[str]:
    if not isinstance(replay, ReportRerun):
        return
    if replay.differs_at is None:
        yield f"These are the calls that the table made, with version {replay.made_by}."
        return
    yield f"From {clock(replay.differs_at).strip()} on, the table called otherwise, with version {replay.made_by}."
    if not replay.whole:
        yield "The report begins in the middle of a round, so this referee had seen less than the table's."
