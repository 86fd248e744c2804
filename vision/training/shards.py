"""Generated scenes on disk, in numbered files. A file's number seeds it."""

import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from vision.training.materials import load_materials
from vision.training.scenes import Scene, draw_scene

SCENES_IN_A_SHARD = 1000


def generate(folder: Path, numbers: Iterable[int], *, held_out: bool = False) -> None:
    """Draws the shards that are not there yet."""
    missing = [number for number in numbers if not _path(folder, number).exists()]
    if not missing:
        return
    folder.mkdir(parents=True, exist_ok=True)
    materials = load_materials(held_out=held_out)
    for number in missing:
        rng = np.random.default_rng([number, held_out])
        unfinished = _path(folder, number).with_suffix(".part")
        unfinished.write_bytes(pickle.dumps([draw_scene(materials, rng) for _ in range(SCENES_IN_A_SHARD)]))
        unfinished.rename(_path(folder, number))
        print(f"drew shard {number}", flush=True)


def load(folder: Path) -> list[Scene]:
    return [scene for path in sorted(folder.glob("*.scenes")) for scene in pickle.loads(path.read_bytes())]


def _path(folder: Path, number: int) -> Path:
    return folder / f"{number:04}.scenes"


def scenes(folder: Path, count: int) -> list[Scene]:
    """The scenes of the first `count` shards. Those that are not in the folder yet are drawn."""
    generate(folder, range(count))
    return [scene for number in range(count) for scene in pickle.loads(_path(folder, number).read_bytes())]
