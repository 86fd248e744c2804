"""Reads the settings file, and names each mistake with the way to mend it."""

import codecs
import difflib
import json
import re
import tomllib
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from firmware.settings.checks import CHECKS, Expected
from firmware.settings.values import CameraSettings, PanelSettings, Pins, Settings, SettingsError

FILE_NAME = "settings.toml"
VERSION = 1
LARGEST_FILE = 100_000
# Word processors and phone keyboards put these in place of plain quotes and spaces.
TYPOGRAPHY = str.maketrans("“”„‘’\u00a0", '"""\'\' ')


def default_settings_text() -> str:
    return resources.files("firmware.settings").joinpath(FILE_NAME).read_text(encoding="utf-8")


def load_settings(data_dir: Path) -> Settings:
    """The settings in the data folder, or the defaults where it has none."""
    path = data_dir / FILE_NAME
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from error
    try:
        return parse_settings(_decode(content))
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def parse_settings(text: str) -> Settings:
    document = _parse_toml(text.translate(TYPOGRAPHY).splitlines())
    version = document.pop("version", VERSION)
    if str(version) != str(VERSION):
        raise SettingsError(f"version is {_shown(version)}, and this release reads version {VERSION}. Upgrade it.")
    sections: dict[str, dict[str, Any]] = {name: {} for name in CHECKS}
    for name, section in document.items():
        if not isinstance(section, dict):
            raise SettingsError(_misplaced(_plain(name), None))
        if _plain(name) not in CHECKS:
            raise SettingsError(f"there is no section {_shown(name)}. {_suggestion(_plain(name), CHECKS)}")
        for key, value in section.items():
            sections[_plain(name)][_plain(key)] = _checked(_plain(name), _plain(key), value)
    pins = Pins(**sections["pins"])
    _refuse_shared_pins(pins)
    return Settings(pins, PanelSettings(**sections["panel"]), CameraSettings(**sections["camera"]))


def _decode(content: bytes) -> str:
    if len(content) > LARGEST_FILE:
        raise SettingsError("it is too large to be a settings file. Delete it to use the defaults.")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Every valid key and value is ASCII, so a comment in an old code page does no harm.
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _parse_toml(lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        if found is None or int(found[1]) > len(lines):
            raise SettingsError("it cannot be read to its end. Look for a missing ] or closing quote.") from None
        if "overwrite" in str(error) or "twice" in str(error):
            advice = "This was already set further up. Delete one of the two."
        elif "array" in str(error):
            advice = "A list here or just above lacks a comma or its ]. Write it like [17, 27, 22]."
        else:
            advice = 'Write name = value, with a word in "quotes" and true or false in small letters.'
        line = lines[int(found[1]) - 1].partition("#")[0].strip()
        raise SettingsError(f"line {found[1]}, {line[:60]!r}, cannot be read. {advice}") from None


def _checked(section: str, key: str, value: Any) -> Any:
    if key not in CHECKS[section]:
        raise SettingsError(_misplaced(key, section))
    try:
        return CHECKS[section][key](value)
    except Expected as expected:
        raise SettingsError(f"{key} under [{section}] is {_shown(value)}. Write {expected}.") from None


def _misplaced(key: str, section: str | None) -> str:
    for home, keys in CHECKS.items():
        if key in keys:
            return f"{key} belongs in another section. Move it below the line [{home}]."
    known = CHECKS[section] if section else [name for keys in CHECKS.values() for name in keys]
    return f"there is no setting {_shown(key)}. {_suggestion(key, known)}"


def _suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."


def _refuse_shared_pins(pins: Pins) -> None:
    wired = pins.wired()
    users: dict[int, str] = {}
    for part, pin in wired.items():
        if pin in users:
            free = next(number for number in (13, 26, 6, 12, 16, 17, 22, 23, 24, 25) if number not in wired.values())
            raise SettingsError(
                f"GPIO {pin} is used for both {users[pin]} and {part}. "
                f'Under [pins], give one of them a free pin, such as {free}, or "none".'
            )
        users[pin] = part


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")


def _shown(value: Any) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)[:60]
