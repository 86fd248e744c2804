"""The unit and the scripts, as far as they can be checked without changing this computer."""

import configparser
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from firmware.cli import main

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT = SYSTEMD / "kings-corner.service"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


@pytest.fixture
def service():
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(UNIT)
    return unit["Service"]


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    result = subprocess.run(["shellcheck", "-x", *SYSTEMD.glob("*.sh")], cwd=SYSTEMD.parent, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()


@needs("systemd-analyze")
def test_systemd_accepts_every_line_of_the_unit(tmp_path, service):
    program = shlex.split(service["ExecStart"])[0]
    (tmp_path / UNIT.name).write_text(UNIT.read_text().replace(program, sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", tmp_path / UNIT.name], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert UNIT.name not in result.stderr  # an unknown key is only a warning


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
