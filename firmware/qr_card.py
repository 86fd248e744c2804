"""The card that lies by the table, since the device has no screen: how to join its Wi-Fi, watch, and be the host."""

import html
import os
import socket
from dataclasses import dataclass
from pathlib import Path

import segno
from segno.helpers import make_wifi_data

from firmware.links import host_link, page_link

HOTSPOT_ADDRESS = "10.42.0.1"
HOTSPOT_VARIABLE = "KINGS_CORNER_HOTSPOT"  # its name and password, a line each. Only root can read them from their file
STYLE = """
body { font: 12pt/1.4 system-ui, sans-serif; color: #000; background: #fff; max-width: 170mm; margin: 10mm auto }
h1, h2 { font-family: Georgia, serif; margin: 0 }
h1 span { color: #b3202c }
section { border: 1px dashed; border-radius: 5mm; padding: 6mm; margin-bottom: 6mm; break-inside: avoid }
div + h2 { margin-top: 4mm }
section > p { margin: 1mm 0 4mm }
div { display: flex; gap: 4mm; justify-content: space-evenly; text-align: center }
figure { flex: 0 1 68mm; margin: 0 }
svg { width: 38mm; height: 38mm }
code { display: block; font-size: 9pt; overflow-wrap: anywhere; white-space: pre-line }
"""

Login = tuple[str, str]  # a network's name and password


@dataclass(frozen=True)
class Code:
    label: str
    content: str
    written: str  # the same, for somebody who has to type it


@dataclass(frozen=True)
class TableCard:
    for_everybody: tuple[Code, ...]
    for_the_host: tuple[Code, ...]  # with any for the hotspot at the end
    on_the_hotspot: int = 0  # how many those are


def local_name() -> str:
    return socket.gethostname().partition(".")[0].lower() + ".local"


def make_card(
    data_dir: Path, address: str | None, port: int, wifi: Login | None = None, hotspot: Login | None = None
) -> TableCard:
    """Each link comes twice: a router may change the number, and some Android phones cannot find a .local name."""
    places = {"Scan this": address, "or, if that fails, this": local_name()} if address else {"Scan this": local_name()}
    everybody, host = [], []
    if wifi:
        everybody.append(_joining("First join the Wi-Fi", wifi))
    for label, place in places.items():
        page, secret_page = page_link(place, port), host_link(data_dir, place, port)
        everybody.append(Code(label, page, page))
        host.append(Code(label, secret_page, secret_page))
    rescue = []
    if hotspot := hotspot or _hotspot_of_the_appliance():
        link = host_link(data_dir, HOTSPOT_ADDRESS, port)
        rescue = [_joining("First join its own Wi-Fi", hotspot), Code("Then scan this", link, link)]
    return TableCard(tuple(everybody), (*host, *rescue), len(rescue))


def card_as_html(card: TableCard) -> str:
    usual = len(card.for_the_host) - card.on_the_hotspot
    rescue = f"""<h2>In a new place</h2>
<p>Switch it on and wait two minutes. With no Wi-Fi that it knows, it offers its own. Stay on that though it has no
internet, and play, or choose another under More, Upkeep, Wi-Fi.</p>
<div>{"".join(map(_figure, card.for_the_host[usual:]))}</div>"""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Kings in the Corner: table card</title>
<style>{STYLE}</style>
<section>
<h1>Kings in the Corner ♠<span>♥</span>♣<span>♦</span></h1>
<p>Watch the game on your phone. It must be on the same Wi-Fi as the referee.</p>
<div>{"".join(map(_figure, card.for_everybody))}</div>
</section>
<section>
<h2>For the host only</h2>
<p>Cut this off and keep it. Whoever scans it can set up, correct and wipe games.</p>
<div>{"".join(map(_figure, card.for_the_host[:usual]))}</div>
{rescue if card.on_the_hotspot else ""}
</section>
</html>"""


def _hotspot_of_the_appliance() -> Login | None:
    name, _, password = os.environ.get(HOTSPOT_VARIABLE, "").partition("\n")
    return (name, password) if password else None


def _joining(label: str, login: Login) -> Code:
    return Code(label, make_wifi_data(*login, "WPA"), "\n".join(login))


def _figure(code: Code) -> str:
    picture = segno.make_qr(code.content, error="m").svg_inline(omitsize=True, title=code.label)
    return f"<figure>{picture}<figcaption>{code.label}<code>{html.escape(code.written)}</code></figcaption></figure>"
