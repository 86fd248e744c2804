"""How `doctor` and `card` are told where `run` keeps its games and listens."""

from pathlib import Path

import click
import platformdirs

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="The port that run listens on."
)
data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default=lambda: platformdirs.user_data_path("kings-corner"),
    help="The folder for games and settings.",
)
