"""The gpiozero devices. A part that is unwired or cannot be claimed is None, and the rest still work."""

from collections.abc import Callable
from typing import Any

from gpiozero import LED, PWMLED, Button, Buzzer, TonalBuzzer

from firmware.settings import MOST_SEATS, Settings

BOUNCE_SECONDS = 0.03  # lgpio reports a level only once it has held this long, so more would swallow quick taps


class Parts:
    def __init__(self, settings: Settings, pin_factory: Any) -> None:
        self.problems: list[str] = []
        self._factory = pin_factory
        self._pins = settings.pins.wired()
        self._passive = settings.panel.buzzer_type == "passive"
        self.seats = [self._claim(f"seat {seat + 1}", PWMLED) for seat in range(MOST_SEATS)]
        self.foul = self._claim("foul", LED)
        self.unsure = self._claim("unsure", LED)
        if self._passive:
            self.buzzer = self._claim("buzzer", TonalBuzzer, mid_tone="A6", octaves=2)  # 440 to 7040 Hz
        else:
            self.buzzer = self._claim("buzzer", Buzzer)
        self.button = self._claim("button", Button, bounce_time=BOUNCE_SECONDS)

    @property
    def lights(self) -> list[Any]:
        return [*self.seats, self.foul, self.unsure]

    def buzz(self, hertz: float | None) -> None:
        if self.buzzer is None:
            return
        if self._passive:
            self.buzzer.play(hertz)
            if hertz is None:
                self.buzzer.pwm_device.off()  # lgpio stops a tone at whatever level it has reached
        else:
            self.buzzer.value = hertz is not None

    def close(self) -> None:
        self.buzz(None)
        for light in filter(None, self.lights):
            light.off()
        for device in filter(None, [self.button, self.buzzer, *self.lights]):
            device.close()

    def _claim(self, part: str, device: Callable[..., Any], **options: Any) -> Any:
        if part not in self._pins:
            return None
        pin = self._pins[part]
        try:
            return device(pin, pin_factory=self._factory, **options)
        except Exception as error:  # gpiozero passes lgpio's own errors through
            self.problems.append(f"GPIO {pin} ({part}) cannot be used: {error}. Free it, or choose another pin.")
            return None
