"""The card that lies by the table, since the device has no screen: how to join its Wi-Fi, watch, and be the host."""

import html
import socket
from dataclasses import dataclass
from pathlib import Path

import segno
from segno.helpers import make_wifi_data

from firmware.links import host_link, page_link

STYLE = """
body { font: 12pt/1.4 system-ui, sans-serif; color: #000; background: #fff; max-width: 170mm; margin: 10mm auto }
h1, h2 { font-family: Georgia, serif; margin: 0 }
h1 span { color: #b3202c }
section { border: 1px dashed; border-radius: 5mm; padding: 6mm; margin-bottom: 6mm; break-inside: avoid }
section > p { margin: 1mm 0 4mm }
div { display: flex; gap: 4mm; justify-content: space-evenly; text-align: center }
figure { flex: 0 1 68mm; margin: 0 }
svg { width: 42mm; height: 42mm }
code { display: block; font-size: 9pt; overflow-wrap: anywhere; white-space: pre-line }
"""


@dataclass(frozen=True)
class Code:
    label: str
    content: str
    written: str  # the same, for somebody who has to type it


@dataclass(frozen=True)
class TableCard:
    for_everybody: tuple[Code, ...]
    for_the_host: tuple[Code, ...]


def local_name() -> str:
    return socket.gethostname().partition(".")[0].lower() + ".local"


def make_card(data_dir: Path, address: str | None, port: int, wifi: tuple[str, str] | None = None) -> TableCard:
    """Each link comes twice: a router may change the number, and some Android phones cannot find a .local name."""
    places = {"Scan this": address, "or, if that fails, this": local_name()} if address else {"Scan this": local_name()}
    everybody, host = [], []
    if wifi:
        name, password = wifi
        everybody.append(Code("First join the Wi-Fi", make_wifi_data(name, password, "WPA"), f"{name}\n{password}"))
    for label, place in places.items():
        page, secret_page = page_link(place, port), host_link(data_dir, place, port)
        everybody.append(Code(label, page, page))
        host.append(Code(label, secret_page, secret_page))
    return TableCard(tuple(everybody), tuple(host))


def card_as_html(card: TableCard) -> str:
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
<div>{"".join(map(_figure, card.for_the_host))}</div>
</section>
</html>"""


def _figure(code: Code) -> str:
    picture = segno.make_qr(code.content, error="m").svg_inline(omitsize=True, title=code.label)
    return f"<figure>{picture}<figcaption>{code.label}<code>{html.escape(code.written)}</code></figcaption></figure>"
