"""Seeing a draw: a hand stops at the stock, and leaves with colours of a card's back that it did not come with."""

from __future__ import annotations

from collections import deque
from functools import cached_property

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.colours import Palette, bins_of
from vision.table.miniature import disc, logarithm
from vision.table.surface import Surface

TOUCHED, LIKELY, SEEN = 0.3, 0.6, 0.99
BESIDE_THE_STOCK, AT_THE_STOCK, ON_THE_STOCK = 120.0, 80.0, 45.0  # mm from its centre to the fingers
A_GLIMPSE, ENOUGH = 150.0, 400.0  # mm² of card back, in one frame and over all frames
TELLS_APART = 0.35  # the share of the back's colours that the arm must lack, for a missing back to mean anything
LINGERS = 0.15  # seconds


class Backs:
    """What the back of the stock looks like just now."""

    def __init__(self, backdrop: Pixels, areas: Areas, surface: Surface) -> None:
        self.backdrop = backdrop
        self._areas, self._surface = areas, surface

    @property
    def gone(self) -> bool:
        """With no stock its colours are the table's, and any spot that a pile has left would pass for a back."""
        return self._surface.stock_is_gone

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
        self._stopped = False
        self._on_stock_for = 0.0
        self._back_seen = 0.0
        self._back_shows = self._stock_there = True

    @property
    def lingered(self) -> bool:
        return self._on_stock_for >= LINGERS

    @property
    def undecided(self) -> bool:
        return self._stopped and self._back_seen < ENOUGH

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
        self._stopped |= distance <= AT_THE_STOCK
        self._on_stock_for += seconds if distance <= ON_THE_STOCK else 0.0

    def note_hand(self, picture: Pixels, hand: Pixels, fingers: complex, backs: Backs, areas: Areas) -> None:
        """`hand` masks the end of the arm, with whatever it carries."""
        off_stock = cv2.bitwise_and(hand, backs.elsewhere) > 0
        distance = areas.mm_from_stock(fingers)
        if self._own_colours is None:
            self._came_with.append(bins_of(picture[off_stock]))
            if distance <= AT_THE_STOCK:
                self._own_colours = Palette(np.concatenate(self._came_with), rarest=0.004, darker=1, lighter=0, tints=0)
                self._stock_there = not backs.gone
                unlike_arm = float(np.mean(~self._own_colours.holds(backs.bins))) >= TELLS_APART
                self._back_shows = self._stock_there and unlike_arm
        elif self._stopped and self._stock_there:
            colours = picture[off_stock]
            bins = bins_of(colours)
            back = np.zeros_like(hand)
            is_back = backs.palette.holds(bins) & ~self._own_colours.holds(bins)
            back[off_stock] = is_back & ~_only_shaded(colours, backs.backdrop[off_stock])
            area = cv2.countNonZero(cv2.morphologyEx(back, cv2.MORPH_OPEN, disc(1))) / areas.px_per_mm**2
            self._back_seen += area if area >= A_GLIMPSE else 0.0
        elif distance > BESIDE_THE_STOCK and not self._stopped:
            self._own_colours = None  # it only passed over


def _only_shaded(colours: Pixels, before: Pixels) -> Pixels:
    if not len(colours):
        return np.zeros(0, bool)
    change = logarithm(colours[:, None]).astype(np.int16) - logarithm(before[:, None])
    return np.asarray((np.ptp(change, axis=2) < 10) & (change.max(axis=2) < 10)).reshape(-1)
