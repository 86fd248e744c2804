"""Tries one light, the buzzer or the button at a time, while the host watches. Play goes on meanwhile."""

import time
from collections.abc import Callable
from typing import Any

from engine.game.refusals import Refusal
from firmware.panel import Cue, Panel, PanelView
from firmware.settings import MOST_SEATS, Settings

LAPSE_SECONDS = 30.0  # so that a phone that has gone to sleep gives the lights and the button back


class PanelTrial:
    def __init__(
        self, panel: Panel, settings: Settings, pin_factory: Any, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._panel, self._settings, self._factory, self._clock = panel, settings, pin_factory, clock
        self._part: str | None = None
        self._until = 0.0
        self.pressed = False

    def parts(self) -> list[dict[str, str]]:
        return [{"part": part, "cure": self._cure(part, gpio)} for part, gpio in self._settings.pins.wired().items()]

    def start(self, part: str | None) -> None:
        """None ends the test."""
        if part is not None and part not in self._settings.pins.wired():
            raise Refusal("The settings say that no such part is wired.")
        self._part, self._until, self.pressed = part, self._clock() + LAPSE_SECONDS, False
        if part == "buzzer":
            self._panel.sound(Cue.READY)

    @property
    def part(self) -> str | None:
        return self._part if self._clock() < self._until else None

    def view(self) -> PanelView | None:
        """What the lights show in place of the game."""
        if (part := self.part) is None:
            return None
        seat = int(part.removeprefix("seat ")) - 1 if part.startswith("seat ") else MOST_SEATS
        return PanelView(seats=MOST_SEATS, turn=seat, foul=part == "foul", unsure=part == "unsure")

    def takes_press(self) -> bool:
        """A press that is only a test must not end a turn."""
        testing = self.part == "button"
        self.pressed |= testing
        return testing

    def _cure(self, part: str, gpio: int) -> str:
        _, pin = next(self._factory.board_info.find_pin(gpio))
        where = f"GPIO {gpio} (header pin {pin.number})"
        if part == "button":
            return f"Wire it between {where} and ground, by two legs that are diagonally opposite."
        if part == "buzzer":
            return f"Wire its + to {where} and its - to ground. If it clicks or rasps, change its type under Settings."
        return f"Wire {where} to a resistor, the LED's long leg, and on to ground."
