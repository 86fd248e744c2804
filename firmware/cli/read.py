"""`kings-corner read`: the cards in photos."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import click
import cv2
import platformdirs
from PIL import Image
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from firmware.cli import EXIT_BAD_INPUT, report
from firmware.cli.terminal import say
from vision.frames import Pixels
from vision.images import PictureError, load_picture
from vision.reader import CardReader, DeckMemory, Index, SureCard, sure_cards
from vision.reader.annotate import annotated
from vision.reader.sure import covered_cards

_MANY = 4  # pictures, from which a progress bar is worth showing


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a picture.")
@click.option("--annotate", metavar="DIR", type=click.Path(path_type=Path), help="Write each picture here, marked up.")
@click.option("--data", metavar="DIR", type=click.Path(path_type=Path), help="The data folder with a learned deck.")
def command(images: tuple[str, ...], as_json: bool, annotate: Path | None, data: Path | None) -> None:
    """Read the playing cards in photos.

    Only cards that are read surely are listed, each once. The exit status is 2 if a picture could not be opened.
    """
    memory = DeckMemory(data or platformdirs.user_data_path("kings-corner"))
    memory.load()
    reader, failed = CardReader(memory), False
    gallery = _Gallery(annotate, images) if annotate else None
    with _progress(len(images)) as one_done:
        for name in images:
            try:
                pixels = load_picture(name)
                indices = reader.read_photo(pixels)
                cards = sure_cards(indices)
                with one_done():
                    say(_as_json(name, cards) if as_json else _in_words(name, cards, indices))
                if gallery:
                    gallery.add(name, annotated(pixels, indices, {sure.card for sure in cards}))
            except PictureError as error:
                with one_done():
                    report(error)
                failed = True
    sys.exit(EXIT_BAD_INPUT if failed else 0)


def _as_json(name: str, cards: list[SureCard]) -> str:
    listed = [
        {
            "card": str(sure.card),
            "confidence": round(sure.confidence, 3),
            "x": round(sure.index.x),
            "y": round(sure.index.y),
        }
        for sure in cards
    ]
    return json.dumps({"file": name, "cards": listed})


def _in_words(name: str, cards: list[SureCard], indices: list[Index]) -> str:
    listed = sorted((sure.card for sure in cards), key=lambda card: (card.suit or "", card.rank))
    others = sorted(card.name for card in covered_cards(indices))
    line = f"{name}: {' '.join(map(str, listed)) or 'no cards'}"
    return f"{line} (suit not seen: {', '.join(others)})" if others else line


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Shows a bar on a terminal. Gives a context in which to print a picture's result without garbling the bar."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = total < _MANY or not console.is_terminal
    bar = Progress(
        *columns, console=console, transient=True, disable=hidden, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task("Reading", total=total)

    @contextmanager
    def one_done() -> Iterator[None]:
        bar.live.stop()
        yield
        bar.advance(task)
        bar.start()

    bar.start()
    try:
        yield one_done
    finally:
        bar.live.stop()


class _Gallery:
    """The folder of annotated pictures. None of them replaces another, or a picture that is being read."""

    def __init__(self, folder: Path, sources: tuple[str, ...]) -> None:
        self._folder = folder
        self._taken = {str(Path(name).resolve()).casefold() for name in sources}
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PictureError(f"--annotate needs a folder to write in; {folder}: {error.strerror}") from error

    def add(self, name: str, pixels: Pixels) -> None:
        path, copies = self._folder / f"{Path(name).stem}.jpg", 1
        while str(path.resolve()).casefold() in self._taken:
            copies += 1
            path = self._folder / f"{Path(name).stem}-{copies}.jpg"
        self._taken.add(str(path.resolve()).casefold())
        try:
            Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)).save(path, quality=92)
        except OSError as error:
            raise PictureError(f"cannot write {path}: {error.strerror or error}") from error
