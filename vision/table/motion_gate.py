"""A cheap test in front of all the costly ones: how much has happened since the last frame that was tracked."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

import cv2
import numpy as np

from vision.frames import Frame, Pixels, Thinning
from vision.table.miniature import disc, size_of, strongest

NOTICEABLE = 11  # grey levels, in the thumbnail
A_CHANGE, A_MOVE, A_REACH = 3, 10, 45  # pixels of it; the last is for a move away from the piles
# Until so many seconds after the last move, the longest step between frames that are let through.
STEPS = ((0.15, 0.0), (1.5, 0.21), (inf, 0.51))
SETTLES, TREMOR_STEP = 0.35, 0.55  # seconds: after a move, and then between looks, in which a tremor is followed
_TWO_BY_TWO = np.ones((2, 2), np.uint8)


class Motion(Enum):
    NONE = auto()
    SLIGHT = auto()  # a tremor so soon after the last that only the camera's part in it matters
    TREMOR = auto()  # of resting people or of the camera, by about a centimetre at most
    MOVE = auto()


@dataclass(frozen=True)
class _Thumbnail:
    pixels: Pixels
    least: Pixels  # around each pixel
    most: Pixels

    @classmethod
    def of(cls, frame: Frame) -> _Thumbnail:
        """Sampled, not averaged, so that most of the frame is never touched."""
        width, height = size_of(frame.pixels)
        pixels = cv2.blur(cv2.resize(frame.pixels, (width // 2, height // 2), interpolation=cv2.INTER_LINEAR), (3, 3))
        return cls(pixels, cv2.erode(pixels, disc(1)), cv2.dilate(pixels, disc(1)))

    def motion_since(self, other: _Thumbnail, attention: Pixels | None) -> Motion:
        if cv2.countNonZero(_noticeable(cv2.absdiff(self.pixels, other.pixels))) < A_CHANGE:
            return Motion.NONE
        # Both ways round, since a plain arm lies within the colours of a checked cloth, but not the cloth in the arm's.
        unmatched = _noticeable(cv2.max(self._beyond(other), other._beyond(self)))
        broad = cv2.erode(unmatched, _TWO_BY_TWO)
        near = broad if attention is None else broad & attention[::2, ::2][: broad.shape[0], : broad.shape[1]]
        return Motion.MOVE if cv2.countNonZero(near) >= A_MOVE or cv2.countNonZero(broad) >= A_REACH else Motion.TREMOR

    def _beyond(self, other: _Thumbnail) -> Pixels:
        return cv2.max(cv2.subtract(self.pixels, other.most), cv2.subtract(other.least, self.pixels))


class MotionGate:
    """Lets through every frame while anything moves, and ever fewer afterwards."""

    def __init__(self, first: Frame) -> None:
        self._last, self._moved_at, self._followed_at = _Thumbnail.of(first), first.t, first.t
        self._thinning, self.shape = Thinning(), first.pixels.shape

    def admit(self, frame: Frame, attention: Pixels | None) -> Motion | None:
        """None for a frame that can be left out. `attention` is a mask of the miniature."""
        now = _Thumbnail.of(frame)
        motion = now.motion_since(self._last, attention)
        if motion is Motion.MOVE:
            self._moved_at = frame.t
        step = next(step for until, step in STEPS if frame.t - self._moved_at < until)
        if not self._thinning.takes(frame.t, step):
            return None
        if motion is Motion.NONE:
            return motion
        self._last = now
        if frame.t - self._moved_at > SETTLES and frame.t - self._followed_at < TREMOR_STEP:
            return Motion.SLIGHT
        self._followed_at = frame.t
        return motion


def _noticeable(difference: Pixels) -> Pixels:
    return cv2.threshold(strongest(cv2.split(difference)), NOTICEABLE, 255, cv2.THRESH_BINARY)[1]
