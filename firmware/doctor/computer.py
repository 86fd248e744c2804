"""Checks of the computer itself: heat and power, storage, network."""

import errno
import platform
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from firmware.doctor.findings import Finding, State
from firmware.health import HealthMonitor, board_name
from firmware.links import lan_address, page_link
from firmware.qr_card import local_name
from firmware.server import ListenError, listen
from firmware.store import FolderError, FolderInUse, FolderLock, check_store

ENOUGH_FREE_MB = 100


def check_computer(monitor: HealthMonitor) -> Iterator[Finding]:
    health = monitor.read()
    name = board_name() or f"{platform.system()} on {platform.machine()}"
    heat = "" if health.temperature is None else f", {health.temperature:.0f} °C"
    if not health.warnings:
        yield Finding("computer", State.OK, f"{name}{heat}.")
    for warning in health.warnings:
        yield Finding("computer", State.WARNING, f"{name}{heat}. {warning}")


def referee_is_running(data_dir: Path) -> bool:
    try:
        FolderLock(data_dir).close()
    except FolderError as error:
        return isinstance(error, FolderInUse)
    return False


def check_storage(data_dir: Path) -> Finding:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=data_dir, buffering=0) as trial:
            trial.write(bytes(4096))
        free = shutil.disk_usage(data_dir).free // 10**6
    except OSError as error:
        cure = "Delete something." if error.errno == errno.ENOSPC else "Choose another folder with --data."
        return Finding("storage", State.PROBLEM, f"Games cannot be saved in {data_dir}: {error.strerror}. {cure}")
    if problem := check_store(data_dir):
        return Finding("storage", State.PROBLEM, problem)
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
