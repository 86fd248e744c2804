"""The two threads that turn frames into sightings: one tracks the table and the people, and one reads the cards."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from engine.errors import KingsCornerError
from engine.game.card_mends import Misreading
from engine.game.snapshot import CameraView
from engine.moves import Spot
from engine.referee import PileView, Sighting
from firmware.cameras import FrameSource
from firmware.game.evidence import Crops
from vision.frames import Frame, Pixels
from vision.reader import CardReader, DeckMemory, learn_correction
from vision.table.haste import Haste
from vision.table.tracking import TrackedFrame, Tracker
from vision.table.watcher import TableWatcher
from vision.video import VideoRecorder

log = logging.getLogger(__name__)

HIDDEN_SECONDS = 1.5  # an arm that only passes is not worth a word
IDLE_SECONDS, BRIEFLY = 0.1, 0.005
BACKLOG = 20  # frames that may wait to be read. Beyond that the camera drops them
WHOLE_BYTES = 28 * 10**6  # of those frames' pixels, after which only their miniatures are kept
FAILURE_SECONDS = 5.0  # for which a failure stays on the page

Deliver = Callable[[Sighting, Crops], None]
Onlooker = Callable[[Frame, TableWatcher], None]


@dataclass(frozen=True)
class _Waiting:
    frame: Frame | None  # unless it had to be shed
    tracked: TrackedFrame
    deliver: Deliver
    since: float = field(default_factory=time.monotonic)


class Eye:
    def __init__(
        self, source: FrameSource, memory: DeckMemory, tracker: Tracker, recorder: VideoRecorder | None
    ) -> None:
        self.source = source
        self.view = CameraView(source.name)
        self.recording_problem: str | None = None
        self.held = False  # takes no frames, which makes a simulated table wait
        self.onlookers: list[Onlooker] = []  # called after each tracked frame's verdict, and may remove itself
        self._reader = CardReader(memory)
        self._watcher = TableWatcher(self._reader, tracker)
        self._recorder = recorder
        self._lock = threading.Lock()  # over the watcher's second half and its reader
        self._backlog: queue.Queue[_Waiting] = queue.Queue(BACKLOG)
        self._tracked_at = self._read_at = time.monotonic()
        self._newest: tuple[Frame, float] | None = None  # with the time at which it came
        self._crops: dict[Spot, tuple[PileView, Pixels]] = {}
        self._misreadings: list[Misreading] = []
        self._doubted: list[Spot] = []
        self._hidden_since: dict[Spot, float] = {}
        self._failure: str | None = None
        self._failed_at = 0.0
        self._closing = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self, expect: Callable[[], Deliver]) -> None:
        """`expect` is called before each frame is looked at, and gives the function that takes its sighting."""
        self._threads = [
            threading.Thread(target=self._track, args=(expect,), name="tracking", daemon=True),
            threading.Thread(target=self._read, name="reading", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join(timeout=5)

    @property
    def alive_at(self) -> float:
        return min(self._tracked_at, self._read_at)

    @property
    def caught_up(self) -> bool:
        """Whether every frame that has been tracked has had its verdict."""
        return not self._backlog.unfinished_tasks

    def now(self) -> float:
        """The camera's clock. It runs on when the frames stop."""
        newest = self._newest
        return newest[0].t + time.monotonic() - newest[1] if newest else 0.0

    def corrected(self, misreading: Misreading) -> None:
        self._misreadings.append(misreading)

    def look_again(self, spot: Spot) -> None:
        self._doubted.append(spot)

    @property
    def newest(self) -> Frame | None:
        return self._newest[0] if self._newest else None

    @contextmanager
    def watcher(self) -> Iterator[TableWatcher]:
        """For other threads. No frame is looked at meanwhile, so be brief."""
        with self._lock:
            yield self._watcher

    def _track(self, expect: Callable[[], Deliver]) -> None:
        while not self._closing.is_set():
            self._tracked_at = time.monotonic()
            if self.held:
                self._closing.wait(IDLE_SECONDS)
                continue
            deliver = expect()
            if frame := self.source.read():
                self._newest = frame, time.monotonic()
                with self._surviving():
                    self._record(frame)
                    if tracked := self._watcher.tracker.track(frame, self._haste()):
                        self._queue(_Waiting(frame, tracked, deliver))

    def _queue(self, waiting: _Waiting) -> None:
        """A live camera does not wait while the referee thinks, and a hand that is not followed is lost for good."""
        while not self._closing.is_set() and self._whole_bytes() >= WHOLE_BYTES:
            if not self.source.waits:
                waiting = replace(waiting, frame=None, tracked=waiting.tracked.shed())
                break
            self._closing.wait(BRIEFLY)
        while not self._closing.is_set():
            with suppress(queue.Full):
                return self._backlog.put(waiting, timeout=IDLE_SECONDS)
        return None

    def _read(self) -> None:
        while not self._closing.is_set():
            self._read_at = time.monotonic()
            with self._surviving():
                self._learn_from_corrections()
            with suppress(queue.Empty):
                waiting = self._backlog.get(timeout=IDLE_SECONDS)
                with self._surviving():
                    self._look(waiting)
                    if waiting.frame:
                        for onlooker in tuple(self.onlookers):
                            onlooker(waiting.frame, self._watcher)
                self._backlog.task_done()
            if time.monotonic() - self._failed_at > FAILURE_SECONDS:
                self._failure = None
            self._note_status()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """One bad frame must not blind the referee for the rest of the match."""
        try:
            yield
        except Exception as error:
            if self._failure is None:
                log.exception("A frame could not be followed")
            self._failed_at = time.monotonic()
            self._failure = f"The picture cannot be followed ({error}). Tap the moves in."

    def _waiting(self) -> list[_Waiting]:
        with self._backlog.mutex:
            return list(self._backlog.queue)

    def _whole_bytes(self) -> int:
        return sum(each.frame.pixels.nbytes for each in self._waiting() if each.frame)

    def _haste(self) -> Haste:
        oldest = self._waiting()[:1]
        return Haste.when_behind(time.monotonic() - oldest[0].since if oldest and not self.source.waits else 0.0)

    def _look(self, waiting: _Waiting) -> None:
        with self._lock:
            while self._doubted:
                self._watcher.look_again({self._doubted.pop()})
            sighting = self._watcher.observe(waiting.tracked, self._haste() if waiting.frame else Haste.UTMOST)
            if sighting is None:
                return
            for spot, view in sighting.piles.items():
                unchanged = spot in self._crops and self._crops[spot][0] is view
                if not unchanged and (snapshot := self._watcher.snapshot(spot)):
                    self._crops[spot] = view, snapshot.pixels
        waiting.deliver(
            sighting, {spot: crop for spot, (view, crop) in self._crops.items() if view is sighting.piles.get(spot)}
        )

    def _record(self, frame: Frame) -> None:
        if self._recorder and self.recording_problem is None:
            try:
                self._recorder.write(frame)
            except KingsCornerError as error:
                self.recording_problem = f"The recording has stopped: {error}"
                log.error("%s", self.recording_problem)

    def _learn_from_corrections(self) -> None:
        while self._misreadings:
            misread = self._misreadings.pop(0)
            with self._lock:
                if (snapshot := self._watcher.snapshot(misread.spot)) is None:
                    continue
                # A card that was tapped in wrongly is no lesson, so the reader must really have seen it there.
                for index in snapshot.indices:
                    if index.card.could_be(misread.read) and not index.card.could_be(misread.really):
                        try:
                            learn_correction(self._reader, snapshot.pixels, index, misread.really)
                        except KingsCornerError as error:
                            log.warning("The correction stands, but was not learned: %s", error)

    def _note_status(self) -> None:
        status, source = self._watcher.status, self.source
        ended = f"{source.name} has ended. Tap the moves in." if source.finished and self.caught_up else None
        problem = source.problem or self._failure or ended
        advice = () if problem else status.advice
        t = self._newest[0].t if self._newest else 0.0
        self._hidden_since = {spot: self._hidden_since.get(spot, t) for spot in status.hidden if not problem}
        hidden = frozenset(spot for spot, since in self._hidden_since.items() if t - since >= HIDDEN_SECONDS)
        self.view = CameraView(source.name, problem, status.found, hidden, advice, status.lost and not problem)
