"""A picture of the piles alone, as each last lay at rest. Hands and faces never get into it."""

from __future__ import annotations

import cv2
import numpy as np

from vision.frames import Pixels

BLANK = 60


class Keepsake:
    def __init__(self, pixels: Pixels) -> None:
        self.picture: Pixels = np.full_like(pixels, BLANK)

    def keep(self, pixels: Pixels, region: Pixels) -> None:
        """Copy in the part of a frame that `region`, a mask of the miniature, covers."""
        small, large = self._windows(region)
        if (part := pixels[large]).size:
            mask = cv2.resize(region[small], (part.shape[1], part.shape[0]), interpolation=cv2.INTER_NEAREST)
            self.picture[large] = cv2.copyTo(part, mask, self.picture[large].copy())

    def crop(self, region: Pixels) -> Pixels | None:
        part = self.picture[self._windows(region)[1]]
        return part.copy() if part.size else None

    def _windows(self, region: Pixels) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        x, y, width, height = cv2.boundingRect(region)
        shrink = self.picture.shape[1] / region.shape[1]
        left, top, right, bottom = (round(edge * shrink) for edge in (x, y, x + width, y + height))
        return np.s_[y : y + height, x : x + width], np.s_[top:bottom, left:right]
