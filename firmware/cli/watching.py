"""What `replay` and `watch` share: going through a video file, with a progress bar and an annotated copy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click
import platformdirs
from rich.console import Console
from rich.progress import Progress

from firmware.cli.video_options import a_new_file
from vision.frames import Frame
from vision.reader import CardReader, DeckMemory
from vision.table.overlay import Caption, Marks, annotated
from vision.table.watcher import TableWatcher
from vision.video import Video, VideoRecorder


def _a_file(_context: click.Context, _argument: click.Parameter, video: str) -> Path:
    if "://" in video:  # and it is not repeated, since it may hold a password
        raise click.UsageError("This command takes a file. For a stream, use kings-corner run --camera.")
    return Path(video)


video_argument = click.argument("video", type=click.Path(readable=False), callback=_a_file)
annotate_option = click.option(
    "--annotate",
    type=click.Path(path_type=Path),
    callback=a_new_file,
    metavar="OUT.mp4",
    help="Write a video of what was seen.",
)
data_option = click.option(
    "--data", type=click.Path(path_type=Path), metavar="DIR", help="The data folder with a learned deck."
)


def reader_of(data: Path | None) -> CardReader:
    memory = DeckMemory(data or platformdirs.user_data_path("kings-corner"))
    memory.load()
    return CardReader(memory)


def frames_of(
    video: Path,
    fps: float | None,
    annotate: Path | None,
    watcher: TableWatcher,
    captions: Callable[[float], Sequence[Caption]],
) -> Iterator[Frame]:
    """Each frame is annotated once the caller has shown it to the watcher."""
    frames = Video(video, fps)
    console, marks = Console(stderr=True), Marks()
    with ExitStack() as opened:
        recorder = opened.enter_context(closing(VideoRecorder(annotate, for_viewing=True))) if annotate else None
        bar = Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False)
        task = opened.enter_context(bar).add_task("Watching", total=frames.seconds)
        for frame in frames:
            yield frame
            if recorder:
                drawn = annotated(frame.pixels, watcher, captions(frame.t), marks.at(frame.t, watcher))
                recorder.write(Frame(frame.t, drawn))
            bar.update(task, completed=frame.t)


def clock(t: float) -> str:
    return f"{int(t // 60):2}:{int(t % 60):02}"
