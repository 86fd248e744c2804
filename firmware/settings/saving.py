"""Changes values in the user's settings file, and leaves the rest of it as they wrote it."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from firmware.private_files import write_private
from firmware.settings.loading import (
    FILE_NAME,
    default_settings_text,
    parse_settings,
    plain_name,
    read_settings_text,
    toml_of,
)
from firmware.settings.values import Settings, SettingsError

_saving = threading.Lock()  # or one of two changes at once would be lost


def change_settings(data_dir: Path, changes: Mapping[str, Mapping[str, object]]) -> Settings:
    """Takes such as `{"camera": {"mains_hz": 60}}`, and gives the settings that the file then holds.

    Values are spelled as in the file, and None is a part's "none" or the focus's "auto". A mistake raises
    SettingsError and changes nothing. A stream's address as it is shown, cut short, stands for the one in the file.
    """
    path = data_dir / FILE_NAME
    with _saving:
        changed = _changed(read_settings_text(path), changes)
        settings = parse_settings(changed)
        _replace(path, changed)
    return settings


def shareable_text(settings: Settings) -> str:
    """A file of these values, with no stream's address and none of the user's comments, which could hold one."""
    return _changed(None, settings.model_dump(mode="json"))


def _changed(text: str | None, changes: Mapping[str, Mapping[str, object]]) -> str:
    document = tomlkit.parse(toml_of(default_settings_text() if text is None else text))
    for section, values in changes.items():
        for key, value in values.items():
            _set(document, section, key, value)
    return tomlkit.dumps(document)


def _set(document: tomlkit.TOMLDocument, section: str, key: str, value: object) -> None:
    if key == "source" and str(value).endswith("/…"):
        return
    names = [name for name in document if plain_name(name) == section] or [section]
    tables: list[Any] = [document.setdefault(name, tomlkit.table()) for name in names]
    if not all(isinstance(table, dict) for table in tables):
        raise SettingsError(f"{section[:60]!r} is not a section of the settings.")
    # Under the user's own spelling, and at the last mention, which is the one that counts.
    mentions = [(table, name) for table in tables for name in table if plain_name(name) == key]
    table, name = mentions[-1] if mentions else (tables[-1], key)
    table[name] = _spelled(value, "auto" if key == "focus_cm" else "none")


def _spelled(value: object, nothing: str) -> object:
    if isinstance(value, list | tuple):
        return [_spelled(each, nothing) for each in value]
    if isinstance(value, Mapping):
        raise SettingsError("A setting takes a word, a number or a list.")
    return nothing if value is None else value


def _replace(path: Path, text: str) -> None:
    try:
        write_private(path, text.encode())  # it may hold a stream's password
    except OSError as error:
        raise SettingsError(f"{path} cannot be saved: {error.strerror}.") from error
