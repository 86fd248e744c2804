"""Real pins on a Pi, and mock ones elsewhere. gpiozero's own choice is never used: it falls back without saying so."""

from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.health import is_raspberry_pi

DEVICES = Path("/dev")
PI_5_REVISION = "d04170"
HISTORY = 2000  # changes that a mock pin remembers


class _ForgetfulPin(MockPWMPin):  # type: ignore[misc]
    """A pulsing light would otherwise fill the memory of a long demo with its history."""

    def _change_state(self, value: float) -> bool:
        del self.states[:-HISTORY]
        return bool(super()._change_state(value))


def mock_pins() -> Any:
    return MockFactory(revision=PI_5_REVISION, pin_class=_ForgetfulPin)


def find_pins() -> tuple[Any, str | None]:
    """A pin factory and, if it is a mock one, a sentence that says why."""
    if not is_raspberry_pi():
        return mock_pins(), "This is not a Raspberry Pi, so the lights, buzzer and button are on mock pins."
    try:
        return _lgpio_factory(), None
    except Exception as error:  # lgpio has an error class of its own, which cannot be named without it
        return mock_pins(), (
            f"The Pi's pins cannot be opened ({error}), so the lights, buzzer and button are on mock pins. "
            "Install python3-lgpio, add this user to the group gpio, and start in a folder that it can write to."
        )


def _lgpio_factory() -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip())


def _header_chip() -> int:
    """gpiozero tries only chips 4 and 0, but their numbers change with the kernel. The label does not."""
    import lgpio

    refusal = None
    for number in sorted(int(node.name.removeprefix("gpiochip")) for node in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error as error:
            refusal = error
            continue
        try:
            _, _, _, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label.startswith("pinctrl-"):
            return number
    raise refusal or LookupError("no GPIO chip is the header's")
