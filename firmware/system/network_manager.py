"""NetworkManager, through nmcli. Profiles are named by their UUIDs, and never by anything that a user typed."""

import re
import uuid
from dataclasses import dataclass
from enum import StrEnum

from firmware.system.programs import ProgramError, Run

RADIO = "wlan0"
HOTSPOT = "kings-corner-hotspot"  # the installer makes this profile
ON_TRIAL = "kings-corner-trial"
JOIN_SECONDS = 60  # longer than NetworkManager waits for an address, so that its reason is heard
SCANS = 3  # at most, for one list
BUS_NAME = "org.freedesktop.NetworkManager"


class Security(StrEnum):
    OPEN = "open"
    WPA2 = "wpa-psk"
    WPA3 = "sae"
    MIXED = "mixed"  # WPA2 and WPA3
    UNSUPPORTED = "unsupported"  # WEP, or a user name as well as a password


@dataclass(frozen=True)
class Network:
    name: str
    signal: int  # percent
    security: Security


@dataclass(frozen=True)
class Profile:
    uuid: str
    title: str
    network: str
    hidden: bool
    automatic: bool


@dataclass(frozen=True)
class Links:
    radio: bool  # there is one, and it is on
    profile: str | None  # the UUID of the one that it is connected by
    cable: bool


class NetworkManager:
    def __init__(self, run: Run) -> None:
        self._run = run

    def links(self) -> Links:
        devices = self._rows("DEVICE,TYPE,CON-UUID,STATE", "device", "status")
        radio = [row for row in devices if row[0] == RADIO and row[3] not in ("unavailable", "unmanaged")]
        profile = next((row[2] for row in radio if row[3] == "connected"), None)
        return Links(bool(radio), profile, any(row[1] == "ethernet" and row[3] == "connected" for row in devices))

    def address(self) -> str | None:
        return self._value("IP4.ADDRESS", "device", "show", RADIO).partition("/")[0] or None

    def profiles(self) -> list[Profile]:
        def detail(profile: str, name: str) -> str:
            return self._value(f"802-11-wireless.{name}", "connection", "show", "uuid", profile)

        return [
            Profile(profile, title, detail(profile, "ssid"), detail(profile, "hidden") == "yes", automatic == "yes")
            for profile, kind, automatic, title in self._rows("UUID,TYPE,AUTOCONNECT,NAME", "connection", "show")
            if kind == "802-11-wireless"
        ]

    def scan(self) -> list[Network]:
        """The strongest first. When a scan is refused, nmcli gives an old or empty list with no error."""
        earlier = self._last_scan()
        for _ in range(SCANS):
            networks = self._listed()
            fresh = self._last_scan() != earlier
            if fresh and networks:
                break
        if not fresh:
            raise ProgramError("the radio would not look for networks. Try again, or type the network's name.")
        return networks

    def _last_scan(self) -> str:
        device = self._value("GENERAL.DBUS-PATH", "device", "show", RADIO)
        return self._run("busctl", "get-property", BUS_NAME, device, f"{BUS_NAME}.Device.Wireless", "LastScan")

    def _listed(self) -> list[Network]:
        """Names come in hexadecimal, since anybody in range can put any bytes in one."""
        found: dict[str, Network] = {}
        rows = self._rows("SSID-HEX,SIGNAL,SECURITY", "device", "wifi", "list", "ifname", RADIO, "--rescan", "yes")
        named = (row for row in rows if re.fullmatch("([0-9A-Fa-f]{2})+", row[0]) and row[1].isdecimal())
        for digits, signal, security in sorted(named, key=lambda row: -int(row[1])):
            name = bytes.fromhex(digits).decode(errors="replace")
            if is_network_name(name) and "\ufffd" not in name:
                found.setdefault(name, Network(name, int(signal), _security(security)))
        return list(found.values())

    def add_on_trial(self, name: str, password: str, security: Security, *, hidden: bool) -> str:
        """It is not joined by itself, so a power cut leaves no wrong password in use."""
        profile = str(uuid.uuid4())
        settings = {"con-name": ON_TRIAL, "connection.uuid": profile, "connection.autoconnect": "no"}
        settings |= {"ifname": RADIO, "ssid": name, "wifi.hidden": "yes" if hidden else "no"}
        settings |= {"ipv4.may-fail": "no"}  # or IPv6 alone counts as joined, and the card's links are IPv4
        if security is not Security.OPEN:
            keys = Security.WPA2 if security is Security.MIXED else security
            settings |= {"wifi-sec.key-mgmt": keys.value, "wifi-sec.psk": password}
        self._change("add", "type", "wifi", *(word for pair in settings.items() for word in pair))
        return profile

    def keep(self, profile: str) -> None:
        self._modify(profile, "connection.id", f"kings-corner-{profile[:8]}", "connection.autoconnect", "yes")

    def stop_joining(self, profile: str) -> None:
        self._modify(profile, "connection.autoconnect", "no")

    def up(self, profile: str) -> None:
        self._run("nmcli", "--wait", str(JOIN_SECONDS), "connection", "up", "uuid", profile)

    def down(self, profile: str) -> None:
        self._run("nmcli", "connection", "down", "uuid", profile)

    def delete(self, profile: str) -> None:
        self._change("delete", "uuid", profile)

    def _modify(self, profile: str, *settings: str) -> None:
        self._change("modify", "uuid", profile, *settings)

    def _change(self, *command: str) -> None:
        self._run("nmcli", "connection", *command)
        self._run("sync")  # netplan rewrites its files without, and the plug may be pulled at any time

    def _value(self, fields: str, *command: str) -> str:
        return self._run("nmcli", "--escape", "no", "--get-values", fields, *command).removesuffix("\n")

    def _rows(self, fields: str, *command: str) -> list[list[str]]:
        """Only the last field may hold a colon."""
        rows = (line.split(":", fields.count(",")) for line in self._value(fields, *command).split("\n"))
        return [row for row in rows if len(row) > fields.count(",")]


def is_network_name(name: str) -> bool:
    plain = not any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in name)
    return plain and 0 < len(name.encode()) <= 32


def _security(flags: str) -> Security:
    if "802.1X" in flags or "WEP" in flags:
        return Security.UNSUPPORTED
    if "WPA1" in flags or "WPA2" in flags:
        return Security.MIXED if "WPA3" in flags else Security.WPA2
    return Security.WPA3 if "WPA3" in flags else Security.OPEN
