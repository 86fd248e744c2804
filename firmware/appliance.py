"""The whole product, put together. `run` and `demo` differ only in the frames and the pins that they hand it."""

import logging
import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

from engine.errors import KingsCornerError
from engine.game.snapshot import Device, Snapshot
from engine.referee import Referee, Sighting
from firmware import links
from firmware.camera_controls import CameraControls
from firmware.cameras import FrameSource
from firmware.classroom.studio import Classroom
from firmware.eye import Deliver, Eye
from firmware.game.coaching import Coach
from firmware.game.evidence import Crops
from firmware.game.gestures import carry_out
from firmware.game.session import Session
from firmware.game.writer import Writer
from firmware.health import HealthMonitor
from firmware.heap import trim_heap
from firmware.hint_worker import HintWorker
from firmware.panel import Cue, Gesture, Panel
from firmware.photos import HandPhotos
from firmware.practice.room import PracticeRoom
from firmware.reports.footage import Footage
from firmware.reports.reporter import Reporter
from firmware.server import Server
from firmware.settings import Settings
from firmware.store import Store
from firmware.store.practice_files import PracticeFiles
from firmware.system.client import HelperClient
from firmware.tracking_process import TrackingProcess
from firmware.upkeep.backups import Backups
from firmware.upkeep.device import DeviceUpkeep
from firmware.upkeep.panel_trial import PanelTrial
from firmware.watchdog import Watchdog
from vision.reader import DeckMemory
from vision.table.tracking import Tracker
from vision.video import VideoRecorder
from webui.app import create_app
from webui.ports import Services
from webui.tokens import new_token
from webui.upkeep_ports import Upkeep

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.25
HEALTH_SECONDS = 1.5  # the kernel's low-voltage alarm can clear after two
HUNG_SECONDS = 60.0


@dataclass(frozen=True)
class Hardware:
    camera: FrameSource | None
    pins: Any  # a gpiozero pin factory
    recorder: VideoRecorder | None = None
    problems: tuple[str, ...] = ()
    simulated: bool = False
    seed: int = 0  # of the simulated table, and so of the classroom's lesson
    tracker: Tracker | None = None  # in place of a process of its own
    shuffler: Random = field(default_factory=SystemRandom)  # of practice games' decks


class Appliance:
    """The caller holds the data folder's lock, and closes the hardware afterwards."""

    def __init__(self, data_dir: Path, store: Store, settings: Settings, hardware: Hardware) -> None:
        self._stopping = False  # not an Event, whose lock a signal handler could find taken
        self._store = store
        self._hardware = hardware
        self._health = HealthMonitor(hardware.camera)
        self._watchdog = Watchdog()
        self._deck = DeckMemory(data_dir)
        tracking = TrackingProcess()
        self._eye = (
            Eye(hardware.camera, self._deck, hardware.tracker or tracking, hardware.recorder)
            if hardware.camera
            else None
        )
        self._photos = HandPhotos(self._deck)
        self._controls = CameraControls(self._eye, self._deck, self._photos, data_dir) if self._eye else None
        self._problems = list(hardware.problems)
        self.host_secret = _host_secret(data_dir, self.report)
        with ExitStack() as parts:
            self._panel = parts.enter_context(Panel(settings, hardware.pins, self._pressed))
            parts.callback(tracking.close)
            self._trial = PanelTrial(self._panel, settings, hardware.pins)
            self._footage = parts.enter_context(closing(Footage()))
            worker = parts.enter_context(HintWorker())
            self._practice = PracticeRoom(PracticeFiles(data_dir), worker, hardware.shuffler)
            try:
                session = self._resume(worker)
            except (KingsCornerError, AttributeError, LookupError, TypeError, ValueError) as error:
                store.distrust_notes(error)
                session = self._resume(worker)
            self.writer = Writer(session, store, self._panel, self._eye)
            self._classroom = parts.enter_context(closing(Classroom(self._eye, self.writer, hardware.seed)))
            backups = parts.enter_context(closing(Backups(data_dir, store, self.writer, lambda: self._resume(worker))))
            self._parts = parts.pop_all()
        self.writer.lights_instead = self._trial.view
        if self._eye:
            self._eye.onlookers.append(self._footage.look)
        restart = self.stop if self._watchdog.supervised else None
        device = DeviceUpkeep(data_dir, settings, self.writer, HelperClient.of_the_unit(), restart)
        self._upkeep = Upkeep(device, self._trial, backups, Reporter(data_dir, settings, self.writer, self._footage))

    def services(self, public_link: Callable[[], str | None] = lambda: None) -> Services:
        return Services(
            self.writer,
            self._store,
            self._photos,
            self._controls,
            self._classroom,
            self._upkeep,
            self._practice,
            self.host_secret,
            public_link,
        )

    def serve(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        """The main loop, until `stop` is called."""
        address, port = listener.getsockname()[:2]
        app = create_app(self.services(lambda: links.public_link(address, port)))
        health, report_at, health_at = self._read_health(), 0.0, time.monotonic() + HEALTH_SECONDS
        self._panel.sound(Cue.READY)
        self.writer.commit()
        self.writer.report(self._device(health))
        with ExitStack() as running:
            if self._eye:
                running.enter_context(closing(self._eye)).start(self._expect_sighting)
            running.enter_context(closing(Server(app, listener)))
            running.enter_context(closing(self.writer))
            running.enter_context(closing(self._classroom))  # before the server, whose threads may be waiting for it
            running.callback(self.stop)
            self._watchdog.ready()
            on_ready()
            while not self._stopping and not self._needs_restart():
                self.writer.work(REPORT_SECONDS)
                if self._eye and self._hardware.simulated:
                    self._eye.held = self.writer.snapshots.latest.paused
                now = time.monotonic()
                if now >= health_at:
                    health, health_at = self._read_health(), now + HEALTH_SECONDS
                    self._practice.tidy()
                    trim_heap()  # small things that last get between the frames, and the gaps would stay resident
                    if self._store.behind:
                        self.writer.commit()
                if now >= report_at:
                    report_at = now + REPORT_SECONDS
                    self.writer.report(self._device(health))
                if self._eye is None or now - self._eye.alive_at < HUNG_SECONDS:
                    self._watchdog.ping()
            self._watchdog.stopping()

    def report(self, problem: str) -> None:
        """In the log, and on the page until the next start."""
        log.error("%s", problem)
        self._problems.append(problem)

    def stop(self) -> None:
        self._stopping = True

    def close(self) -> None:
        self._parts.close()

    def _resume(self, worker: HintWorker) -> Session:
        store, saved = self._store, self._store.loaded
        coach = Coach(saved.notes.get("hands", {}), worker, self._later)
        return Session(saved, store.pictures(saved.match_id or ""), coach, self._new_referee, self._wipe)

    def _wipe(self) -> None:
        self._practice.wipe()
        self._store.wipe()
        self._footage.keep(self.writer.session.choices.reports)

    def _needs_restart(self) -> bool:
        camera = self._hardware.camera
        return bool(camera and camera.wants_restart and self._watchdog.supervised)

    def _read_health(self) -> dict[str, Any]:
        return asdict(self._health.read())

    def _device(self, health: dict[str, Any]) -> Device:
        eye = self._eye
        problems = (*self._problems, *filter(None, (self._deck.problem, eye.recording_problem if eye else None)))
        return Device(eye.view if eye else None, health=health, problems=problems, simulated=self._hardware.simulated)

    def _new_referee(self) -> Referee | None:
        return Referee(can_ask=True) if self._eye else None

    def _later(self, work: Callable[[], None]) -> None:
        self.writer.post(work).add_done_callback(_log_failure)

    def _pressed(self, gesture: Gesture) -> None:
        if not self._trial.takes_press():
            self._later(lambda: carry_out(gesture, self.writer))

    def _expect_sighting(self) -> Deliver:
        epoch = self.writer.epoch

        def deliver(sighting: Sighting, crops: Crops) -> None:
            self._footage.note(sighting)
            self._await(self.writer.post(lambda: self.writer.session.see(sighting, crops, epoch)))

        return deliver

    def _await(self, done: Future[Snapshot]) -> None:
        """The eye reads no more until it has the verdict, so sightings can never pile up."""
        while not (done.done() or self._stopping):
            wait([done], timeout=REPORT_SECONDS)
        if not self._stopping:
            done.result()


def _log_failure(done: Future[Snapshot]) -> None:
    error = None if done.cancelled() else done.exception()
    if error and not isinstance(error, KingsCornerError):  # such as a tap of the button before the deal
        log.error("A step of the game failed; play goes on without it", exc_info=error)


def _host_secret(data_dir: Path, report: Callable[[str], None]) -> str:
    try:
        return links.host_secret(data_dir, report)
    except OSError as error:
        report(f"The host's secret cannot be kept ({error.strerror}), so its link works only until a restart.")
        return new_token()
