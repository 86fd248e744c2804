"""The whole product, put together. `run` and `demo` differ only in the frames and the pins that they hand it."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field
from ipaddress import ip_address
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

from engine.errors import KingsCornerError
from engine.game.snapshot import Device, Snapshot
from firmware import links
from firmware.certificate import kept_certificate
from firmware.classroom.studio import Classroom
from firmware.films import Films
from firmware.game.coaching import Coach
from firmware.game.gestures import carry_out
from firmware.game.session import Session
from firmware.game.writer import Writer
from firmware.health import HealthMonitor
from firmware.heap import trim_heap
from firmware.hint_worker import HintWorker
from firmware.panel import Cue, Gesture, Panel
from firmware.photos import HandPhotos
from firmware.pipeline.bulletin import Waiting
from firmware.pipeline.controls import CameraControls
from firmware.pipeline.pipeline import Camera, Pipeline
from firmware.practice import format_1
from firmware.practice.room import PracticeRoom
from firmware.reports.reporter import Reporter
from firmware.server import Server, listen_beside
from firmware.settings import Settings
from firmware.store import Store
from firmware.system.client import HelperClient
from firmware.upkeep.backups import Backups
from firmware.upkeep.device import DeviceUpkeep
from firmware.upkeep.panel_trial import PanelTrial
from firmware.watchdog import Watchdog
from vision.reader import DeckMemory
from webui.app import create_app
from webui.ports import Services
from webui.tokens import new_token
from webui.upkeep_ports import Upkeep

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.4
HEALTH_SECONDS = 1.5  # the kernel's low-voltage alarm can clear after two


@dataclass(frozen=True)
class Hardware:
    camera: Camera | None
    pins: Any  # a gpiozero pin factory
    problems: tuple[str, ...] = ()
    simulated: bool = False
    seed: int = 0  # of the simulated table, and so of the classroom's lesson
    shuffler: Random = field(default_factory=SystemRandom)  # of practice games' decks


class Appliance:
    """The caller holds the data folder's lock."""

    def __init__(self, data_dir: Path, store: Store, settings: Settings, hardware: Hardware) -> None:
        self._stopping = False  # not an Event, whose lock a signal handler could find taken
        self._data_dir, self._store = data_dir, store
        self._hardware = hardware
        self._health, self._watchdog, self._deck = HealthMonitor(), Watchdog(), DeckMemory(data_dir)
        self._photos = HandPhotos(self._deck)
        self._problems = list(hardware.problems)
        self._judging, self._seen = threading.Lock(), list[Waiting]()
        self.host_secret = _host_secret(data_dir, self.report)
        with ExitStack() as parts:
            camera = hardware.camera
            self.pipeline = pipeline = parts.enter_context(closing(Pipeline(camera, data_dir))) if camera else None
            self._controls = (
                CameraControls(pipeline, self._deck, self._photos, data_dir, settings.camera) if pipeline else None
            )
            self._panel = parts.enter_context(Panel(settings, hardware.pins, self._pressed))
            self._trial = PanelTrial(self._panel, settings, hardware.pins)
            self._hints = parts.enter_context(HintWorker())
            self._practice = PracticeRoom(store, self._hints, hardware.shuffler)
            for problem in format_1.migrate(data_dir, store):
                self.report(problem)
            try:
                session = self._resume()
            except (KingsCornerError, AttributeError, LookupError, TypeError, ValueError) as error:
                store.distrust_notes(error)
                session = self._resume()
            self.writer = Writer(session, store, self._panel, pipeline)
            self._classroom = parts.enter_context(closing(Classroom(pipeline, self.writer, hardware.seed)))
            backups = parts.enter_context(closing(Backups(data_dir, store, self._practice, self.writer, self._resume)))
            self._films = parts.enter_context(closing(Films(data_dir, store)))
            self._parts = parts.pop_all()
        self.writer.lights_instead = self._trial.view
        restart = self.stop if self._watchdog.supervised else None
        helper = HelperClient.of_the_unit()
        self._looked_after = DeviceUpkeep(data_dir, settings, self.writer, backups, self._controls, helper, restart)
        self._reporter = Reporter(data_dir, settings, self.writer, pipeline)
        self._upkeep = Upkeep(self._looked_after, self._trial, backups, self._reporter, self._films)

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
        self._looked_after.only_here = ip_address(address).is_loopback
        app = create_app(self.services(lambda: links.public_link(address, port)))
        health, report_at, health_at = self._read_health(), 0.0, time.monotonic() + HEALTH_SECONDS
        self._panel.sound(Cue.READY)
        self.writer.commit()
        self.writer.report(self._device(health))
        with ExitStack() as running:
            if self.pipeline:
                # Whoever has chosen a camera is answered once the pages have been told of it.
                self.pipeline.on_choice = lambda: self.writer.run(lambda: self.writer.report(self._device(health)))
                self.pipeline.start(self._judge_soon)
            running.enter_context(closing(Server(app, listener)))
            if self._controls and not self._hardware.simulated:
                self._serve_camera_page(app, listener, self._controls, running)
            running.enter_context(closing(self.writer))
            running.enter_context(closing(self._classroom))  # before the server, whose threads may be waiting for it
            running.callback(self.stop)
            self._watchdog.ready()
            on_ready()
            while not self._stopping:
                self.writer.work(REPORT_SECONDS)
                if self.pipeline and self._hardware.simulated:
                    self.pipeline.hold(self.writer.snapshots.latest.paused)
                now = time.monotonic()
                if now >= health_at:
                    health, health_at = self._read_health(), now + HEALTH_SECONDS
                    self._practice.tidy()
                    trim_heap()
                    if self._store.behind:
                        self.writer.commit()
                if now >= report_at:
                    report_at = now + REPORT_SECONDS
                    self.writer.report(self._device(health))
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

    def _serve_camera_page(self, app: Any, beside: socket.socket, controls: CameraControls, running: ExitStack) -> None:
        try:
            certificate = kept_certificate(self._data_dir)
        except OSError as error:
            self.report(f"No phone can be the camera, since its page's certificate cannot be kept ({error.strerror}).")
        else:
            listener = running.enter_context(listen_beside(beside))
            running.enter_context(closing(Server(app, listener, certificate)))
            controls.secure_port = listener.getsockname()[1]

    def _resume(self) -> Session:
        store, saved = self._store, self._store.loaded
        coach = Coach(self._hints, self._later)
        new_referee = self.pipeline.new_referee if self.pipeline else lambda: None
        return Session(saved, store.pictures(saved.match_id or ""), coach, new_referee, self._wipe)

    def _wipe(self) -> None:
        self._films.close()
        with self._practice.replacing():
            format_1.wipe(self._data_dir)
            self._store.wipe()
        self._reporter.forget_footage()
        log.info("All games were wiped")

    def _read_health(self) -> dict[str, Any]:
        camera = self.pipeline.bulletin.camera if self.pipeline else None
        return asdict(self._health.read(camera.frame_rate, camera.dropped) if camera else self._health.read())

    def _device(self, health: dict[str, Any]) -> Device:
        view, troubles = (self.pipeline.view, self.pipeline.problems) if self.pipeline else (None, [])
        problems = (*self._problems, *filter(None, (self._deck.problem, self._hints.problem)), *troubles)
        kind = self.pipeline.bulletin.camera.kind if self.pipeline else None
        return Device(view, health=health, problems=problems, simulated=self._hardware.simulated, camera_kind=kind)

    def _later(self, work: Callable[[], None]) -> None:
        self.writer.post(work).add_done_callback(_log_failure)

    def _pressed(self, gesture: Gesture) -> None:
        if not self._trial.takes_press():
            self._later(lambda: carry_out(gesture, self.writer))

    def _judge_soon(self) -> None:
        """For any thread. It is asked for once, however many sightings come meanwhile."""
        if self._judging.acquire(blocking=False):
            self.writer.post(self._judge).add_done_callback(self._judged)

    def _judge(self) -> None:
        self._judging.release()
        self._seen = self.pipeline.take_sightings() if self.pipeline else []
        for each in self._seen:
            self.writer.see(each.as_of_now(superseded=each is not self._seen[-1]), each.crops, each.taken_at)

    def _judged(self, done: Future[Snapshot]) -> None:
        _log_failure(done)
        self._classroom.note_verdict()
        while self._seen:
            self._seen.pop().judged.set_result(None)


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
