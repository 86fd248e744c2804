"""The part of in_vm.sh that runs in the guest. It asks through the host's page, and waits out the real delays."""

import json
import re
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from home_network import ROUTER, SUBNET, addresses, check, running, sh

from firmware.system import programs
from firmware.system.network_manager import NetworkManager

PHONE = ("ip", "netns", "exec", "phone")
PASSWORD = "open sesame"
WPA2, MIXED = "wpa_key_mgmt=WPA-PSK", "wpa_key_mgmt=WPA-PSK SAE\nieee80211w=1"
browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())


def api(path, **body):
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(f"http://127.0.0.1/api/{path}", data, {"Content-Type": "application/json"})
    with browser.open(request, timeout=60) as answer:
        return json.load(answer)


def wifi(**body):
    return api("upkeep/wifi", **body)


def asks(**body):
    wifi(**body)
    check(f"it answers {body['action']} {body.get('name', '')}", lambda: not wifi()["busy"], 240)
    status = wifi()
    print(f"    {status['outcome']}")
    return status


def unit(name, field):
    return sh("systemctl", "show", "--value", "--property", field, name).strip()


@contextmanager
def router(name, keys=WPA2, dhcp_delay=0):
    settings = Path("/run/hostapd.conf")
    lines = ["interface=wlan1", f"ssid={name}", "hw_mode=g", "channel=1", "wpa=2", "rsn_pairwise=CCMP", keys]
    settings.write_text("\n".join([*lines, f"wpa_passphrase={PASSWORD}\n"]))
    with running(*ROUTER, "hostapd", settings):
        check(f"the router {name} is on", lambda: f"ssid {name}" in sh(*ROUTER, "iw", "dev"), 30)
        with addresses("wlan1", dhcp_delay):
            yield


def page_open(place, address):
    watch = f"import urllib.request as r; r.urlopen('http://{address}/api/stream').read()"
    return running(*place, "python3", "-c", watch)


def switched_on():
    for name, radio in [("router", "phy1"), ("phone", "phy2")]:
        sh("ip", "netns", "add", name)
        sh("iw", "phy", radio, "set", "netns", "name", name)
    print(sh("systemctl", "--version").splitlines()[0], sh("nmcli", "--version"), sep="; ", end="")
    check("the referee tells systemd that it is ready", lambda: unit("kings-corner", "ActiveState") == "active", 300)
    api("host", secret=Path("/var/lib/kings-corner/host-secret").read_text().strip())
    check("the page reaches the helper, and it NetworkManager", lambda: wifi()["radio"], 60)


def at_home():
    check("it is on Imager's network", lambda: wifi()["network"] == "Home" and wifi()["address"], 300)


def a_phone_on_the_hotspot():
    own, settings = wifi()["own"], Path("/run/phone.conf")
    settings.write_text(sh("wpa_passphrase", own["name"], own["password"]))
    with running(*PHONE, "wpa_supplicant", "-i", "wlan2", "-c", settings):
        sh(*PHONE, "ip", "address", "add", "10.42.0.5/24", "dev", "wlan2")
        check("a phone joins it", lambda: "Connected" in sh(*PHONE, "iw", "dev", "wlan2", "link"), 60)
        fetch = "import urllib.request as r; print(r.urlopen('http://10.42.0.1/', timeout=20).status)"
        check("and opens the page", lambda: sh(*PHONE, "python3", "-c", fetch) == "200\n", 60)


def scan_finds_or_refuses(name):
    """Whether a radio can scan just then is up to it. An old list must not pass for a new one."""
    try:
        names = [network.name for network in NetworkManager(programs.run).scan()]
    except programs.ProgramError as error:
        print(f"    {error}")
        return "would not look" in str(error)
    print(f"    {names}")
    return name in names


def first():
    with router("Home"):
        at_home()
        check("netplan's profile is there", lambda: "netplan-" in sh("nmcli", "connection"))
        check("power saving is off", lambda: "off" in sh("iw", "dev", "wlan0", "get", "power_save"))
    check("with the router off, it offers its own network", lambda: wifi()["hotspot"], 300)
    check("on channel 6", lambda: "channel 6 " in sh("iw", "dev", "wlan0", "info"))
    a_phone_on_the_hotspot()

    with router("Mixed", MIXED):
        check("a scan while it serves is fresh, or is refused", lambda: scan_finds_or_refuses("Mixed"))
        nearby = {each["name"]: each["security"] for each in asks(action="scan")["nearby"]}
        check(f"it lists {nearby}", lambda: nearby["Mixed"] == "mixed" and "Kings Corner" not in nearby)
        status = asks(action="join", name="Mixed", password="open barley")
        check("it is back, and names WPA3", lambda: status["hotspot"] and "WPA3" in status["outcome"])
    with router("Slow", dhcp_delay=None):
        asks(action="scan")
        status = asks(action="join", name="Slow", password="open barley")
        check("it is back, and blames the password", lambda: status["hotspot"] and "wrong" in status["outcome"])
        status = asks(action="join", name="Slow", password=PASSWORD)
        check("with IPv6 alone it is back", lambda: status["hotspot"] and "no address" in status["outcome"])
    with router("Slow", dhcp_delay=4):
        status = asks(action="join", name="Slow", password=PASSWORD)
        check("with late DHCP it has an address", lambda: (status["address"] or "").startswith(SUBNET))
        with page_open(ROUTER, status["address"]):
            check("a phone comes, and the network is kept", lambda: "Slow" in wifi()["known"], 90)

    check(
        "neither unit has restarted",
        lambda: {unit(f"kings-corner{end}", "NRestarts") for end in ("", "-helper")} == {"0"},
    )
    api("commands", type="new-match", players=["Ann", "Bo"], version=api("state")["version"])
    sh("dd", "if=/dev/null", "of=/etc/netplan/50-imager.yaml", "conv=fsync", "status=none")
    print("The first boot passed. Netplan's file is emptied, and the plug is pulled.")
    time.sleep(1)  # for the serial line
    Path("/proc/sysrq-trigger").write_text("b")


def second():
    check("the joined network and the match are kept", lambda: "Slow" in wifi()["known"] and "Ann" in str(api("state")))
    with router("Home"):
        at_home()
        check("netplan's profile is gone", lambda: "netplan-" not in sh("nmcli", "connection"))
        sh("nmcli", "radio", "wifi", "off")
        check("a scan with the radio off is refused", lambda: scan_finds_or_refuses(None))
        sh("nmcli", "radio", "wifi", "on")
    for restarts, (signal, what) in enumerate([("KILL", "dies"), ("STOP", "hangs")], 1):
        sh("systemctl", "kill", "--kill-whom=main", f"--signal={signal}", "kings-corner")
        check(f"a referee that {what} is restarted", lambda n=restarts: back_after(n), 400)
    print("The second boot passed, if the page now switches it off.")
    api("upkeep/power", action="poweroff")


def back_after(restarts):
    return unit("kings-corner", "NRestarts") == str(restarts) and "Ann" in str(api("state"))


if __name__ == "__main__":
    scene = re.search(r"scene=(\w+)", Path("/proc/cmdline").read_text())[1]
    try:
        switched_on()
        {"first": first, "second": second}[scene]()
    except BaseException:
        units = ("--unit=kings-corner*", "--unit=NetworkManager")
        print(sh("journalctl", "--boot", "--lines=40", "--output=short-monotonic", *units))
        raise
