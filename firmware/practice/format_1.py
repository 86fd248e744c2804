"""Moves the practice games that had a JSON file each into the store."""

import shutil
from pathlib import Path

from engine.errors import KingsCornerError
from engine.game.commands import Level
from engine.game.refusals import Refusal
from engine.record import read_record
from firmware.practice.notes import DealerNote
from firmware.practice.session import saved_game
from firmware.store import Saved, Store
from firmware.store.damage import set_aside

FOLDER = "practice"


class _File(DealerNote):
    levels: tuple[Level | None, ...] = ()
    record: str
    seats: list[tuple[Level | None, str | None]]  # a computer's level, or a phone's digest
    requests: list[str]


def migrate(data_dir: Path, store: Store) -> list[str]:
    """A file is deleted only once the disk has its game, so this can be cut short anywhere. Gives the problems."""
    paths = [path for path in (data_dir / FOLDER).glob("*.json") if "." not in path.stem and path.is_file()]
    stored, problems = store.practice_phones() if paths else {}, []
    for path in sorted(paths, key=lambda path: path.stat().st_mtime):
        try:
            try:
                if path.stem not in stored:
                    store.save_practice(path.stem, _saved(path))
                if not store.behind:
                    path.unlink()
            except (KingsCornerError, ValueError):  # whose words are not passed on, since they may name a hidden card
                problems.append(f"A practice game was damaged, and is kept as {FOLDER}/{set_aside(path).name}.")
        except OSError as error:
            problems.append(f"The practice game {FOLDER}/{path.name} cannot be read: {error.strerror}.")
    return problems


def wipe(data_dir: Path) -> None:
    try:
        if (data_dir / FOLDER).exists():
            shutil.rmtree(data_dir / FOLDER)
    except OSError as error:
        raise Refusal(f"The practice games could not be wiped: {error.strerror}.") from None


def _saved(path: Path) -> Saved:
    file = _File.model_validate_json(path.read_bytes())
    note = DealerNote.model_validate({**file.model_dump(), "levels": [level for level, _ in file.seats]})
    phones = {seat: phone for seat, (_, phone) in enumerate(file.seats) if phone}
    return saved_game(path.stem, note.game(read_record(file.record)).match, note, phones, file.requests)
