"""Drives the lights and the buzzer, and listens to the button."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from gpiozero.pins.mock import MockFactory

from firmware.panel.gestures import Gesture, GestureReader
from firmware.panel.lights import Glow, PanelView, lights_for
from firmware.panel.parts import Parts
from firmware.panel.sounds import TUNES, Cue, Note
from firmware.settings import Settings

log = logging.getLogger(__name__)

TICK_SECONDS, GLOW_SECONDS = 0.02, 0.05  # for tunes and the button; for a light that blinks or pulses
LONGEST_BACKLOG = 1.5  # seconds of waiting sound, beyond which ticks are left out


@dataclass(frozen=True)
class PinStates:
    """What the pins show, for the page. None is a part that is not wired."""

    mock: bool
    seats: tuple[Glow | None, ...]
    foul: Glow | None
    unsure: Glow | None
    soundings: int  # tunes given to the buzzer since the start
    last_sound: Cue | None
    muted: bool


class Panel:
    """Safe to call from any thread. `on_gesture` is called on the panel's own, and should only queue a command.

    Given a `clock`, the panel starts no thread, and moves only when `tick` is called.
    """

    def __init__(
        self,
        settings: Settings,
        pin_factory: Any,
        on_gesture: Callable[[Gesture], None],
        *,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self.muted = settings.panel.mute
        self._hint_blink = settings.panel.hint_blink
        self._mock = isinstance(pin_factory, MockFactory)
        self._on_gesture = on_gesture
        self._clock = clock or time.monotonic
        self._parts = Parts(settings, pin_factory)
        self._lock = threading.RLock()
        self._view: PanelView | None = None
        self._glows = [(Glow.OFF, 0.0)] * len(self._parts.lights)  # each with the time at which it began
        self._notes: deque[Note] = deque()
        self._note_ends = 0.0
        self._soundings = 0
        self._last_sound: Cue | None = None
        self._gestures = GestureReader()
        self._edges: deque[tuple[bool, float]] = deque()
        self._stirred, self._closed = threading.Event(), threading.Event()
        if self._parts.button is not None:
            self._parts.button.when_pressed = lambda: self._note_edge(pressed=True)
            self._parts.button.when_released = lambda: self._note_edge(pressed=False)
        if clock is None:
            threading.Thread(target=self._run, name="panel", daemon=True).start()

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(self._parts.problems)

    def show(self, view: PanelView) -> None:
        with self._lock:
            if view != self._view:
                self._view = view
                self._drive()
                self._stirred.set()

    def sound(self, cue: Cue) -> None:
        with self._lock:
            if self.muted or self._parts.buzzer is None:
                return
            if cue in (Cue.PLAY, Cue.TURN) and sum(note.seconds for note in self._notes) > LONGEST_BACKLOG:
                return
            self._notes.extend(TUNES[cue])
            self._soundings += 1
            self._last_sound = cue
            self._drive()
            self._stirred.set()

    def pins(self) -> PinStates:
        with self._lock:
            *seats, foul, unsure = map(self._read_back, self._parts.lights, self._glows)
            return PinStates(self._mock, tuple(seats), foul, unsure, self._soundings, self._last_sound, self.muted)

    def tick(self) -> None:
        with self._lock:
            gestures = self._listen()
            self._drive()
        for gesture in gestures:
            self._on_gesture(gesture)

    def close(self) -> None:
        with self._lock:
            if not self._closed.is_set():
                self._closed.set()
                self._stirred.set()
                self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                self.tick()
            except Exception:
                log.exception("A press of the button could not be carried out")
            self._stirred.wait(self._next_tick())
            self._stirred.clear()

    def _next_tick(self) -> float | None:
        """None while nothing changes by itself: each tick takes Python's lock from the thread that reads the cards."""
        with self._lock:
            if self._notes or self._gestures.under_way:
                return TICK_SECONDS
            return None if all(glow.steady for glow, _ in self._glows) else GLOW_SECONDS

    def _note_edge(self, *, pressed: bool) -> None:
        self._edges.append((pressed, self._clock()))
        self._stirred.set()

    def _listen(self) -> list[Gesture]:
        gestures = []
        while self._edges:
            pressed, moment = self._edges.popleft()
            if pressed:
                self._gestures.press(moment)
            elif gesture := self._gestures.release(moment, self._view.seats if self._view else 0):
                gestures.append(gesture)
            elif self._gestures.choosing is not None:
                self.sound(Cue.PLAY)
        if self._gestures.advance(self._clock()):
            self.sound(Cue.CLICK)
        return gestures

    def _drive(self) -> None:
        if self._closed.is_set():
            return
        try:
            self._drive_lights(self._clock())
            self._drive_buzzer(self._clock())
        except Exception as error:  # a failing pin must not stop the game
            problem = f"The lights or the buzzer have failed: {error}. Restart the referee."
            if problem not in self._parts.problems:
                log.error("%s", problem)
                self._parts.problems.append(problem)

    def _drive_lights(self, now: float) -> None:
        if self._view is None:
            return
        lights = lights_for(self._view, hint_blink=self._hint_blink, choosing=self._gestures.choosing)
        glows = (*lights.seats, lights.foul, lights.unsure)
        for position, (light, glow) in enumerate(zip(self._parts.lights, glows, strict=True)):
            if glow is not self._glows[position][0]:
                # Lights that do the same thing do it in step.
                self._glows[position] = next((old for old in self._glows if old[0] is glow), (glow, now))
            elif glow.steady:
                continue
            level = glow.level(now - self._glows[position][1])
            if light is not None and light.value != level:
                light.value = level

    def _drive_buzzer(self, now: float) -> None:
        if self._notes and now >= self._note_ends:
            note = self._notes.popleft()
            self._parts.buzz(None if self.muted else note.hertz)
            self._note_ends = now + note.seconds

    def _read_back(self, light: Any, glow: tuple[Glow, float]) -> Glow | None:
        if light is None:
            return None
        if self._closed.is_set():
            return Glow.OFF
        if not glow[0].steady:
            return glow[0]
        return Glow.ON if light.is_lit else Glow.OFF
