"""Points and directions are complex numbers, x + iy with y downward. Bearings go clockwise from the top."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import atan2, cos, degrees, radians, sin
from typing import Any, TypeAlias, TypeVar

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader import Index, Pose

Points: TypeAlias = Pixels  # complex
Mapping2D: TypeAlias = Callable[[Points], Points]
FEW = 12  # points
_NEVER_ZERO = 1e-100
Place = TypeVar("Place", complex, Points)
Posed = TypeVar("Posed", Index, Pose)


def heading(degrees: float) -> complex:
    return complex(sin(radians(degrees)), -cos(radians(degrees)))


def bearing(direction: complex) -> float:
    return degrees(atan2(direction.real, -direction.imag)) % 360


class Homography:
    """It takes one point as well as an array of them."""

    def __init__(self, matrix: Pixels) -> None:
        (a, b, c), (d, e, f), self._depth = matrix.tolist()
        self._across, self._down, self._origin = complex(a, d), complex(b, e), complex(c, f)

    def __call__(self, points: Place) -> Place:
        x, y, (g, h, i) = points.real, points.imag, self._depth
        return (self._across * x + self._down * y + self._origin) / (g * x + h * y + i + _NEVER_ZERO)  # type: ignore[no-any-return]


def applied(mapping: Callable[[Any], Any], points: Place) -> Place:
    """For a `mapping` that takes either."""
    if not isinstance(points, np.ndarray) or points.size > FEW:
        return mapping(points)  # type: ignore[no-any-return]
    # NumPy takes longer to set out than Python does to finish.
    return np.array([mapping(point) for point in points.ravel().tolist()], complex).reshape(points.shape)


def transformed(homography: Pixels, points: Place) -> Place:
    return applied(Homography(homography), points)


def inverse(homography: Pixels) -> Pixels:
    return cv2.invert(homography)[1]  # several times faster than NumPy's


def as_pairs(points: Points) -> Pixels:
    """As OpenCV takes them."""
    return np.array(points, np.complex64, order="C")[..., None].view(np.float32)


def as_points(pairs: Pixels) -> Points:
    return np.asarray(pairs.reshape(-1, 2) @ (1, 1j))


def strokes_of(poses: Sequence[Index | Pose]) -> Points:
    """The foot and the head of each rank. Unlike an angle and a size, these go through any mapping."""
    rows = [(complex(pose.x, pose.y), heading(pose.angle) * pose.size / 2) for pose in poses]
    return np.array([(at - up, at + up) for at, up in rows], complex).reshape(-1, 2)


def mapped(mapping: Mapping2D, poses: Sequence[Posed]) -> list[Posed]:
    moved = []
    for pose, (foot, head) in zip(poses, mapping(strokes_of(poses)).tolist(), strict=True):
        at, up = (foot + head) / 2, head - foot
        if isinstance(pose, Index):
            moved.append(replace(pose, x=at.real, y=at.imag, angle=bearing(up), size=abs(up)))
        else:
            moved.append(Pose(at.real, at.imag, bearing(up), abs(up)))
    return moved
