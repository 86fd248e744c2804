"""A player's trunk and head from above, facing left, as premultiplied BGRA."""

import random
from functools import lru_cache

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.arms import Arm
from vision.simulator.pen import Colour, Pen, mottle, shaded

BODY_PX_PER_MM = 0.6
_WIDTH, _HEIGHT = 330, 330
FRONT_PX = complex(6, _HEIGHT / 2)  # the foremost point
_HAIR: tuple[Colour, ...] = ((24, 22, 24), (30, 42, 66), (44, 74, 120), (104, 164, 200), (168, 170, 174), (38, 76, 160))


@lru_cache(maxsize=10)
def draw_body(arm: Arm, head: bool) -> Pixels:
    """The owner of an arm: shoulders in the cloth of its sleeve, and with `head`, a head bowed in front of them."""
    rng = np.random.default_rng(round(sum(arm.skin) + arm.size * 1000))
    cloth = _canvas(arm.sleeve)
    if arm.striped:
        for x in range(20, 560, 38):
            cloth.line([x - 280j, x - 14, x + 280j], tuple(255 - 0.8 * channel for channel in arm.sleeve), 12)
    folds = 1 + 0.06 * mottle(rng, _WIDTH, _HEIGHT, 45, 14) + 0.015 * mottle(rng, _WIDTH, _HEIGHT, 2)
    sprite = _dome(cloth.canvas * folds[..., None], 340 if head else 170, 170, 250)
    if head:
        nose = _dome(_canvas(arm.skin).canvas, 30, 28, 18)
        for part in (nose, _dome(_scalp(arm, rng), 128, 116, 96)):
            sprite = part + sprite * (1 - part[..., 3:] / 255)
    return cv2.convertScaleAbs(sprite)


def _canvas(colour: Colour) -> Pen:
    return Pen(np.full((_HEIGHT, _WIDTH, 3), colour, np.uint8), FRONT_PX, BODY_PX_PER_MM)


def _scalp(arm: Arm, seeds: np.random.Generator) -> Pixels:
    rng = random.Random(int(seeds.integers(2**32)))
    pen, hair, crown = _canvas(arm.skin), rng.choice(_HAIR), complex(165, rng.uniform(-25, 25))
    pen.disc(160, 125, hair)
    for _ in range(500):
        way = complex(rng.gauss(0, 1), rng.gauss(0, 1))
        way, start = way / abs(way), rng.uniform(0, 90)
        pen.line([crown + way * start, crown + way * (start + 45 + 8j)], shaded(hair, rng.uniform(0.6, 1.35)), 2)
    if rng.random() < 0.2:
        pen.disc(115, 72, arm.skin)  # bald on top
    return pen.canvas


def _dome(colours: Pixels, centre: float, along: float, across: float) -> Pixels:
    """An ellipse cut from `colours` and shaded as if round. Sizes are millimetres."""
    rows, columns = np.indices((_HEIGHT, _WIDTH), np.float32)
    x, y = (columns - FRONT_PX.real) / BODY_PX_PER_MM - centre, (rows - FRONT_PX.imag) / BODY_PX_PER_MM
    radius = np.hypot(x / along, y / across)
    cover = np.clip((1 - radius) * min(along, across) * BODY_PX_PER_MM, 0, 1)
    light = 0.55 + 0.45 * np.sqrt(np.maximum(1 - radius**2, 0))
    return np.dstack([colours * (light * cover)[..., None], cover * 255])
