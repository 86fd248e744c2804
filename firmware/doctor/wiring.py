"""Tries each light, the buzzer and the button. A pin cannot tell whether its LED lit, so a person is asked."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from firmware.doctor.findings import Finding, State
from firmware.panel.parts import Parts
from firmware.panel.sounds import TUNES, Cue
from firmware.settings import Settings

BLINK_SECONDS = 0.25
BUTTON_PATIENCE = 10


class WiringCheck:
    """With no `ask`, each part is driven all the same, and reported as unchecked."""

    def __init__(
        self, settings: Settings, pin_factory: Any, tell: Callable[[str], None], ask: Callable[[str], bool] | None
    ) -> None:
        self._settings = settings
        self._pins = settings.pins.wired()
        self._factory = pin_factory
        self._tell = tell
        self._ask = ask

    def run(self) -> Iterator[Finding]:
        with closing(Parts(self._settings, self._factory)) as parts:
            for problem in parts.problems:
                yield Finding("pins", State.PROBLEM, problem)
            lights = {f"seat {seat}": light for seat, light in enumerate(parts.seats, start=1)}
            for part, light in (lights | {"foul": parts.foul, "unsure": parts.unsure}).items():
                if light is not None:
                    yield self._light(part, light)
            if parts.buzzer is not None:
                yield self._buzzer(parts)
            if parts.button is not None:
                yield self._button(parts.button)

    def _where(self, part: str) -> str:
        gpio = self._pins[part]
        _, pin = next(self._factory.board_info.find_pin(gpio))
        return f"GPIO {gpio} (header pin {pin.number})"

    def _light(self, part: str, light: Any) -> Finding:
        name, where = f"{part} light", self._where(part)
        if self._ask is None:
            light.blink(BLINK_SECONDS, BLINK_SECONDS, n=2, background=False)
            return Finding(name, State.UNCHECKED, f"Blinked twice on {where}, with nobody to ask.")
        light.blink(BLINK_SECONDS, BLINK_SECONDS)
        seen = self._ask(f"Is the {name}, and no other, blinking?")
        light.off()
        if seen:
            return Finding(name, State.OK, f"On {where}.")
        return Finding(name, State.PROBLEM, f"Wire {where} to a resistor, the LED's long leg, and on to ground.")

    def _buzzer(self, parts: Parts) -> Finding:
        where, kind = self._where("buzzer"), self._settings.panel.buzzer_type
        for note in TUNES[Cue.READY]:
            parts.buzz(note.hertz)
            time.sleep(note.seconds)
        if self._ask is None:
            return Finding("buzzer", State.UNCHECKED, f"Beeped on {where}, with nobody to ask.")
        if self._ask("Did you hear three clear beeps?"):
            muted = " In play it is muted by the settings." if self._settings.panel.mute else ""
            return Finding("buzzer", State.OK, f"On {where}.{muted}")
        other, symptom = ("passive", "only clicked") if kind == "active" else ("active", "rasped")
        cure = f'Wire its + to {where} and its - to ground. If it {symptom}, set buzzer_type = "{other}".'
        return Finding("buzzer", State.PROBLEM, cure)

    def _button(self, button: Any) -> Finding:
        where = self._where("button")
        if button.is_pressed:
            return Finding(
                "button", State.PROBLEM, "It seems always pressed. Use two legs that are diagonally opposite."
            )
        if self._ask is None:
            return Finding("button", State.UNCHECKED, f"On {where}, with nobody to press it.")
        self._tell(f"Press the button within {BUTTON_PATIENCE} seconds.")
        if button.wait_for_press(BUTTON_PATIENCE):
            return Finding("button", State.OK, f"On {where}.")
        return Finding("button", State.PROBLEM, f"No press was seen. Wire it between {where} and ground.")
