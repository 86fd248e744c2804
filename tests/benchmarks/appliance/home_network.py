"""What the scenes share: a router in a network namespace, and a way to wait for a thing and report it."""

import subprocess
import time
from contextlib import contextmanager, suppress

ROUTER = ("ip", "netns", "exec", "router")
SUBNET = "192.0.2."


def sh(*words):
    return subprocess.check_output(words, text=True)


@contextmanager
def running(*words):
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


def addresses(device, dhcp_delay):
    """IPv6 at once, and IPv4 after so many seconds, or never for None."""
    sh(*ROUTER, "ip", "link", "set", device, "up")
    sh(*ROUTER, "ip", "address", "replace", f"{SUBNET}1/24", "dev", device)
    sh(*ROUTER, "ip", "address", "replace", "2001:db8::1/64", "dev", device, "nodad")
    words = ["dnsmasq", "--no-daemon", "--port=0", "--leasefile-ro", "--no-ping", f"--interface={device}"]
    words += ["--enable-ra", "--dhcp-range=2001:db8::,ra-only"]
    if dhcp_delay is not None:
        words += [f"--dhcp-range={SUBNET}50,{SUBNET}99", f"--dhcp-reply-delay={dhcp_delay}"]
    return running(*ROUTER, *words)


def check(what, holds, seconds=0):
    began = time.monotonic()
    while True:
        with suppress(OSError, subprocess.CalledProcessError):
            if holds():
                print(f"ok: {what} ({time.monotonic() - began:.0f} s)", flush=True)
                return
        if time.monotonic() - began >= seconds:
            raise SystemExit(f"FAILED: {what}")
        time.sleep(1)
