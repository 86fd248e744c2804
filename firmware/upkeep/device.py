"""The device as the upkeep pages see it: its version, settings, checks, log and card, and its power and Wi-Fi."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from engine.game.refusals import Refusal
from firmware.game.writer import Writer
from firmware.links import lan_address
from firmware.qr_card import card_as_html, local_name, make_card
from firmware.settings import Settings, SettingsError, change_settings, load_settings
from firmware.system.client import HelperClient
from firmware.upkeep.backups import Backups
from firmware.upkeep.checks import ONLY_HERE, check_running
from firmware.upkeep.log_file import read_log
from firmware.upkeep.version import program_version
from webui.camera_ports import Camera

log = logging.getLogger(__name__)

TAKEN_UP_AT_ONCE = {"camera": {"source"}}  # the camera's own page changes it


class DeviceUpkeep:
    """`restart` is given only where something will start the referee again."""

    def __init__(
        self,
        data_dir: Path,
        settings: Settings,
        writer: Writer,
        backups: Backups,
        camera: Camera | None,
        helper: HelperClient | None,
        restart: Callable[[], None] | None,
    ) -> None:
        self._data_dir, self._running, self._writer = data_dir, settings, writer
        self._backups, self._camera, self._helper, self._restart = backups, camera, helper, restart
        self.only_here = False  # it listens on loopback

    def overview(self) -> dict[str, Any]:
        return {
            "version": program_version(),
            "name": local_name(),
            "appliance": self._helper is not None,
            "can_restart": self._restart is not None,
            "settings_wait": self._settings_wait() or self._backups.changed_the_camera,
        }

    def settings(self) -> dict[str, Any]:
        return load_settings(self._data_dir).model_dump(mode="json")

    def change_settings(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        try:
            change_settings(self._data_dir, changes)
        except SettingsError as error:
            raise Refusal(error.for_the_form) from None
        log.info("The settings were saved")

    def findings(self, port: int) -> list[dict[str, str]]:
        device, aim = self._writer.snapshots.latest.device, list[str]()
        with suppress(Refusal):  # the camera's own finding says why not
            aim = list(self._camera.layout().advice) if self._camera else aim
        return [asdict(found) for found in check_running(self._data_dir, None if self.only_here else port, device, aim)]

    def log(self) -> str:
        return read_log(self._data_dir)

    def card(self, port: int) -> str:
        if self.only_here:
            raise Refusal(ONLY_HERE)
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
