"""Trains the hand nets from nothing: python -m vision.training.hands"""

# PyTorch is an extra, and its types are Any where it is not installed.
# mypy: no-warn-unused-ignores, no-warn-return-any

import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from engine.errors import KingsCornerError
from vision.hands import planes
from vision.hands.finder import MODELS
from vision.training import train
from vision.training.hands import samples
from vision.training.hands.mesh import load_mesh
from vision.training.hands.scenes import draw_close_up, draw_scene
from vision.training.hands.wardrobe import Wardrobe, draw_wardrobe
from vision.training.materials import load_pictures
from vision.training.nets import GripNet, HandNet
from vision.training.sources import cache_dir

T = TypeVar("T")

IN_A_SHARD = 5000
EDITION = 2  # of the pictures, so that a cache of older ones is not used
# Shards, steps, and pictures in a batch.
FINDER, GRIPS = (9, 29_000, 16), (22, 7_000, 96)
RATE = 0.007


@click.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS, help="[default: the package's]"
)
@click.option("--effort", type=click.FloatRange(min=0.002), default=1.0, help="Scales scenes and steps; 1 as shipped.")
def main(out: Path, effort: float) -> None:
    """Generate pictures of people over tables, and train the nets that find hands and read their grip.

    Art and scenes are kept in the user's cache folder, or in $KINGS_CORNER_CACHE.
    """
    torch.manual_seed(0)
    out.mkdir(parents=True, exist_ok=True)
    try:
        train_finder(out / "hands.onnx", effort)
        train_grips(out / "grips.onnx", effort)
    except KingsCornerError as error:
        raise click.ClickException(str(error)) from error
    print(f"wrote {out}")


def train_finder(file: Path, effort: float) -> None:
    (shards, steps, batch), net = FINDER, HandNet()
    scenes = drawn(draw_scene, range(max(1, round(shards * effort))))
    batches = samples.batches(scenes, np.random.default_rng(0), batch)
    train.fit(net, batches, _finder_loss, round(steps * effort), RATE, prepare=np.asarray)
    train.export(net, file, (1, planes.PLANES, 64, 64), (2, 3))


def train_grips(file: Path, effort: float) -> None:
    (shards, steps, batch), net = GRIPS, GripNet()
    close_ups = drawn(draw_close_up, range(max(1, round(shards * effort))))
    batches = samples.close_batches(close_ups, np.random.default_rng(0), batch)
    train.fit(net, batches, _grip_loss, round(steps * effort), RATE, prepare=np.asarray)
    train.export(net, file, (1, planes.PLANES, planes.CLOSE_SIDE // 2, planes.CLOSE_SIDE // 2), ())


def drawn(draw: Callable[[Wardrobe, np.random.Generator], T], shards: Iterable[int]) -> list[T]:
    """Those shards that are not in the cache yet are drawn. A shard's number seeds it."""
    pictures = []
    for number in shards:
        path = cache_dir() / f"{draw.__name__}-{EDITION}-{number:03}.pickle"
        if not path.exists():
            rng = np.random.default_rng(number)
            wardrobe, unfinished = draw_wardrobe(load_pictures(), load_mesh(), rng), path.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps([draw(wardrobe, rng) for _ in range(IN_A_SHARD)]))
            unfinished.rename(path)
            print(f"drew {path.stem}", flush=True)
        pictures += pickle.loads(path.read_bytes())
    return pictures


def _finder_loss(said: Tensor, target: Tensor) -> dict[str, Tensor]:
    wanted, poses = target[:, : planes.CELL_VALUES], target[:, samples.POSE_WEIGHT]
    surprise = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
    errors, masks = (said - wanted).abs(), surprise[:, planes.MASKS].mean((0, 2, 3)).view(-1, 4).mean(1)

    def mean(losses: Tensor, weights: Tensor) -> Tensor:
        return (losses * weights).sum() / (poses.sum() + 1)

    return {
        "people": 9 * masks[planes.PEOPLE],
        "cards": 4 * (masks[planes.BACKS] + masks[planes.FACES]),
        "hand": 1.5 * mean(surprise[:, planes.HAND], target[:, samples.HAND_WEIGHT]),
        "place": mean(errors[:, planes.PLACE].sum(1), poses),
        "elbow": 2 * mean(errors[:, planes.TO_ELBOW].sum(1), poses),
    }


def _grip_loss(said: Tensor, target: Tensor) -> dict[str, Tensor]:
    holds = target[:, planes.HOLDS_BACK]
    surprise = functional.binary_cross_entropy_with_logits(said[:, planes.HOLDS_BACK], holds, reduction="none")
    return {
        "place": functional.l1_loss(said[:, planes.CORRECTION], target[:, planes.CORRECTION]),
        "holds": (surprise * (holds != 0.5)).mean(),
    }


if __name__ == "__main__":
    main()
