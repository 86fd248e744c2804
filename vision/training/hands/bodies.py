"""Shoulders and heads from above, in the same four planes as a limb."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.hands.shading import lit, print_of, waves
from vision.training.printing import pick

PX_PER_MM = 0.4


def draw_torso(rng: np.random.Generator) -> Pixels:
    normals, inside, _ = _dome(rng, 300, rng.uniform(170, 300), rng.uniform(130, 290))
    light, trim = lit(rng, normals, inside) * inside, print_of(rng, inside.shape)
    return _merged(0 * light, (1 - trim) * light, trim * light, inside)


def draw_head(rng: np.random.Generator) -> Pixels:
    """Its second plane is hair, or a cap. It faces left, and may show its brow or be bald."""
    width = rng.uniform(75, 135)
    normals, inside, at = _dome(rng, 150, width * rng.uniform(1, 1.35), width)
    strands = waves(rng, inside.shape, *pick(rng, ((40, 1.5), (20, 2), (2, 30), (3, 3), (1.5, 1.5))))
    if rng.random() < 0.5:  # from the crown outward
        crown = tuple(rng.uniform(45, 105, 2).tolist())
        strands = cv2.warpPolar(waves(rng, (256, 64), 30, 1.5), (150, 150), crown, 160, cv2.WARP_INVERSE_MAP)
    light = lit(rng, normals, 0 * inside) * inside
    hair = at.real + 0.15 * waves(rng, inside.shape, 20, 12) > pick(rng, (-9, -9, -9, -9, -0.7, -0.4, 0, 9))
    gloss = np.maximum(np.nan_to_num(strands).clip(-3, 3) * rng.uniform(0.03, 0.3) + 0.9, 0.1)
    return _merged(~hair * light, hair * light * gloss, 0 * light, inside)


def _dome(rng: np.random.Generator, side: int, length: float, width: float) -> tuple[Pixels, Pixels, Pixels]:
    """Normals, a mask and each pixel's place on the unit disc, for an uneven ellipse of these half axes."""
    rows, columns = (np.indices((side, side), np.float32) - side / 2) / PX_PER_MM
    at = columns / length + 1j * rows / width
    at *= 1 + waves(rng, (side, side), side / 5, side / 5) * pick(rng, (0, 0.02, 0.05, 0.08))
    height = np.sqrt(np.maximum(1 - np.abs(at) ** 2, 0))
    return np.dstack([at.real, at.imag, height]).astype(np.float32), height > 0, at


def _merged(skin: Pixels, cloth: Pixels, trim: Pixels, inside: Pixels) -> Pixels:
    planes = [cv2.convertScaleAbs(plane * 200.0) for plane in (skin, cloth, trim, inside * 1.275)]
    return cv2.GaussianBlur(cv2.merge(planes), (3, 3), 0.6)
