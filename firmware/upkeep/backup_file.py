"""The games, settings and learned deck as one zip file. It lets no phone in, so it may be kept anywhere."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from engine.errors import KingsCornerError, NewerFormatError
from engine.game.refusals import Refusal
from firmware import settings, store
from firmware.game.choices import Choices
from firmware.upkeep.version import program_version
from vision.reader import DeckMemory
from webui.limits import MOST_BACKUP_BYTES

VERSION = 1
MANIFEST, DECK = "backup.json", "deck.json"
OPTIONAL: dict[str, Callable[[Path], object]] = {
    settings.FILE_NAME: settings.load_settings,
    DECK: lambda folder: DeckMemory(folder).load(),
}
STAGING = "restoring"
UNCHANGED = "Nothing was changed."


class Manifest(BaseModel):
    format: Literal["kings-corner backup"]
    version: int
    program: str
    files: list[str]


def make_backup(data_dir: Path, games: store.Store) -> IO[bytes]:
    """An open file with no name. It is made outside the data folder, whose disk may be the trouble."""
    try:
        with TemporaryDirectory(prefix="kings-corner-") as work:
            games.copy_to(Path(work), notes=("choices",))
            files = {store.FILE_NAME: Path(work, store.FILE_NAME)}
            for name, load in OPTIONAL.items():
                with suppress(KingsCornerError):  # a damaged one would have the whole backup refused
                    load(data_dir)
                    files |= {name: data_dir / name} if (data_dir / name).exists() else {}
            manifest = Manifest(
                format="kings-corner backup", version=VERSION, program=program_version(), files=[*files]
            )
            backup = TemporaryFile()  # noqa: SIM115
            with zipfile.ZipFile(
                backup, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.writestr(MANIFEST, manifest.model_dump_json())
                for name, path in files.items():
                    archive.write(path, name)
    except OSError as error:
        raise Refusal(f"The backup could not be made: {error.strerror}.") from None
    backup.seek(0)
    return backup


@contextmanager
def unpacked(backup: IO[bytes], data_dir: Path) -> Iterator[Path]:
    """A folder beside the real files, with those of the backup, each of which has been read through."""
    staging = data_dir / STAGING
    shutil.rmtree(staging, ignore_errors=True)  # a power cut may have left one
    try:
        _unpack(backup, staging)
        _check(staging)
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def put_in_place(staging: Path, data_dir: Path, games: store.Store) -> None:
    """Each by one rename, so after a power cut every file is whole."""
    try:
        games.replace_with(staging)
        for name in OPTIONAL:
            if (staging / name).exists():
                (staging / name).replace(data_dir / name)
    except OSError as error:
        raise Refusal(f"The backup could not be put in place: {error.strerror}. Restore it again.") from None


def _unpack(backup: IO[bytes], staging: Path) -> None:
    try:
        staging.mkdir(mode=0o700)
        with zipfile.ZipFile(backup) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BACKUP_BYTES:
                raise Refusal(f"That file holds too much to be a backup. {UNCHANGED}")
            for name in _names(archive):
                with archive.open(name) as member, (staging / name).open("wb") as file:
                    (staging / name).chmod(0o600)
                    shutil.copyfileobj(member, file)
                    file.flush()
                    os.fsync(file.fileno())
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(f"That file is not a backup, or is damaged or cut short. {UNCHANGED}") from None
    except OSError as error:
        raise Refusal(f"The backup could not be unpacked: {error.strerror or error}. {UNCHANGED}") from None


def _names(archive: zipfile.ZipFile) -> list[str]:
    try:
        with archive.open(MANIFEST) as member:
            manifest = Manifest.model_validate_json(member.read(4096))
    except (KeyError, ValidationError):
        raise Refusal(f"That file is not a backup of this referee. {UNCHANGED}") from None
    if manifest.version > VERSION:
        raise Refusal(f"That backup was made by a newer release. Upgrade first. {UNCHANGED}")
    names = [store.FILE_NAME, *(name for name in OPTIONAL if name in manifest.files)]
    if missing := [name for name in names if name not in archive.namelist()]:
        raise Refusal(f"That backup lacks {missing[0]}. {UNCHANGED}")
    return names


def _check(staging: Path) -> None:
    def check_games(folder: Path) -> None:
        Choices.from_note(store.read_through(folder).notes.get("choices", {}))

    for name, check in ({store.FILE_NAME: check_games} | OPTIONAL).items():
        try:
            check(staging)
        except (KingsCornerError, AttributeError, TypeError, ValueError) as error:
            cause = "is from a newer release" if isinstance(error, NewerFormatError) else "is damaged"
            raise Refusal(f"In that backup, {name} {cause}. {UNCHANGED}") from None
