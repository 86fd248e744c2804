"""Reads the settings file, and names each mistake with the way to mend it."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.text import text_of
from firmware.settings import form_words
from firmware.settings.stream_address import without_secrets
from firmware.settings.values import SECTIONS, NewerSettingsError, Pins, Settings, SettingsError

FILE_NAME = "settings.toml"
VERSION = 1
LARGEST_FILE = 100_000
# Word processors and phone keyboards put these in place of plain quotes and spaces. 0x85 is a letter in many old
# code pages, and must not break a comment's line.
TYPOGRAPHY = str.maketrans("“”„‘’\u00a0\x85", '"""\'\'  ')


def default_settings_text() -> str:
    return resources.files("firmware.settings").joinpath(FILE_NAME).read_text(encoding="utf-8")


def load_settings(data_dir: Path) -> Settings:
    """The settings in the data folder, or the defaults where it has none."""
    path = data_dir / FILE_NAME
    text = read_settings_text(path)
    try:
        return Settings() if text is None else parse_settings(text)
    except SettingsError as error:
        raise type(error)(f"{path}: {error}") from None


def read_settings_text(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return _text(file.read(LARGEST_FILE + 1))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from error
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def toml_of(text: str) -> str:
    """With plain quotes and line ends. Raises SettingsError if it is still not TOML."""
    lines = text.translate(TYPOGRAPHY).splitlines()
    toml = "\n".join(lines) + "\n"
    try:
        tomllib.loads(toml)
    except (ValueError, RecursionError) as error:
        raise SettingsError(_syntax_mistake(str(error), lines)) from None
    return toml


def parse_settings(text: str) -> Settings:
    document = tomllib.loads(toml_of(text))
    version = document.pop("version", VERSION)
    if str(version) != str(VERSION):
        versions = f"version is {_shown(version)}, and this release reads version {VERSION}"
        raise NewerSettingsError(f"{versions}. Upgrade it.")
    sections = _sections(document)
    try:
        settings = Settings.model_validate(sections)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        raise SettingsError(_mistake(sections, *map(str, place[:2])), form_words.mistake(*place)) from None
    _refuse_shared_pins(settings.pins)
    return settings


def _text(content: bytes) -> str:
    if len(content) > LARGEST_FILE:
        raise SettingsError("it is too large to be a settings file. Delete it to use the defaults.")
    if (text := text_of(content)) is None:
        raise SettingsError("it is not text. Save it as plain text, or delete it to use the defaults.")
    return text


def _syntax_mistake(error: str, lines: list[str]) -> str:
    found = re.search(r"at line (\d+)", error)
    if found is None or int(found[1]) > len(lines):
        return "it cannot be read to its end. Look for a missing ] or closing quote."
    if "overwrite" in error or "twice" in error:
        advice = "This was already set further up. Delete one of the two."
    elif "array" in error:
        advice = "A list here or just above lacks a comma or its ]. Write it like [17, 27, 22]."
    else:
        advice = 'Write name = value, with a word in "quotes" and true or false in small letters.'
    line = without_secrets(lines[int(found[1]) - 1]).partition("#")[0].strip()
    name = plain_name(re.split(r"[\s=:\]]", line.lstrip("[ "))[0])
    if name == "source" or not any(name in (section, *keys) for section, keys in SECTIONS.items()):
        return f"line {found[1]} cannot be read. {advice}"  # it may hold a password, and this goes into the log
    return f"line {found[1]}, {line[:60]!r}, cannot be read. {advice}"


def _sections(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """With every name in its plain spelling."""
    sections: dict[str, dict[str, Any]] = {}
    for name, section in document.items():
        if not isinstance(section, dict):
            raise SettingsError(_misplaced(plain_name(name), None))
        sections.setdefault(plain_name(name), {}).update({plain_name(key): value for key, value in section.items()})
    return sections


def _mistake(sections: dict[str, dict[str, Any]], section: str, key: str = "") -> str:
    if section not in SECTIONS:
        return f"there is no section {_shown(section)}. {_suggestion(section, SECTIONS)}"
    if key not in SECTIONS[section]:
        return _misplaced(key, section)
    return f"{key} under [{section}] is {_shown(sections[section][key])}. Write {SECTIONS[section][key].description}."


def _misplaced(key: str, section: str | None) -> str:
    for home, keys in SECTIONS.items():
        if key in keys:
            return f"{key} belongs in another section. Move it below the line [{home}]."
    known = SECTIONS[section] if section else [name for keys in SECTIONS.values() for name in keys]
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
                f'Under [pins], give one of them a free pin, such as {free}, or "none".',
                f"GPIO {pin} is used for both {form_words.part(users[pin])} and {form_words.part(part)}. "
                f"Give one of them a free pin, such as {free}, or leave it empty.",
            )
        users[pin] = part


def plain_name(name: str) -> str:
    return name.lower().replace("-", "_")


def _shown(value: Any) -> str:
    return without_secrets(json.dumps(value, default=str, ensure_ascii=False))[:60]
