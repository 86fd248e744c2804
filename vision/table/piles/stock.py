"""Where the stock lies, by the backs of its cards. It need not be in the middle, and it may be moved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.miniature import disc, is_near
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.cards import CARD_LENGTH, CARD_WIDTH

SMALLEST, LARGEST = 0.45, 1.7  # in cards' areas; a hand of cards that is laid down is spread wider
SAME_PLACE, IN_THE_MIDDLE, CREEPS = 30.0, 45.0, 6.0  # mm
SMOOTHING = 0.15  # of its place, in each frame
CLEAR_OF_PEOPLE = 25.0  # mm around its centre
CARRIED_FOR = 8.0  # seconds between going from one place and turning up in another


class StockTracker:
    def __init__(self, middle: complex) -> None:
        self.place = middle
        self.in_view = False
        self.missing = False  # its place is in view, and it has gone from there
        self.moved_at = -inf
        self.drawn_from = False  # so it is no player's hand
        self._seen_at, self._drift = -inf, 0j
        self._others: Sequence[complex] = ()  # the stacks that lay elsewhere while it was still there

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
        reach = round(CLEAR_OF_PEOPLE * projection.miniature_scale(self.place))
        self.in_view = not is_near(occlusion.people, point, reach)
        stacks = sorted(stacks, key=lambda at: abs(at - middle))
        here = next((at for at in stacks if abs(at - self.place) < SAME_PLACE), None)
        if stacks and abs(stacks[0] - middle) < IN_THE_MIDDLE and not (here and self.drawn_from):
            here = stacks[0]
        if here is None and self.in_view:
            self.missing = not is_near(occlusion.backs | occlusion.faces, point, reach // 2) and (
                self.missing or is_bare()
            )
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
    """The centres, in mm, of squared stacks with nobody on them. The net can take a pale back for a face, so any
    card counts that is not among those read, which `face_up` masks."""
    stacks, unread = [], cv2.subtract(cv2.bitwise_or(occlusion.backs, occlusion.faces), face_up)
    solid = cv2.morphologyEx(unread, cv2.MORPH_OPEN, disc(3))
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (wide, high), _ = cv2.minAreaRect(contour)
        if not is_near(occlusion.people, complex(x, y), round(max(wide, high) / 2)):
            at = complex(projection.from_miniature(np.array(complex(x, y))))
            area = (wide + 1) * (high + 1) / projection.miniature_scale(at) ** 2
            if SMALLEST < area / (CARD_WIDTH * CARD_LENGTH) < LARGEST:
                stacks.append(at)
    return stacks
