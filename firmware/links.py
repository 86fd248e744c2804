"""The addresses that phones open, and the host's secret."""

import logging
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import ifaddr

from engine.text import text_of
from firmware.private_files import write_private
from firmware.store.damage import set_aside
from webui.tokens import new_token

log = logging.getLogger(__name__)

SECRET_FILE = "host-secret"
EVERY_INTERFACE = ("0.0.0.0", "::", "")
ANY_FAR_ADDRESS = ("192.0.2.1", 9)  # kept for examples, so nobody has it
VIRTUAL_ADAPTERS = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "veth", "virbr", "vmnet", "wg")


def host_secret(data_dir: Path, report: Callable[[str], object] = log.warning) -> str:
    """Made at first start. It has a file of its own, so a printed QR card outlives a wiped or damaged store."""
    path = data_dir / SECRET_FILE
    with suppress(FileNotFoundError):
        secret = (text_of(path.read_bytes()) or "").strip()
        if re.fullmatch(r"[\w-]{16,}", secret, re.ASCII):
            return secret
        report(
            f"The file {SECRET_FILE} was damaged, and is kept as {set_aside(path).name}. "
            "The host's link is new, so its card must be printed again, and phones must join again."
        )
    secret = new_token()
    write_private(path, f"{secret}\n".encode())
    return secret


def page_link(address: str, port: int) -> str:
    name = f"[{address}]" if ":" in address else address
    return f"http://{name}/" if port == 80 else f"http://{name}:{port}/"


def host_link(data_dir: Path, address: str, port: int) -> str:
    return f"{page_link(address, port)}#host={host_secret(data_dir)}"


def lan_address() -> str | None:
    """This machine's address on the home network, or None when it has none."""
    # Windows names an adapter by its description, so there only the default route tells the real one.
    routed = _default_route_address()
    found = [
        ((adapter.nice_name.startswith(VIRTUAL_ADAPTERS), address.ip != routed), address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str) and not address.ip.startswith(("127.", "169.254."))
    ]
    return min(found, key=lambda entry: entry[0])[1] if found else None


def _default_route_address() -> str | None:
    """Connecting a UDP socket only looks up the route; nothing is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(ANY_FAR_ADDRESS)
        return str(probe.getsockname()[0])
    return None


def public_link(listening_on: str, port: int) -> str | None:
    """The page's link for other devices, or None if they cannot reach it."""
    address = lan_address() if listening_on in EVERY_INTERFACE else listening_on
    return page_link(address, port) if address and not ip_address(address).is_loopback else None
