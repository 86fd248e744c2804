"""Seeing a draw: a hand stops at the stock, and leaves with colours of a card's back that it did not come with."""

from __future__ import annotations

from collections import deque
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.colours import Palette, bins_of
from vision.table.miniature import disc, logarithm, overlap

TOUCHED, LIKELY, SEEN = 0.3, 0.6, 0.99
BESIDE_THE_STOCK, AT_THE_STOCK, ON_THE_STOCK = 120.0, 80.0, 45.0  # mm from its centre to the fingers
A_GLIMPSE, ENOUGH = 150.0, 400.0  # mm² of card back, in one frame and over all frames
AMPLE = 1500.0  # where the fingers were not seen at the stock
TELLS_APART = 0.35  # the share of the back's colours that the arm must lack, for a missing back to mean anything
LINGERS = 0.15  # seconds


class Backs:
    """What the back of the stock looks like just now."""

    def __init__(self, backdrop: Pixels, areas: Areas) -> None:
        self.backdrop = backdrop
        self._areas = areas

    @cached_property
    def elsewhere(self) -> Pixels:
        """Too far from the stock for a card that was only nudged."""
        return cv2.bitwise_not(self._areas.card_on(None, margin=25))

    @cached_property
    def bins(self) -> Pixels:
        return bins_of(self.backdrop[self._areas.card_on(None, margin=-14) > 0])

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.bins, rarest=0.015, darker=3, lighter=1)


class DrawWatch:
    """For one arm."""

    def __init__(self) -> None:
        self._came_with: deque[Pixels] = deque(maxlen=5)
        self._own_colours: Palette | None = None  # set once the hand has reached the stock
        self._stopped = self._stopped_close = self._over_stock = False
        self._on_stock_for = 0.0
        self._back_seen = 0.0
        self._back_shows = True

    @property
    def lingered(self) -> bool:
        return self._on_stock_for >= LINGERS

    @property
    def undecided(self) -> bool:
        return self._stopped and self._back_seen < (ENOUGH if self._stopped_close else AMPLE)

    @property
    def chance(self) -> float:
        if not self._stopped:
            return 0.0
        if not self.undecided:
            return SEEN
        if self.lingered and (not self._back_shows or self._back_seen):
            return LIKELY
        return TOUCHED if self._on_stock_for else 0.0

    def note_stop(self, fingers: complex, seconds: float, areas: Areas) -> None:
        distance = areas.mm_from_stock(fingers)
        self._stopped_close |= distance <= AT_THE_STOCK
        self._stopped |= self._stopped_close or self._over_stock
        self._on_stock_for += seconds if distance <= ON_THE_STOCK else 0.0

    def note_hand(self, picture: Pixels, hand: Pixels, fingers: complex, backs: Backs, areas: Areas) -> None:
        """`hand` masks the end of the arm, with whatever it carries."""
        off_stock = cv2.bitwise_and(hand, backs.elsewhere) > 0
        # A card just laid beside the stock can pass for the fingers, so a hand that covers the stock counts too.
        distance = areas.mm_from_stock(fingers)
        self._over_stock = (
            distance <= BESIDE_THE_STOCK and overlap(hand, areas.stock) > cv2.countNonZero(areas.stock) / 7
        )
        if self._own_colours is None:
            self._came_with.append(bins_of(picture[off_stock]))
            if distance <= AT_THE_STOCK or self._over_stock:
                self._own_colours = Palette(np.concatenate(self._came_with), rarest=0.004, darker=1, lighter=0, tints=0)
                self._back_shows = float(np.mean(~self._own_colours.holds(backs.bins))) >= TELLS_APART
        elif self._stopped:
            colours = picture[off_stock]
            bins = bins_of(colours)
            back = np.zeros_like(hand)
            is_back = backs.palette.holds(bins) & ~self._own_colours.holds(bins)
            back[off_stock] = is_back & ~_only_shaded(colours, backs.backdrop[off_stock])
            area = cv2.countNonZero(cv2.morphologyEx(back, cv2.MORPH_OPEN, disc(1))) / areas.px_per_mm**2
            self._back_seen += area if area >= A_GLIMPSE else 0.0
        elif distance > BESIDE_THE_STOCK:
            self._own_colours = None  # it only passed over


def _only_shaded(colours: Pixels, before: Pixels) -> Pixels:
    if not len(colours):
        return np.zeros(0, bool)
    change = logarithm(colours[:, None]).astype(np.int16) - logarithm(before[:, None])
    return np.asarray((np.ptp(change, axis=2) < 10) & (change.max(axis=2) < 10)).reshape(-1)
