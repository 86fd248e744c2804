"""The one writer. Work from the camera, the button and the phones waits in one queue. Each piece is applied,
then stored, and only then published, so nothing that has been shown can be lost."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import asdict, replace
from functools import partial
from math import inf
from typing import Protocol

from engine.game.card_mends import Misreading
from engine.game.commands import Request
from engine.game.refusals import Busy
from engine.game.snapshot import Device, Snapshot
from engine.moves import Spot
from engine.referee import Sighting
from firmware.game.evidence import ClipOrder, Crops
from firmware.game.hub import Hub
from firmware.game.session import Session
from firmware.panel import Panel, PanelView
from firmware.store import Store

MOST_WAITING = 200
PATIENCE_SECONDS = 15.0

Work = Callable[[], object]


class CameraPort(Protocol):
    """What the game tells, and asks of, whoever watches the table."""

    def now(self) -> float: ...

    def corrected(self, misreading: Misreading) -> None: ...

    def look_again(self, spots: list[Spot]) -> None: ...

    def clip(self, order: ClipOrder) -> bytes | None:
        """It waits until the clip is cut."""


class Writer:
    """`post`, `submit` and `run` are for any thread; the rest is for the one that runs the main loop."""

    def __init__(self, session: Session, store: Store, panel: Panel, camera: CameraPort | None) -> None:
        self.session = session
        self._epoch, self._epoch_began = session.epoch, -inf
        self.lights_instead: Callable[[], PanelView | None] = lambda: None  # of the game, while they are tested
        self._store = store
        self._panel = panel
        self._camera = camera
        self._queue: queue.SimpleQueue[tuple[Work, Future[Snapshot]]] = queue.SimpleQueue()
        self._device = Device()
        self.snapshots = Hub(session.snapshot(0, self._device))

    def post(self, work: Work) -> Future[Snapshot]:
        """Whatever the work raises is in the future, for the caller to report."""
        done: Future[Snapshot] = Future()
        self._queue.put((work, done))
        return done

    def submit(self, request: Request) -> Snapshot:
        return self.run(lambda: self.handle(request))

    def run(self, work: Work) -> Snapshot:
        """Returns once the work is done, stored and published."""
        if self._queue.qsize() >= MOST_WAITING or self.snapshots.closed:
            raise Busy("The referee is busy. Try again.")
        done = self.post(work)
        try:
            return done.result(PATIENCE_SECONDS)
        except (TimeoutError, CancelledError):
            if done.cancel():
                raise Busy("The referee is busy, so that was not done. Try again.") from None
            return done.result()

    def handle(self, request: Request) -> None:
        self.session.handle(request, self._camera.now() if self._camera else 0.0)

    def see(self, sighting: Sighting, crops: Crops, taken_at: float) -> None:
        """`taken_at` is when its frame came, by the monotonic clock."""
        self.session.see(sighting, crops, self._epoch if taken_at >= self._epoch_began else None)

    def work(self, timeout: float) -> None:
        """Does the next piece of work, if one comes within the timeout."""
        try:
            work, done = self._queue.get(timeout=timeout)
        except queue.Empty:
            return
        if not done.set_running_or_notify_cancel():
            return
        try:
            try:
                work()
            finally:
                self.commit()  # work that failed half-way must not be shown unstored either
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(self.snapshots.latest)

    def report(self, device: Device) -> None:
        self._device = device
        self._publish()

    def commit(self) -> None:
        saved, effects = self.session.finish()
        for ended in effects.ended:
            self._store.save(ended)
        if self._camera:
            for exhibit in effects.exhibits:
                self._store.clips.expect(exhibit.picture.id, partial(self._camera.clip, exhibit.order))
        self._store.save(saved, *(exhibit.picture for exhibit in effects.exhibits))
        if self._epoch != self.session.epoch:
            self._epoch, self._epoch_began = self.session.epoch, time.monotonic()
        if self.session.choices.muted is not None:
            self._panel.muted = self.session.choices.muted
        for cue in effects.cues:
            self._panel.sound(cue)
        self._publish()
        if self._camera:
            for misreading in effects.misreadings:
                self._camera.corrected(misreading)
            if effects.look_again:
                self._camera.look_again(effects.look_again)

    def close(self) -> None:
        self.snapshots.close()
        while not self._queue.empty():
            self._queue.get()[1].cancel()

    def _publish(self) -> None:
        latest = self.snapshots.latest
        snapshot = self.session.snapshot(latest.serial, self._device)
        self._panel.show(self.lights_instead() or panel_view(snapshot))
        problems = (*self._store.problems, *self._panel.problems, *self._device.problems)
        snapshot = replace(snapshot, device=replace(self._device, panel=asdict(self._panel.pins()), problems=problems))
        if vars(snapshot) != vars(latest):
            self.snapshots.publish(replace(snapshot, serial=latest.serial + 1))


def panel_view(snapshot: Snapshot) -> PanelView:
    match, camera = snapshot.match, snapshot.device.camera
    # Between rounds there is no table to lose.
    trouble = bool(camera and (camera.problem or (camera.lost and snapshot.turn is not None)))
    if match is None:
        return PanelView(camera_trouble=trouble)
    table = match.round
    gently = [entry.player in snapshot.gentle for entry in match.lying]  # amber then, and not red
    return PanelView(
        seats=0 if match.over else len(match.players),
        turn=snapshot.turn,
        turn_guessed=snapshot.turn_guessed,
        winner=table.winner if table else None,
        foul=not all(gently),
        unsure=any(gently) or (snapshot.question is not None and not snapshot.question.quiet),
        pile_can_move=bool(table and table.turn in snapshot.hinted and table.legal_shifts()),
        camera_trouble=trouble,
    )
