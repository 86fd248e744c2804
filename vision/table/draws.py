"""Seeing a draw: a hand stops at the stock, and leaves with a card's back that it did not come with."""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.backs import BackFinder, Backs
from vision.table.miniature import overlap

TOUCHED, LIKELY, FAIRLY_SURE, SEEN = 0.3, 0.6, 0.8, 0.99
BESIDE_THE_STOCK, AT_THE_STOCK, ON_THE_STOCK = 120.0, 80.0, 45.0  # mm from its centre to the fingers
A_GLIMPSE, ENOUGH, ENOUGH_IF_ALIKE = 350.0, 700.0, 1200.0  # mm² of card back, over all frames
MOST_IN_A_FRAME = 400.0  # so that no one frame makes a draw
LINGERS, BUSY = 0.15, 0.25  # seconds
CLEAR_LOOKS = 2  # at the leaving hand, for a missing back to mean anything
COVERS = 0.45  # of the stock
ARRIVAL = 2  # frames at the stock in which the hand still shows only its own colours


class DrawWatch:
    """For one arm."""

    def __init__(self) -> None:
        self._came_with: deque[Pixels] = deque(maxlen=7)
        self._at_piles_for = 0.0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._stopped = self._reaches_on = False
        self._frames_there, self._clear_looks, self._fingers = 0, 0, 0j
        self._on_stock_for = self._at_piles_since = self._back_seen = 0.0
        self._stock: Backs | None = None  # as it looked when the hand came
        self._finder: BackFinder | None = None

    @property
    def lingered(self) -> bool:
        return self._on_stock_for >= LINGERS

    @property
    def undecided(self) -> bool:
        return self._stopped and self._back_seen < (ENOUGH if self._back_shows else ENOUGH_IF_ALIKE)

    @property
    def chance(self) -> float:
        if not self._stopped:
            return 0.0
        if not self.undecided:
            return SEEN if self._on_stock_for and self._stock and not self._stock.gone else FAIRLY_SURE
        would_have_shown = self._back_shows and self._clear_looks >= CLEAR_LOOKS
        meant_the_stock = self.lingered or (self._on_stock_for and self._at_piles_for < BUSY)
        if (meant_the_stock and not would_have_shown) or (self._on_stock_for and self._back_seen >= A_GLIMPSE):
            return LIKELY
        return TOUCHED if self._on_stock_for else 0.0

    def note_stop(self, fingers: complex, seconds: float, areas: Areas, *, among_piles: bool) -> None:
        distance = areas.mm_from_stock(fingers)
        self._stopped |= distance <= AT_THE_STOCK
        self._on_stock_for += seconds if distance <= ON_THE_STOCK or self._reaches_on else 0.0
        if among_piles and distance > AT_THE_STOCK:
            self._at_piles_for += seconds
            self._at_piles_since += seconds if self._stopped and distance > BESIDE_THE_STOCK else 0.0
        if self._at_piles_since >= BUSY and not self.lingered:  # a draw is the last thing that an arm does
            self._start_afresh()

    def note_hand(self, picture: Pixels, hand: Pixels, fingers: complex, backs: Backs, areas: Areas) -> None:
        """`hand` masks the end of the arm, with whatever it carries."""
        off_stock = cv2.bitwise_and(hand, backs.elsewhere) > 0
        distance = areas.mm_from_stock(fingers)
        self._reaches_on = distance <= AT_THE_STOCK and _reaches_onto_stock(hand, fingers, areas)
        if distance > BESIDE_THE_STOCK and not self._stopped:
            self._frames_there, self._finder = 0, None  # it only passed over
        self._frames_there += bool(self._frames_there) or distance <= AT_THE_STOCK
        if self._frames_there <= ARRIVAL:
            self._came_with.append(picture[off_stock])
            self._stock = backs
        elif self._stopped and self._stock:
            self._finder = self._finder or BackFinder(self._stock, np.concatenate(self._came_with))
            if self._on_stock_for and distance <= ON_THE_STOCK and abs(fingers - self._fingers) < areas.px(8):
                self._back_seen = min(self._back_seen, A_GLIMPSE / 2)  # a long stay must not add up doubtful pixels
            elif self.undecided:
                self._clear_looks += distance > AT_THE_STOCK
                area = self._finder.area(picture, backs.backdrop, off_stock) / areas.px_per_mm**2
                self._back_seen += min(area, MOST_IN_A_FRAME)
        self._fingers = fingers

    @property
    def _back_shows(self) -> bool:
        return self._finder is not None and self._finder.tells_apart


def _reaches_onto_stock(hand: Pixels, fingers: complex, areas: Areas) -> bool:
    """Fingers of the back's own colour are found short of where they are, but the hand's outline goes on."""
    if overlap(hand, areas.stock) < COVERS * cv2.countNonZero(areas.stock):
        return False
    palm = complex(*cv2.findNonZero(hand).reshape(-1, 2).mean(axis=0))
    stock = areas.layout.centre / areas.shrink
    return abs(fingers - palm) < abs(stock - palm)
