"""Where the camera hangs, and the light that it sees by."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.geometry import placing, project, spin

CAMERA_HEIGHT = 900.0  # mm
_MAP_STEP = 8  # light is smooth, so its maps are worked out on every eighth pixel


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int] = (1920, 1080)
    px_per_mm: float = 1.5
    centre: complex = 0j  # the point of the table in the middle of the picture
    rotation: float = 0.0  # degrees that the table appears turned clockwise
    tilt: complex = 0j  # degrees off the vertical, towards the side that looks further away
    blur: float = 0.6  # sigma, px
    noise: float = 2.0  # sigma, grey levels
    resolution: float = 1.0  # the share of `size` that the sensor resolves

    @cached_property
    def matrix(self) -> Pixels:
        """From table millimetres to pixels."""
        lean = self.tilt * math.pi / 180 / CAMERA_HEIGHT
        keystone = np.array([[1, 0, 0], [0, 1, 0], [lean.real, lean.imag, 1]])
        to_picture = placing(complex(*self.size) / 2, self.px_per_mm * spin(self.rotation))
        matrix: Pixels = to_picture @ keystone @ placing(-self.centre, 1)
        return matrix

    def pixel(self, point: complex) -> complex:
        return complex(*project(self.matrix, [point])[0])

    def sees(self, points: list[complex], margin: float = 0.0) -> bool:
        """Whether all the points are at least `margin` millimetres inside the picture."""
        pixels, inset = project(self.matrix, points), margin * self.px_per_mm
        return bool(((pixels >= inset) & (pixels <= np.array(self.size) - inset)).all())

    def edge(self, direction: complex) -> float:
        """How many millimetres from the stock the picture ends in a direction."""
        return float(next(distance for distance in range(0, 10**6, 10) if not self.sees([direction * distance])))


@dataclass(frozen=True)
class Pool:
    """A soft round patch of shadow or glare."""

    at: complex
    radius: float
    strength: float  # 1 is black shadow, or glare that hides everything


@dataclass(frozen=True)
class Light:
    brightness: float = 1.0
    warmth: float = 0.0  # -1 is overcast daylight, 1 an old bulb
    lamp: complex = 0j  # the brightest point of the table
    falloff: float = 0.2  # light lost half a metre from there
    drift: float = 0.0  # slow swing of the exposure, as a share of it
    flicker: float = 0.0  # frame-to-frame swing
    shadow: Pool | None = None
    glare: Pool | None = None

    def gain(self, t: float) -> float:
        drift = self.drift * (0.7 * math.sin(t / 7.3) + 0.3 * math.sin(t / 2.9))
        return self.brightness * (1 + drift + self.flicker * math.sin(t * 23.1))

    def shade_map(self, camera: Camera) -> Pixels:
        """The light on each pixel, 255 being full, before the gain."""
        points = _table_points(camera)
        level = 0.95 / (1 + self.falloff * np.abs(points - self.lamp) ** 2 / 500**2)
        if self.shadow:
            level *= 1 - _spread(self.shadow, points)
        warm, cool = max(self.warmth, 0), max(-self.warmth, 0)
        tint = (1 - 0.34 * warm, 1 - 0.13 * warm - 0.05 * cool, 1 - 0.15 * cool)
        return _enlarged([level * channel for channel in tint], camera)

    def glare_map(self, camera: Camera) -> Pixels | None:
        return _enlarged([_spread(self.glare, _table_points(camera))] * 3, camera) if self.glare else None


def _table_points(camera: Camera) -> Pixels:
    width, height = camera.size
    rows, columns = (np.indices((height // _MAP_STEP, width // _MAP_STEP), np.float32) + 0.5) * _MAP_STEP
    points = cv2.perspectiveTransform(cv2.merge([columns, rows]), np.linalg.inv(camera.matrix))
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def _spread(pool: Pool, points: Pixels) -> Pixels:
    return np.asarray(pool.strength * np.exp(-0.5 * (np.abs(points - pool.at) / pool.radius) ** 4))


def _enlarged(planes: list[Pixels], camera: Camera) -> Pixels:
    return cv2.resize(cv2.merge([cv2.convertScaleAbs(plane, alpha=255) for plane in planes]), camera.size)
