"""Telling a card's back, in a hand, from that hand and from the table beneath it. No colour is assumed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.miniature import disc, logarithm
from vision.table.surface import Surface

# A carried card leaves any sheen that lies on the stock, and passes through shade.
SHEENS, SHADES, ARM_SHADES = (0.0, 0.1, 0.2), (0.55, 0.75, 1.0, 1.25), (0.8, 1.0, 1.2)
LIGHTNESS, LIGHTNESS_OF_TABLE = 0.3, 0.12  # its weight beside the tints; an arm's shadow falls on the table
# Distances between colours, in hundredths of a natural logarithm.
FURTHEST, LEAD, ALIKE = 12.0, 1.5, 7.0
BACK_SAMPLES, ARM_SAMPLES = 20, 300


class Backs:
    """What the back of the stock looks like just now."""

    def __init__(self, backdrop: Pixels, areas: Areas, surface: Surface) -> None:
        self.backdrop = backdrop
        self._areas, self.surface = areas, surface

    @property
    def gone(self) -> bool:
        """With no stock its colours are the table's, and any spot that a pile has left can pass for a back."""
        return self.surface.stock_is_gone

    @cached_property
    def elsewhere(self) -> Pixels:
        """Too far from the stock for a card that was only nudged."""
        return cv2.bitwise_not(self._areas.card_on(None, margin=25))

    @cached_property
    def colours(self) -> Pixels:
        return _some(self.backdrop[self._areas.card_on(None, margin=-14) > 0], BACK_SAMPLES)


class BackFinder:
    """For one arm, given the colours that it came with."""

    def __init__(self, backs: Backs, arm: Pixels) -> None:
        arm, self._surface = _some(arm, ARM_SAMPLES), backs.surface
        self._back = _points(_in_other_light(backs.colours, SHEENS, SHADES))
        self._arm = _points(_in_other_light(arm, (0.0,), ARM_SHADES))
        self.tells_apart = float(np.median(_distances(_points(backs.colours), _points(arm), second=True))) >= ALIKE

    def area(self, picture: Pixels, backdrop: Pixels, hand: Pixels) -> int:
        """How many pixels of the hand's mask are more like the back than like the arm or the table."""
        colours = picture[hand]
        points = _points(colours)
        to_back = _distances(points, self._back) + LEAD
        change = _points(colours, LIGHTNESS_OF_TABLE) - _points(backdrop[hand], LIGHTNESS_OF_TABLE)
        is_back = to_back < np.minimum(np.linalg.norm(change, axis=1), FURTHEST + LEAD)
        is_back[is_back] = to_back[is_back] < _distances(points[is_back], self._arm, second=True)
        back = np.zeros(hand.shape, np.uint8)
        back[hand] = is_back
        back[self._faces(picture, hand) > 0] = 0
        return cv2.countNonZero(cv2.morphologyEx(back, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))

    def _faces(self, picture: Pixels, hand: Pixels) -> Pixels:
        """Cards that are carried face up, with their pips and figures. A back's white border is too thin to count."""
        paper = cv2.bitwise_and(self._surface.like_paper(picture), hand.view(np.uint8) * np.uint8(255))
        return cv2.morphologyEx(cv2.morphologyEx(paper, cv2.MORPH_OPEN, disc(1)), cv2.MORPH_CLOSE, disc(4))


def _some(colours: Pixels, count: int) -> Pixels:
    return colours[:: max(len(colours) // count, 1)]


def _in_other_light(colours: Pixels, sheens: Sequence[float], shades: Sequence[float]) -> Pixels:
    relit = [(colours - 255.0 * sheen) / (1 - sheen) * shade for sheen in sheens for shade in shades]
    return np.clip(np.concatenate(relit), 0, 255).astype(np.uint8)


def _points(colours: Pixels, lightness: float = LIGHTNESS) -> Pixels:
    if not len(colours):
        return np.zeros((0, 3), np.float32)
    logs = logarithm(np.ascontiguousarray(colours).reshape(-1, 1, 3)).reshape(-1, 3).astype(np.float32)
    return np.asarray(logs - logs.mean(axis=1, keepdims=True) * (1 - lightness))


def _distances(points: Pixels, samples: Pixels, *, second: bool = False) -> Pixels:
    """To the nearest sample, or to the second nearest, so that one stray pixel counts for nothing."""
    if len(samples) <= second:
        return np.full(len(points), np.inf)
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ samples.T + (samples**2).sum(axis=1)
    return np.asarray(np.sqrt(np.maximum(np.partition(squares, int(second), axis=1)[:, int(second)], 0)))
