"""A mistake in the settings, by the labels of the host's form, where a box is left empty and nothing is in quotes."""

CAMERA = {
    "frames_per_second": "Frames a second must be a number from 2 to 30.",
    "focus_cm": "Focus must be from 10 to 300 cm. Leave it empty, and the camera finds it.",
}


def mistake(section: object, key: object = "", seat: object = None, *_: object) -> str | None:
    if section != "pins":
        return CAMERA.get(str(key))
    wired = part(f"seat {seat + 1}" if isinstance(seat, int) else str(key))
    return f"The pin of {wired} must be a GPIO number from 2 to 27, not a position on the header. Or leave it empty."


def part(name: str) -> str:
    return f"the {name}" if name in ("buzzer", "button") else f"the {name} light"
