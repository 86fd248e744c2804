"""One instance to a data folder."""

import os
import sqlite3
from pathlib import Path

from engine.errors import KingsCornerError
from firmware.store.damage import set_aside


class FolderError(KingsCornerError):
    """The data folder cannot be used."""


class FolderInUse(FolderError):
    """Another instance is running on the data folder."""


class FolderLock:
    """Makes the folder if need be, and holds it until closed. The system lets go when the process dies."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise FolderError(f"{folder} is a file; --data needs a folder.") from None
        except OSError as error:
            raise FolderError(f"Cannot make the data folder {folder}: {error.strerror}.") from None
        if not os.access(folder, os.W_OK | os.X_OK):
            raise FolderError(f"Cannot write in the data folder {folder}. Choose another with --data.")
        self.problems: tuple[str, ...] = ()
        path = folder / "lock"
        try:
            try:
                self._db = _locked(path)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                    raise
                self.problems = (
                    f"The file named lock was damaged, and is kept as {set_aside(path).name}. Nothing is lost.",
                )
                self._db = _locked(path)
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise FolderInUse(
                    f"Another kings-corner is already using {folder}. Stop it, or choose another folder with --data."
                ) from None
            raise FolderError(f"Cannot lock the data folder {folder}: {error}.") from None

    def close(self) -> None:
        self._db.close()


def _locked(path: Path) -> sqlite3.Connection:
    """SQLite's file lock, because it works on every system. The file stays empty."""
    db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        db.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error:
        db.close()
        raise
    return db
