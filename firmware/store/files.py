"""Opening the store's file, and telling a damaged one from one that must be left alone."""

import sqlite3
from contextlib import closing
from pathlib import Path

from engine.errors import KingsCornerError, NewerFormatError
from firmware.store import schema
from firmware.store.damage import damaged_name

FILE_NAME = "games.sqlite3"
DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class StoreError(KingsCornerError):
    """The store cannot be used, and must not be replaced."""


class NewerStoreError(StoreError, NewerFormatError):
    pass


class Damaged(KingsCornerError):
    """The file does not hold what this program wrote."""


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", None)
    if code is None:  # ours, or text that is not UTF-8
        return True
    return code & 0xFF in DAMAGE_CODES or code in (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_READONLY_DBMOVED)


def is_full(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)


def connect(path: Path) -> sqlite3.Connection:
    if not path.exists():  # made whole under another name, so that an empty store is always a damaged one
        draft = path.with_suffix(".new")
        for ending in ("-journal", ""):
            Path(f"{draft}{ending}").unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as new:
            schema.migrate(new)
        Path(f"{path}-journal").unlink(missing_ok=True)
        draft.replace(path)
    db = sqlite3.connect(path, timeout=1, check_same_thread=False)
    try:
        _examine(db, path)
        # A rollback journal keeps everything in one file, which people can copy. FULL survives a power cut.
        db.executescript(
            "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        schema.migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def check_store(folder: Path) -> str | None:
    """What is wrong with the folder's store, or None. Changes nothing."""
    path = folder / FILE_NAME
    if not path.exists():
        return None
    try:
        with closing(read_only(path)) as db:
            _examine(db, path)
    except StoreError as error:
        return str(error)
    except (Damaged, sqlite3.Error) as error:
        if is_damage(error):
            return f"{path} is damaged. The next start keeps it under another name and begins a new one."
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_READONLY_ROLLBACK:  # the next start mends that
            return f"{path} cannot be read: {error}."
    return None


def delete_damaged(folder: Path) -> None:
    for kept in folder.glob(damaged_name(Path(FILE_NAME), "*").name + "*"):
        kept.unlink()


def _examine(db: sqlite3.Connection, path: Path) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > schema.VERSION:
        raise NewerStoreError(
            f"{path} was written by a newer kings-corner (store version {version}; this one knows {schema.VERSION}) "
            "and was left untouched. Upgrade, or choose another folder with --data."
        )
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if version < 0 or not tables or owner != schema.APPLICATION_ID:
        raise Damaged("it is not a store of games")
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise Damaged("its pages do not add up")
