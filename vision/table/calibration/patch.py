"""A part of a frame as it would look from straight above, for the card reader."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.geometry import Points, as_pairs, inverse, transformed

MARGIN = 22.0  # mm, which an index at the rim needs around it
SQUARE_ENOUGH, EVEN_ENOUGH = 0.04, 0.08  # shear and keystone that the reader minds less than a resampling
SHARPER = 1.3  # than the frame, since the reader resamples once more
LARGEST_SIDE = 4000  # px; a patch that reaches for the horizon has no end


class Patch:
    def __init__(self, projection: Projection, points: Sequence[complex]) -> None:
        """It takes in these points of the table."""
        self._projection, pixels = projection, projection.view.pixels
        x, y = np.real(points), np.imag(points)
        width, height = np.ptp(x) + 2 * MARGIN, np.ptp(y) + 2 * MARGIN
        box = np.array([0, width, width + 1j * height, 1j * height])
        corners = projection.to_frame(box + complex(x.min() - MARGIN, y.min() - MARGIN))
        a, b, c, d = corners.tolist()
        right, down = (b - a + c - d) / (2 * width), (d - a + c - b) / (2 * height)
        similar, sheared = abs(right - 1j * down) / 2, abs(right + 1j * down) / 2
        if sheared < SQUARE_ENOUGH * similar and abs(a - b + c - d) < EVEN_ENOUGH * abs(c - a):
            limits = np.array(pixels.shape[1::-1])
            left, top = np.clip(as_pairs(corners).min(0), 0, limits - 1).astype(int).tolist()
            far, bottom = np.clip(as_pairs(corners).max(0), (left + 1, top + 1), limits).astype(int).tolist()
            self.pixels: Pixels = pixels[top:bottom, left:far]
            self.px_per_mm, self._to_frame = similar, np.array([[1.0, 0, left], [0, 1, top], [0, 0, 1]])
        else:
            self.px_per_mm = min(SHARPER * max(similar, sheared), LARGEST_SIDE / max(width, height))
            self._to_frame = cv2.getPerspectiveTransform(as_pairs(box * self.px_per_mm), as_pairs(corners))
            size = max(round(width * self.px_per_mm), 1), max(round(height * self.px_per_mm), 1)
            self.pixels = cv2.warpPerspective(
                pixels, self._to_frame, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
            )

    def to_table(self, points: Points) -> Points:
        return self._projection.from_frame(transformed(self._to_frame, points))

    def from_table(self, points: Points) -> Points:
        return transformed(inverse(self._to_frame), self._projection.to_frame(points))

    def mask_of(self, points: Sequence[complex]) -> Pixels:
        """The convex hull of these points of the table."""
        hull = cv2.convexHull(as_pairs(self.from_table(np.array(points)))).round().astype(np.int32)
        return cv2.fillConvexPoly(np.zeros(self.pixels.shape[:2], np.uint8), hull, (255,))

    def cut(self, mask: Pixels) -> Pixels:
        """The same part of a mask of the miniature."""
        matrix = inverse(self._projection.view.to_frame) @ self._to_frame
        return cv2.warpPerspective(mask, matrix, self.pixels.shape[1::-1], flags=cv2.WARP_INVERSE_MAP)
