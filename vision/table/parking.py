"""What lies beneath things that have come to rest at the edge of the picture.

A leaning arm, or one side of a resting one, is taken into the backdrop like a mug. When it goes, the bare place would
look like an arm coming in, and would hide every pile that it touched.
"""

from __future__ import annotations

import cv2

from vision.frames import Pixels
from vision.table.miniature import gains_between, grown, overlap, relit, strongest

CLOSER = 0.6  # the picture's distance from what was beneath, as a share of that from the backdrop
APART = 3  # levels, by which the backdrop must differ from the picture at all


class Parking:
    def __init__(self, backdrop: Pixels, nothing: Pixels) -> None:
        self._beneath, self._mask = backdrop, nothing

    def park(self, mask: Pixels, backdrop: Pixels) -> None:
        """Before these things are taken into the backdrop."""
        earlier = relit(self._beneath, gains_between(self._beneath, backdrop))
        self._beneath = cv2.copyTo(earlier, self._mask, backdrop.copy())
        self._mask = cv2.bitwise_or(self._mask, grown(mask, 4))

    def vacated(self, things: Pixels, now: Pixels, then: Pixels, piles: Pixels) -> Pixels | None:
        """The part of these things that only shows what was beneath again. Among the piles, that has long changed."""
        self._mask = cv2.subtract(self._mask, piles)
        if not overlap(things, self._mask):
            return None
        beneath = relit(self._beneath, gains_between(self._beneath, now))
        from_beneath, from_backdrop = (cv2.blur(strongest(cv2.absdiff(now, each)), (7, 7)) for each in (beneath, then))
        closer = cv2.compare(from_beneath, cv2.convertScaleAbs(from_backdrop, alpha=CLOSER), cv2.CMP_LT)
        differs = cv2.threshold(from_backdrop, APART, 255, cv2.THRESH_BINARY)[1]
        return cv2.bitwise_and(grown(cv2.bitwise_and(closer, differs), 1), cv2.bitwise_and(things, self._mask))
