"""One instance to a data folder."""

import os
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import KingsCornerError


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
        self._lock = FileLock(folder / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise FolderInUse(
                f"Another kings-corner is already using {folder}. Stop it, or choose another folder with --data."
            ) from None
        except OSError as error:
            raise FolderError(f"Cannot lock the data folder {folder}: {error.strerror}.") from None

    def close(self) -> None:
        self._lock.release()
