"""The small copy of a frame in which people and change are watched, and the few things that are done to it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, reduce

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands.planes import LOGARITHM
from vision.table.geometry import Points, as_points

SHORT_SIDE = 216
ANTIALIAS = 0.44  # a standard deviation, in its pixels
USUAL_PX_PER_MM = 0.3  # when the table fills the picture


def size_of(pixels: Pixels) -> tuple[int, int]:
    height, width = pixels.shape[:2]
    shrink = min(height, width) / SHORT_SIDE
    return round(width / shrink), round(height / shrink)


def halved(pixels: Pixels) -> Pixels:
    """Averaged down to under twice the miniature, in steps of two, which OpenCV does several times faster."""
    height, width = pixels.shape[:2]
    if min(height, width) >= 4 * SHORT_SIDE:  # fetching a whole frame from memory costs more than all the rest
        pixels = cv2.resize(pixels[::2], (width // 2, height // 4), interpolation=cv2.INTER_LINEAR)
        pixels = cv2.resize(pixels, (width // 4, height // 4), interpolation=cv2.INTER_LINEAR)
    while min(pixels.shape[:2]) >= 2 * SHORT_SIDE:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    # Detail finer than the miniature would alias, and shimmer like motion whenever the camera sways.
    return cv2.GaussianBlur(pixels, (3, 3), ANTIALIAS * min(pixels.shape[:2]) / SHORT_SIDE)


def logarithm(picture: Pixels) -> Pixels:
    return cv2.LUT(picture, LOGARITHM)


def strongest(colours: Iterable[Pixels]) -> Pixels:
    """Of a picture's planes, which are worth keeping apart: parting them costs more than all else here."""
    return reduce(cv2.max, colours)


def contrast(colours: Iterable[Pixels]) -> Pixels:
    return strongest(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, disc(1)) for each in colours)


@cache
def disc(radius: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE if radius > 1 else cv2.MORPH_RECT, (2 * radius + 1,) * 2)


def grown(mask: Pixels, radius: int) -> Pixels:
    return cv2.dilate(mask, disc(max(radius, 1)))


def union(masks: Iterable[Pixels]) -> Pixels:
    return reduce(cv2.bitwise_or, masks)


def overlap(one: Pixels, other: Pixels) -> int:
    return cv2.countNonZero(cv2.bitwise_and(one, other))


def window_at(point: complex, reach: int) -> tuple[slice, ...]:
    x, y = round(point.real), round(point.imag)
    return slice(max(y - reach, 0), max(y + reach + 1, 0)), slice(max(x - reach, 0), max(x + reach + 1, 0))


def window_around(mask: Pixels, margin: int = 0) -> tuple[slice, slice] | None:
    """None if the mask is empty."""
    x, y, wide, high = cv2.boundingRect(mask)
    return np.s_[max(y - margin, 0) : y + high + margin, max(x - margin, 0) : x + wide + margin] if wide else None


def is_near(mask: Pixels, point: complex, reach: int = 0) -> bool:
    x, y = round(point.real), round(point.imag)
    if 0 <= y < len(mask) and 0 <= x < mask.shape[1] and mask.item(y, x):  # as it mostly is, at a tenth of the cost
        return True
    return bool(reach and np.count_nonzero(mask[window_at(point, reach)]))


def polygons_of(mask: Pixels) -> list[Points]:
    """A part with a hole in it is cut in two through the hole, as a polygon can have none."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [each for each, place in zip(contours, nesting[0] if contours else (), strict=True) if place[3] >= 0]
    if large := [cv2.boundingRect(hole) for hole in holes if cv2.contourArea(hole) > 50]:
        cut = mask.copy()
        cut[[top + height // 2 for _, top, _, height in large]] = 0
        mask = cut
    outer = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [as_points(cv2.approxPolyDP(each, 0.7, True)) for each in outer if len(each) > 2]
