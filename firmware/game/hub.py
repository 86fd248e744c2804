"""Where the newest snapshot waits for the pages."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Hub(Generic[T]):
    """Holds one value. A slow reader skips to the newest, so it can never hold up the writer."""

    def __init__(self, first: T) -> None:
        self.latest = first
        self.closed = False
        self._changed = threading.Condition()

    def publish(self, value: T) -> None:
        with self._changed:
            self.latest = value
            self._changed.notify_all()

    def wait(self, seen: T | None, timeout: float) -> T:
        """The newest value, as soon as it is not `seen`; after the timeout, or on closing, it may still be."""
        with self._changed:
            self._changed.wait_for(lambda: self.latest is not seen or self.closed, timeout)
            return self.latest

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
