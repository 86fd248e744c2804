"""Light, folds and prints on skin and cloth."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.printing import pick

Shape = tuple[int, int]


def lit(rng: np.random.Generator, normals: Pixels, cloth: Pixels) -> Pixels:
    """From flat to strongly modelled, under one lamp, with 1 for full light."""
    shape, (across, down) = cloth.shape, rng.normal(0, pick(rng, (0.15, 0.3, 0.6)), 2).tolist()
    facing = cv2.transform(cv2.GaussianBlur(normals, (0, 0), rng.uniform(0.5, 1.3)), np.array([[across, down, 1]]))
    strength = pick(rng, (0.1, 0.3, 0.45, 0.6, 0.75, 0.85))
    mottle = waves(rng, shape, 6, 4) * rng.uniform(0, 0.05) + waves(rng, shape, 40, 30) * rng.uniform(0, 0.1)
    return np.asarray((1 - strength * (1 - np.clip(facing, 0, 1.2)) + mottle) * (1 - cloth * _folds(rng, shape)))


def print_of(rng: np.random.Generator, shape: Shape) -> Pixels:
    """The share of a cloth's second colour: none, stripes, checks, blots or a knit."""
    rows, columns = np.indices(shape, np.float32) * np.float32(rng.uniform(0.15, 0.9))
    edge, warp = rng.uniform(-0.2, 0.7), waves(rng, shape, 30, 30) * rng.uniform(0, 1.5)
    rings, lines = np.sin(columns + rows * rng.normal(0, 0.1) + warp) > edge, np.sin(rows + warp) > edge
    blots, knit = waves(rng, shape, *rng.uniform(3, 20, 2)) > edge, np.abs(waves(rng, shape, 2, 2)) / 6
    prints = (0 * rows,) * 7 + (rings, rings, lines, rings / 2 + lines / 2, blots, knit)
    return np.asarray(pick(rng, prints), np.float32)


def waves(rng: np.random.Generator, shape: Shape, across: float, down: float) -> Pixels:
    coarse = rng.standard_normal((int(shape[0] / down) + 2, int(shape[1] / across) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _folds(rng: np.random.Generator, shape: Shape) -> Pixels:
    """How much darker: soft billows, and creases where they cross zero."""
    billows = waves(rng, shape, *pick(rng, ((10, 40), (14, 24), (25, 25), (50, 14))))
    creases = np.exp(-((billows / rng.uniform(0.1, 0.4)) ** 2)) * pick(rng, (0, 0, 0.2, 0.45))
    return np.asarray(np.clip(creases + (billows + 1) * rng.uniform(0, 0.15), -0.1, 0.8))
