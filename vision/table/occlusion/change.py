"""Where a miniature differs from an earlier one.

Light is smooth and things have edges. So a difference counts only where the ratio of the two changes sharply: dimming,
a warm lamp and soft shadows drop out, and an arm of any colour leaves its outline.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.miniature import contrast, logarithm, strongest

FAINTEST_EDGE, ANOTHER_COLOUR = 12, 16  # in hundredths of a natural logarithm
EDGE_OVER_NOISE = 2.8
SLIP = 0.5  # of an edge that both pictures have, which a fraction of a pixel's slip can account for
SMALLEST_THING = 14  # pixels


@dataclass(frozen=True)
class Appearance:
    logs: Pixels
    edges: Pixels

    @classmethod
    def of(cls, picture: Pixels) -> Appearance:
        return cls(logs := logarithm(picture), contrast(logs))

    def differs(self, other: Appearance) -> Pixels:
        edges = contrast(cv2.addWeighted(self.logs, 1, other.logs, -1, 128))
        noise = float(np.sort(sample := edges[::8, ::8], axis=None)[sample.size * 2 // 5])
        unexplained = cv2.addWeighted(edges, 1, cv2.min(self.edges, other.edges), -SLIP, 0)
        mask = cv2.threshold(unexplained, min(max(FAINTEST_EDGE, EDGE_OVER_NOISE * noise), 30), 255, 0)[1]
        # One noisy pixel makes a 3x3 edge, so anything real has more than that around it.
        return cv2.bitwise_and(mask, cv2.threshold(cv2.blur(mask, (7, 7)), 255 * SMALLEST_THING / 49, 255, 0)[1])

    def unlike(self, other: Appearance, within: Pixels) -> Pixels:
        """Where the colour is another, with or without an edge. Light counts too."""
        x, y, wide, high = cv2.boundingRect(within)
        window, mask = np.s_[y : y + high, x : x + wide], np.zeros_like(within)
        if wide:
            difference = strongest(cv2.absdiff(self.logs[window], other.logs[window]))
            mask[window] = cv2.threshold(difference, ANOTHER_COLOUR, 255, cv2.THRESH_BINARY)[1] & within[window]
        return mask

    def patched(self, other: Appearance, where: Pixels) -> Appearance:
        return Appearance(
            cv2.copyTo(other.logs, where, self.logs.copy()), cv2.copyTo(other.edges, where, self.edges.copy())
        )

    def shifted(self, shift: Pixels, filling: Appearance) -> Appearance:
        return Appearance(shifted(self.logs, shift, filling.logs), shifted(self.edges, shift, filling.edges))


def shifted(picture: Pixels, shift: Pixels, filling: Pixels) -> Pixels:
    """After a move of the camera. What has come into view is taken from `filling`."""
    size = picture.shape[1], picture.shape[0]
    return cv2.warpPerspective(picture, shift, size, filling.copy(), cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
