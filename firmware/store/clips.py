"""Clips, as files beside the store. So none is in a backup, and writing one never holds up a move."""

import logging
import shutil
import threading
from collections.abc import Callable, Container
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from engine.errors import KingsCornerError
from firmware.private_files import write_private

log = logging.getLogger(__name__)

FOLDER = "clips"
MOST_BYTES = 64 * 2**20
LEAVES_FREE = 50 * 10**6  # bytes, for the moves
MOST_IN_MEMORY = 3  # that the disk has no room for
PATIENCE_SECONDS = 8.0


class Clips:
    """Each goes by the id of its call's pictures. For any thread."""

    def __init__(self, data_dir: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = data_dir / FOLDER, most_bytes
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._unwritten: dict[str, Future[bytes | None]] = {}

    def keep(self, picture_id: str, content: bytes | None) -> None:
        self._receive(picture_id, lambda: content, self._promise(picture_id))

    def expect(self, picture_id: str, cut: Callable[[], bytes | None]) -> None:
        """Returns at once. Another thread waits for `cut`, and keeps what it gives."""
        arguments = picture_id, cut, self._promise(picture_id)
        threading.Thread(target=self._receive, args=arguments, name="clip", daemon=True).start()

    def ids(self) -> set[str]:
        with self._lock:
            return {*self._unwritten, *self._files()}

    def read(self, picture_id: str) -> bytes | None:
        """It waits for one that is still being cut."""
        with self._lock:
            coming, path = self._unwritten.get(picture_id), self._files().get(picture_id)
        with suppress(OSError):  # which a timeout is too
            return coming.result(PATIENCE_SECONDS) if coming else path.read_bytes() if path else None
        return None

    def keep_only(self, picture_ids: Container[str]) -> None:
        """Also of those that are on their way. Raises OSError."""
        with self._writing, self._lock:
            self._unwritten = {name: clip for name, clip in self._unwritten.items() if name in picture_ids}
            for path in self._folder.glob("*"):
                if _id_of(path) not in picture_ids:
                    path.unlink()

    def _promise(self, picture_id: str) -> Future[bytes | None]:
        with self._lock:
            return self._unwritten.setdefault(picture_id, Future())

    def _files(self) -> dict[str, Path]:
        return {_id_of(path): path for path in self._folder.glob("*.json")}

    def _receive(self, picture_id: str, cut: Callable[[], bytes | None], coming: Future[bytes | None]) -> None:
        content = None
        try:
            with suppress(KingsCornerError):  # the camera's processes have stopped
                content = cut()
        except Exception:
            log.exception("A clip could not be cut")
        coming.set_result(content)
        with self._writing:
            settled = not content or picture_id not in self._unwritten or self._write(picture_id, content)
            with self._lock:
                if settled:
                    self._unwritten.pop(picture_id, None)
                for name in [name for name, clip in self._unwritten.items() if clip.done()][:-MOST_IN_MEMORY]:
                    del self._unwritten[name]

    def _write(self, picture_id: str, content: bytes) -> bool:
        """The oldest go first. Their names count up, since a Pi's clock cannot be trusted."""
        try:
            self._folder.mkdir(0o700, exist_ok=True)
            paths = sorted(path for path in self._folder.iterdir() if path.name[:8].isdecimal())
            number = int(paths[-1].name[:8]) + 1 if paths else 0
            spare = shutil.disk_usage(self._folder).free - LEAVES_FREE
            used = sum(path.stat().st_size for path in paths)
            room = min(self._most_bytes, used + spare) - len(content)
            if room < 0:
                return False
            while used > room:
                used -= paths[0].stat().st_size
                paths.pop(0).unlink()
            write_private(self._folder / f"{number:08}-{picture_id}.json", content)
        except OSError:
            return False
        return True


def _id_of(path: Path) -> str:
    return path.stem.partition("-")[2]
