"""`kings-corner run`: the product on a real table."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.match import Match
from engine.players import parse_players
from engine.rules import Rules
from firmware.cli.device_options import data_option
from firmware.cli.serving import port_option, serve
from firmware.cli.video_options import a_new_file, fps_option

if TYPE_CHECKING:
    from firmware.appliance import Hardware
    from firmware.settings import Settings


@click.command()
@click.option(
    "--camera",
    default="auto",
    show_default=True,
    metavar="auto|pi|phone|none|INDEX|VIDEO|URL",
    help="With none, moves are tapped in. A video plays at its own speed. A URL is an MJPEG or RTSP stream.",
)
@fps_option
@click.option("--players", metavar="Ann,Bo", help="Start a match, clockwise, unless these are in the middle of one.")
@click.option("--new", is_flag=True, help="Start a new match even so.")
@click.option("--rules", metavar="RULE,RULE", help="House rules for the new match.")
@click.option(
    "--record",
    type=click.Path(path_type=Path),
    callback=a_new_file,
    metavar="FILE",
    help="Write a video that replay takes.",
)
@click.option("--no-open", is_flag=True, help="Do not open the host's page in this computer's browser.")
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@port_option
@data_option
def command(
    camera: str,
    fps: float | None,
    players: str | None,
    new: bool,
    rules: str | None,
    record: Path | None,
    no_open: bool,
    host: str,
    port: int,
    data: Path,
) -> None:
    """Referee a real table, and serve its page to phones."""
    if (rules is not None or new) and players is None:
        raise click.UsageError(f"{'--new' if new else '--rules'} is for a new match, so it needs --players.")
    new_match = None if players is None else Match(parse_players(players), Rules.parse(rules or ""))

    def open_hardware(settings: Settings) -> Hardware:
        from firmware.appliance import Hardware
        from firmware.cameras import camera_opener
        from firmware.health import is_raspberry_pi
        from firmware.panel import find_pins
        from firmware.pipeline.pipeline import Camera
        from vision.video import VideoRecorder

        opener = camera_opener(camera, settings, fps)
        if record and not opener:
            raise click.UsageError("--record needs a camera.")
        source = Camera(opener, VideoRecorder(record) if record else None) if opener else None
        pins, why_mock = find_pins()
        if why_mock:
            click.echo(why_mock)
        return Hardware(source, pins, problems=(why_mock,) if why_mock and is_raspberry_pi() else ())

    serve(host, port, data.expanduser(), open_hardware, new_match, resumes=not new, opens=not no_open and _has_a_user())


def _has_a_user() -> bool:
    """At a screen: not a service, a script or a remote shell, where a text browser would take the terminal."""
    has_screen = sys.platform in ("darwin", "win32") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
    return has_screen and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ
