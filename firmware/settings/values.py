"""What can be set, with the defaults. `settings.toml` beside this file explains each to the user."""

from pydantic import BaseModel, ConfigDict

from engine.errors import KingsCornerError, NewerFormatError
from firmware.settings.fields import BuzzerType, Focus, FrameRate, MainsHertz, Pin, SeatPins, Source, Switch


class SettingsError(KingsCornerError):
    """A mistake in the settings file, with the way to mend it."""

    def __init__(self, message: str, for_the_form: str | None = None) -> None:
        super().__init__(message)
        self.for_the_form = for_the_form or message


class NewerSettingsError(SettingsError, NewerFormatError):
    pass


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Pins(_Table):
    """GPIO (BCM) numbers; None is a part that is not wired."""

    seats: SeatPins = (17, 27, 22, 23, 24)
    foul: Pin = 25
    unsure: Pin = 16
    buzzer: Pin = 12
    button: Pin = 5

    def wired(self) -> dict[str, int]:
        parts = {f"seat {seat}": pin for seat, pin in enumerate(self.seats, start=1)}
        parts |= {"foul": self.foul, "unsure": self.unsure, "buzzer": self.buzzer, "button": self.button}
        return {part: pin for part, pin in parts.items() if pin is not None}


class PanelSettings(_Table):
    buzzer_type: BuzzerType = "active"
    mute: Switch = False
    hint_blink: Switch = True


class CameraSettings(_Table):
    source: Source = "auto"
    mains_hz: MainsHertz = 50
    frames_per_second: FrameRate = 10
    focus_cm: Focus = None  # None: focus on the cards
    lock_exposure: Switch = True


class Settings(_Table):
    pins: Pins = Pins()
    panel: PanelSettings = PanelSettings()
    camera: CameraSettings = CameraSettings()


SECTIONS = {name: type(section).model_fields for name, section in Settings()}
