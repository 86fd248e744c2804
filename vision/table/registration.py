"""Stage 1: each frame's homography from a reference view. Sway, knocks and a hand-held phone are all one case."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frames import Frame, Pixels
from vision.table.geometry import Points, as_pairs, as_points, inverse, transformed
from vision.table.miniature import halved, logarithm, size_of

CORNERS, CORNERS_APART, FEWEST = 90, 8, 8
# In pixels of the miniature.
AGREES, AGREES_ROUGHLY, JITTER = 0.45, 1.5, 0.08
DRIFT, FAR_FROM_THE_KEY = 3.0, 25.0  # after which the miniature is cut anew, and a new key frame is taken
WORN = 0.45  # the share of a key frame's corners in view that must still agree
MOST, CLEARLY = 0.7, 1.5  # unless this share of the corners agrees, a move wins that has so many times more
STIFFNESS = 0.02  # against shear and perspective, which a few corners in the middle cannot vouch for
STEADY, TRUSTED = 5, 1.0  # frames without a move, after which the camera is taken to stand for so many seconds
WITNESSES, ALTERED, JOLTED = 24, 8, 4  # the best corners; levels by which one changes; and how many of them may
_BESIDE = np.array([0, 1, 1j, -1, -1j])
_AROUND_PEOPLE, _BACKWARDS = np.ones((7, 7), np.uint8), cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
_STIFF = np.diag([1e-10] * 4 + [STIFFNESS] * 4)


@dataclass(frozen=True)
class View:
    """A registered frame."""

    t: float
    pixels: Pixels
    from_reference: Pixels  # a homography, between pixels at full size
    picture: Pixels  # the miniature, in which the table holds still
    to_frame: Pixels  # from the miniature
    shift: Pixels | None = None  # from the last miniature to this one, if the camera has drifted too far to hold it
    still: bool = False  # it shows what the last one did, but for a tremor

    @property
    def is_shed(self) -> bool:
        return not any(self.pixels.strides)

    def shed(self) -> View:
        """Without the memory of its full-size pixels, of which only the shape is left."""
        return replace(self, pixels=np.broadcast_to(np.uint8(0), self.pixels.shape))


class Registration:
    def __init__(self, frame: Frame) -> None:
        self._size = size_of(frame.pixels)
        self._enlarge = _scaling(self._size, frame.pixels.shape[1::-1])
        self._reduce = inverse(self._enlarge)
        self._to_half = _scaling(self._size, halved(frame.pixels).shape[1::-1])
        width, height = self._size
        self._rim = np.array([0, width, width + 1j * height, 1j * height])
        # Homographies from the reference view, at the size of the miniature.
        self._to_now = self._to_held = self._to_key = np.eye(3)
        self._key: tuple[Pixels, Points] | None = None
        self._banded = False  # as the key frame was
        self._share = 1.0  # of its corners that agreed in the last frame
        self._unmoved = 0  # frames in a row
        self._measured: tuple[float, Pixels] | None = None  # the time of the last of them, and it at half size

    @property
    def is_steady(self) -> bool:
        return self._unmoved >= STEADY

    def advance(self, frame: Frame, people: Pixels, *, banded: bool = False) -> View:
        """What `people` covered in the last miniature says nothing about the camera."""
        half = halved(frame.pixels)
        if banded != self._banded:
            self._key, self._banded = None, banded
        people = cv2.dilate(people, _AROUND_PEOPLE)
        if not self._still_stands(frame.t, half, people):
            before, self._measured = self._to_now, (frame.t, half)
            self._follow(_texture(half, self._size, banded), people)
            self._unmoved = self._unmoved + 1 if self._largest_move(self._to_now @ inverse(before)) < JITTER / 2 else 0
        shift, held_to_now = None, self._to_now @ inverse(self._to_held)
        if (offset := self._largest_move(held_to_now)) > DRIFT:
            shift, held_to_now, self._to_held = held_to_now, np.eye(3), self._to_now
        if shift is None and offset > JITTER:
            matrix = self._to_half @ held_to_now
            picture = cv2.warpPerspective(half, matrix, self._size, flags=_BACKWARDS, borderMode=cv2.BORDER_REPLICATE)
        else:
            picture = cv2.resize(half, self._size)
        from_reference = self._enlarge @ self._to_now @ self._reduce
        return View(frame.t, frame.pixels, from_reference, picture, self._enlarge @ held_to_now, shift)

    def _still_stands(self, t: float, half: Pixels, people: Pixels) -> bool:
        """A knock shows at once in the pixels at the best corners, which cost far less than tracking them."""
        if not (self.is_steady and self._key and self._measured and 0 <= t - self._measured[0] < TRUSTED):
            return False
        corners = transformed(self._to_now @ inverse(self._to_key), self._key[1])
        corners = corners[self._in_view(corners, people)][:WITNESSES]
        at = transformed(self._to_half, corners)[:, None] + _BESIDE
        rows, columns = at.imag.astype(int).clip(0, len(half) - 1), at.real.astype(int).clip(0, half.shape[1] - 1)
        change = np.abs(half[rows, columns, 1].astype(int) - self._measured[1][rows, columns, 1])
        return len(corners) >= FEWEST and int((change > ALTERED).any(1).sum()) < JOLTED

    def _in_view(self, points: Points, people: Pixels) -> Pixels:
        columns, rows = points.real.astype(int), points.imag.astype(int)
        in_view = (columns >= 0) & (columns < self._size[0]) & (rows >= 0) & (rows < self._size[1])
        in_view[in_view] = people[rows[in_view], columns[in_view]] == 0
        return np.asarray(in_view)

    def _follow(self, texture: Pixels, people: Pixels) -> None:
        move, self._share = self._move_from_key(texture, people)
        if move is not None:
            self._to_now = move @ self._to_key
        if move is None or self._share < WORN or self._largest_move(move) > FAR_FROM_THE_KEY:
            corners = cv2.goodFeaturesToTrack(texture, CORNERS, 0.004, CORNERS_APART, mask=cv2.bitwise_not(people))
            self._key, self._to_key = None if corners is None else (texture, as_points(corners)), self._to_now
            self._share = 1.0

    def _move_from_key(self, texture: Pixels, people: Pixels) -> tuple[Pixels | None, float]:
        """The homography, if there is one, and the share of the corners in view that agree with it."""
        if self._key is None:
            return None, 0.0
        last = self._to_now @ inverse(self._to_key)
        key, corners = self._key
        expected = transformed(last, corners)
        if (in_view := self._in_view(expected, people)).sum() < FEWEST:
            return None, 0.0
        corners, expected = corners[in_view], expected[in_view]
        # Nearby first. Coarse levels lose a checked cloth's pattern, and would jump by one check after any shadow.
        step, agreeing = _step(*_tracked(key, texture, corners, expected, levels=0))
        if agreeing < MOST * self._share * len(expected):
            far = _step(*_tracked(key, texture, corners, expected, levels=3))
            step, agreeing = far if far[1] > CLEARLY * agreeing else (step, agreeing)
        share = agreeing / len(expected)
        return (step @ last, share) if agreeing >= FEWEST and share > WORN / 2 else (None, 0.0)

    def _largest_move(self, homography: Pixels) -> float:
        return float(np.abs(transformed(homography, self._rim) - self._rim).max())


def _tracked(key: Pixels, texture: Pixels, corners: Points, expected: Points, levels: int) -> tuple[Points, Points]:
    """Where the corners that Lucas-Kanade finds again were expected, and where they are."""
    pairs, found, _ = cv2.calcOpticalFlowPyrLK(
        key,
        texture,
        as_pairs(corners),
        as_pairs(expected),
        winSize=(13, 13),
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    kept = found.reshape(-1) == 1
    return expected[kept], as_points(pairs)[kept]


def _step(before: Points, after: Points) -> tuple[Pixels, int]:
    """The camera's move, and how many corners agree. In doubt it has not moved, since a pile that is slid has."""
    step, moved, agree = np.eye(3), before, np.abs(after - before) < AGREES
    if len(before) >= FEWEST and agree.mean() < MOST:
        pairs = as_pairs(before), as_pairs(after)
        similarity, inliers = cv2.estimateAffinePartial2D(*pairs, ransacReprojThreshold=AGREES_ROUGHLY, maxIters=200)
        if similarity is not None and inliers.sum() > CLEARLY * agree.sum():
            agree = inliers.reshape(-1) == 1
    for _ in range(2):
        if agree.sum() >= FEWEST:
            step, fitted = _homography(before[agree], after[agree]), agree
            moved = transformed(step, before)
            if np.array_equal(agree := np.abs(moved - after) < AGREES, fitted):
                break
    if not agree.any() or np.abs(moved - before)[agree].mean() < JITTER:
        step = np.eye(3)
    return step, int(agree.sum())


def _homography(before: Points, after: Points) -> Pixels:
    """By least squares, for a small move, and drawn towards a similarity."""
    middle, unit = before.mean(), 100
    z, moved = (before - middle) / unit, (after - before) / unit
    one, mirrored = np.ones_like(z), z.conj()
    basis = np.array([one, 1j * one, z, 1j * z, mirrored, 1j * mirrored, z * z.real, z * z.imag]).view(float)
    normal = basis @ basis.T + len(z) * _STIFF
    x, y, grow, turn, stretch, shear, lean_x, lean_y = np.linalg.solve(normal, basis @ moved.view(float)).tolist()
    small = np.array(
        [[1 + grow + stretch, shear - turn, x], [shear + turn, 1 + grow - stretch, y], [-lean_x, -lean_y, 1]]
    )
    enlarge = np.array([[unit, 0, middle.real], [0, unit, middle.imag], [0, 0, 1]])
    return np.asarray(enlarge @ small @ inverse(enlarge))


def _texture(picture: Pixels, size: tuple[int, int], banded: bool) -> Pixels:
    """Each pixel as a ratio to its surroundings, so that exposure and shade drop out."""
    grey = logarithm(cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), size))
    if banded:  # Bands would drag corners along. Rows and then columns lose them, but track a turn less exactly.
        grey = cv2.addWeighted(grey, 1, cv2.blur(grey, (15, 1)), -1, 128)
    return cv2.addWeighted(grey, 1.5, cv2.blur(grey, (1, 15) if banded else (31, 31)), -1.5, 128)


def _scaling(small: tuple[int, ...], large: tuple[int, ...]) -> Pixels:
    x, y = large[0] / small[0], large[1] / small[1]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
