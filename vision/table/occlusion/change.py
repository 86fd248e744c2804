"""Where a miniature differs from an earlier one.

Light is smooth and things have edges. So a difference counts only where the ratio of the two changes sharply: dimming,
a warm lamp and soft shadows drop out, and an arm of any colour leaves its outline.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.miniature import contrast, logarithm, strongest, window_around

FAINTEST_EDGE, ANOTHER_COLOUR = 12, 16  # in hundredths of a natural logarithm
EDGE_OVER_NOISE = 2.8
SLIP = 0.5  # of an edge that both pictures have, which a fraction of a pixel's slip can account for
SMALLEST_THING = 14  # pixels


@dataclass(frozen=True)
class Appearance:
    logs: Sequence[Pixels]  # a plane for each colour
    edges: Pixels

    @classmethod
    def of(cls, picture: Pixels) -> Appearance:
        return cls(logs := cv2.split(logarithm(picture)), contrast(logs))

    def differs(self, other: Appearance) -> Pixels:
        edges = contrast(cv2.addWeighted(now, 1, then, -1, 128) for now, then in self._paired(other))
        noise = float(np.sort(sample := edges[::8, ::8], axis=None)[sample.size * 2 // 5])
        unexplained = cv2.addWeighted(edges, 1, cv2.min(self.edges, other.edges), -SLIP, 0)
        mask = cv2.threshold(unexplained, min(max(FAINTEST_EDGE, EDGE_OVER_NOISE * noise), 30), 255, 0)[1]
        if window := window_around(mask, 3):
            # One noisy pixel makes a 3x3 edge, so anything real has more than that around it.
            crowding = cv2.blur(mask[window], (7, 7))
            mask[window] = cv2.bitwise_and(mask[window], cv2.threshold(crowding, 255 * SMALLEST_THING / 49, 255, 0)[1])
        return mask

    def unlike(self, other: Appearance, within: Pixels) -> Pixels:
        """Where the colour is another, with or without an edge. Light counts too."""
        mask = np.zeros_like(within)
        if window := window_around(within):
            difference = strongest(cv2.absdiff(now[window], then[window]) for now, then in self._paired(other))
            mask[window] = cv2.threshold(difference, ANOTHER_COLOUR, 255, cv2.THRESH_BINARY)[1] & within[window]
        return mask

    def patched(self, other: Appearance, where: Pixels) -> Appearance:
        logs = [cv2.copyTo(theirs, where, mine.copy()) for mine, theirs in self._paired(other)]
        return Appearance(logs, cv2.copyTo(other.edges, where, self.edges.copy()))

    def shifted(self, shift: Pixels, filling: Appearance) -> Appearance:
        logs = [shifted(mine, shift, theirs) for mine, theirs in self._paired(filling)]
        return Appearance(logs, shifted(self.edges, shift, filling.edges))

    def _paired(self, other: Appearance) -> Iterable[tuple[Pixels, Pixels]]:
        return zip(self.logs, other.logs, strict=True)


def shifted(picture: Pixels, shift: Pixels, filling: Pixels) -> Pixels:
    """After a move of the camera. What has come into view is taken from `filling`."""
    size = picture.shape[1], picture.shape[0]
    return cv2.warpPerspective(picture, shift, size, filling.copy(), cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
