"""The unit and the scripts, as far as they can be checked without changing this computer."""

import configparser
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from firmware.cli import main
from firmware.qr_card import HOTSPOT_ADDRESS
from firmware.system.client import SOCKET_VARIABLE
from firmware.system.network_manager import HOTSPOT
from firmware.system.wifi import PAGE_PORT

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT = SYSTEMD / "kings-corner.service"
HELPER_UNIT = SYSTEMD / "kings-corner-helper.service"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


def service_of(path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(path)
    return unit["Service"]


@pytest.fixture
def service():
    return service_of(UNIT)


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    scripts = [*SYSTEMD.glob("*.sh"), *Path(__file__).parents[1].rglob("*.sh")]
    result = subprocess.run(["shellcheck", "-x", *scripts], cwd=SYSTEMD.parent, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()


@needs("systemd-analyze")
@pytest.mark.parametrize("unit", [UNIT, HELPER_UNIT], ids=lambda unit: unit.stem)
def test_systemd_accepts_every_line_of_the_unit(tmp_path, unit):
    program = shlex.split(service_of(unit)["ExecStart"])[0]
    (tmp_path / unit.name).write_text(unit.read_text().replace(program, sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", tmp_path / unit.name], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr  # an unknown key is only a warning


@needs("bash")
def test_the_referee_is_unprivileged_and_only_it_can_reach_the_helper(service):
    helper = service_of(HELPER_UNIT)
    socket, login = shlex.split(helper["ExecStart"])[-2:]
    assert f"{SOCKET_VARIABLE}={socket}" in service["Environment"].split()
    assert socket.startswith(f"/run/{helper['RuntimeDirectory']}/")
    assert (helper["Group"], helper["RuntimeDirectoryMode"]) == (service["Group"], "0750")
    assert (service["User"], service["NoNewPrivileges"]) == ("kings-corner", "yes")
    script = 'source common.sh; echo "$HOTSPOT_LOGIN $NAME-hotspot $HOTSPOT_ADDRESS $PORT"'
    said = subprocess.check_output(["bash", "-c", script], cwd=SYSTEMD, text=True)
    assert said.split() == [login, HOTSPOT, HOTSPOT_ADDRESS, str(PAGE_PORT)]


def test_the_sandbox_leaves_the_camera_and_the_pins_in_reach(service):
    for key in ("PrivateDevices", "DeviceAllow", "DevicePolicy", "ProtectClock", "ProcSubset", "RestrictNamespaces"):
        assert key not in service
    assert {"AF_NETLINK", "AF_UNIX"} <= set(service["RestrictAddressFamilies"].split())
    assert {"video", "gpio"} <= set(service["SupplementaryGroups"].split())
    assert service["WorkingDirectory"] == f"/run/{service['RuntimeDirectory']}"


@needs("bash")
def test_the_unit_the_scripts_and_the_command_line_agree(service):
    script = 'source common.sh; echo "$PROGRAM_DIR/current/bin/$NAME run --port $PORT --data $DATA_DIR"'
    assert subprocess.check_output(["bash", "-c", script], cwd=SYSTEMD, text=True).strip() == service["ExecStart"]
    options = shlex.split(service["ExecStart"])[2:]
    for name in ("run", "doctor", "card"):
        assert main.get_command(None, name).make_context(name, list(options)).params["port"] == 80
