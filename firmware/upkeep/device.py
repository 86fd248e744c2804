"""The device as the upkeep pages see it: its version, settings, checks, log and card, and its power and Wi-Fi."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from engine.game.refusals import Refusal
from firmware.game.writer import Writer
from firmware.links import lan_address
from firmware.qr_card import card_as_html, local_name, make_card
from firmware.settings import Settings, SettingsError, change_settings, load_settings
from firmware.system.client import HelperClient
from firmware.upkeep.checks import check_running
from firmware.upkeep.log_file import read_log
from firmware.upkeep.version import program_version

TAKEN_UP_AT_ONCE = {"camera": {"source"}}  # the camera's own page changes it


class DeviceUpkeep:
    """`restart` is given only where something will start the referee again."""

    def __init__(
        self,
        data_dir: Path,
        settings: Settings,
        writer: Writer,
        helper: HelperClient | None,
        restart: Callable[[], None] | None,
    ) -> None:
        self._data_dir, self._running, self._writer = data_dir, settings, writer
        self._helper, self._restart = helper, restart

    def overview(self) -> dict[str, Any]:
        return {
            "version": program_version(),
            "name": local_name(),
            "appliance": self._helper is not None,
            "can_restart": self._restart is not None,
            "settings_wait": self._settings_wait(),
        }

    def settings(self) -> dict[str, Any]:
        return load_settings(self._data_dir).model_dump(mode="json")

    def change_settings(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        change_settings(self._data_dir, changes)

    def findings(self, port: int) -> list[dict[str, str]]:
        return [asdict(found) for found in check_running(self._data_dir, port, self._writer.snapshots.latest.device)]

    def log(self) -> str:
        return read_log(self._data_dir)

    def card(self, port: int) -> str:
        wifi = self.wifi("status") if self._helper else {}
        own = (wifi["own"]["name"], wifi["own"]["password"]) if wifi.get("own") else None
        usual, rescue = (own, None) if wifi.get("hotspot") else (None, own)
        return card_as_html(make_card(self._data_dir, lan_address(), port, usual, rescue))

    def wifi(self, action: str, **fields: str) -> dict[str, Any]:
        return self._appliance().ask(action, **fields)

    def power(self, action: str) -> None:
        if action != "restart":
            self._appliance().ask(action)
        elif self._restart:
            self._restart()
        else:
            raise Refusal("Nothing would start the referee again. Stop it where it was started, and start it again.")

    def _appliance(self) -> HelperClient:
        if self._helper is None:
            raise Refusal("Only a referee that was installed on a Pi looks after its own Wi-Fi and power.")
        return self._helper

    def _settings_wait(self) -> bool:
        """Whether the file has changes that only a restart will take up."""
        try:
            saved = load_settings(self._data_dir)
        except SettingsError:
            return False
        return saved.model_dump(exclude=TAKEN_UP_AT_ONCE) != self._running.model_dump(exclude=TAKEN_UP_AT_ONCE)
