"""How `run`, `replay` and `watch` are told the speed of a video that has no clock."""

import click

SLOWEST, FASTEST = 1, 240


def _checked(_context: click.Context, _option: click.Parameter, fps: float | None) -> float | None:
    if fps is not None and not SLOWEST <= fps <= FASTEST:  # Click's own range lets "nan" through
        raise click.BadParameter(f"{fps:g} is not from {SLOWEST} to {FASTEST}.")
    return fps


fps_option = click.option(
    "--fps",
    type=float,
    callback=_checked,
    metavar="RATE",
    help="The frames a second at which the video was filmed. A raw .h264 or .mjpeg file needs it.",
)
