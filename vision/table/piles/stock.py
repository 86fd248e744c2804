"""Where the stock lies: a stack in the shape of a card, with no index. It may lie aside, and may be moved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.geometry import as_pairs, as_points
from vision.table.miniature import contrast, disc, grown, is_near, logarithm, overlap
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.cards import CARD_LENGTH, CARD_WIDTH
from vision.table.piles.surface import Surface
from vision.table.registration import View

CARD_AREA, OBLONG = CARD_WIDTH * CARD_LENGTH, (1.08, 1.85)  # and its length over its width
SQUARE, ROUGHLY_SQUARE = 0.85, 0.7  # the share of its box that it fills; a mug's is 0.79
FAINTEST_OUTLINE = 24  # in hundredths of a natural logarithm
SMALLEST, LARGEST = 0.35, 1.7  # in cards' areas; a hand of cards that is laid down is spread wider
SAME_PLACE, CREEPS, CENTRE = 45.0, 6.0, 22.0  # mm; the last is the radius of what is surely back
SMOOTHING = 0.25  # of its place at each look
SOON, ROUTINE = 0.25, 1.0  # seconds between looks while something goes on at the stock, and elsewhere
FADED = 0.12  # a natural logarithm
LIES, CARRIED_FOR = 0.45, 8.0  # seconds: in a new place before it counts, and between going and turning up


class StockTracker:
    def __init__(self, middle: complex) -> None:
        self.place = middle
        self.colour: Pixels = np.zeros(3)
        self.in_view = False
        self.missing = False  # its place is in view, and it has gone from there
        self.moved_at = -inf
        self.confirmed = False  # by a draw or by a person, so it is no player's hand
        self._seen_at = self._looked_at = -inf
        self._drift, self._pause = 0j, 0.0  # the second until the next look
        self._others: Sequence[complex] = ()  # the stacks that lay elsewhere while it was still there
        self._heir: tuple[complex, float] | None = None  # the stack that it may have become, and since when

    @property
    def turning_up(self) -> bool:
        """Whether it has gone from its place, and seems to lie in another."""
        return self.missing and self._heir is not None

    def note_change(self, *, near: bool) -> None:
        unsure = near or self.missing or not self.confirmed
        self._pause = min(self._pause, 0.0 if not self.in_view else SOON if unsure else ROUTINE)

    def due(self, t: float) -> bool:
        return t - self._looked_at >= (self._pause if self._heir is None else min(self._pause, SOON))

    def advance(
        self, find_stacks: Callable[[], Sequence[complex]], people: Pixels, surface: Surface, view: View
    ) -> None:
        areas, t = surface.areas, view.t
        self._looked_at, self._pause = t, inf
        self.in_view = not overlap(people, centre := areas.around_stock(CENTRE))
        if not self.in_view:
            return
        stacks = sorted(find_stacks(), key=lambda at: abs(at - areas.layout.middle))
        here = next((at for at in stacks if abs(at - self.place) < SAME_PLACE), None)
        colour = np.array(cv2.mean(view.picture, centre)[:3])
        # Backs can be of any design, so it has gone only where its colour has, and the table shows.
        faded = np.abs(np.log((colour + 20) / (self.colour + 20))).max() > FADED
        self.missing = here is None and faded and surface.lies_bare(cv2.subtract(centre, areas.face_up))
        if here is not None:
            self._creep(here)
        if not self.missing:
            self.colour, self._seen_at = colour, t
        self._follow_heir(self._heirs(stacks, areas.layout.middle, t), t)
        if not (self.missing or self._heir):
            self._others = [at for at in stacks if at != here]

    def _heirs(self, stacks: Sequence[complex], middle: complex, t: float) -> Sequence[complex]:
        """Until a card is drawn, it may be a dealt hand, and gives way to a stack in the middle or to any other."""
        if not self.missing:
            central = [at for at in stacks if abs(at - middle) < SAME_PLACE <= abs(at - self.place)]
            return () if self.confirmed else central
        new = [at for at in stacks if all(abs(at - other) > SAME_PLACE for other in self._others)]
        return new * (t - self._seen_at < CARRIED_FOR) if self.confirmed else new or stacks

    def _follow_heir(self, heirs: Sequence[complex], t: float) -> None:
        if not heirs:
            self._heir = None
        elif self._heir is None or abs(heirs[0] - self._heir[0]) > SAME_PLACE:
            self._heir = heirs[0], t
        elif t - self._heir[1] >= LIES:
            self.place, self.moved_at, self.missing = heirs[0], t, False
            self._heir, self._drift, self._pause = None, 0j, SOON

    def _creep(self, seen_at: complex) -> None:
        self._drift += (seen_at - self.place - self._drift) * SMOOTHING
        if abs(self._drift) > CREEPS:
            self.place, self._drift = self.place + self._drift, 0j


def stacks_of_backs(occlusion: Occlusion, projection: Projection, face_up: Pixels) -> list[complex]:
    """The centres, in mm, of what has a card's shape, has nobody on it, and is not among the cards that were read.

    On a plain table its outline tells. On a patterned one there are no outlines, so the net's word is taken.
    """
    free = cv2.bitwise_not(cv2.bitwise_or(face_up, occlusion.people))
    edges = cv2.threshold(contrast(logarithm(projection.view.picture)), FAINTEST_OUTLINE, 255, cv2.THRESH_BINARY)[1]
    largest = 4 * CARD_AREA * projection.miniature_scale(0j) ** 2
    outlines = [
        each for each in _contours(cv2.bitwise_and(edges, free)) if largest / 16 < cv2.contourArea(each) < largest
    ]
    outlined = cv2.drawContours(np.zeros_like(edges), outlines, -1, (255,), cv2.FILLED)
    by_outline = _card_shapes(cv2.erode(outlined, disc(1)), projection, occlusion.people, SQUARE)
    cards = cv2.subtract(cv2.bitwise_and(cv2.bitwise_or(occlusion.backs, occlusion.faces), free), grown(outlined, 3))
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
