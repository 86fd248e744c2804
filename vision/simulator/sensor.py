"""Exposure and noise: the one pass over the whole picture that every frame pays for."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.camera import Camera

_STRIP = 36  # rows worked on at a time, so that they stay in the processor's cache
_SLACK = 64  # the bank of grain is this much larger than a strip, each way


class Sensor:
    """Each strip of each frame takes its grain from a different place in one small bank."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._made_for: tuple[int, float] | None = None
        self._lighter = self._darker = np.zeros((), np.uint8)

    def expose(self, picture: Pixels, camera: Camera, gain: float) -> Pixels:
        """A new picture, which the caller may keep."""
        width, height = camera.size
        if self._made_for != (width, camera.noise):
            self._make_grain(width, camera.noise)
        if camera.resolution < 1:
            coarse = (max(1, round(width * camera.resolution)), max(1, round(height * camera.resolution)))
            picture = cv2.resize(cv2.resize(picture, coarse, interpolation=cv2.INTER_AREA), camera.size)
        frame = np.empty_like(picture)
        tops = range(0, height, _STRIP)
        for top, (row, column) in zip(tops, self._rng.integers(_SLACK, size=(len(tops), 2)).tolist(), strict=True):
            source, strip = picture[top : top + _STRIP], frame[top : top + _STRIP]
            if gain != 1:
                source = cv2.convertScaleAbs(source, strip, gain)
            grain = np.s_[row : row + len(strip), column : column + width]
            cv2.add(source, self._lighter[grain], strip)
            cv2.subtract(strip, self._darker[grain], strip)
        return frame

    def _make_grain(self, width: int, sigma: float) -> None:
        rng, shape = np.random.default_rng(self._seed), (_STRIP + _SLACK, width + _SLACK)
        grain = rng.standard_normal((*shape, 1), np.float32) + 0.5 * rng.standard_normal((*shape, 3), np.float32)
        grain = cv2.GaussianBlur(grain, (3, 3), 0.6)  # a camera's own processing clumps it
        grain = np.rint(grain * (sigma / grain.std()))
        self._lighter, self._darker = (np.clip(side, 0, 255).astype(np.uint8) for side in (grain, -grain))
        self._made_for = (width, sigma)
