"""Refereeing a video that the host has sent, in a process that gives way to the live table."""

import secrets
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from engine.match import Match
from firmware.pipeline.filmed import FilmStage, Progress, Refereed
from firmware.pipeline.link import StageStopped
from firmware.pipeline.worker import Worker
from firmware.store import Store
from firmware.upkeep.upload import Upload
from webui.limits import MOST_FILM_BYTES
from webui.upkeep_ports import FilmProgress

FILE_NAME = "film.upload"
LEAVES_FREE = 200 * 10**6  # bytes, for the live table's store
TOO_LARGE = f"That video is over {MOST_FILM_BYTES // 10**9} GB. Trim it to the round, or film at 1080p."
STOPPED = "The video could not be refereed. The device may have too little memory for it."


@dataclass
class _Job:
    upload_id: str
    size: int
    match: Match
    progress: FilmProgress = field(default_factory=lambda: FilmProgress("sending"))
    watched: Progress = field(default_factory=Progress)
    worker: Worker[FilmStage] | None = None


class Films:
    """One at a time, for any thread. The video is kept only while it is watched."""

    def __init__(self, data_dir: Path, store: Store) -> None:
        self._path, self._store, self._lock = data_dir / FILE_NAME, store, threading.RLock()
        self._upload = Upload(lambda: self._path.open("w+b", buffering=0))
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
        return FilmProgress("watching", job.watched.share) if job.progress.stage == "watching" else job.progress

    def close(self) -> None:
        """Cancels whatever is under way."""
        with self._lock:
            job, self._job = self._job, None
            if job and job.worker:
                job.worker.close(at_once=True)
            self._delete_video()

    def _start(self, job: _Job) -> None:
        self._upload.close()
        job.worker = Worker(FilmStage, (), job.watched, apart=True)
        job.worker.give_way()
        job.progress = FilmProgress("watching")
        threading.Thread(target=self._await, args=(job, job.worker), name="film", daemon=True).start()

    def _await(self, job: _Job, worker: Worker[FilmStage]) -> None:
        match_id = secrets.token_hex(4)
        try:
            outcome: Refereed | str = worker.link.ask(FilmStage.referee, self._path, match_id, job.match)
        except KingsCornerError as error:
            outcome = STOPPED if isinstance(error, StageStopped) else str(error)
        with self._lock:
            if job is self._job:
                worker.close(at_once=True)
                self._delete_video()
                job.progress = (
                    FilmProgress("failed", message=outcome)
                    if isinstance(outcome, str)
                    else self._kept(match_id, outcome)
                )

    def _kept(self, match_id: str, film: Refereed) -> FilmProgress:
        try:
            self._store.save_film(match_id, film.match, *(picture for picture, _ in film.calls))
        except KingsCornerError as error:
            return FilmProgress("failed", message=str(error))
        for picture, clip in film.calls:
            self._store.clips.keep(picture.id, clip)
        return FilmProgress("done", 1.0, "It is in Past games.", match_id)

    def _delete_video(self) -> None:
        self._upload.close()
        with suppress(OSError):
            self._path.unlink()
