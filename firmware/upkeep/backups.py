"""Backup and restore, while the referee runs."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

from firmware.game.choices import Choices
from firmware.game.session import Session
from firmware.game.writer import Writer
from firmware.store import Store
from firmware.upkeep.backup_file import make_backup, put_in_place, unpacked
from firmware.upkeep.upload import Upload


class Backups:
    """`resume` makes a session from what the store has loaded."""

    def __init__(self, data_dir: Path, store: Store, writer: Writer, resume: Callable[[], Session]) -> None:
        self._data_dir, self._store, self._writer, self._resume = data_dir, store, writer, resume
        self._upload = Upload(data_dir)
        self._lock = threading.Lock()
        self._restored: str | None = None

    def make(self) -> IO[bytes]:
        with self._lock:
            return make_backup(self._data_dir, self._store)

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None:
        with self._lock:
            self._upload.receive(upload_id, offset, piece)

    def restore(self, upload_id: str, size: int) -> None:
        with self._lock:
            if upload_id == self._restored:  # only its answer was lost
                return
            try:
                with unpacked(self._upload.whole(upload_id, size), self._data_dir) as staging:
                    self._writer.run(lambda: self._swap(staging))
            finally:
                self._upload.close()
            self._restored = upload_id

    def close(self) -> None:
        self._upload.close()

    def _swap(self, staging: Path) -> None:
        """The hosts stay hosts, and their word on reports stands. Seats and hands belonged to another match."""
        store, now, before = self._store, self._writer.snapshots.latest, self._store.loaded
        try:
            put_in_place(staging, self._data_dir, store)
        finally:
            if store.loaded is not before:
                match, choices = store.loaded.match, Choices.from_note(store.loaded.notes.get("choices", {}))
                # The camera would take whatever lies on the table now for that round's next moves.
                paused = bool(now.device.camera and match and match.round and not match.round.over)
                choices = replace(choices, paused=paused, reports=self._writer.session.choices.reports)
                notes = {"choices": choices.note(), "roles": {"hosts": now.roles.hosts}}
                store.loaded = replace(store.loaded, notes=notes)
                self._writer.session = self._resume()
