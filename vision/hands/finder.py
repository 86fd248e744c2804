"""Finds every arm and hand in a small picture of the table."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import planes
from vision.hands.planes import CELL, SMALLEST_SIDE, chance, planes_of
from vision.reader.classifier import load_net

MODELS = Path(__file__).parent / "models"
FAINTEST = 0.15  # the chance of fingertips, from which they are reported


@dataclass(frozen=True)
class Hand:
    fingers: complex  # px, where its fingertips would meet a card
    to_elbow: complex  # of length 1
    presence: float


class HandFinder:
    def __init__(self, models: Path = MODELS) -> None:
        self._net = load_net(models / "hands.onnx")

    def find(self, now: Pixels, then: Pixels, where: Pixels) -> tuple[Pixels, list[Hand]]:
        """A mask of arms, and the hands, likeliest first. `then` is the table at rest; `where` masks the search."""
        arms = np.zeros(where.shape, np.uint8)
        x, y, wide, high = cv2.boundingRect(where)
        if not wide:
            return arms, []
        window = _span(y, high, len(where)), _span(x, wide, where.shape[1])
        rows, columns = arms[window].shape
        padding = 0, -rows % SMALLEST_SIDE, 0, -columns % SMALLEST_SIDE
        parts = (cv2.copyMakeBorder(each[window], *padding, cv2.BORDER_REPLICATE) for each in (now, then))
        self._net.setInput(planes_of(*parts)[None])
        cells = self._net.forward()[0]
        quarters = cells[planes.ARM].reshape(2, 2, *cells.shape[1:]).transpose(2, 0, 3, 1)
        logits = cv2.resize(quarters.reshape(2 * cells.shape[1], -1), None, fx=CELL // 2, fy=CELL // 2)
        arms[window][logits[:rows, :columns] > 0] = 255
        return arms, hands_in(cells, complex(window[1].start, window[0].start))


def _span(start: int, length: int, whole: int) -> slice:
    """With a margin, and in a whole number of the net's steps if the picture has room."""
    steps = min(-(-(length + 2 * SMALLEST_SIDE) // SMALLEST_SIDE) * SMALLEST_SIDE, whole)
    first = min(max(start + (length - steps) // 2, 0), whole - steps)
    return slice(first, first + steps)


def hands_in(cells: Pixels, origin: complex) -> list[Hand]:
    """Each peak, with what the cells around it say."""
    logits = cells[planes.FINGERTIPS]
    heat = chance(logits)
    peaks = np.argwhere((heat >= FAINTEST) & (logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8))))
    hands = []
    for row, column in peaks.tolist():
        top, left = max(row - 1, 0), max(column - 1, 0)
        around, weights = cells[:, top : row + 2, left : column + 2], heat[top : row + 2, left : column + 2]
        weights = weights / weights.sum()
        said = (around * weights).sum(axis=(1, 2)).astype(float)
        down, right = (np.indices(weights.shape) * weights).sum(axis=(1, 2))
        place = complex(left + right + 0.5, top + down + 0.5) + complex(*said[planes.PLACE])
        way = complex(*said[planes.TO_ELBOW]) or 1
        hands.append(Hand(origin + place * CELL - 0.5 - 0.5j, way / abs(way), float(heat[row, column])))
    return sorted(hands, key=lambda hand: -hand.presence)
