"""The second process: the half of the watcher that reads the cards. It sends sightings, and waits for no verdict."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from engine.errors import KingsCornerError
from engine.game.card_mends import Misreading
from engine.moves import Spot
from engine.referee import Sighting
from firmware.cameras.metering import top_cards
from firmware.clips.recorder import ClipRecorder
from firmware.game.evidence import ClipOrder
from firmware.heap import trim_heap
from firmware.pipeline import arena, views
from firmware.pipeline.bulletin import Bulletin, TableState
from firmware.pipeline.differences import KnownViews
from firmware.pipeline.failures import FrameFailures
from firmware.pipeline.link import Job, Link
from firmware.pipeline.tracking import TrackingStage
from firmware.pipeline.worker import Stage
from firmware.reports.footage import Footage, Reels
from vision.frames import Frame, Pixels
from vision.reader import CardReader, DeckMemory, learn_correction
from vision.table.haste import Haste
from vision.table.piles.landmarks import Landmarks
from vision.table.tracking import TrackedFrame
from vision.table.watcher import TableWatcher
from webui.camera_ports import Layout, Seen

if TYPE_CHECKING:
    from firmware.classroom.live import Judgement, LiveTracing
    from webui.classroom.ports import Json

log = logging.getLogger(__name__)

HIDDEN_SECONDS = 1.5  # an arm that only passes is not worth a word
TIDIES_EVERY = 10.0  # seconds
SILENT = 2.0  # seconds without a frame, after which no clip waits for more


class ReadingStage(Stage):
    def __init__(
        self,
        main: Link[Bulletin],
        dispatch: Callable[[Job], object],
        data_dir: Path,
        landmarks: Landmarks | None,
        first_number: int,
        tracking: Connection,
        memory: arena.Memory,
    ) -> None:
        """The `landmarks` and `first_number` carry on from a process that has stopped."""
        super().__init__(main, dispatch)
        cv2.setNumThreads(1)
        self._reader = CardReader(DeckMemory(data_dir))
        self._second_thread = ThreadPoolExecutor(1, "hands")
        self._watcher = TableWatcher(
            self._reader, landmarks=landmarks, first_number=first_number, second_thread=self._second_thread
        )
        self._tracking, self._receiver = Link[TrackingStage](tracking, dispatch), arena.Receiver(memory)
        self._frames: deque[tuple[bytes, float, bool]] = deque()
        self._footage, self._failures, self._errands = Footage(), FrameFailures(), ThreadPoolExecutor(1, "errands")
        self._clips, self._read_at = ClipRecorder(), -inf
        self._tracing: LiveTracing | None = None
        self._hidden_since: dict[Spot, float] = {}
        self._tidied_at = -inf
        # As the other stages were last told.
        self._views, self._crops, self._state = KnownViews(), dict[Spot, Pixels](), TableState()
        self._attention: Pixels | None = None

    @property
    def has_work(self) -> bool:
        return bool(self._frames)

    def work(self) -> None:
        if self._frames:
            message, came_at, waits = self._frames.popleft()
            with self._failures.survived():
                if message:  # or else it could not be followed
                    self._read(self._receiver.loads(message), came_at, waits)
            watcher, told = self._watcher, self._attention
            self._attention = watcher.attention
            attention = [self._attention] * (self._attention is not told)
            self._tracking.tell(TrackingStage.note_read, watcher.banded, attention, top_cards(watcher))
            self._read_at = time.monotonic()
        elif time.monotonic() - self._read_at >= SILENT:
            self._clips.finish()
        self._report()

    def close(self) -> None:
        self._tracking.close()
        self._footage.close()
        self._clips.close()
        self._second_thread.shutdown()
        self._errands.shutdown(wait=False, cancel_futures=True)

    def note_frame(self, message: bytes, came_at: float, waits: bool) -> None:
        self._frames.append((message, came_at, waits))

    def look_again(self, spots: Iterable[Spot]) -> None:
        self._watcher.look_again(set(spots))

    def learn(self, misread: Misreading) -> None:
        if (snapshot := self._watcher.snapshot(misread.spot)) is None:
            return
        # A card that was tapped in wrongly is no lesson, so the reader must really have seen it there.
        for index in snapshot.indices:
            if index.card.could_be(misread.read) and not index.card.could_be(misread.really):
                try:
                    learn_correction(self._reader, snapshot.pixels, index, misread.really)
                except KingsCornerError as error:
                    log.warning("The correction stands, but was not learned: %s", error)

    def place(self, stock: tuple[float, float], north: tuple[float, float]) -> None:
        self._watcher.place(stock, north)

    def layout(self, view_angle: float | None) -> Layout:
        return views.layout_of(self._watcher, view_angle)

    def seen(self) -> Future[Seen | None]:
        return self._errands.submit(views.seen_by(self._watcher))

    def keep_footage(self, on: bool) -> None:
        self._footage.keep(on)
        self._clips.forget()

    def clip(self, order: ClipOrder) -> Future[bytes | None]:
        return self._clips.clip(order)

    def footage(self) -> Future[Reels]:
        return self._errands.submit(self._footage.stills)

    def trace(self, seen: int) -> Future[Json]:
        from firmware.classroom.live import LiveTracing  # late: it is memory that only a lesson needs

        self._tracing = self._tracing or LiveTracing()
        return self._errands.submit(self._tracing.follow(seen))

    def trace_verdict(self, number: int, judgement: Judgement) -> None:
        if self._tracing:
            self._tracing.judged(self._watcher, number, judgement)

    def _read(self, tracked: TrackedFrame, came_at: float, waits: bool) -> None:
        watcher, frame = self._watcher, Frame(tracked.view.t, tracked.view.pixels)
        behind = time.monotonic() - came_at if self._frames and not waits else 0.0
        haste = Haste.UTMOST if tracked.view.is_shed else Haste.when_behind(behind)
        sighting = watcher.observe(tracked, haste)
        if sighting:
            self._footage.note(sighting)
        if not tracked.view.is_shed:
            self._footage.look(frame, watcher)
            if self._tracing and not self._tracing.look(frame, watcher):
                self._tracing = None
        if sighting:
            self._send(sighting, came_at, waits)
        self._clips.look(watcher, sighting, hurried=bool(haste))

    def _send(self, sighting: Sighting, came_at: float, waits: bool) -> None:
        """A camera that waits for its reader also waits for the verdict, so that a slow computer calls the same."""
        crops = {
            spot: crop for spot, crop in self._watcher.crops(sighting).items() if crop is not self._crops.get(spot)
        }
        self._crops |= crops
        send = self.main.ask if waits else self.main.tell
        send(Bulletin.note_sighting, self._views.shortened(sighting), crops, came_at, waits)

    def _report(self) -> None:
        watcher, now = self._watcher, time.monotonic()
        status, t = watcher.status, watcher.view.t if watcher.view else 0.0
        self._hidden_since = {spot: self._hidden_since.get(spot, t) for spot in status.hidden}
        hidden = frozenset(spot for spot, since in self._hidden_since.items() if t - since >= HIDDEN_SECONDS)
        state = TableState(self._failures.problem, status.found, hidden, status.advice, status.lost)
        if state != self._state:
            self._state = state
            self.main.tell(Bulletin.note_table, state)
        if now - self._tidied_at >= TIDIES_EVERY and not self._frames and watcher.landmarks:
            self._tidied_at = now
            self.main.tell(Bulletin.note_landmarks, watcher.landmarks)
            trim_heap()  # small things that last get between the patches, and the gaps would stay resident
