"""Backup and restore, while the referee runs."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from engine.game.refusals import Refusal
from firmware.game.choices import Choices
from firmware.game.session import Session
from firmware.game.writer import Writer
from firmware.practice.room import PracticeRoom
from firmware.settings import SettingsError, load_settings
from firmware.store import Store
from firmware.upkeep.backup_file import UNCHANGED, commit, finish_restore, make_backup, unpacked
from firmware.upkeep.upload import Upload
from webui.limits import MOST_BACKUP_BYTES

log = logging.getLogger(__name__)


class Backups:
    """`resume` makes a session from what the store has loaded."""

    def __init__(
        self, data_dir: Path, store: Store, practice: PracticeRoom, writer: Writer, resume: Callable[[], Session]
    ) -> None:
        self.changed_the_camera = False  # which only a restart takes up
        self._practice = practice
        self._data_dir, self._store, self._writer, self._resume = data_dir, store, writer, resume
        # A file with no name is never left behind.
        self._upload = Upload(lambda: TemporaryFile(dir=data_dir, buffering=0))  # noqa: SIM115
        self._lock = threading.Lock()
        self._restored: str | None = None

    def make(self) -> IO[bytes]:
        with self._lock:
            return make_backup(self._data_dir, self._store)

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None:
        with self._lock:
            if offset + len(piece) > MOST_BACKUP_BYTES:
                self._upload.close()
                raise Refusal(f"That file is too large to be a backup. {UNCHANGED}")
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
        now = self._writer.snapshots.latest
        with closing(Store(staging)) as staged:
            match, choices = staged.loaded.match, Choices.from_note(staged.loaded.notes.get("choices", {}))
            # The camera would take whatever lies on the table now for that round's next moves.
            paused = bool(now.device.camera and match and match.round and not match.round.over)
            choices = replace(choices, paused=paused, reports=self._writer.session.choices.reports)
            notes = {"choices": choices.note(), "roles": {"hosts": now.roles.hosts}, "hands": {}, "requests": []}
            staged.save(replace(staged.loaded, notes=notes))
            if staged.problems:
                raise Refusal(f"The backup could not be unpacked: the disk is full or failing. {UNCHANGED}")
        with suppress(SettingsError):
            self.changed_the_camera |= (
                len({load_settings(each).camera.source for each in (staging, self._data_dir)}) > 1
            )
        with self._practice.replacing():
            commit(staging)
            try:
                with self._store.replacing():
                    finish_restore(self._data_dir)
            finally:
                self._writer.session = self._resume()
        log.info("A backup was restored")
