"""Between pixels and millimetres on the table."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.geometry import Homography, Place, applied, inverse, transformed
from vision.table.registration import View


@dataclass(frozen=True)
class Plane:
    """A pinhole camera with one coefficient of radial distortion. Its pixels are those of the view it was found in."""

    middle: complex  # of the picture
    origin: complex  # the pixel that the table's millimetres are counted from
    mirrored: bool
    px_per_mm: float  # at the origin
    tilt: complex = 0j  # radians off the vertical, about the picture's two axes
    focal: float = 1.7  # in half diagonals of the picture
    lens: float = 0.0  # below zero for a barrel

    def to_table(self, points: Place) -> Place:
        return self._rectify(self._undistorted(points))

    def to_picture(self, points: Place) -> Place:
        straight = self._project(points)
        bent = straight * 2 / (1 + _at_least(0, 1 - 4 * self.lens * abs(straight) ** 2) ** 0.5)
        return bent * abs(self.middle) + self.middle  # type: ignore[no-any-return]

    def _undistorted(self, points: Place) -> Place:
        bent = (points - self.middle) / abs(self.middle)
        return bent / _at_least(0.1, 1 + self.lens * abs(bent) ** 2)  # type: ignore[no-any-return]

    @cached_property
    def _matrix(self) -> Pixels:
        level = cv2.Rodrigues(np.array([self.tilt.real, self.tilt.imag, 0]))[0] @ np.diag([1, 1, self.focal])
        at, right, down = transformed(level, self._undistorted(self.origin + np.array([0, 1, 1j]))).tolist()
        scale = 1 / (self.px_per_mm * abs(((right - at).conjugate() * (down - at)).imag) ** 0.5)
        shift = np.array([[scale, 0, -scale * at.real], [0, scale, -scale * at.imag], [0, 0, 1]])
        return np.asarray(np.diag([-1 if self.mirrored else 1, 1, 1]) @ shift @ level)

    @cached_property
    def _rectify(self) -> Homography:
        return Homography(self._matrix)

    @cached_property
    def _project(self) -> Homography:
        return Homography(inverse(self._matrix))


def _at_least(least: float, values: Any) -> Any:
    """For a number or an array."""
    return least + (values - least + abs(values - least)) / 2


class Projection:
    """A plane as one view shows it."""

    def __init__(self, plane: Plane, found_in: Pixels, view: View) -> None:
        """`found_in` is the homography of the view in which the plane was found."""
        self.plane, self.view = plane, view
        to_frame = view.from_reference @ inverse(found_in)
        to_miniature = inverse(view.to_frame) @ to_frame
        self._to_frame, self._from_frame = Homography(to_frame), Homography(inverse(to_frame))
        self._to_miniature, self._from_miniature = Homography(to_miniature), Homography(inverse(to_miniature))

    def shed(self) -> Projection:
        """Without the memory of the frame's pixels."""
        shed = copy(self)
        shed.view = self.view.shed()
        return shed

    def to_frame(self, points: Place) -> Place:
        return applied(lambda each: self._to_frame(self.plane.to_picture(each)), points)

    def from_frame(self, points: Place) -> Place:
        return applied(lambda each: self.plane.to_table(self._from_frame(each)), points)

    def to_miniature(self, points: Place) -> Place:
        return applied(lambda each: self._to_miniature(self.plane.to_picture(each)), points)

    def from_miniature(self, points: Place) -> Place:
        return applied(lambda each: self.plane.to_table(self._from_miniature(each)), points)

    @cached_property
    def miniature_scale(self) -> float:
        """Pixels for each millimetre, where the cards first lay."""
        here, right, down = (self.to_miniature(at) for at in (0j, 1 + 0j, 1j))
        return float(abs(right - here) + abs(down - here)) / 2
