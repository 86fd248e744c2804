"""A large file comes in pieces. So no request is big, and a piece that is lost on the Wi-Fi is simply sent again."""

from collections.abc import Callable
from typing import IO

from engine.game.refusals import Refusal

BROKEN = "Part of the file did not arrive. Nothing was changed. Choose it again."


class Upload:
    """One at a time: a new one takes the place of the last."""

    def __init__(self, new_file: Callable[[], IO[bytes]]) -> None:
        self._new_file = new_file
        self._id: str | None = None
        self._file: IO[bytes] | None = None
        self._size = 0

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None:
        if not 0 <= offset <= (self._size if upload_id == self._id else 0):
            raise Refusal(BROKEN)
        try:
            if upload_id != self._id or self._file is None:
                self.close()
                self._id, self._file = upload_id, self._new_file()
            self._file.seek(offset)
            while piece:
                piece = piece[self._file.write(piece) :]
            self._size = max(self._size, self._file.tell())
        except OSError as error:
            self.close()
            raise Refusal(f"The file could not be taken: {error.strerror}. Nothing was changed.") from None

    def whole(self, upload_id: str, size: int) -> IO[bytes]:
        if self._file is None or (upload_id, size) != (self._id, self._size):
            raise Refusal(BROKEN)
        return self._file

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._id, self._file, self._size = None, None, 0
