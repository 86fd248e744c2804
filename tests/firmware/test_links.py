from types import SimpleNamespace
from unittest import mock

import pytest

from firmware import links

WINDOWS = {"Hyper-V Virtual Ethernet Adapter": "172.20.0.1", "Intel(R) Wi-Fi 6 AX201": "192.168.1.7"}
LINUX = {"lo": "127.0.0.1", "wg0": "10.8.0.2", "wlan0": "10.42.0.1"}


@pytest.mark.parametrize(
    ("adapters", "routed", "chosen"),
    [(WINDOWS, "192.168.1.7", "192.168.1.7"), (LINUX, "10.8.0.2", "10.42.0.1"), (LINUX, OSError(), "10.42.0.1")],
    ids=["a virtual adapter comes first", "a VPN has the default route", "a hotspot has none"],
)
def test_phones_are_given_the_address_on_the_home_network(monkeypatch, adapters, routed, chosen):
    listed = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(links.ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(links, "socket", sockets := mock.MagicMock())
    probe = sockets.socket().__enter__()
    probe.connect.side_effect = routed if isinstance(routed, OSError) else None
    probe.getsockname.return_value = (routed, 50000)
    assert links.lan_address() == chosen
