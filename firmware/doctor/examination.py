"""Every check, in order. One that fails does not stop the rest."""

from collections.abc import Callable, Iterator
from pathlib import Path

from firmware.doctor.computer import check_computer, check_network, check_settings, check_storage, referee_is_running
from firmware.doctor.findings import Finding, State
from firmware.doctor.pace import check_pace
from firmware.doctor.sight import check_camera, check_reader
from firmware.doctor.wiring import WiringCheck
from firmware.health import HealthMonitor, is_raspberry_pi
from firmware.panel import find_pins
from firmware.settings import Settings


def examine(
    data_dir: Path, camera: str, port: int, tell: Callable[[str], None], ask: Callable[[str], bool] | None
) -> Iterator[Finding]:
    found, settings = check_settings(data_dir)
    yield found
    running = referee_is_running(data_dir)
    yield check_storage(data_dir)
    yield check_network(port, running=running)
    yield check_reader()
    if running:
        yield Finding("pace", State.UNCHECKED, "The referee is running, and would slow the test. Stop it first.")
    else:
        yield check_pace((settings or Settings()).camera.frames_per_second)
    yield from check_computer(HealthMonitor())  # just after that work, when a weak power supply shows
    if running:
        for part in ("camera", "panel"):
            yield Finding(part, State.UNCHECKED, "The referee is running and has it. Stop the referee first.")
        return
    yield from check_camera(camera, settings or Settings())
    yield from _check_panel(settings, tell, ask)


def _check_panel(
    settings: Settings | None, tell: Callable[[str], None], ask: Callable[[str], bool] | None
) -> Iterator[Finding]:
    if settings is None:  # the default pins may have something else on them
        yield Finding("panel", State.UNCHECKED, "Correct the settings first.")
        return
    if not settings.pins.wired():
        yield Finding("panel", State.UNCHECKED, "The settings say that no lights, buzzer or button are wired.")
        return
    pin_factory, why_mock = find_pins()
    if why_mock:
        yield Finding("panel", State.PROBLEM if is_raspberry_pi() else State.UNCHECKED, why_mock)
    else:
        yield from WiringCheck(settings, pin_factory, tell, ask).run()
