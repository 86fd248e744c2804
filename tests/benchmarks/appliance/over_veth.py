"""The part of over_veth.sh that runs inside: the real keeper, NetworkManager and dnsmasq, with a cable for a radio."""

import os
import socket
import time

from home_network import ROUTER, SUBNET, addresses, check, running, sh

from firmware.system import programs, wifi
from firmware.system.network_manager import HOTSPOT, RADIO


class CableAsRadio:
    """Translates between the words for Wi-Fi and for Ethernet. Addresses and activation are NetworkManager's own."""

    def __init__(self):
        self.names, self.left_out = {}, ("ssid", "wifi")

    def run(self, *words):
        match words:
            case "nmcli", "connection", "add", "type", "wifi", *pairs:
                settings = dict(zip(pairs[::2], pairs[1::2], strict=True))
                self.names[settings["connection.uuid"]] = settings["ssid"]
                wired = (word for pair in settings.items() if not pair[0].startswith(self.left_out) for word in pair)
                return programs.run("nmcli", "connection", "add", "type", "ethernet", *wired)
            case *_, field, "connection", "show", "uuid", profile if field.startswith("802-11-wireless."):
                return self.names.get(profile, "Kings Corner") if field.endswith("ssid") else "no"
        return programs.run(*words).replace("802-3-ethernet", "802-11-wireless").replace(":ethernet:", ":wifi:")


def scenes():
    sh("nmcli", "connection", "add", "type", "ethernet", "con-name", HOTSPOT, "ifname", RADIO, "autoconnect", "no",
       "ipv4.method", "shared", "ipv4.addresses", "10.42.0.1/24", "ipv6.method", "disabled")  # fmt: skip
    cable, skipped = CableAsRadio(), 0
    keeper = wifi.WifiKeeper(cable.run, lambda: time.monotonic() + skipped)

    def status():
        keeper.tick()
        return keeper.status

    def join(name):
        keeper.join(name, "")
        check(f"{name}: it answers", lambda: not status().busy, 10)
        print(f"    {keeper.status.outcome} Address: {keeper.status.address}")

    check("the link is there", lambda: status().radio, 30)
    with addresses("lan", dhcp_delay=None):
        join("No DHCP")
        check("it is on the hotspot, and says why", lambda: status().hotspot and "no address" in status().outcome)
    with addresses("lan", dhcp_delay=4):
        join("Late DHCP")
        check("it has its address", lambda: (keeper.status.address or "").startswith(SUBNET))
        skipped += wifi.TRIAL_SECONDS
        check("with no phone, it goes back to the hotspot", lambda: status().hotspot and not status().problem, 10)

        join("Late DHCP")
        visit = f"import socket, time; s = socket.create_connection(('{status().address}', 80)); time.sleep(60)"
        with socket.create_server(("", 80)), running(*ROUTER, "python3", "-c", visit):
            check("with a phone, it keeps the network", lambda: status().known == ("Late DHCP",), 30)
    with addresses("lan", dhcp_delay=None):
        imagers = "7a1d0c52-3f0e-4b6a-9c1d-5e2f8b4a6c30"
        cable.run("nmcli", "connection", "add", "type", "wifi", "connection.uuid", imagers, "ssid", "Imager's",
                  "ifname", RADIO)  # fmt: skip
        keeper.forget("Late DHCP")
        check("it forgets", lambda: not status().busy, 10)
        sh("nmcli", "connection", "up", imagers)
        skipped += wifi.SETTLED_SECONDS
        check("Imager's profile connects by IPv6 alone", lambda: status().network and not keeper.status.address)
        skipped += wifi.OFFLINE_SECONDS
        check("a minute later it is on the hotspot", lambda: status().hotspot, 10)


def main():
    assert os.getppid() == 1, "run over_veth.sh instead"
    sh("ip", "netns", "add", "router")
    sh("ip", "link", "add", RADIO, "type", "veth", "peer", "lan", "netns", "router")
    sh(*ROUTER, "ip", "link", "set", "lan", "up")
    sh("dbus-daemon", "--system", "--fork")
    with running("NetworkManager", "--no-daemon"):
        check("NetworkManager answers", lambda: sh("nmcli", "--terse", "general"), 60)
        print(sh("nmcli", "--version"), end="")
        scenes()
    print("It passed.")


if __name__ == "__main__":
    main()
