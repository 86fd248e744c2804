"""What a poor camera or lamp does to a picture."""

import cv2
import numpy as np


def miniature(pixels):
    return cv2.resize(pixels, (round(216 * pixels.shape[1] / len(pixels)), 216), interpolation=cv2.INTER_AREA)


def grey(pixels):
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def lit(pixels, blue, green, red):
    return cv2.transform(pixels, np.diag([blue, green, red]).astype(float))


def sepia(pixels):
    return lit(grey(pixels), 0.6, 0.85, 1)


def under_red_light(pixels):
    return lit(pixels, 0.15, 0.15, 1)


def swapped(pixels):
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def over_exposed(pixels):
    return cv2.convertScaleAbs(pixels, alpha=1.5, beta=110)


def banded(pixels, t, depth, axis=0):
    """Three bands, which roll by their own width in a second and a half."""
    lines = pixels.shape[axis]
    gain = 1 - depth * (1 + np.sin(2 * np.pi * (3 * np.arange(lines) / lines - t / 1.5), dtype=np.float32)) / 2
    return (pixels * (gain[:, None, None] if axis == 0 else gain[None, :, None])).astype(np.uint8)
