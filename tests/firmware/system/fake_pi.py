"""A stand-in for the helper's programs on a Pi with one radio. It refuses any call that it does not know."""

import tempfile
import threading
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from firmware.system.helper import TICK_SECONDS, Helper
from firmware.system.programs import ProgramError

OWN, OWN_PASSWORD = "Kings Corner", "abcdefgh2345"
NO_SECRETS = "Connection activation failed: Secrets were required, but not provided"
NOT_FOUND = "Connection activation failed: The Wi-Fi network could not be found"
NO_ADDRESS = (
    "Connection activation failed: IP configuration could not be reserved (no available address, timeout, etc.)"
)
DHCP_SECONDS = 45


@dataclass
class Router:
    password: str | None
    security: str = "WPA2"
    signal: int = 70
    hidden: bool = False
    dhcp_seconds: float = 0  # IPv6 is there at once
    address: str = "192.168.1.23"


class FakePi:
    def __init__(self, routers=None, known=None):
        self.routers, self.now = routers or {}, 0.0
        self.profiles = {"own": {"con-name": "kings-corner-hotspot", "ssid": OWN, "connection.autoconnect": "no"}}
        for number, (name, password) in enumerate((known or {}).items()):
            self.profiles[f"known-{number}"] = {"con-name": f"pre:{number}", "ssid": name, "wifi-sec.psk": password}
        self.radio, self.cable, self.power = True, False, []
        self.refusals, self._heard, self._scans = 0, {}, 0  # so many scans are refused, and give what was last heard
        self.wpa3_works = True
        self.failing = set()  # a call that has one of these words fails
        self.synced = deepcopy(self.profiles)
        self.phones_on = set()  # the networks on which a phone has the page open
        self.drops = 0  # of the hotspot
        self.boot()

    def pull_the_plug(self):
        self.profiles = deepcopy(self.synced)
        self.boot()

    def boot(self):
        self._up_at = self.now
        automatic = (key for key, profile in self.profiles.items() if profile.get("connection.autoconnect") != "no")
        self._active = next((key for key in automatic if not self._failure(key)), None)

    @property
    def network(self):
        """The one on which the Pi can be reached."""
        return self.profiles[self.active]["ssid"] if self.active else None

    @property
    def active(self):
        if self._active and self._failure(self._active):
            self._active = None
        return self._active

    @property
    def address(self):
        if self.active == "own":
            return "10.42.0.1"
        router = self.routers.get(self.network)
        return router.address if router and self.now >= self._up_at + router.dhcp_seconds else None

    def run(self, *words):
        assert all(isinstance(word, str) and b"\0" not in word.encode() for word in words)
        if self.failing.intersection(words):
            raise ProgramError("It failed.")
        match words:
            case "nmcli", "--escape", "no", "--get-values", fields, *command:
                return "".join(":".join(row[f] for f in fields.split(",")) + "\n" for row in self._table(command))
            case "nmcli", "connection", "add", "type", "wifi", *pairs:
                profile = dict(zip(pairs[::2], pairs[1::2], strict=True))
                self.profiles[profile["connection.uuid"]] = profile
            case "nmcli", "connection", "modify", "uuid", key, *pairs:
                names = (name.replace("connection.id", "con-name") for name in pairs[::2])
                self.profiles[key] |= dict(zip(names, pairs[1::2], strict=True))
            case "nmcli", "--wait", _, "connection", "up", "uuid", key:
                self._leave()
                if failure := self._failure(key):
                    self.now += 25
                    raise ProgramError(failure)
                self._active, self._up_at = key, self.now
                if self.profiles[key].get("ipv4.may-fail") == "no":
                    self.now += min(self.routers[self.network].dhcp_seconds, DHCP_SECONDS)
                    if not self.address:
                        self._leave()
                        raise ProgramError(NO_ADDRESS)
            case "nmcli", "connection", "down", "uuid", key if key == self.active:
                self._leave()
            case "nmcli", "connection", "delete", "uuid", key:
                if key == self.active:
                    self._leave()
                del self.profiles[key]
            case "ss", "--no-header", "--tcp", "state", "established", "src", address:
                if not address[0].isdecimal():
                    raise ProgramError(f'an inet prefix is expected rather than "{address}".')
                there = address.removesuffix(":80") == self.address and self.network in self.phones_on
                return f"0 0 {self.address}:80 phone:50000\n" if there else ""
            case "busctl", "get-property", _, "/radio", _, "LastScan":
                return f"x {self._scans}\n"
            case ("sync",):
                self.synced = deepcopy(self.profiles)
            case "systemctl", "--no-block", "reboot" | "poweroff" as action:
                self.power.append(action)
            case _:
                raise AssertionError(f"unknown to the stand-in: {words}")
        return ""

    def _leave(self):
        self.drops += self._active == "own"
        self._active = None

    def _failure(self, key):
        if key == "own":
            return None
        profile = self.profiles[key]
        router = self.routers.get(profile["ssid"])
        if router is None or (router.hidden and profile.get("wifi.hidden") != "yes"):
            return NOT_FOUND
        if router.security == "WPA3" and profile.get("wifi-sec.key-mgmt") != "sae":
            return NOT_FOUND
        if "WPA3" in router.security and not self.wpa3_works:
            return NO_SECRETS
        if router.security == "WPA2 WPA3" and profile.get("wifi-sec.key-mgmt") not in ("wpa-psk", "sae"):
            raise AssertionError(f"no such key management: {profile}")
        return None if profile.get("wifi-sec.psk") == router.password else NO_SECRETS

    def _table(self, command):
        match command:
            case "device", "status":
                radio = "unavailable" if not self.radio else "connected" if self.active else "disconnected"
                cable = "connected" if self.cable else "unavailable"
                return [
                    {"DEVICE": "wlan0", "TYPE": "wifi", "STATE": radio, "CON-UUID": self.active or ""},
                    {"DEVICE": "eth0", "TYPE": "ethernet", "STATE": cable, "CON-UUID": "wire" * self.cable},
                    {"DEVICE": "lo", "TYPE": "loopback", "STATE": "connected (externally)", "CON-UUID": "loop"},
                ]
            case "device", "show", "wlan0":
                return [{"IP4.ADDRESS": f"{self.address}/24" if self.address else "", "GENERAL.DBUS-PATH": "/radio"}]
            case "device", "wifi", "list", "ifname", "wlan0", "--rescan", "yes":
                if self.refusals:
                    self.refusals -= 1
                elif self.active != "own":
                    self._heard, self._scans = dict(self.routers), self._scans + 1
                heard = {OWN: Router(OWN_PASSWORD, signal=0)} if self.active == "own" else self._heard
                return [
                    {
                        "SSID-HEX": "" if router.hidden else name.encode(errors="surrogateescape").hex().upper(),
                        "SIGNAL": str(router.signal),
                        "SECURITY": router.security,
                    }
                    for name, router in heard.items()
                ]
            case "connection", "show":
                wire = {"UUID": "wire", "TYPE": "802-3-ethernet", "AUTOCONNECT": "yes", "NAME": "Wired connection 1"}
                return [wire] + [
                    {
                        "UUID": key,
                        "TYPE": "802-11-wireless",
                        "AUTOCONNECT": profile.get("connection.autoconnect", "yes"),
                        "NAME": profile["con-name"],
                    }
                    for key, profile in self.profiles.items()
                ]
            case "connection", "show", "uuid", key:
                profile = self.profiles[key]
                hidden = profile.get("wifi.hidden", "no")
                return [{"802-11-wireless.ssid": profile["ssid"], "802-11-wireless.hidden": hidden}]
        raise AssertionError(f"unknown to the stand-in: {command}")


@contextmanager
def helper_of(pi):
    """The real helper on its socket. Its time passes only by `waits`."""
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        login = Path(folder, "hotspot")
        login.write_text(f"{OWN}\n{OWN_PASSWORD}\n")
        helper = Helper(pi.run, lambda: pi.now, login)
        helper.wifi.tick()
        with helper.listen(Path(folder, "socket")) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            try:
                yield helper, server.server_address
            finally:
                server.shutdown()


def waits(pi, keeper, seconds=TICK_SECONDS):
    end = pi.now + seconds
    while pi.now < end:
        pi.now += TICK_SECONDS
        keeper.tick()
    return keeper.status
