"""`kings-corner card`: the QR codes that lead phones to the referee."""

import sys
from pathlib import Path

import click
import segno

from engine.errors import KingsCornerError
from firmware.cli.device_options import data_option, port_option
from firmware.cli.terminal import say
from firmware.links import lan_address
from firmware.qr_card import Code, card_as_html, make_card


@click.command()
@click.option("--html", "as_html", is_flag=True, help="Write a page for printing to standard output.")
@click.option("--address", help="The address that phones use, if not the one that this computer has now.")
@click.option("--wifi", nargs=2, metavar="NAME PASSWORD", help="Add a code that joins this Wi-Fi network.")
@port_option
@data_option
def command(as_html: bool, address: str | None, wifi: tuple[str, str] | None, port: int, data: Path) -> None:
    """Show the QR card that leads phones to the table."""
    if any(len(text) > 253 for text in (address or "", *(wifi or ()))):
        raise KingsCornerError("The address or the Wi-Fi name or password is too long to be one.")
    data = data.expanduser()
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        card = make_card(data, address or lan_address(), port, wifi)
    except OSError as error:
        raise KingsCornerError(f"Cannot keep the host's secret in {data}: {error.strerror}.") from None
    if as_html:
        click.echo(card_as_html(card).encode())
        return
    if wifi:
        say(f"Wi-Fi: {wifi[0]}", f"Password: {wifi[1]}")
    _list("Anybody can watch at:", card.for_everybody[bool(wifi) :])
    _list("The host's link, to keep to yourself:", card.for_the_host)
    if "▀".encode(sys.stdout.encoding, errors="ignore"):  # the code is drawn in half blocks
        segno.make_qr(card.for_the_host[0].content).terminal(compact=True, border=2)


def _list(heading: str, codes: tuple[Code, ...]) -> None:
    say(heading, *(f"    {code.written}" for code in codes))
