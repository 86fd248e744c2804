"""The small copy of a frame in which change is watched, and the few things that are done to its colours."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from vision.frames import Pixels

SHORT_SIDE = 216  # about 3.3 mm a pixel when the table fills the picture
# Light multiplies, so it is compared in logarithms: 100 steps make a factor of e. The offset quietens dark noise.
_LOGARITHM = np.round(100 * np.log1p(np.arange(256) / 22)).astype(np.uint8)


def size_of(pixels: Pixels) -> tuple[int, int]:
    height, width = pixels.shape[:2]
    shrink = min(height, width) / SHORT_SIDE
    return round(width / shrink), round(height / shrink)


def miniature(pixels: Pixels) -> Pixels:
    """Averaged down in steps of two, which OpenCV does several times faster than any other factor."""
    size = size_of(pixels)
    while pixels.shape[1] >= 2 * size[0]:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)


def thumbnail(pixels: Pixels) -> Pixels:
    """Sampled, not averaged: just enough to tell that nothing at all has changed."""
    width, height = size_of(pixels)
    return cv2.blur(cv2.resize(pixels, (width // 2, height // 2), interpolation=cv2.INTER_LINEAR), (3, 3))


def logarithm(picture: Pixels) -> Pixels:
    return cv2.LUT(picture, _LOGARITHM)


def relit(picture: Pixels, gains: Pixels) -> Pixels:
    return cv2.multiply(picture, gains, dtype=cv2.CV_8U)


def gains_between(before: Pixels, after: Pixels) -> Pixels:
    """By how much each colour has brightened at each place. The median is over far more than an arm can cover."""
    height, width = before.shape[:2]
    old, new = (
        cv2.resize(each[::4, ::4], (width // 16, height // 16), interpolation=cv2.INTER_AREA)
        for each in (before, after)
    )
    steps = np.clip(np.log((new + np.float32(1)) / (old + np.float32(1))) * 50 + 128.5, 0, 255).astype(np.uint8)
    smooth = cv2.medianBlur(cv2.copyMakeBorder(steps, 3, 3, 3, 3, cv2.BORDER_REFLECT_101), 7)[3:-3, 3:-3]
    gains: Pixels = np.exp((smooth - np.float32(128)) / 50)
    return cv2.resize(cv2.blur(gains, (3, 3)), (width, height))


def strongest(picture: Pixels) -> Pixels:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def contrast(picture: Pixels) -> Pixels:
    return strongest(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, disc(1)))


@cache
def disc(radius: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE if radius > 1 else cv2.MORPH_RECT, (2 * radius + 1,) * 2)


def grown(mask: Pixels, radius: int) -> Pixels:
    return cv2.dilate(mask, disc(max(radius, 1)))


def overlap(one: Pixels, other: Pixels) -> int:
    return cv2.countNonZero(cv2.bitwise_and(one, other))
