"""Cuts scenes into batches for the nets."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader.crops import classifier_input, corrected, corrections_to, cut_crops, finder_input
from vision.reader.finder import shrunk
from vision.reader.outputs import CELL, CELL_VALUES, FINDER_RANK, NO_INDEX
from vision.training.scenes import GLYPH, RANK_SHOWN, SIZE, SUIT, SUIT_SHOWN, Scene

TILE = 128
_CELLS = np.arange(TILE // CELL)
# The columns of a crop's label.
LABEL_GLYPH, LABEL_PRESENCE, LABEL_SUIT, LABEL_HIDDEN = range(4)
LABEL_POSE = slice(4, 8)


def _shuffled(scenes: Sequence[Scene], rng: np.random.Generator) -> Iterator[Scene]:
    while True:
        for place in rng.permutation(len(scenes)):
            yield scenes[place]


def _tile(scene: Scene, pixels: Pixels, rng: np.random.Generator) -> tuple[Pixels, Pixels]:
    """A tile, and its target: the finder's cell values, then the weights of the heat and of the pose."""
    luck = rng.random()  # a pyramid also shows the finder cards that are far too large or too small
    low, high = (7.5, 15) if luck < 0.88 else (22, 60) if luck < 0.97 else (3.5, 5)
    scale = math.exp(rng.uniform(math.log(low), math.log(high))) / scene.rank_height
    indices = scene.truth[scene.truth[:, GLYPH] != NO_INDEX].copy()
    reach = min(round(TILE / scale), len(pixels))
    corner = rng.integers(len(pixels) - reach + 1, size=2)
    if len(indices) and rng.random() < 0.6:
        near = indices[rng.integers(len(indices)), :2] - rng.uniform(0.15, 0.85, 2) * reach
        corner = np.clip(near, 0, len(pixels) - reach).astype(int)
    tile = shrunk(pixels[corner[1] : corner[1] + reach, corner[0] : corner[0] + reach], min(scale, TILE / reach))
    scale, spare = len(tile) / reach, TILE - len(tile)
    if scale * scene.rank_height > 6 and len(tile) > TILE - 8:
        tile, scale, spare = cv2.resize(tile, (TILE, TILE)) if spare else tile, TILE / reach, 0
    tile = cv2.copyMakeBorder(tile, 0, spare, 0, spare, cv2.BORDER_REPLICATE)
    indices[:, :2] = (indices[:, :2] - corner + 0.5) * scale
    indices[:, SIZE] *= scale
    if rng.random() < 0.5:
        tile = cv2.rotate(tile, cv2.ROTATE_90_CLOCKWISE)
        indices[:, :3] = np.stack([TILE - indices[:, 1], indices[:, 0], indices[:, 2] + np.pi / 2], 1)
    return finder_input(tile), _cell_targets(indices)


def _cell_targets(indices: Pixels) -> Pixels:
    target = np.zeros((CELL_VALUES + 2, len(_CELLS), len(_CELLS)), np.float32)
    heat, heat_weight, pose_weight = target[0], target[-2], target[-1]
    heat_weight[:] = 1
    for x, y, angle, size, _, _, shown, _ in indices.tolist():
        if shown < 0.45 or not (5.5 < size < 21 and -6 < x < TILE + 6 and -6 < y < TILE + 6):
            continue
        right, down = x / CELL - 0.5 - _CELLS[None], y / CELL - 0.5 - _CELLS[:, None]
        distance = right**2 + down**2
        heat_weight *= 1 - np.exp(-((distance / 2.2) ** 2))
        if shown > 0.75 and 6.8 < size < 17 and min(x, y, TILE - x, TILE - y) > 4:
            rows, columns = np.nonzero(distance < 1.4)
            heat[int(y / CELL), int(x / CELL)] = 1
            pose_weight[rows, columns] = np.exp(-distance[rows, columns])
            target[1, rows, columns], target[2, rows, columns] = right[0, columns], down[rows, 0]
            turn = math.sin(angle), math.cos(angle), math.sin(2 * angle), math.cos(2 * angle)
            target[3:CELL_VALUES, rows, columns] = np.array([math.log(size / FINDER_RANK), *turn])[:, None]
    return target


def finder_batches(scenes: Sequence[Scene], rng: np.random.Generator, size: int) -> Iterator[tuple[Pixels, Pixels]]:
    stream = _shuffled(scenes, rng)
    while True:
        tiles = [_tile(scene, scene.pixels(), rng) for scene, _ in zip(stream, range(size), strict=False)]
        yield np.stack([tile for tile, _ in tiles]), np.stack([target for _, target in tiles])


def label_poses(truth: Pixels, poses: Pixels) -> tuple[Pixels, Pixels]:
    """Each pose's label, and whether the pose is clearly on an index or clearly off all of them."""
    labels = np.zeros((len(poses), 8), np.float32)
    labels[:, LABEL_GLYPH] = NO_INDEX
    indices = truth[truth[:, GLYPH] != NO_INDEX]
    if not len(indices):
        return labels, np.ones(len(poses), bool)
    # An index that lies over another is the one that is meant, even when the buried one is a little nearer.
    buried = (1 - indices[:, RANK_SHOWN]) * indices[:, SIZE] * 0.6
    nearest = indices[(np.linalg.norm(poses[:, None, :2] - indices[None, :, :2], axis=2) + buried).argmin(1)]
    errors = corrections_to(poses, nearest)
    miss = np.max([np.hypot(*errors[:, :2].T) / 0.42, np.abs(errors[:, 2]) / 0.6, np.abs(errors[:, 3]) / 0.42], axis=0)
    on = miss < 1
    presence = np.clip((nearest[:, RANK_SHOWN] - 0.5) / 0.35, 0, 1)
    hidden = np.clip((0.6 - nearest[:, SUIT_SHOWN]) / 0.3, 0, 1)
    labels[on] = np.column_stack([nearest[:, GLYPH], presence, nearest[:, SUIT], hidden, errors])[on]
    return labels, on | (miss > 1.6)


def _poses_to_learn(scene: Scene, side: int, rng: np.random.Generator) -> Pixels:
    truth = scene.truth
    is_index = truth[:, GLYPH] != NO_INDEX
    whole = truth[:, RANK_SHOWN] > 0.7
    indices = truth[is_index & (rng.random(len(truth)) < np.where(whole, 1, 0.35)), :4]
    spread = rng.choice([0.35, 0.7, 1.3], (len(indices), 1)) * (0.11, 0.11, 0.14, 0.11)
    decoys = rng.permutation(truth[~is_index & whole, :4])[:1]
    decoys = corrected(decoys, rng.normal(0, (0.15, 0.15, 0.3, 0.35), decoys.shape))
    wrong_way = rng.permutation(indices)[: int(rng.random() < 0.6)].copy()
    wrong_way[:, 2] += rng.choice([np.pi, np.pi, np.pi / 2, -np.pi / 2]) + rng.normal(0, 0.15)
    anywhere = np.array([[*rng.uniform(0, side, 2), rng.uniform(0, 6.3), rng.uniform(9, 30)]])
    poses = [corrected(indices, rng.normal(0, spread)), decoys, wrong_way, anywhere[: int(rng.random() < 0.5)]]
    if scene.proposals is not None:
        mined = rng.permutation(scene.proposals)[:4]
        poses.append(corrected(mined, rng.normal(0, 0.04, mined.shape)))
    return np.concatenate(poses)


def classifier_batches(
    scenes: Sequence[Scene], rng: np.random.Generator, size: int, *, grey: bool = False
) -> Iterator[tuple[Pixels, Pixels]]:
    """With `grey`, only indices, and with no colour."""
    stream = _shuffled(scenes, rng)
    while True:
        crops, labels = [], []
        for scene, _ in zip(stream, range(1000), strict=False):
            pixels = scene.pixels()
            poses = _poses_to_learn(scene, len(pixels), rng)
            label, clear = label_poses(scene.truth, poses)
            if grey:
                pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
                clear &= label[:, LABEL_PRESENCE] > 0
            crops.append(cut_crops(pixels, poses[clear]))
            labels.append(label[clear])
        all_crops, all_labels = np.concatenate(crops), np.concatenate(labels)
        order = rng.permutation(len(all_crops))
        for chosen in order[: len(order) // size * size].reshape(-1, size):
            yield classifier_input(all_crops[chosen]), all_labels[chosen]
