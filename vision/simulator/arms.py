"""A player's arm from above: a rounded shape of capsules, lit from one side, with a sleeve and perhaps a ring."""

import random
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import pairwise

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.geometry import spin
from vision.simulator.pen import Colour, Pen, mottle, shaded

SKIN_TONES: tuple[Colour, ...] = (
    (192, 208, 242),
    (160, 186, 230),
    (128, 168, 214),
    (100, 140, 192),
    (76, 112, 162),
    (56, 84, 128),
    (42, 60, 94),
    (32, 42, 64),
)
_CLOTH: tuple[Colour, ...] = (
    (232, 234, 235),
    (40, 38, 38),
    (112, 66, 38),
    (52, 48, 172),
    (66, 110, 48),
    (140, 138, 136),
    (70, 176, 214),
    (170, 140, 222),
    (84, 122, 160),
)

# The picture runs from the fingertips on the left to beyond the shoulder on the right.
ARM_PX_PER_MM = 0.8
_WIDTH, _HEIGHT = 1040, 200
GRIP_PX = complex(40, 100)  # where the fingertips meet a card
ELBOW_PX = GRIP_PX + (440 - 34j) * ARM_PX_PER_MM


class Grip(Enum):
    OPEN = "open"
    HOLDING = "holding"
    POINTING = "pointing"


@dataclass(frozen=True)
class Arm:
    skin: Colour = SKIN_TONES[2]
    sleeve: Colour = _CLOTH[2]
    cuff: float = 215.0  # mm from the fingertips to the sleeve
    striped: bool = False
    ring: bool = False
    watch: bool = False
    size: float = 1.0  # a child's is 0.8
    left_handed: bool = False

    @classmethod
    def random(cls, rng: random.Random) -> "Arm":
        return cls(
            skin=rng.choice(SKIN_TONES),
            sleeve=rng.choice(_CLOTH),
            cuff=rng.choice([185, 215, 300, 520]),
            striped=rng.random() < 0.3,
            ring=rng.random() < 0.4,
            watch=rng.random() < 0.3,
            size=rng.uniform(0.82, 1.06),
            left_handed=rng.random() < 0.15,
        )


# Index to little finger: the knuckle, and the radius there.
_KNUCKLES = ((68 + 14j, 10.0), (66 - 5j, 10.2), (70 - 23j, 9.6), (79 - 39j, 8.6))
# For each grip, the length seen from above and the splay of each finger, then the tip of the thumb.
_FINGERS: dict[Grip, tuple[tuple[tuple[float, float], ...], complex]] = {
    Grip.OPEN: (((80, -8), (88, 0), (81, 7), (63, 17)), 58 + 66j),
    Grip.HOLDING: (((68, 5), (69, 4), (54, 3), (38, 6)), 30 + 32j),
    Grip.POINTING: (((84, 8), (22, 0), (19, 0), (15, 0)), 58 + 33j),
}


def _add_limb(height: Pixels, joints: list[tuple[complex, float]], flatness: float = 1.0, base: float = 0.0) -> None:
    """Raise `height` by a chain of tapering capsules, given as (centre, radius)."""
    for (start, thick), (end, thin) in pairwise(joints):
        ends = [GRIP_PX + point * ARM_PX_PER_MM for point in (start, end)]
        reach = max(thick, thin) * ARM_PX_PER_MM + 2
        left, right = max(0, int(min(p.real for p in ends) - reach)), int(max(p.real for p in ends) + reach)
        top, bottom = max(0, int(min(p.imag for p in ends) - reach)), int(max(p.imag for p in ends) + reach)
        patch = height[top:bottom, left:right]
        rows, columns = np.indices(patch.shape, np.float32)
        offset = (columns + 1j * rows + (complex(left, top) - ends[0])) / ARM_PX_PER_MM
        along = np.clip((offset / (end - start)).real, 0, 1)
        depth = (thick + (thin - thick) * along) ** 2 - np.abs(offset - along * (end - start)) ** 2
        np.maximum(patch, np.sqrt(np.maximum(depth, 0)) * flatness + base * (depth > 0), out=patch)


@lru_cache(maxsize=24)
def draw_arm(arm: Arm, grip: Grip) -> Pixels:
    """A right arm reaching to the left, as premultiplied BGRA."""
    height = np.zeros((_HEIGHT, _WIDTH), np.float32)
    pen = Pen(np.zeros((_HEIGHT, _WIDTH, 3), np.uint8), GRIP_PX, ARM_PX_PER_MM)
    pen.fill([-60 - 130j, 1300 - 130j, 1300 + 130j, -60 + 130j], arm.skin)
    _draw_hand(height, pen, arm, grip)
    _draw_forearm(height, pen, arm)
    rng = np.random.default_rng(round(sum(arm.sleeve)))
    cuff = round(GRIP_PX.real + arm.cuff * ARM_PX_PER_MM)
    cover = cv2.GaussianBlur((height > 0).astype(np.float32), (3, 3), 0.6)
    height[:, cuff:] += 1.3 * mottle(rng, _WIDTH - cuff, _HEIGHT, 15, 55)  # creases
    smooth = cv2.GaussianBlur(height, (0, 0), 1.5)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *axis, scale=ARM_PX_PER_MM / 8) for axis in ((1, 0), (0, 1)))
    facing = (1 + 0.25 * across + 0.3 * down) / np.sqrt(1 + across**2 + down**2)
    light = (0.42 + 0.58 * facing + 0.012 * mottle(rng, _WIDTH, _HEIGHT, 4)) * cover
    planes = [channel * light for channel in cv2.split(pen.canvas)] + [cover * 255]
    sprite: Pixels = cv2.merge([cv2.convertScaleAbs(plane) for plane in planes])
    return sprite


@lru_cache(maxsize=16)
def draw_jointed_arm(arm: Arm, grip: Grip) -> tuple[Pixels, Pixels]:
    """The arm as a forearm and an upper arm, each rounded off at the elbow so that they can turn about it."""
    rows, columns = np.indices((_HEIGHT, _WIDTH))
    radius = (49 if arm.cuff < 440 else 41) * ARM_PX_PER_MM
    joint = np.clip(radius - np.abs(columns + 1j * rows - ELBOW_PX), 0, 1)
    forearm, upper = (
        cv2.convertScaleAbs(draw_arm(arm, grip) * np.maximum(joint, side, dtype=np.float32)[..., None])
        for side in (columns <= ELBOW_PX.real, columns >= ELBOW_PX.real)
    )
    return forearm[:, : round(ELBOW_PX.real + radius) + 3].copy(), upper


def _draw_hand(height: Pixels, pen: Pen, arm: Arm, grip: Grip) -> None:
    fingers, thumb = _FINGERS[grip]
    nail = tuple(0.65 * skin + 0.35 * pink for skin, pink in zip(arm.skin, (200, 200, 240), strict=True))
    for number, ((knuckle, radius), (length, splay)) in enumerate(zip(_KNUCKLES, fingers, strict=True)):
        out = -spin(splay)
        middle, tip = knuckle + out * length * 0.5, knuckle + out * length
        _add_limb(height, [(knuckle, radius), (middle, radius * 0.94), (tip, radius * 0.76)], base=3)
        _add_limb(height, [(knuckle, radius + 1.5), (160 + knuckle.imag * 0.3j - 4j, 19)], 0.45, 9)
        if length > 50:
            pen.line([tip + out * 1.5, tip - out * 4], nail, 9)
            pen.line([middle + out * 5j, middle - out * 5j], shaded(arm.skin, 0.87), 2)
        if arm.ring and number == 2:
            band = knuckle + out * min(20, length * 0.7)
            pen.line([band + out * 8j, band - out * 8j], (90, 200, 240), 5)
    _add_limb(height, [(92 - 11j, 33), (128 - 7j, 35), (168 - 6j, 27)], 0.5, 3)
    _add_limb(height, [(150 + 8j, 20), ((128 + 40j) * 0.6 + thumb * 0.4, 13), (thumb, 9)], 0.7)
    pen.line([thumb, thumb + 4], nail, 9)


def _draw_forearm(height: Pixels, pen: Pen, arm: Arm) -> None:
    joints = [(168 - 6j, 27.0), (205 - 8j, 27.5), (350 - 26j, 40.0), (440 - 34j, 41.0), (760, 52.0), (1300, 66.0)]
    _add_limb(height, joints, 0.6)
    if arm.watch:
        pen.line([192 - 45j, 192 + 30j], (40, 44, 52), 18)
        pen.disc(192 - 7j, 17, (190, 190, 188))
        pen.disc(192 - 7j, 14, (60, 48, 40))
    sleeve = np.zeros_like(height)
    _add_limb(sleeve, [(centre, radius + 8) for centre, radius in joints], 0.6)
    cuff = round(GRIP_PX.real + arm.cuff * ARM_PX_PER_MM)
    height[:, cuff:] = sleeve[:, cuff:]
    pen.canvas[:, cuff:] = arm.sleeve
    pen.canvas[:, cuff : cuff + 16] = shaded(arm.sleeve, 0.85)
    if arm.striped:
        for x in range(round(arm.cuff) + 45, 1300, 38):
            pen.line([x - 130j, x - 8 - 20j, x + 130j], tuple(255 - 0.8 * channel for channel in arm.sleeve), 12)
