"""A close picture of a stack, which shows whether its top card has moved."""

from __future__ import annotations

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.geometry import inverse
from vision.table.miniature import disc, logarithm
from vision.table.registration import View
from vision.table.stacks.stack import Stack

CARD, SIZE = 68, (78, 58)  # px: a card's length, and the portrait; so the least move that shows is about 1.3 mm
NOTICEABLE, MOVED = 8, 50  # hundredths of a natural logarithm, and how many pixels must differ by so much
_BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Portrait:
    def __init__(self, stack: Stack, view: View) -> None:
        step = stack.along / CARD
        corner = stack.place - step * complex(*SIZE) / 2
        to_miniature = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag], [0, 0, 1]])
        self._to_reference = inverse(view.from_reference) @ view.to_frame @ to_miniature
        self._detail = self._cut(view)
        self._noise: int | None = None  # the pixels that differ though nobody has touched it

    def note_untouched(self, view: View, people: Pixels) -> None:
        if self._noise is None:
            self._noise = self._differing(view, people)

    def change(self, view: View, people: Pixels) -> float:
        """From 0, for what noise explains, to 1 for a plain move. A codec alone can redraw a fine back a little."""
        return min(max(self._differing(view, people) - MOVED - 2 * (self._noise or 0), 0) / (2 * MOVED), 1.0)

    def _differing(self, view: View, people: Pixels) -> int:
        """A slip of one pixel is the camera's."""
        now, to_miniature = self._cut(view), inverse(view.to_frame) @ view.from_reference @ self._to_reference
        least, most = cv2.erode(self._detail, disc(1)), cv2.dilate(self._detail, disc(1))
        beyond = cv2.max(cv2.subtract(now, most), cv2.subtract(least, now))
        hidden = cv2.warpPerspective(people, to_miniature, SIZE, flags=_BACKWARDS)
        return int(np.count_nonzero(cv2.subtract(beyond, hidden) > NOTICEABLE))

    def _cut(self, view: View) -> Pixels:
        """Each pixel as a ratio to its surroundings, so that shade drops out."""
        matrix = view.from_reference @ self._to_reference @ np.diag([0.5, 0.5, 1])
        fine = cv2.warpPerspective(view.pixels, matrix, (2 * SIZE[0], 2 * SIZE[1]), flags=_BACKWARDS)
        grey = logarithm(cv2.resize(cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY), SIZE))
        return cv2.addWeighted(grey, 1, cv2.blur(grey, (7, 7)), -1, 128)
