"""Every process on the way from the camera to a verdict, and every queue between them.

    camera ─(the last 3 frames)→ TrackingStage ─(60 frames, in shared memory)→ ReadingStage
                                      ↑──────────(where the piles are)────────────┘ │
           ┌──────────────────────────(sightings, in the Bulletin)──────────────────┘
           ↓
    the writer, in the main process ─(all that are waiting, weighed once)→ RefereeStage
           ↑───────────────────────────────────(the verdict)───────────────────┘

Pages ask a stage through its link, and are answered between two frames. A thread of the main process listens to each
stage's heartbeat, and starts it again if it stops.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

import numpy as np

from engine.game.card_mends import Misreading
from engine.game.snapshot import CameraView
from engine.moves import Spot
from firmware.cameras import Opener, RealCamera
from firmware.cameras.chosen import Choice
from firmware.classroom.live import LEASE_SECONDS, Judgement
from firmware.game.evidence import ClipOrder
from firmware.pipeline import arena
from firmware.pipeline.bulletin import Bulletin, TableState, Waiting
from firmware.pipeline.link import Link
from firmware.pipeline.reading import ReadingStage
from firmware.pipeline.refereeing import RefereeLine, RefereeStage, RemoteReferee
from firmware.pipeline.tracking import TrackingStage
from firmware.pipeline.worker import CHECKS_EVERY, NAMED_FOR, SPAWN, Worker
from firmware.reports.footage import Reels
from vision.video import VideoRecorder
from webui.classroom.ports import Json

log = logging.getLogger(__name__)

BACKS_OFF = 3.0  # seconds before a process that stops again is started again
NUMBERS = 10**9  # of readings and visits, for each start
RECORDING_ENDED = "The recording has stopped, since the camera was started again."


@dataclass(frozen=True)
class Camera:
    open: Opener  # it is called in the tracking process
    recorder: VideoRecorder | None = None
    apart: bool = True  # off for a camera that lives in this process, whose stages are then threads


class Pipeline:
    def __init__(self, camera: Camera, data_dir: Path) -> None:
        self.camera, self.bulletin, self._data_dir = camera, Bulletin(), data_dir
        self._starts, self._held, self._keeps_footage = 0, True, False
        self._stopped: dict[str, float] = {}  # what has, and when
        self.on_choice: Callable[[], object] = lambda: None
        self._closing = threading.Event()
        self._start_referee()
        self._start_camera()
        self._watching = threading.Thread(target=self._watch, name="heartbeats", daemon=True)
        self._watching.start()

    def start(self, on_sighting: Callable[[], object]) -> None:
        """It takes no frames before."""
        self.bulletin.on_sighting = on_sighting
        self.hold(False)

    def _start_camera(self) -> None:
        """Both stages together, since they share the frames."""
        camera, bulletin, (forward, back) = self.camera, self.bulletin, SPAWN.Pipe()
        self._memory: arena.Memory = (
            SharedMemory(create=True, size=arena.SIZE) if camera.apart else np.zeros(arena.SIZE, np.uint8)
        )
        tracking = camera.open, bulletin.now(), None if self._starts else camera.recorder, forward, self._memory
        reading = self._data_dir, bulletin.landmarks, self._starts * NUMBERS, back, self._memory
        self._reading = Worker(ReadingStage, reading, bulletin, apart=camera.apart)
        self._tracking = Worker(TrackingStage, tracking, bulletin, apart=camera.apart)
        self._starts += 1
        self.tracking.tell(TrackingStage.hold, self._held)
        self.keep_footage(self._keeps_footage)

    def _start_referee(self) -> None:
        self._referee = Worker(RefereeStage, (), None, apart=self.camera.apart)
        self._line = RefereeLine(self._referee.link)

    def _stop_camera(self, stalled: Collection[object] = ()) -> None:
        for worker in (self._tracking, self._reading):
            worker.close(at_once=worker in stalled)
        if isinstance(self._memory, SharedMemory):
            self._memory.close()
            self._memory.unlink()

    def _watch(self) -> None:
        while not self._closing.wait(CHECKS_EVERY):
            bulletin, stopped = self.bulletin, dict[object, str]()
            # Only a fresh process is likely to bring some cameras' drivers back.
            if self._tracking.has_stopped() or bulletin.camera.wants_restart:
                stopped[self._tracking] = "The camera's process"
            if self._reading.has_stopped():
                stopped[self._reading] = "The card reader's process"
            if stopped:
                self._name(stopped.values())
                self._stop_camera(stopped)
                bulletin.camera, bulletin.table = replace(bulletin.camera, wants_restart=False), TableState()
                self._start_camera()
            if self._referee.has_stopped():
                self._name(["The referee's process"])
                self._referee.close(at_once=True)
                self._start_referee()
            if bulletin.sightings:
                bulletin.on_sighting()

    def _name(self, stopped: Collection[str]) -> None:
        again = not self._lately_stopped().isdisjoint(stopped)
        self._stopped = self._stopped | dict.fromkeys(stopped, time.monotonic())
        for name in stopped:
            log.error("%s has stopped, and is started again", name)
        self._closing.wait(BACKS_OFF * again)

    def _lately_stopped(self) -> set[str]:
        return {name for name, when in self._stopped.items() if time.monotonic() - when < NAMED_FOR}

    def close(self) -> None:
        self._closing.set()
        self._watching.join()
        for waiting in self.take_sightings(at_once=True):
            waiting.judged.cancel()
        self._stop_camera()
        self._referee.close()

    @property
    def tracking(self) -> Link[TrackingStage]:
        return self._tracking.link

    @property
    def reading(self) -> Link[ReadingStage]:
        return self._reading.link

    def new_referee(self) -> RemoteReferee:
        return RemoteReferee(lambda: self._line)

    def take_sightings(self, *, at_once: bool = False) -> list[Waiting]:
        """All that are waiting, unless the referee is still starting."""
        waiting = self.bulletin.sightings
        return [waiting.popleft() for _ in range(len(waiting))] if at_once or self._referee.ready else []

    @property
    def view(self) -> CameraView | None:
        camera, table = self.bulletin.camera, self.bulletin.table
        if camera.kind == "none":
            return None
        ended = (
            f"{camera.name} has ended. Tap the moves in." if camera.finished and not self.bulletin.sightings else None
        )
        if problem := camera.problem or table.problem or ended:
            return CameraView(camera.name, problem, table.found)
        return CameraView(camera.name, None, table.found, table.hidden, table.advice, table.lost)

    @property
    def problems(self) -> list[str]:
        problems = [f"{name} had stopped, and was started again." for name in sorted(self._lately_stopped())]
        interrupted = self.camera.recorder and self._starts > 1
        return [*problems, *filter(None, [RECORDING_ENDED if interrupted else self.bulletin.camera.recording_problem])]

    def choose(self, choice: Choice) -> None:
        self.tracking.ask(TrackingStage.choose, choice)
        self.tracking.ask(TrackingStage.report_now)
        if isinstance(opener := self.camera.open, RealCamera):
            self.camera = replace(self.camera, open=replace(opener, choice=choice))
        self.on_choice()

    def now(self) -> float:
        return self.bulletin.now()

    def corrected(self, misreading: Misreading) -> None:
        self.reading.tell(ReadingStage.learn, misreading)

    def look_again(self, spots: Iterable[Spot]) -> None:
        self.reading.tell(ReadingStage.look_again, spots)

    def clip(self, order: ClipOrder) -> bytes | None:
        return self.reading.ask(ReadingStage.clip, order)

    def hold(self, on: bool) -> None:
        if on != self._held:
            self._held = on
            self.tracking.tell(TrackingStage.hold, on)

    def keep_footage(self, on: bool) -> None:
        """Switching it, either way, forgets all, and the shots for clips too."""
        self._keeps_footage = on
        self.reading.tell(ReadingStage.keep_footage, on)

    def footage(self) -> Reels:
        return self.reading.ask(ReadingStage.footage)

    def trace(self, seen: int) -> Json:
        self._line.link.tell(RefereeStage.explain, LEASE_SECONDS)
        return self.reading.ask(ReadingStage.trace, seen)

    def trace_verdict(self, number: int, judgement: Judgement) -> None:
        self.reading.tell(ReadingStage.trace_verdict, number, judgement)
