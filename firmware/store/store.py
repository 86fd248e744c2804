"""The store as the game uses it. Once it is open, no failure of the disk stops play."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from engine.game.refusals import Refusal
from engine.game.snapshot import PictureNote
from engine.match import Match
from engine.record import RecordError, event_from_text, read_record
from firmware.store import files, rows, schema
from firmware.store.clips import Clips
from firmware.store.damage import set_aside
from firmware.store.files import Damaged, StoreError
from firmware.store.rows import Picture, Saved

log = logging.getLogger(__name__)
T = TypeVar("T")

MOST_PICTURE_BYTES = 32 * 1024 * 1024
MOST_WAITING_PICTURES = 20  # kept in memory while the disk takes nothing


class Store:
    """For any thread. The caller holds the folder's lock."""

    def __init__(self, folder: Path, *, most_picture_bytes: int = MOST_PICTURE_BYTES) -> None:
        self._path = folder / files.FILE_NAME
        self._most_picture_bytes = most_picture_bytes
        self.clips = Clips(folder)
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._written = Saved()
        self._unwritten: dict[str | None, Saved] = {}  # the last state of each match that the disk has not taken
        self._unwritten_practice: dict[str, Saved | None] = {}
        self._waiting: list[Picture] = []
        self._damage: str | None = None
        self._failure: str | None = None
        self.loaded = self._load()

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(problem for problem in (self._damage, self._failure) if problem)

    @property
    def behind(self) -> bool:
        """Whether the last save failed. Saving again writes all that it missed."""
        return self._failure is not None

    def save(self, state: Saved, *pictures: Picture) -> None:
        """Returns once the changes are on the disk, or `problems` says why they are not."""
        with self._lock:
            if state.match_id != self._written.match_id and self._written.match_id:
                self._damage = None  # it has been on the page for a whole match
            self._unwritten.pop(state.match_id, None)  # the current match is written last
            self._unwritten[state.match_id] = state
            self._waiting = [*self._waiting, *pictures][-MOST_WAITING_PICTURES:]
            self._flush()

    def save_practice(self, game_id: str, state: Saved | None) -> None:
        """As `save`. None deletes the game."""
        with self._lock:
            self._unwritten_practice[game_id] = state
            self._flush()

    def save_film(self, match_id: str, match: Match, *pictures: Picture) -> None:
        """Among the past games. Its video is still on the phone, so a failure is only raised."""
        try:
            with self._lock:
                self._db = self._db or files.connect(self._path)
                with self._db:
                    rows.write_film(self._db, match_id, match)
                    for picture in pictures:
                        rows.write_picture(self._db, picture, self._most_picture_bytes)
        except (Damaged, sqlite3.Error, OSError) as error:
            raise Refusal(f"The game could not be saved: {error}.") from None

    def practice_phones(self) -> dict[str, list[str]]:
        """Who sits at each practice game, the one saved longest ago first."""

        def read(db: sqlite3.Connection) -> dict[str, Any]:
            return {
                name: json.loads(notes) for name, notes in db.execute("SELECT id, notes FROM practice ORDER BY rowid")
            }

        with self._lock:
            games = (self._read(read) or {}) | {name: it and it.notes for name, it in self._unwritten_practice.items()}
        return {name: list(notes["roles"]["seats"].values()) for name, notes in games.items() if notes}

    def practice_game(self, game_id: str) -> Saved | None:
        with self._lock:
            return self._unwritten_practice.get(game_id) or self._read(lambda db: rows.load_practice(db, game_id))

    def distrust_notes(self, error: Exception) -> None:
        """For the caller that cannot make sense of the loaded notes. They are dropped; the match is kept."""
        with self._lock:
            self.loaded = replace(self.loaded, notes={})
            self._set_aside_at_start(error)

    def wipe(self) -> None:
        with self._lock:
            try:
                self.clips.keep_only(())
                self.close()
                for ending in ("-journal", ""):  # deleting the file needs no free space, and leaves no scraps in it
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
                files.delete_damaged(self._path.parent)
            except OSError as error:
                raise Refusal(f"The games could not be wiped: {error.strerror}.") from None
            self._written, self._unwritten, self._waiting, self._damage = Saved(), {}, [], None
            self._unwritten_practice = {}

    def copy(self, notes: Collection[str]) -> bytes:
        """Its file, with only those notes. A full disk neither stops this nor costs it a move."""
        try:
            with closing(sqlite3.connect(":memory:")) as copy:
                copy.execute("PRAGMA temp_store = MEMORY")
                with self._lock:
                    if self._db:
                        self._db.backup(copy)
                    elif self._path.exists():
                        with closing(files.read_only(self._path)) as stored:
                            stored.backup(copy)
                    states, practice = [self._written, *self._unwritten.values()], dict(self._unwritten_practice)
                schema.migrate(copy)
                with copy:
                    for old, new in pairwise(states):
                        rows.write_changes(copy, old, new)
                    rows.write_practice(copy, practice)
                    copy.execute(f"DELETE FROM notes WHERE name NOT IN ({','.join('?' * len(notes))})", [*notes])
                copy.execute("VACUUM")  # leaves no scraps of them
                return copy.serialize()
        except sqlite3.Error as error:
            raise Refusal(f"The saved games could not be copied: {error}.") from None

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Lets go of its file, and then loads whichever is there. The clips of games that have gone go too."""
        with self._lock:
            self.close()
            try:
                yield
            finally:
                self._written, self._unwritten, self._unwritten_practice, self._waiting = Saved(), {}, {}, []
                self._damage = self._failure = None
                self.loaded = self._load()
                with suppress(OSError, Refusal):
                    kept = self._read(lambda db: db.execute("SELECT id FROM pictures").fetchall()) or []
                    self.clips.keep_only({picture_id for (picture_id,) in kept})

    def matches(self) -> list[dict[str, Any]]:
        """Every match in which cards were dealt, newest first. None is replayed."""

        def read(db: sqlite3.Connection) -> list[dict[str, Any]]:
            found = db.execute(
                "SELECT id, started, digest FROM matches WHERE EXISTS (SELECT 1 FROM events WHERE match = matches.id)"
                " ORDER BY number DESC"
            )
            return [{"id": match_id, "started": started, **json.loads(digest)} for match_id, started, digest in found]

        return self._read(read) or []

    def match(self, match_id: str) -> Match | None:
        with self._lock:
            unwritten = self._unwritten.get(match_id)
            return unwritten.match if unwritten else self._read(lambda db: rows.load_match(db, match_id))

    def pictures(self, match_id: str) -> list[PictureNote]:
        query = (
            "SELECT id, subject, caption, length(before), length(after) FROM pictures WHERE match = ? ORDER BY number"
        )
        with self._lock:
            found = self._read(lambda db: db.execute(query, (match_id,)).fetchall()) or []
            found += [(p.id, p.subject, p.caption, p.before, p.after) for p in self._waiting if p.match_id == match_id]
        clips = self.clips.ids() if found else set()
        return [
            PictureNote(name, subject, caption, bool(before), bool(after), name in clips)
            for name, subject, caption, before, after in found
        ]

    def picture(self, picture_id: str, *, before: bool) -> bytes | None:
        with self._lock:
            pairs = [(picture.before, picture.after) for picture in self._waiting if picture.id == picture_id]
            query = "SELECT before, after FROM pictures WHERE id = ?"
            pair = pairs[0] if pairs else self._read(lambda db: db.execute(query, (picture_id,)).fetchone())
        return (pair[0 if before else 1] or None) if pair else None

    def clip(self, picture_id: str) -> bytes | None:
        return self.clips.read(picture_id)

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _load(self) -> Saved:
        try:
            self._db = files.connect(self._path)
            self._written = rows.with_history(self._db, rows.load(self._db))
            with suppress(sqlite3.OperationalError), self._db:  # on a full disk, the next start does it
                rows.recheck_winners(self._db)
            return self._written
        except (Damaged, sqlite3.Error) as error:
            if files.is_damage(error):
                self.loaded = self._salvage()
                self._set_aside_at_start(error)
                return self.loaded
            if self._path.exists() and not files.is_full(error):
                raise StoreError(f"Cannot open {self._path}: {error}. Check its owner and permissions.") from None
            self._fail(error)  # there is no room to make the store, or to bring it up to this version
            self._written = self._salvage()
            return self._written

    def _salvage(self) -> Saved:
        """The damage may be elsewhere than in the match that was being played."""
        with suppress(Damaged, sqlite3.Error), closing(files.read_only(self._path)) as db:
            return rows.load(db)
        return Saved()

    def _set_aside_at_start(self, error: Exception) -> None:
        outcome = "The last match was rescued from it." if self.loaded.match else "The match in it could not be read."
        try:
            self._replace_damaged(error, outcome)
        except OSError as failure:
            raise StoreError(f"{self._path} is damaged, and cannot be set aside: {failure.strerror}.") from None
        self.save(self.loaded)

    def _replace_damaged(self, error: Exception, outcome: str) -> None:
        self.close()
        gone = not self._path.exists()
        kept = set_aside(self._path)
        self._written = Saved()
        what = "was deleted" if gone else f"was damaged, and is kept as {kept.name}"
        self._damage = f"The file of saved games {what}. {outcome}"
        log.error("%s (%s)", self._damage, error)

    def _flush(self) -> None:
        current = next(reversed(self._unwritten.values()), self._written)
        try:
            try:
                self._write()
            except (Damaged, sqlite3.Error) as error:
                if not files.is_damage(error):
                    raise
                self._replace_damaged(error, "This match is safe in a new one.")
                self._unwritten[current.match_id] = current
                self._write()
            self._failure = None
        except (Damaged, StoreError, sqlite3.Error, OSError) as error:
            self._fail(error)

    def _write(self) -> None:
        if self._db is None:
            self._db = files.connect(self._path)
        for match_id, state in list(self._unwritten.items()):
            if state != self._written:
                with self._db:
                    rows.write_changes(self._db, self._written, state)
                self._written = state
            del self._unwritten[match_id]
        with self._db:
            rows.write_practice(self._db, self._unwritten_practice)
        self._unwritten_practice = {}
        while self._waiting:  # after the moves, which matter more when space is short
            with self._db:
                rows.write_picture(self._db, self._waiting[0], self._most_picture_bytes)
            del self._waiting[0]

    def _fail(self, error: Exception) -> None:
        full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        cause = "The disk is full" if full else f"The disk is full or failing ({error})"
        failure = f"{cause}, so the game is not being saved. Play goes on, and is saved once there is room."
        if self._failure is None:
            log.error("%s", failure)
        self._failure = failure

    def _read(self, query: Callable[[sqlite3.Connection], T]) -> T | None:
        with self._lock:
            try:
                return query(self._db) if self._db else None
            except (Damaged, sqlite3.Error, ValueError) as error:
                raise Refusal(f"That cannot be read from the saved games: {error}.") from None


def read_through(folder: Path) -> Saved:
    """Reads every line of a store that is not in use, and replays its last match. Raises Damaged or StoreError."""
    try:
        with closing(files.connect(folder / files.FILE_NAME)) as db:
            for query, read in (
                ("header FROM matches", read_record),
                ("digest FROM matches", lambda digest: dict(json.loads(digest))),
                ("notes FROM practice", lambda notes: json.loads(notes)["roles"]["seats"].values()),
                ("text FROM events", event_from_text),
            ):
                for (text,) in db.execute(f"SELECT DISTINCT {query}"):
                    read(text)
            db.execute("SELECT id, match, subject, caption, length(before), length(after) FROM pictures").fetchall()
            return rows.with_history(db, rows.load(db))
    except (sqlite3.Error, RecordError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise Damaged(str(error)) from None
