"""Checks of the computer itself: settings, heat and power, storage, network."""

import errno
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from firmware.doctor.findings import Finding, State
from firmware.health import HealthMonitor, computer_name
from firmware.links import lan_address, page_link
from firmware.qr_card import local_name
from firmware.server import ListenError, listen
from firmware.settings import FILE_NAME, Settings, SettingsError, load_settings
from firmware.store import FolderError, FolderInUse, FolderLock, check_store

ENOUGH_FREE_MB = 100


def check_settings(data_dir: Path) -> tuple[Finding, Settings | None]:
    path = data_dir / FILE_NAME
    try:
        settings = load_settings(data_dir)
    except SettingsError as error:
        return Finding("settings", State.PROBLEM, str(error)), None
    source = f"From {path}." if path.exists() else f"The defaults; there is no {path}."
    return Finding("settings", State.OK, source), settings


def check_computer(monitor: HealthMonitor) -> Iterator[Finding]:
    health = monitor.read()
    return computer_findings(health.temperature, health.warnings)


def computer_findings(temperature: float | None, warnings: Sequence[str]) -> Iterator[Finding]:
    heat = "" if temperature is None else f", {temperature:.0f} °C"
    if not warnings:
        yield Finding("computer", State.OK, f"{computer_name()}{heat}.")
    for warning in warnings:
        yield Finding("computer", State.WARNING, f"{computer_name()}{heat}. {warning}")


def referee_is_running(data_dir: Path) -> bool:
    try:
        FolderLock(data_dir).close()
    except FolderError as error:
        return isinstance(error, FolderInUse)
    return False


def check_storage(data_dir: Path) -> Finding:
    space = check_space(data_dir)
    problem = None if space.state is State.PROBLEM else check_store(data_dir)
    return Finding("storage", State.PROBLEM, problem) if problem else space


def check_space(data_dir: Path) -> Finding:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=data_dir, buffering=0) as trial:
            trial.write(bytes(4096))
        free = shutil.disk_usage(data_dir).free // 10**6
    except OSError as error:
        cure = "Delete something." if error.errno == errno.ENOSPC else "Choose another folder with --data."
        return Finding("storage", State.PROBLEM, f"Games cannot be saved in {data_dir}: {error.strerror}. {cure}")
    if free < ENOUGH_FREE_MB:
        return Finding("storage", State.WARNING, f"Only {free} MB are free for {data_dir}. Delete something.")
    return Finding("storage", State.OK, f"Games are kept in {data_dir}; {free:,} MB are free.")


def check_network(port: int, *, running: bool) -> Finding:
    if not running:
        try:
            listen("0.0.0.0", port).close()
        except ListenError as error:
            return Finding("network", State.PROBLEM, str(error))
    address = lan_address()
    if address is None:
        return Finding(
            "network", State.WARNING, "No network, so no phones. Join a Wi-Fi network, or start the hotspot."
        )
    return Finding("network", State.OK, f"Phones open {page_link(address, port)} or {page_link(local_name(), port)}")
