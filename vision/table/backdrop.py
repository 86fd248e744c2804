"""The table as it last lay at rest, and how a frame differs from it.

Light is smooth and things have edges. So a difference counts only where the ratio of frame to backdrop changes
sharply: dimming, a warm lamp and soft shadows drop out, and an arm of any colour leaves its outline.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.table.miniature import contrast, disc, gains_between, grown, logarithm, relit, strongest

FAINTEST_EDGE = 10  # in hundredths of a natural logarithm
FAINTEST_LEVELS, FAINTEST_IN_THE_DARK = 7, 4  # of 255
EDGE_OVER_NOISE = 2.6
FAINTEST_FILL = 9
SMALLEST_THING = 14  # pixels of the miniature


@dataclass(frozen=True)
class Difference:
    things: Pixels  # mask of what is not as in the backdrop
    moving: Pixels  # mask of what is not as in the frame before


class Backdrop:
    def __init__(self, picture: Pixels) -> None:
        self.picture = picture  # in the light of the last frame
        self._kept = self._last = picture
        self._gains: Pixels = np.ones(picture.shape, np.float32)

    def compare(self, picture: Pixels) -> Difference:
        now = logarithm(picture)
        before = relit(self._last, gains_between(self._last, picture))
        moving = _edges(picture, before, _change(now, logarithm(before)))
        self._last, self._gains = picture, gains_between(self._kept, picture)
        then = self.picture = relit(self._kept, self._gains)
        ratio = _change(now, logarithm(then))
        change = strongest(cv2.absdiff(ratio, np.full_like(ratio, 128)))
        return Difference(_things(_edges(picture, then, ratio), change), _without_specks(moving))

    def absorb(self, mask: Pixels | None = None) -> None:
        """Take the last frame, or a part of it, as the table at rest."""
        if mask is None:
            self.picture = self._kept = self._last
        else:
            part = grown(mask, 2)
            self._kept = cv2.copyTo(relit(self._last, 1 / self._gains), part, self._kept.copy())
            self.picture = cv2.copyTo(self._last, part, self.picture.copy())

    def follow_bump(self, landmarks: Pixels) -> Pixels | None:
        """If the whole view has shifted, shift the backdrop with it and give the 2x3 transform."""
        then = self.picture
        transform = _shift_between(then, self._last, landmarks)
        if transform is None:
            return None
        size = (then.shape[1], then.shape[0])
        shifted = cv2.warpAffine(then, transform, size, self._last.copy(), cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
        now = logarithm(self._last)
        left, before = (cv2.mean(contrast(_change(now, logarithm(each))), landmarks)[0] for each in (shifted, then))
        if left > 0.75 * before:
            return None
        self.picture = self._kept = shifted
        return transform


def _change(now: Pixels, then: Pixels) -> Pixels:
    """A difference, with 128 for no change. That of two logarithms is a ratio."""
    return cv2.addWeighted(now, 1, then, -1, 128)


def _edges(now: Pixels, then: Pixels, ratio: Pixels) -> Pixels:
    """Where the change has an edge both as a ratio and in plain levels, since ratios magnify noise in dark places."""
    lightest = float(then[::4, ::4].max())
    levels = min(max(lightest / 30, FAINTEST_IN_THE_DARK), FAINTEST_LEVELS)
    return cv2.bitwise_and(_above_noise(ratio, FAINTEST_EDGE), _above_noise(_change(now, then), levels))


def _above_noise(change: Pixels, least: float) -> Pixels:
    edges = contrast(change)
    noise = float(np.sort(sample := edges[::8, ::8], axis=None)[sample.size * 2 // 5])
    return cv2.threshold(edges, min(max(least, EDGE_OVER_NOISE * noise), 30), 255, cv2.THRESH_BINARY)[1]


def _without_specks(mask: Pixels) -> Pixels:
    """One noisy pixel makes a 3x3 edge, so anything real has more than that around it."""
    return cv2.bitwise_and(mask, cv2.threshold(cv2.blur(mask, (7, 7)), 255 * SMALLEST_THING / 49, 255, 0)[1])


def _things(edges: Pixels, change: Pixels) -> Pixels:
    """Outlines, closed and filled."""
    outlines = cv2.morphologyEx(_without_specks(edges), cv2.MORPH_CLOSE, disc(3))
    if not cv2.countNonZero(outlines):
        return outlines
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.bitwise_not(outlines), connectivity=4)
    for label in range(1, count):
        x, y, width, height, area = stats[label]
        if area < outlines.size / 5:
            window = np.s_[y : y + height, x : x + width]
            inside = labels[window] == label
            if area < outlines.size / 200 or change[window][inside].mean() > FAINTEST_FILL:
                outlines[window][inside] = 255
    return outlines


def _shift_between(then: Pixels, now: Pixels, landmarks: Pixels) -> Pixels | None:
    before, after = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (then, now))
    corners = cv2.goodFeaturesToTrack(before, 120, 0.03, 4, mask=landmarks)
    if corners is None or len(corners) < 12:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(21, 21), maxLevel=3)
    kept = found.reshape(-1) == 1
    if kept.sum() < 12:
        return None
    sources, targets = corners.reshape(-1, 2)[kept], moved.reshape(-1, 2)[kept]
    transform, agreeing = cv2.estimateAffinePartial2D(sources, targets, ransacReprojThreshold=0.7)
    return transform if transform is not None and agreeing.sum() >= 0.4 * len(corners) else None
