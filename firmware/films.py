"""Refereeing a video that the host has sent, in a process that gives way to the live table."""

import os
import secrets
import shutil
import signal
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from engine.game.words import sentence
from engine.match import Match
from firmware.pipeline.worker import SPAWN
from firmware.store import Store
from firmware.upkeep.upload import Upload
from webui.limits import MOST_FILM_BYTES
from webui.upkeep_ports import FilmProgress

FILE_NAME = "film.upload"
LEAVES_FREE = 200 * 10**6  # bytes, for the live table's store
TOO_LARGE = f"That video is over {MOST_FILM_BYTES // 10**9} GB. Trim it to the round, or film at 1080p."


@dataclass
class _Job:
    upload_id: str
    size: int
    match: Match
    progress: FilmProgress = field(default_factory=lambda: FilmProgress("sending"))
    watched: Any = field(default_factory=lambda: SPAWN.RawValue("d", 0.0))  # a share of the video
    process: Any = None


class Films:
    """One at a time, for any thread. The video is kept only while it is watched."""

    def __init__(self, data_dir: Path, store: Store) -> None:
        self._path, self._store, self._lock = data_dir / FILE_NAME, store, threading.RLock()
        self._upload = Upload(lambda: self._path.open("w+b", buffering=0), MOST_FILM_BYTES, TOO_LARGE)
        self._job: _Job | None = None
        self.close()  # a power cut may have left one

    def begin(self, upload_id: str, size: int, match: Match) -> None:
        with self._lock:
            if self._job and self._job.upload_id == upload_id:  # only its answer was lost
                return
            if self._job and self._job.progress.stage == "watching":
                raise Refusal("Another video is being refereed. Wait for it, or cancel it.")
            self.close()
            if size > MOST_FILM_BYTES:
                raise Refusal(TOO_LARGE)
            if size > shutil.disk_usage(self._path.parent).free - LEAVES_FREE:
                raise Refusal("There is no room for that video on the referee's disk.")
            self._job = _Job(upload_id, size, match)

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None:
        with self._lock:
            if not (job := self._job) or job.upload_id != upload_id or offset + len(piece) > job.size:
                raise Refusal("That video has been cancelled, or another has taken its place.")
            if job.progress.stage != "sending":
                return
            self._upload.receive(upload_id, offset, piece)
            if offset + len(piece) == job.size:
                self._start(job)

    def progress(self) -> FilmProgress | None:
        if not (job := self._job):
            return None
        return FilmProgress("watching", job.watched.value) if job.progress.stage == "watching" else job.progress

    def close(self) -> None:
        """Cancels whatever is under way."""
        with self._lock:
            job, self._job = self._job, None
            if job and job.process:
                job.process.kill()
                job.process.join()
            self._delete_video()

    def _start(self, job: _Job) -> None:
        self._upload.close()
        ours, theirs = SPAWN.Pipe(duplex=False)
        job.process = SPAWN.Process(target=_referee, args=(self._path, job.match, job.watched, theirs), daemon=True)
        job.process.start()
        theirs.close()
        job.progress = FilmProgress("watching")
        threading.Thread(target=self._await, args=(job, ours), name="film", daemon=True).start()

    def _await(self, job: _Job, pipe: Connection) -> None:
        outcome: Match | str = "The video could not be refereed. The device may have too little memory for it."
        with pipe, suppress(EOFError):
            outcome = pipe.recv()
        with self._lock:
            if job is not self._job:
                return
            job.process.join()
            self._delete_video()
            try:
                job.progress = (
                    FilmProgress("failed", message=outcome) if isinstance(outcome, str) else self._kept(outcome)
                )
            except KingsCornerError as error:
                job.progress = FilmProgress("failed", message=str(error))

    def _kept(self, match: Match) -> FilmProgress:
        self._store.save_film(match_id := secrets.token_hex(4), match)
        return FilmProgress("done", 1.0, "It is in Past games.", match_id)

    def _delete_video(self) -> None:
        self._upload.close()
        with suppress(OSError):
            self._path.unlink()


def _referee(path: Path, match: Match, watched: Any, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to act on
    if hasattr(os, "nice"):
        os.nice(19)
    import cv2

    from firmware.replay import Replay
    from vision.reader import CardReader, DeckMemory
    from vision.video import Video

    cv2.setNumThreads(1)
    with suppress(KingsCornerError):  # the page names a damaged deck already
        (deck := DeckMemory(path.parent)).load()
    try:
        replay, video = Replay(match.players, match.rules, CardReader(deck)), Video(path)
        for frame in video:
            if not ((parent := parent_process()) and parent.is_alive()):
                return
            replay.show(frame)
            watched.value = min(frame.t / video.seconds, 1.0) if video.seconds else 0.0
    except KingsCornerError as error:
        pipe.send(sentence(str(error).replace(str(path), "that file")))
    else:
        seen = replay.game.match
        pipe.send(seen if seen.round else " ".join(("No round was seen.", *replay.advice)))
