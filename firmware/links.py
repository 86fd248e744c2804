"""The addresses that phones open, and the host's secret."""

import os
import re
import secrets
import socket
from contextlib import suppress
from pathlib import Path

SECRET_FILE = "host-secret"
EVERY_INTERFACE = ("0.0.0.0", "::", "")


def host_secret(data_dir: Path) -> str:
    """Made at first start. It has a file of its own, so a printed QR card outlives a wiped or damaged store."""
    path = data_dir / SECRET_FILE
    with suppress(FileNotFoundError):
        secret = path.read_text(encoding="ascii", errors="replace").strip()
        if re.fullmatch(r"[\w-]{16,}", secret, re.ASCII):
            return secret
    secret = new_secret()
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secret + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    return secret


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def page_link(address: str, port: int) -> str:
    name = f"[{address}]" if ":" in address else address
    return f"http://{name}/" if port == 80 else f"http://{name}:{port}/"


def host_link(data_dir: Path, address: str, port: int) -> str:
    return f"{page_link(address, port)}#host={host_secret(data_dir)}"


def lan_address() -> str | None:
    """This machine's address on the network, or None when it has none."""
    # Connecting a UDP socket sends nothing; it only asks the routing table. The second target is on the
    # network of a NetworkManager hotspot, which has no default route.
    for target in ("192.0.2.1", "10.42.0.2"):
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((target, 9))
            return str(probe.getsockname()[0])
    return None


def reachable_address(listening_on: str) -> str:
    """The address to print for a server that listens on this one."""
    return (lan_address() or "127.0.0.1") if listening_on in EVERY_INTERFACE else listening_on
