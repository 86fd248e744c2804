"""Where the stock lies: a stack in the shape of a card, with no index. It need not be in the middle, and it may be moved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.geometry import as_pairs, as_points
from vision.table.miniature import contrast, disc, grown, is_near, logarithm
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.cards import CARD_LENGTH, CARD_WIDTH

CARD_AREA, OBLONG = CARD_WIDTH * CARD_LENGTH, (1.08, 1.85)  # and its length over its width
SQUARE, ROUGHLY_SQUARE = 0.85, 0.7  # the share of its box that it fills; a mug's is 0.79
FAINTEST_OUTLINE = 24  # in hundredths of a natural logarithm
SMALLEST, LARGEST = 0.35, 1.7  # in cards' areas; a hand of cards that is laid down is spread wider
SAME_PLACE, IN_THE_MIDDLE, CREEPS = 30.0, 45.0, 6.0  # mm
SMOOTHING, ROUTINE = 0.3, 0.25  # of its place at each look, and seconds between looks
CLEAR_OF_PEOPLE = 25.0  # mm around its centre
CARRIED_FOR = 8.0  # seconds between going from one place and turning up in another


class StockTracker:
    def __init__(self, middle: complex) -> None:
        self.place = middle
        self.in_view = False
        self.missing = False  # its place is in view, and it has gone from there
        self.moved_at = -inf
        self.drawn_from = False  # so it is no player's hand
        self._seen_at = self._looked_at = -inf
        self._drift, self._unlooked = 0j, True
        self._others: Sequence[complex] = ()  # the stacks that lay elsewhere while it was still there

    def note_change(self) -> None:
        self._unlooked = True

    def due(self, t: float) -> bool:
        """Whether it is worth a look. While it lies in plain view, a few a second are enough."""
        return self._unlooked and (not self.in_view or t - self._looked_at >= ROUTINE)

    def advance(
        self,
        stacks: Sequence[complex],
        occlusion: Occlusion,
        projection: Projection,
        middle: complex,
        is_bare: Callable[[], bool],
    ) -> None:
        """`is_bare` tells whether only the table shows in its place, since backs can be of any design."""
        t, point = projection.view.t, complex(projection.to_miniature(np.array(self.place)))
        self._looked_at, self._unlooked = t, False
        reach = round(CLEAR_OF_PEOPLE * projection.miniature_scale(self.place))
        self.in_view = not is_near(occlusion.people, point, reach)
        stacks = sorted(stacks, key=lambda at: abs(at - middle))
        here = next((at for at in stacks if abs(at - self.place) < SAME_PLACE), None)
        if stacks and abs(stacks[0] - middle) < IN_THE_MIDDLE and not (here and self.drawn_from):
            here = stacks[0]
        if here is None and self.in_view:
            self.missing = not is_near(occlusion.backs, point, reach // 2) and (self.missing or is_bare())
            new = [at for at in stacks if all(abs(at - other) > SAME_PLACE for other in self._others)]
            heirs = new * (t - self._seen_at < CARRIED_FOR) if self.drawn_from else new or stacks
            here = heirs[0] if self.missing and heirs else None
        if here is not None:
            if abs(here - self.place) > SAME_PLACE:
                self.place, self.moved_at, self._drift = here, t, 0j
            self._drift += (here - self.place - self._drift) * SMOOTHING
            if abs(self._drift) > CREEPS:
                self.place, self._drift = self.place + self._drift, 0j
            self._others, self.missing = [at for at in stacks if at != here], False
        if not self.missing:
            self._seen_at = t


def stacks_of_backs(occlusion: Occlusion, projection: Projection, face_up: Pixels) -> list[complex]:
    """The centres, in mm, of what has a card's shape, has nobody on it, and is not among the cards that were read.

    On a plain table its outline tells. On a patterned one there are no outlines, so the net's word is taken.
    """
    free = cv2.bitwise_not(cv2.bitwise_or(face_up, occlusion.people))
    edges = cv2.threshold(contrast(logarithm(projection.view.picture)), FAINTEST_OUTLINE, 255, cv2.THRESH_BINARY)[1]
    largest = 4 * CARD_AREA * projection.miniature_scale(0j) ** 2
    outlines = [each for each in _contours(edges & free) if largest / 16 < cv2.contourArea(each) < largest]
    outlined = cv2.drawContours(np.zeros_like(edges), outlines, -1, (255,), cv2.FILLED)
    by_outline = _card_shapes(cv2.erode(outlined, disc(1)), projection, occlusion.people, SQUARE)
    cards = cv2.subtract((occlusion.backs | occlusion.faces) & free, grown(outlined, 3))
    return by_outline + _card_shapes(cards, projection, occlusion.people, ROUGHLY_SQUARE)


def _card_shapes(mask: Pixels, projection: Projection, people: Pixels, fullest: float) -> list[complex]:
    centres = []
    for contour in _contours(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))):
        x, y, wide, high = cv2.boundingRect(contour)
        inside = min(x, y, mask.shape[1] - x - wide, len(mask) - y - high) > 1
        if inside and not is_near(people, complex(x + wide / 2, y + high / 2), max(wide, high) // 2 + 1):
            hull = as_pairs(projection.from_miniature(as_points(cv2.convexHull(contour))))
            middle, sides, _ = cv2.minAreaRect(hull)
            area = sides[0] * sides[1]
            shaped = OBLONG[0] < max(sides) / max(min(sides), 1) < OBLONG[1] and cv2.contourArea(hull) > fullest * area
            if shaped and SMALLEST < area / CARD_AREA < LARGEST:
                centres.append(complex(*middle))
    return centres


def _contours(mask: Pixels) -> Sequence[Pixels]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
