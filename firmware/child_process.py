"""A helper process at the other end of a pipe."""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

# A fork would copy the camera's and the server's threads in whatever state they are.
SPAWN = multiprocessing.get_context("spawn")


class ChildProcess:
    """Runs `serve(pipe, *arguments)` until this process closes its end or dies."""

    def __init__(self, name: str, serve: Callable[..., None], *arguments: object) -> None:
        self.pipe, theirs = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_run, args=(serve, theirs, *arguments), name=name, daemon=True)
        with theirs:
            self._process.start()

    def kill(self) -> None:
        """From any thread: whoever waits on the pipe gets an EOFError."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self.pipe.close()


def _run(serve: Callable[..., None], pipe: Connection, *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    with suppress(EOFError, OSError):  # the parent has gone
        serve(pipe, *arguments)
