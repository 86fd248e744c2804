"""All games, the settings and the learned deck as one zip file. It holds no password, and lets no phone in."""

import io
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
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
MOST_OPTIONAL_BYTES = 5 * 10**6  # a whole learned deck has under 1 MB
STAGING, COMMITTED, NONE = "restoring", "restored", "no-"  # two folders, and the mark of a file that is to go
UNCHANGED = "Nothing was changed."


class Manifest(BaseModel):
    format: Literal["kings-corner backup"]
    version: int
    program: str
    files: list[str]


def make_backup(data_dir: Path, games: store.Store) -> IO[bytes]:
    """It is made in memory, since a full disk is a good reason to want one."""
    files: dict[str, bytes | str] = {store.FILE_NAME: games.copy(notes=("choices",))}
    with suppress(KingsCornerError):  # a damaged file would have the whole backup refused
        files[settings.FILE_NAME] = settings.shareable_text(settings.load_settings(data_dir))
    with suppress(KingsCornerError, OSError):
        files |= {DECK: (data_dir / DECK).read_bytes()} if DeckMemory(data_dir).load() else {}
    manifest = Manifest(format="kings-corner backup", version=VERSION, program=program_version(), files=[*files])
    with zipfile.ZipFile(backup := io.BytesIO(), "w") as archive:
        for name, content in {MANIFEST: manifest.model_dump_json(), **files}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)  # with no date from a Pi's clock
    backup.seek(0)
    return backup


@contextmanager
def unpacked(backup: IO[bytes], data_dir: Path) -> Iterator[Path]:
    """A folder beside the real files, with those of the backup, each of which has been read through."""
    staging = data_dir / STAGING
    try:
        _unpack(backup, staging)
        _check(staging)
        _keep_camera(staging, data_dir)
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def commit(staging: Path) -> None:
    """By one rename. Before it nothing has changed, and after it `finish_restore` will change all."""
    try:
        staging.rename(staging.with_name(COMMITTED))
    except OSError as error:
        raise Refusal(f"The backup could not be put in place: {error.strerror}. {UNCHANGED}") from None


def finish_restore(data_dir: Path) -> None:
    """Each step can be taken again, so a start calls this too. It drops a restore that was not committed."""
    committed = data_dir / COMMITTED
    shutil.rmtree(data_dir / STAGING, ignore_errors=True)
    if not committed.exists():
        return
    try:
        if (committed / store.FILE_NAME).exists():
            (data_dir / f"{store.FILE_NAME}-journal").unlink(missing_ok=True)
        for name in (store.FILE_NAME, *OPTIONAL):
            if (committed / name).exists():
                (committed / name).replace(data_dir / name)
            elif (committed / f"{NONE}{name}").exists():
                (data_dir / name).unlink(missing_ok=True)
        shutil.rmtree(committed)
    except OSError as error:
        raise Refusal(f"The backup is not all in place: {error.strerror}. The next start tries again.") from None


def _unpack(backup: IO[bytes], staging: Path) -> None:
    try:
        staging.mkdir(mode=0o700)
        with zipfile.ZipFile(backup) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BACKUP_BYTES:
                raise Refusal(f"That file holds too much to be a backup. {UNCHANGED}")
            members = _members(archive)
            for name in OPTIONAL.keys() - members.keys():
                (staging / f"{NONE}{name}").touch()
            for name, entry in members.items():
                with archive.open(entry) as member, (staging / name).open("wb") as file:
                    (staging / name).chmod(0o600)
                    shutil.copyfileobj(member, file)
                    file.flush()
                    os.fsync(file.fileno())
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(f"That file is not a backup, or is damaged or cut short. {UNCHANGED}") from None
    except OSError as error:
        raise Refusal(f"The backup could not be unpacked: {error.strerror or error}. {UNCHANGED}") from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    # One that was unpacked and zipped again has a folder round it.
    manifests = (name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST)
    folder = min(manifests, key=len, default="").removesuffix(MANIFEST)
    members = {each.filename.removeprefix(folder): each for each in archive.infolist()}
    try:
        with archive.open(members[MANIFEST]) as member:
            manifest = Manifest.model_validate_json(member.read(MOST_OPTIONAL_BYTES))
    except (KeyError, ValidationError):
        raise Refusal(f"That file is not a backup of this referee. {UNCHANGED}") from None
    if manifest.version > VERSION:
        raise Refusal(f"That backup was made by a newer release. Upgrade first. {UNCHANGED}")
    names = [store.FILE_NAME, *(name for name in OPTIONAL if name in manifest.files)]
    if missing := [name for name in names if name not in members]:
        raise Refusal(f"That backup lacks {missing[0]}. {UNCHANGED}")
    if large := [name for name in names[1:] if members[name].file_size > MOST_OPTIONAL_BYTES]:
        raise Refusal(f"In that backup, {large[0]} is far too large. {UNCHANGED}")
    return {name: members[name] for name in names}


def _keep_camera(staging: Path, data_dir: Path) -> None:
    """A backup has no stream's address and no paired phone, so this device's own camera stays."""
    with suppress(settings.SettingsError):
        ours, theirs = (settings.load_settings(folder).camera.source for folder in (data_dir, staging))
        is_stream = isinstance(ours, settings.StreamAddress)
        if theirs == "phone" or (theirs == "auto" and (is_stream or ours == "phone")):
            settings.change_settings(staging, {"camera": {"source": getattr(ours, "url", ours)}})


def _check(staging: Path) -> None:
    def check_games(folder: Path) -> None:
        Choices.from_note(store.read_through(folder).notes.get("choices", {}))

    for name, check in ({store.FILE_NAME: check_games} | OPTIONAL).items():
        try:
            check(staging)
        except (KingsCornerError, AttributeError, TypeError, ValueError) as error:
            cause = "is from a newer release" if isinstance(error, NewerFormatError) else "is damaged"
            raise Refusal(f"In that backup, {name} {cause}. {UNCHANGED}") from None
