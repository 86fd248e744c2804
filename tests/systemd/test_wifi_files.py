"""What the installer gives NetworkManager. tests/benchmarks/appliance shows that the real one takes it."""

import configparser
import subprocess
import sys

import pytest

from tests.systemd.test_appliance import SYSTEMD

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")

GENERATED = """[connection]
id=netplan-wlan0-Café & bar
uuid=7a1d0c52-3f0e-4b6a-9c1d-5e2f8b4a6c30
type=wifi

[wifi]
ssid=Café & bar

[wifi-security]
psk=a\\\\b $(c) &d
"""


def sections(text):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


def test_the_hotspot_has_a_channel_that_every_country_allows():
    script = "source common.sh; nmcli() { printf '%s\\n' \"$@\"; }; hotspot_profile no Name password"
    words = subprocess.check_output(["bash", "-c", script], cwd=SYSTEMD, text=True).splitlines()
    assert words[words.index("wifi.band") + 1] == "bg"
    assert 1 <= int(words[words.index("wifi.channel") + 1]) <= 11


def test_power_saving_is_off_for_every_profile():
    [(name, defaults)] = sections((SYSTEMD / "radio.conf").read_text()).items()
    assert (name.partition("-")[0], defaults) == ("connection", {"wifi.powersave": "2"})


def test_netplans_wifi_gets_one_private_copy_that_is_synced_before_it_is_in_place(tmp_path):
    generated, keyfiles, programs = folders = [tmp_path / name for name in ("run", "etc", "bin")]
    for folder in folders:
        folder.mkdir()
    (generated / "netplan-wlan0-Caf%C3%A9.nmconnection").write_text(GENERATED, encoding="utf-8")
    (generated / "netplan-eth0.nmconnection").write_text("[connection]\ntype=ethernet\n")
    (programs / "sync").write_text('#!/bin/sh\necho "$1"\n')
    (programs / "sync").chmod(0o755)
    for _ in range(2):
        command = [SYSTEMD / "copy_netplan.sh", generated, keyfiles]
        synced = subprocess.check_output(command, env={"PATH": f"{programs}:/usr/bin:/bin"}, text=True).splitlines()
    [copy] = keyfiles.iterdir()
    assert synced[0].startswith(f"{keyfiles}/.")
    assert synced[1:] == [str(keyfiles)]
    assert copy.stat().st_mode & 0o777 == 0o600
    connection = {"id": copy.stem, "type": "wifi", "autoconnect-priority": "-1"}
    assert sections(copy.read_text(encoding="utf-8")) == sections(GENERATED) | {"connection": connection}
