"""What can be set, with the defaults. `settings.toml` beside this file explains each to the user."""

from dataclasses import dataclass

from engine.errors import KingsCornerError

MOST_SEATS = 5


class SettingsError(KingsCornerError):
    """A mistake in the settings file, with the way to mend it."""


@dataclass(frozen=True)
class Pins:
    """GPIO (BCM) numbers; None is a part that is not wired."""

    seats: tuple[int | None, ...] = (17, 27, 22, 23, 24)
    foul: int | None = 25
    unsure: int | None = 16
    buzzer: int | None = 12
    button: int | None = 5

    def wired(self) -> dict[str, int]:
        parts = {f"seat {seat}": pin for seat, pin in enumerate(self.seats, start=1)}
        parts |= {"foul": self.foul, "unsure": self.unsure, "buzzer": self.buzzer, "button": self.button}
        return {part: pin for part, pin in parts.items() if pin is not None}


@dataclass(frozen=True)
class PanelSettings:
    buzzer_type: str = "active"
    mute: bool = False
    hint_blink: bool = True


@dataclass(frozen=True)
class CameraSettings:
    source: str = "auto"
    mains_hz: int = 50
    frames_per_second: float = 10
    focus_cm: float | None = None  # None: focus once at the start
    lock_exposure: bool = True


@dataclass(frozen=True)
class Settings:
    pins: Pins = Pins()
    panel: PanelSettings = PanelSettings()
    camera: CameraSettings = CameraSettings()
