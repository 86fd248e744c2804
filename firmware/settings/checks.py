"""One check for each key: it returns the value to use, or raises `Expected` with what would have been right."""

from collections.abc import Callable
from typing import Any

from firmware.settings.values import MOST_SEATS

Check = Callable[[Any], Any]
USABLE_PINS = range(2, 28)  # 0 and 1 belong to a HAT's memory


class Expected(Exception):
    pass


def _word(value: Any) -> str:
    return str(value).strip().lower()


def _whole_number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 6 else None


def _pin(value: Any) -> int | None:
    if _word(value) in ("none", "false", ""):
        return None
    number = _whole_number(_word(value).removeprefix("gpio").removeprefix("bcm").strip())
    if number not in USABLE_PINS:
        raise Expected('a GPIO number from 2 to 27 (not a position on the header), or "none"')
    return number


def _seat_pins(value: Any) -> tuple[int | None, ...]:
    if _word(value) in ("none", "false", ""):
        return ()
    if not isinstance(value, list) or len(value) > MOST_SEATS:
        raise Expected(f"a list of up to {MOST_SEATS} GPIO numbers, such as [17, 27, 22]")
    return tuple(_pin(pin) for pin in value)


def _switch(value: Any) -> bool:
    if _word(value) not in ("true", "false"):
        raise Expected("true or false")
    return _word(value) == "true"


def _buzzer_type(value: Any) -> str:
    if _word(value) not in ("active", "passive"):
        raise Expected('"active" or "passive"')
    return _word(value)


def _source(value: Any) -> str:
    if _word(value) not in ("auto", "pi", "none") and _whole_number(_word(value)) is None:
        raise Expected('"auto", "pi", "none" or the number of a webcam')
    return _word(value)


def _number(value: Any, least: float, most: float, expected: str) -> float:
    try:
        number = float(_word(value))
    except ValueError:
        raise Expected(expected) from None
    if not least <= number <= most:
        raise Expected(expected)
    return number


def _mains(value: Any) -> int:
    hertz = _number(value, 50, 60, "50 or 60")
    if hertz not in (50, 60):
        raise Expected("50 or 60")
    return int(hertz)


def _frame_rate(value: Any) -> float:
    return _number(value, 2, 30, "a number from 2 to 30")


def _focus(value: Any) -> float | None:
    return None if _word(value) == "auto" else _number(value, 10, 300, '"auto" or a height from 10 to 300 (cm)')


CHECKS: dict[str, dict[str, Check]] = {
    "pins": {"seats": _seat_pins, "foul": _pin, "unsure": _pin, "buzzer": _pin, "button": _pin},
    "panel": {"buzzer_type": _buzzer_type, "mute": _switch, "hint_blink": _switch},
    "camera": {
        "source": _source,
        "mains_hz": _mains,
        "frames_per_second": _frame_rate,
        "focus_cm": _focus,
        "lock_exposure": _switch,
    },
}
