"""Puts ink on paper: glyphs, suit shapes and lines of lettering."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.materials import GLYPH_HEIGHT, Materials

T = TypeVar("T")
Colour = tuple[float, ...]


def pick(rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def any_colour(rng: np.random.Generator, low: float = 0, high: float = 255) -> Colour:
    return tuple(rng.uniform(low, high, 3).tolist())


def resized(picture: Pixels, width: float, height: float) -> Pixels:
    """Like an area resize, but much faster: halved while it can be, then interpolated."""
    size = max(round(width), 1), max(round(height), 1)
    while picture.shape[1] > 1.6 * size[0] and picture.shape[0] > 1.6 * size[1]:
        picture = cv2.resize(picture, (max(picture.shape[1] // 2, size[0]), max(picture.shape[0] // 2, size[1])))
    return cv2.resize(picture, size)


def stamp(paper: Pixels, mask: Pixels, x: float, y: float, ink: Colour) -> None:
    """Prints the mask with its centre at x, y."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    target = paper[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if target.size:
        cover = mask[max(-top, 0) :, max(-left, 0) :][: target.shape[0], : target.shape[1]]
        cover = cv2.cvtColor(cover, cv2.COLOR_GRAY2BGR)
        target[:] = cv2.add(
            cv2.multiply(target, cv2.bitwise_not(cover), scale=1 / 255), cv2.transform(cover, np.diag(ink) / 255)
        )


def glyph_mask(field: Pixels, height: float, aspect: float | None = None, bolder: float = 0) -> Pixels:
    """A glyph `height` px high without its margins. `bolder` runs from -1 to 1."""
    grow = bolder * (min(12.0, 0.3 * field.max()) if bolder < 0 else max(2.0, 14 - 0.2 * field.max()))
    mask = np.clip((field + np.float32(grow + 4)) * 32, 0, 255).astype(np.uint8)
    scale = height / GLYPH_HEIGHT
    width = field.shape[1] * (scale if aspect is None else aspect * height / (field.shape[1] - 8))
    return resized(mask, width, field.shape[0] * scale)


def letter(paper: Pixels, materials: Materials, rng: np.random.Generator, *, at: Colour, ink: Colour) -> None:
    """A line of random lettering. `at` is its left, middle, height and right."""
    fonts = materials.glyph_sets[0][0]
    characters, font = list(fonts), rng.random()
    x, y, height, right = at
    while x < right:
        fields = fonts[pick(rng, characters)]
        mask = glyph_mask(fields[int(font * len(fields))], height)
        stamp(paper, mask, x + mask.shape[1] / 2, y, ink)
        x += mask.shape[1] + (height * 0.5 if rng.random() < 0.15 else 0)


def doodle(paper: Pixels, rng: np.random.Generator, size: float, ink: Colour, count: int) -> None:
    """Curls, loops and scratches of about a rank's size, as in a King's hair, on a fancy ace or on a worn table."""
    along = np.linspace(0, 1, 24)
    weight = max(1, round(size * rng.uniform(0.04, 0.13)))
    lines = []
    for _ in range(count):
        bend, curl = rng.normal(0, (3, 7)) * pick(rng, (0.05, 1, 1, 1))
        heading = rng.uniform(0, 6.3) + bend * along + curl * along**3
        steps = np.stack([np.cos(heading), np.sin(heading)], 1) * size * rng.uniform(0.03, 0.16)
        lines.append(((steps.cumsum(0) + rng.uniform(0, paper.shape[1::-1])) * 16).astype(np.int32))
    cv2.polylines(paper, lines, False, ink, weight, cv2.LINE_AA, 4)


def weather(paper: Pixels, rng: np.random.Generator, size: float) -> None:
    """Stains, creases or a faint printed ground."""
    blot = size * rng.uniform(0.15, 2)
    stains: Pixels = rng.normal(0, rng.uniform(4, 20), (int(len(paper) / blot) + 2, int(paper.shape[1] / blot) + 2))
    stains = cv2.resize(np.abs(stains).astype(np.uint8), paper.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    paper[:] = cv2.subtract(paper, cv2.merge([stains, stains, stains // 2]))
    doodle(paper, rng, size, (rng.uniform(150, 230),) * 3, int(rng.integers(25)))
