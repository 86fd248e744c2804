"""The first process: the camera, the recording, and the half of the watcher that must keep up with every frame."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from math import inf
from multiprocessing.connection import Connection
from typing import Any

import cv2

from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from firmware.cameras import ChosenCamera, Opener
from firmware.cameras.chosen import Choice
from firmware.cameras.exposure import Boxes
from firmware.cameras.webcam import ask_for_webcams
from firmware.pipeline import arena
from firmware.pipeline.bulletin import Bulletin, CameraState
from firmware.pipeline.failures import FrameFailures
from firmware.pipeline.link import Job, Link
from firmware.pipeline.worker import Stage
from vision.frames import Frame, Pixels
from vision.jpeg import jpeg
from vision.table.haste import Haste
from vision.table.tracking import Admitted, FrameTracker, TrackedFrame
from vision.video import VideoRecorder
from webui.camera_ports import Parcel

log = logging.getLogger(__name__)

BACKLOG = 60  # frames that may wait to be read. Beyond that the camera drops them
WHOLE_BYTES = 45 * 10**6  # of those frames' pixels. Of the rest, only the miniatures are sent
UNFOLLOWED = 6  # frames that may wait for the second thread
SPREAD = 1.15  # times the lag, over which those bytes are spread, so that reading is never blind for long
REPORTS_EVERY = 0.5  # seconds


class TrackingStage(Stage):
    def __init__(
        self,
        main: Link[Bulletin],
        dispatch: Callable[[Job], object],
        open_camera: Opener,
        start: float,
        recorder: VideoRecorder | None,
        reading: Connection,
        memory: arena.Memory,
    ) -> None:
        """The camera's clock goes on from `start`."""
        super().__init__(main, dispatch)
        cv2.setNumThreads(1)
        self._reading, self._sender = Link[object](reading, dispatch), arena.Sender(memory)
        self._tracker, self._failures, self._errands = FrameTracker(), FrameFailures(), ThreadPoolExecutor(2, "errands")
        self._recorder, self._recording_problem = recorder, ""
        self._backlog: deque[tuple[float, int]] = deque()  # when each unread frame came, and the bytes of its pixels
        self._follower, self._unfollowed = ThreadPoolExecutor(1, "follower"), deque[Future[None]]()
        self._copier = ThreadPoolExecutor(1, "copier")  # a whole frame takes a third as long to copy as to follow
        self._newest: tuple[Frame, float] | None = None
        self._newest_whole_at = -inf
        self._held, self._reported = True, (CameraState(), 0.0)
        self._reading.ask(id)  # a recording does not wait for a reader that is still starting
        self._source, self._start = open_camera(start), start
        self._source.on_frame = lambda: dispatch(lambda _: None)  # which wakes this stage
        self._offset: float | None = None if start else 0.0

    @property
    def has_work(self) -> bool:
        return self._source.has_frame and self._has_room

    @property
    def _has_room(self) -> bool:
        waits_for_room = self._source.waits and not self._fits_another()
        return not (self._held or waits_for_room or len(self._backlog) >= BACKLOG)

    def work(self) -> None:
        while self._unfollowed and (self._unfollowed[0].done() or len(self._unfollowed) > UNFOLLOWED):
            self._unfollowed.popleft().result()  # if that thread hangs, so does the heartbeat
        if self._unfollowed and not self._has_room:
            self._unfollowed[0].result()
        if self.has_work and (frame := self._source.read(0)):
            self._offset = max(self._start - frame.t, 0) if self._offset is None else self._offset
            self._newest = frame, _ = Frame(frame.t + self._offset, frame.pixels), time.monotonic()
            with self._failures.survived():
                self._record(frame)
                self._admit(*self._newest)
        self._report()

    def close(self) -> None:
        self._follower.shutdown(cancel_futures=True)
        self._copier.shutdown(cancel_futures=True)
        self._reading.close()
        self._source.close()
        self._errands.shutdown(wait=False, cancel_futures=True)
        if self._recorder:
            self._recorder.close()

    def note_read(self, banded: bool, attention: list[Pixels | None], cards: Boxes | None) -> None:
        """From the next stage, for each frame. `attention` is empty unless it has changed."""
        self._backlog.popleft()
        self._tracker.banded, self._tracker.attention = banded, next(iter(attention), self._tracker.attention)
        if isinstance(self._source, ChosenCamera):
            self._source.cards = cards

    def hold(self, on: bool) -> None:
        """Taking no frames makes a simulated table wait."""
        self._held = on

    def report_now(self) -> None:
        self._report(at_once=True)

    def backlog(self) -> int:
        return len(self._backlog)

    def picture(self) -> Pixels:
        if self._newest is None or self._source.problem:
            raise Refusal(self._source.problem or "The camera has sent no picture yet.")
        return self._newest[0].pixels

    def preview(self, widest: int) -> Future[bytes | None]:
        newest = self._newest
        return self._errands.submit(lambda: jpeg(newest[0].pixels, widest) if newest else None)

    def choose(self, choice: Choice) -> Future[None]:
        if not isinstance(self._source, ChosenCamera):
            raise Refusal("This table plays a video or a simulation. For a camera, start it with kings-corner run.")
        if str(choice).isdigit():
            ask_for_webcams()
        return self._errands.submit(self._source.choose, choice)

    def take_parcel(self, parcel: Parcel) -> bool:
        return isinstance(self._source, ChosenCamera) and self._source.inbox.put(parcel)

    def _admit(self, frame: Frame, came_at: float) -> None:
        waits = self._source.waits
        behind = came_at - self._backlog[0][0] if self._backlog and not waits else 0.0
        crowded = len(self._unfollowed) >= UNFOLLOWED and not waits
        if admitted := self._tracker.admit(frame, Haste.MUCH if crowded else Haste.when_behind(behind)):
            # A live camera does not wait while a pile is read, and a hand that is not followed is lost for good.
            too_soon = 0 < frame.t - self._newest_whole_at < SPREAD * behind * frame.pixels.nbytes / WHOLE_BYTES
            whole = waits or (self._fits_another() and not too_soon)
            self._newest_whole_at = frame.t if whole else self._newest_whole_at
            self._backlog.append((came_at, frame.pixels.nbytes * whole))
            pixels = self._copier.submit(self._sender.placed, frame.pixels) if whole else None
            admitted = admitted._replace(view=admitted.view.shed())  # following needs only the miniature
            self._unfollowed.append(self._follower.submit(self._follow, admitted, pixels, came_at))

    def _follow(self, admitted: Admitted, pixels: Future[Pixels] | None, came_at: float) -> None:
        tracked = None
        with self._failures.survived():
            tracked = self._tracker.follow(admitted)
        self._copier.submit(self._send, tracked, pixels, came_at)

    def _send(self, tracked: TrackedFrame | None, pixels: Future[Pixels] | None, came_at: float) -> None:
        message = b""
        if tracked:
            with self._failures.survived():
                view = replace(tracked.view, pixels=pixels.result()) if pixels else tracked.view
                message = self._sender.dumps(replace(tracked, view=view))
        self._reading.tell(_deliver, message, came_at, self._source.waits)

    def _fits_another(self) -> bool:
        sizes = [size for _, size in self._backlog if size]
        return len(sizes) < 2 or sum(sizes) + sizes[-1] <= WHOLE_BYTES

    def _record(self, frame: Frame) -> None:
        if self._recorder and not self._recording_problem:
            try:
                self._recorder.write(frame)
            except KingsCornerError as error:
                self._recording_problem = f"The recording has stopped: {error}"
                log.error("%s", self._recording_problem)

    def _report(self, *, at_once: bool = False) -> None:
        source, now, (last, then) = self._source, time.monotonic(), self._reported
        problem, finished = source.problem or self._failures.problem, source.finished and not self._backlog
        if at_once or now - then >= REPORTS_EVERY or (problem, finished) != (last.problem, last.finished):
            rates = source.frame_rate, source.dropped
            state = CameraState(source.name, problem, finished, *rates, self._recording_problem, source.wants_restart)
            if isinstance(source, ChosenCamera):
                state = replace(state, choice=source.choice, kind=source.kind, view_angle=source.view_angle)
            self._reported = state, now
            self.main.tell(Bulletin.note_camera, state, self._newest and (self._newest[1], self._newest[0].t))


def _deliver(reading: Any, message: bytes, came_at: float, waits: bool) -> None:
    """By name, since importing that stage would bring the whole reader into this process."""
    reading.note_frame(message, came_at, waits)
