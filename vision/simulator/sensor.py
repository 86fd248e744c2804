"""Exposure, bands, noise and colour: the one pass over the whole picture that every frame pays for."""

import math
from functools import lru_cache

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.camera import Camera, Colours

_STRIP = 36  # rows worked on at a time, so that they stay in the processor's cache
_SLACK = 64  # the bank of grain is this much larger than a strip, each way
_METER_LAG = 0.5  # seconds that automatic exposure takes to make up most of a change
# Blue, green and red as mixed from the true ones and, last, from a glow that lifts even black ink.
_MIXES = {
    Colours.GREY: np.array([[0.114, 0.587, 0.299, 0]] * 3),
    Colours.SWAPPED: np.array([[0.0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0]]),
    Colours.INFRARED: np.array([[0.5, 0.15, 0.22, 28], [0.08, 0.5, 0.2, 14], [0.12, 0.25, 0.58, 52]]),
}


class Meter:
    """Automatic exposure: it holds the middle of the picture as bright as it first was, and lags behind changes."""

    def __init__(self) -> None:
        self._target: float | None = None
        self._gain, self._t = 1.0, 0.0

    def gain(self, picture: Pixels, light: float, t: float) -> float:
        height, width = picture.shape[:2]
        level = light * float(picture[height // 6 : -height // 6 : 12, width // 4 : -width // 4 : 12].mean()) + 1
        self._target = self._target or level
        wanted = min(max(self._target / level, 0.4), 2.5)
        self._gain += (wanted - self._gain) * (1 - math.exp(-abs(t - self._t) / _METER_LAG))
        self._t = t
        return self._gain


class Sensor:
    """Each strip of each frame takes its grain from a different place in one small bank."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._meter = Meter()
        self._made_for: tuple[int, float] | None = None
        self._lighter = self._darker = np.zeros((), np.uint8)

    def expose(self, picture: Pixels, camera: Camera, gain: float, t: float) -> Pixels:
        """A new picture, which the caller may keep."""
        width, height = camera.size
        if self._made_for != (width, camera.noise):
            self._make_grain(width, camera.noise)
        if camera.resolution < 1:
            coarse = (max(1, round(width * camera.resolution)), max(1, round(height * camera.resolution)))
            picture = cv2.resize(cv2.resize(picture, coarse, interpolation=cv2.INTER_AREA), camera.size)
        gain *= camera.exposure * (self._meter.gain(picture, gain, t) if camera.auto_exposure else 1)
        frame = np.empty_like(picture)
        tops = range(0, height, _STRIP)
        for top, (row, column) in zip(tops, self._rng.integers(_SLACK, size=(len(tops), 2)).tolist(), strict=True):
            source, strip = picture[top : top + _STRIP], frame[top : top + _STRIP]
            if bands := camera.bands:
                period = max(2, round(height / bands.count))
                first = (top - round(t * bands.rate * period)) % period
                light = _band_light(bands.depth, period, width)[first : first + len(strip)]
                source = cv2.multiply(source, light, strip, gain / 255)
            elif gain != 1:
                source = cv2.convertScaleAbs(source, strip, gain)
            grain = np.s_[row : row + len(strip), column : column + width]
            cv2.add(source, self._lighter[grain], strip)
            cv2.subtract(strip, self._darker[grain], strip)
        if camera.colours in _MIXES:
            frame = cv2.transform(frame, _MIXES[camera.colours])
        return cv2.flip(frame, 1, frame) if camera.mirrored else frame

    def _make_grain(self, width: int, sigma: float) -> None:
        rng, shape = np.random.default_rng(self._seed), (_STRIP + _SLACK, width + _SLACK)
        grain = rng.standard_normal((*shape, 1), np.float32) + 0.5 * rng.standard_normal((*shape, 3), np.float32)
        grain = cv2.GaussianBlur(grain, (3, 3), 0.6)  # a camera's own processing clumps it
        grain = np.rint(grain * (sigma / grain.std()))
        self._lighter, self._darker = (np.clip(side, 0, 255).astype(np.uint8) for side in (grain, -grain))
        self._made_for = (width, sigma)


@lru_cache(maxsize=1)
def _band_light(depth: float, period: int, width: int) -> Pixels:
    """The light left, of 255, over one band and a strip more."""
    rows = 255 * (1 - depth * np.sin(np.arange(period + _STRIP) * np.pi / period) ** 2)
    return np.tile(np.rint(rows).astype(np.uint8)[:, None, None], (1, width, 3))
