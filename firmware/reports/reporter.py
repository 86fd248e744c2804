"""Puts a fault report together when the host asks for one."""

import platform
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from firmware.game.writer import Writer
from firmware.health import computer_name
from firmware.reports.footage import Footage
from firmware.reports.report import Report
from firmware.settings import Settings, SettingsError, load_settings
from firmware.upkeep.log_file import read_log
from firmware.upkeep.version import program_version


class Reporter:
    def __init__(self, data_dir: Path, settings: Settings, writer: Writer, footage: Footage) -> None:
        self._data_dir, self._settings, self._writer, self._footage = data_dir, settings, writer, footage
        footage.keep(self.keeping)

    @property
    def keeping(self) -> bool:
        return self._writer.session.choices.reports

    def keep(self, on: bool) -> None:
        def switch() -> None:
            if on != self.keeping:
                self._writer.session.keep_reports(on)
                self._footage.keep(on)

        self._writer.run(switch)

    def report(self) -> Report:
        journal = self._writer.session.journal.excerpt()
        match = journal.match or self._writer.snapshots.latest.match
        return Report(self._about(), read_log(self._data_dir), match, journal, *self._footage.stills())

    def _about(self) -> dict[str, Any]:
        """Settings come from their values and not from their file, so a stream's address is cut short."""
        device = self._writer.snapshots.latest.device
        about = {
            "program": program_version(),
            "computer": computer_name(),
            "libraries": {"python": platform.python_version(), "opencv": cv2.__version__, "numpy": np.__version__},
            "settings": self._settings.model_dump(mode="json"),
            "device": asdict(device),
        }
        with suppress(SettingsError):
            about["saved_settings"] = load_settings(self._data_dir).model_dump(mode="json")
        return about
