"""Train the hints' value net: `python -m training.train_hints engine/hints/value_net.npz`."""

from __future__ import annotations

from pathlib import Path
from typing import IO

import click
import numpy as np
from rich.progress import Progress

from engine.hints.training.fitting import GAMES_A_BATCH, train, untrained
from engine.hints.value import Model


@click.command()
@click.argument("output", type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--batches", type=click.IntRange(min=1), default=200, show_default=True)
@click.option("--games", type=click.IntRange(min=1), default=GAMES_A_BATCH, show_default=True, help="Rounds a batch.")
@click.option("--start", type=click.File("rb"), help="A net to go on from, in place of an untrained one.")
@click.option(
    "--rate", type=click.FloatRange(min=0), default=1.5e-3, show_default=True, help="The first learning rate."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def main(output: Path, batches: int, games: int, start: IO[bytes] | None, rate: float, seed: int) -> None:
    """Train the value net by play, and write it to OUTPUT. Until then, it is saved beside it after every batch."""
    rng = np.random.default_rng(seed)
    model, unfinished = Model.load(start) if start else untrained(rng), output.with_suffix(".unfinished.npz")
    try:
        _save(model, unfinished)
        with Progress() as progress:
            task = progress.add_task("Training", total=batches)
            for wins in train(model, batches, rate, rng, games):
                _save(model, unfinished)
                progress.update(task, advance=1, description=f"Training, winning {wins:.0%}")
        unfinished.replace(output)
    except OSError as error:
        raise click.FileError(str(output), error.strerror) from None


def _save(model: Model, path: Path) -> None:
    with path.open("wb") as file:
        model.save(file)


if __name__ == "__main__":
    main()
