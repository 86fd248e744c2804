"""A close look at one hand: just where its fingertips are, and whether it carries a card face down."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import planes
from vision.hands.finder import MODELS, Hand
from vision.hands.planes import CLOSE_FINGERTIPS, CLOSE_MM, CLOSE_SIDE, CLOSE_STEP, chance, close_planes_of
from vision.reader.classifier import load_net


@dataclass(frozen=True)
class Grip:
    fingers: complex
    holds_back: float  # a chance


class GripReader:
    def __init__(self, models: Path = MODELS) -> None:
        self._net = load_net(models / "grips.onnx")

    def read(self, hand: Hand, pixels: Pixels, then: Pixels, to_frame: Pixels, px_per_mm: float, back: Pixels) -> Grip:
        """The hand and the scale are those of `then`, the small background. `to_frame` takes that to `pixels`."""
        step = hand.to_elbow * px_per_mm * CLOSE_MM
        corner = hand.fingers + 0.5 + 0.5j - CLOSE_FINGERTIPS * step
        fine = _cut(pixels, to_frame @ _square(corner, step / 2), 2 * CLOSE_SIDE)
        now = cv2.resize(fine, (CLOSE_SIDE, CLOSE_SIDE), interpolation=cv2.INTER_AREA)
        self._net.setInput(close_planes_of(now, _cut(then, _square(corner, step), CLOSE_SIDE), back)[None])
        said = self._net.forward()[0]
        fingers = hand.fingers + complex(*said[planes.CORRECTION]) * CLOSE_STEP * step
        return Grip(fingers, float(chance(said)[planes.HOLDS_BACK]))


def _square(corner: complex, step: complex) -> Pixels:
    """From the pixels of a square whose rows run along `step`."""
    first = corner + (step - 1) * (0.5 + 0.5j)
    return np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag], [0, 0, 1]])


def _cut(picture: Pixels, matrix: Pixels, side: int) -> Pixels:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
