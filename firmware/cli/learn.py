"""`kings-corner learn`: teach the reader a deck that it reads poorly."""

import sys
from pathlib import Path

import click
import platformdirs

from engine.cards import Suit
from firmware.cli import EXIT_BAD_INPUT, report
from firmware.cli.terminal import say
from vision.images import PictureError, load_picture, memory_for
from vision.reader import CardReader, DeckError, DeckMemory, learn_suit

_SUIT_NAMES = [suit.name.lower() for suit in Suit]


@click.command()
@click.argument("images", metavar="[IMAGE]...", nargs=-1)
@click.option("--suit", type=click.Choice(_SUIT_NAMES, case_sensitive=False), help="The suit, if it cannot be read.")
@click.option("--forget", is_flag=True, help="Forget the learned deck first.")
@click.option("--data", metavar="DIR", type=click.Path(path_type=Path), help="The data folder of `run`.")
def command(images: tuple[str, ...], suit: str | None, forget: bool, data: Path | None) -> None:
    """Learn a deck from photos, one suit in each.

    Lay the suit from Ace to King, in rows or as a fan, with every card's corner showing. With no photo, this says what
    has been learned.
    """
    if suit and len(images) != 1:
        raise click.UsageError("--suit goes with exactly one photo.")
    memory = DeckMemory(data or platformdirs.user_data_path("kings-corner"))
    if forget:
        memory.forget()
    memory.load()
    failed = False
    for name in images:
        try:
            with memory_for(name):
                lesson = learn_suit(CardReader(memory), load_picture(name), Suit[suit.upper()] if suit else None)
        except (PictureError, DeckError) as error:
            report(error if isinstance(error, PictureError) else f"{name}: {error}")
            failed = True
        else:
            mended = f"{' '.join(map(str, lesson.mended))} needed it" if lesson.mended else "all read well already"
            say(f"{name}: learned the {lesson.suit.name.lower()}; {mended}.")
    suits = ", ".join(known.name.lower() for known in memory.suits) or "none"
    say(f"Suits learned: {suits}. Corrections from play: {sum(not one.laid_out for one in memory.examples)}.")
    sys.exit(EXIT_BAD_INPUT if failed else 0)
