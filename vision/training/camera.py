"""What light, lens, sensor and compression do to a scene."""

from functools import cache

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.printing import pick

_NOISE_SIDE = 1024


@cache
def _noise_sheet() -> Pixels:
    rng = np.random.default_rng(0)
    shape = _NOISE_SIDE, _NOISE_SIDE
    return 0.8 * rng.standard_normal((*shape, 1), np.float32) + 0.6 * rng.standard_normal((*shape, 3), np.float32)


def photograph(scene: Pixels, rng: np.random.Generator, rank_height: float) -> bytes:
    """The square scene as a JPEG file from some camera in some room."""
    side = len(scene)
    light = _light(rng)
    picture: Pixels = scene.astype(np.float32)
    if rng.random() < 0.3:
        picture += (_glare_colour(rng) - picture) * _veil(rng, side)
    picture = cv2.multiply(picture, cv2.resize(light, (side, side)))
    if rng.random() < 0.7:  # a lens blurs light, not grey levels, and so thin dark strokes fade
        picture = np.sqrt(np.abs(_blurred(picture * picture, rng, rank_height)))
    else:
        picture = _blurred(picture, rng, rank_height)
    noise = pick(rng, (0.5, 1.5, 3, 5, 7)) * rng.uniform(0.6, 1.3) * min(1.0, 0.25 + float(light.mean()))
    top, left = rng.integers(_NOISE_SIDE - side, size=2)
    picture = cv2.scaleAdd(_noise_sheet()[top : top + side, left : left + side], noise, picture)
    if rng.random() < 0.35:  # phones and webcams sharpen
        amount = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 1.3), -amount, 0)
    pixels = cv2.addWeighted(picture, 1, picture, 0, 0, dtype=cv2.CV_8U)
    pixels = cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.17))).astype(np.uint8))
    if rng.random() < 0.4:
        pixels = _with_poor_colour(pixels, rng, rank_height)
    quality = int(rng.uniform(30, 70) if rng.random() < 0.25 else rng.uniform(70, 97))
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _light(rng: np.random.Generator) -> Pixels:
    gain = pick(rng, (0.28, 0.45, 0.55, 0.65, 0.72, 0.78, 0.84, 0.9, 0.95, 1.0, 1.25)) * rng.uniform(0.85, 1.15)
    field: Pixels = cv2.resize(np.exp(rng.normal(0, rng.uniform(0.02, 0.2), (3, 3))).astype(np.float32), (96, 96))
    if rng.random() < 0.3:
        shadow = np.ones((96, 96), np.float32)
        cv2.fillPoly(shadow, [rng.integers(-40, 136, (4, 2)).astype(np.int32)], (rng.uniform(0.35, 0.8),))
        field *= cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 4))
    warmth = rng.normal(0.04, 0.11) + (0.25 if rng.random() < 0.1 else 0)
    tint = np.exp(np.array([-1.3 * warmth, rng.normal(0, 0.03), 0.6 * warmth]))
    return cv2.merge([field * np.float32(gain * channel) for channel in tint])


def _glare_colour(rng: np.random.Generator) -> Pixels:
    """A lamp's reflection may be warmer than the room's light, and turns black ink brown."""
    warmth = rng.normal(0.06, 0.13)
    return (250 * np.exp([-1.2 * warmth, -0.3 * warmth, 0.4 * warmth])).astype(np.float32)


def _veil(rng: np.random.Generator, side: int) -> Pixels:
    """How far glare lifts each pixel."""
    veil: Pixels = np.clip(rng.normal(0, 0.22, (5, 5)) + rng.uniform(-0.1, 0.3), 0, 0.6).astype(np.float32)
    veil = cv2.resize(cv2.resize(veil, (20, 20), interpolation=cv2.INTER_CUBIC), (side, side))
    return cv2.cvtColor(veil, cv2.COLOR_GRAY2BGR)


def _blurred(picture: Pixels, rng: np.random.Generator, rank_height: float) -> Pixels:
    luck = rng.random()
    if luck < 0.1:
        length = int(rank_height * rng.uniform(0.1, 0.26)) // 2 * 2 + 3
        smear = np.zeros((length, length), np.float32)
        smear[length // 2] = 1
        turn = cv2.getRotationMatrix2D((length // 2, length // 2), rng.uniform(0, 180), 1)
        kernel = cv2.warpAffine(smear, turn, (length, length))
        return cv2.filter2D(picture, -1, kernel / kernel.sum())
    if luck < 0.25:
        return picture
    sigma = rank_height * (rng.uniform(0.06, 0.095) if luck > 0.85 else rng.uniform(0.02, 0.062))
    return cv2.GaussianBlur(picture, (int(sigma * 2.5) * 2 + 3,) * 2, sigma)


def _with_poor_colour(pixels: Pixels, rng: np.random.Generator, rank_height: float) -> Pixels:
    """Video keeps far less colour than brightness, which drains thin red strokes."""
    luma, *chroma = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_BGR2YCrCb))
    sigma, strength = rank_height * rng.uniform(0.03, 0.11), rng.uniform(0.55, 1.25)
    smeared = [cv2.GaussianBlur(plane, (7, 7), sigma) for plane in chroma]
    chroma = [cv2.addWeighted(plane, strength, plane, 0, 128 * (1 - strength)) for plane in smeared]
    return cv2.cvtColor(cv2.merge([luma, *chroma]), cv2.COLOR_YCrCb2BGR)
