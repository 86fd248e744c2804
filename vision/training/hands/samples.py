"""Batches of scenes, turned and mirrored, with what the net should say for each cell."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import planes
from vision.hands.planes import CELL, CLOSE_FINGERTIPS, CLOSE_STEP, close_planes_of, planes_of
from vision.training.hands.scenes import ELBOW_X, ELBOW_Y, SIDE, VISIBLE, CloseUp, Scene, X, Y

# After the net's own values, the weights of two of its lessons.
FINGERTIPS_WEIGHT, POSE_WEIGHT = planes.CELL_VALUES, planes.CELL_VALUES + 1
_ON, _NEAR = 0.72, 1.3  # cells from the fingertips; between the two, either answer will do
_CELLS = SIDE // CELL
_MIDDLES = np.add.outer(1j * (np.arange(_CELLS) + 0.5), np.arange(_CELLS) + 0.5)


def batches(scenes: Sequence[Scene], rng: np.random.Generator, size: int) -> Iterator[tuple[Pixels, Pixels]]:
    while True:
        chosen = [turned(scenes[number], rng) for number in rng.integers(len(scenes), size=size)]
        yield np.stack([planes_of(each.now, each.then) for each in chosen]), np.stack([*map(target_of, chosen)])


def close_batches(close_ups: Sequence[CloseUp], rng: np.random.Generator, size: int) -> Iterator[tuple[Pixels, Pixels]]:
    while True:
        inputs, targets = [], []
        for each in (close_ups[number] for number in rng.integers(len(close_ups), size=size)):
            now, then, correction = each.now, each.then, (each.fingers - CLOSE_FINGERTIPS) / CLOSE_STEP
            if rng.random() < 0.5:
                now, then, correction = cv2.flip(now, 0), cv2.flip(then, 0), correction.conjugate()
            tint = np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.05, 3))
            now, then = (cv2.transform(picture, np.diag(tint)) for picture in (now, then))
            inputs.append(close_planes_of(now, then, np.minimum(each.back * tint, 255)))
            targets.append((correction.real, correction.imag, each.holds_back))
        yield np.stack(inputs), np.array(targets, np.float32)


def target_of(scene: Scene) -> Pixels:
    target = np.zeros((POSE_WEIGHT + 1, _CELLS, _CELLS), np.float32)
    target[planes.ARM] = scene.arms.reshape(_CELLS, 2, _CELLS, 2).transpose(1, 3, 0, 2).reshape(4, _CELLS, _CELLS) / 255
    target[FINGERTIPS_WEIGHT], nearest = 1, np.full(_MIDDLES.shape, _NEAR)
    for hand in scene.hands[scene.hands[:, VISIBLE] > 0]:
        offsets = complex(hand[X], hand[Y]) / CELL - _MIDDLES
        own = np.abs(offsets) < nearest
        offsets, visible = offsets[own], hand[VISIBLE] == 1
        nearest[own] = distances = np.abs(offsets)
        target[planes.FINGERTIPS, own] = target[FINGERTIPS_WEIGHT, own] = (distances < _ON) & visible
        target[planes.PLACE, own] = offsets.real, offsets.imag
        target[planes.TO_ELBOW, own] = hand[[ELBOW_X, ELBOW_Y], None]
        target[POSE_WEIGHT, own] = np.where(distances < _ON, 1, 0.3) * visible
    return target


def turned(scene: Scene, rng: np.random.Generator) -> Scene:
    pictures, hands = [scene.now, scene.then, scene.arms], scene.hands.copy()
    swap, *flips = rng.random(3) < 0.5
    if swap:
        pictures = [cv2.transpose(picture) for picture in pictures]
        hands[:, [X, Y, ELBOW_X, ELBOW_Y]] = hands[:, [Y, X, ELBOW_Y, ELBOW_X]]
    for flip, code, place, way in zip(flips, (1, 0), (X, Y), (ELBOW_X, ELBOW_Y), strict=True):
        if flip:
            pictures = [cv2.flip(picture, code) for picture in pictures]
            hands[:, place], hands[:, way] = SIDE - hands[:, place], -hands[:, way]
    return Scene(pictures[0], pictures[1], pictures[2], hands)
