"""Pins and options, from one commented TOML file in the data folder."""

from firmware.settings.fields import MOST_SEATS
from firmware.settings.loading import FILE_NAME, default_settings_text, load_settings, parse_settings
from firmware.settings.values import CameraSettings, PanelSettings, Pins, Settings, SettingsError

__all__ = [
    "FILE_NAME",
    "MOST_SEATS",
    "CameraSettings",
    "PanelSettings",
    "Pins",
    "Settings",
    "SettingsError",
    "default_settings_text",
    "load_settings",
    "parse_settings",
]
