"""Finds people, their hands, and the cards that lie in a small picture of the table."""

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
FAINTEST = 0.15  # the chance of a hand, from which it is reported
FAINTEST_CARD = -1.0  # a logit; the net often wavers between a back and a face
CONTEXT, RIM = 4, 2  # cells around what has moved, and at the edge of a window, where the net sees too little


@dataclass(frozen=True)
class Hand:
    fingers: complex  # px, where its fingertips would meet a card
    to_elbow: complex  # of length 1
    presence: float


class Findings:
    """What the net says of a whole picture: three masks, and the hands, likeliest first."""

    def __init__(self, cells: Pixels, shape: tuple[int, ...]) -> None:
        self.cells, self._shape = cells, shape
        self.people = self._mask(planes.PEOPLE, 0)
        self.backs, self.faces = self._mask(planes.BACKS, FAINTEST_CARD), self._mask(planes.FACES, FAINTEST_CARD)
        self.hands = hands_in(cells)

    def _mask(self, number: int, least_logit: float) -> Pixels:
        rows, columns = self.cells.shape[1:]
        quarters = self.cells[planes.MASKS].reshape(-1, 2, 2, rows, columns)[number].transpose(2, 0, 3, 1)
        logits = cv2.resize(quarters.reshape(2 * rows, -1), None, fx=CELL // 2, fy=CELL // 2)
        return np.asarray((logits[: self._shape[0], : self._shape[1]] > least_logit) * np.uint8(255))


class HandFinder:
    def __init__(self, models: Path = MODELS) -> None:
        self._net = load_net(models / "hands.onnx")

    def find(self, now: Pixels, then: Pixels) -> Findings:
        """`then` is the background, as far as it is known. It may be the picture itself."""
        return Findings(self._cells(now, then), now.shape)

    def update(self, known: Findings, now: Pixels, then: Pixels, where: Pixels) -> Findings:
        """Looks again only around what a mask holds."""
        x, y, wide, high = cv2.boundingRect(where)
        _, all_rows, all_columns = known.cells.shape
        (rows, kept_rows), (columns, kept_columns) = _spans(y, high, all_rows), _spans(x, wide, all_columns)
        window = np.s_[rows.start * CELL : rows.stop * CELL, columns.start * CELL : columns.stop * CELL]
        fresh, cells = known.cells.copy(), known.cells.copy()
        fresh[:, rows, columns] = self._cells(now[window], then[window])
        cells[:, kept_rows, kept_columns] = fresh[:, kept_rows, kept_columns]
        return Findings(cells, now.shape)

    def _cells(self, now: Pixels, then: Pixels) -> Pixels:
        padding = 0, -len(now) % SMALLEST_SIDE, 0, -now.shape[1] % SMALLEST_SIDE
        self._net.setInput(
            planes_of(*(cv2.copyMakeBorder(each, *padding, cv2.BORDER_REPLICATE) for each in (now, then)))[None]
        )
        return np.array(self._net.forward()[0])


def _spans(start: int, length: int, whole: int) -> tuple[slice, slice]:
    """In cells: what the net is shown, which is a whole number of its steps, and the part of that which is kept."""
    step, first, last = SMALLEST_SIDE // CELL, start // CELL, -(-(start + length) // CELL)
    shown = slice(max(first - CONTEXT, 0) // step * step, min(-(-(last + CONTEXT) // step) * step, whole))
    return shown, slice(shown.start and shown.start + RIM, shown.stop - RIM * (shown.stop < whole))


def hands_in(cells: Pixels) -> list[Hand]:
    """Each peak, with what the cells around it say."""
    logits = cells[planes.HAND]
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
        way /= abs(way)
        hands.append(Hand((place - way * planes.PALM) * CELL - 0.5 - 0.5j, way, float(heat[row, column])))
    return sorted(hands, key=lambda hand: -hand.presence)
