"""Whose arm it is: where it comes from, how surely, and what it looks like."""

from __future__ import annotations

from cmath import phase, rect
from collections.abc import Sequence
from dataclasses import dataclass
from math import degrees, hypot
from typing import NamedTuple

import cv2
import numpy as np

from engine.referee import Colour
from vision.frames import Pixels
from vision.hands import Hand
from vision.table.calibration.plane import Projection
from vision.table.geometry import Points
from vision.table.miniature import window_at
from vision.table.occlusion.hand_tracker import SHOULDER, shoulder_of

KNUCKLES, WRIST, STRIDE = 80.0, 120.0, 40.0  # mm behind the fingers, and between two cuts across the arm
WIDEST, MOST_STRIDES = 170.0, 14  # mm; anything wider is a body, a head or another arm
WHICH_HAND = 8.0  # degrees of spread that all clues share, since a left and a right hand come from different places
SAME_SIDE = 1.88  # radians between two clues to one player's seat, at most
TRAVELS, OUTWARD = 40.0, 2.0  # mm that a hand must go to show its way; and radians within which that leads to a seat


class Clue(NamedTuple):
    """How far a kind of line can be trusted to lead to a seat, in radians."""

    off: float  # where it ends there
    bend: float  # by which it turns in the part that does not show


# A shoulder is beside its seat and an elbow sticks out, but a hand sets out from its owner's cards.
ARM, WAY_IN, WAY_OUT = Clue(0.25, 0.7), Clue(0.07, 0.3), Clue(0.13, 0.3)


@dataclass(frozen=True)
class Pointer:
    """One clue to a seat. Both are in radians."""

    direction: float  # from the middle of the layout
    spread: float

    def is_on_the_side_of(self, other: Pointer) -> bool:
        return abs(phase(rect(1, self.direction - other.direction))) < SAME_SIDE


@dataclass(frozen=True)
class ArmSight:
    """An arm in one frame."""

    pointer: Pointer
    colours: tuple[Colour, Colour]  # of the back of the hand, and of the arm as far up as it shows


def sight_of(hand: Hand, people: Pixels, projection: Projection, middle: complex) -> ArmSight:
    px_per_mm = projection.miniature_scale
    line = _midline(hand, people, px_per_mm)
    end, before = (projection.from_miniature(line[[-1, max(len(line) - 4, 0)]]) - middle).tolist()
    picture = projection.view.picture
    colours = _colour(picture, hand.fingers + hand.to_elbow * KNUCKLES * px_per_mm), _colour(picture, line[-1])
    return ArmSight(_carried_on(end, end - before, ARM), colours)


def way_home(path: Sequence[complex], middle: complex, clue: Clue) -> Pointer | None:
    """From the last places of a hand that went out of the picture, or back to rest."""
    end = path[-1] - middle
    way = next((path[-1] - at for at in reversed(path) if abs(path[-1] - at) > TRAVELS), None)
    return _carried_on(end, way, clue) if way and abs(phase(way * end.conjugate())) < OUTWARD else None


def agreed(pointers: Sequence[Pointer]) -> Pointer:
    """Their weighted mean, in which one that is far from the rest counts for little."""
    spreads = np.array([each.spread for each in pointers])
    ways, weights = np.exp(1j * np.array([each.direction for each in pointers])), spreads**-2
    for _ in range(3):
        offs = np.angle(ways / (weights @ ways))
        weights = 1 / (spreads**2 + offs**2)
    return Pointer(phase(weights @ ways), float(weights.sum() ** -0.5))


def in_degrees(pointer: Pointer, up: complex) -> tuple[float, float]:
    return degrees(pointer.direction - phase(up)) % 360, hypot(degrees(pointer.spread), WHICH_HAND)


def _carried_on(end: complex, way: complex, clue: Clue) -> Pointer:
    """The further from the seat that a line ends, the more it may yet bend."""
    seat = shoulder_of(end, way / abs(way))
    return Pointer(phase(seat), hypot(clue.off, clue.bend * abs(seat - end) / SHOULDER))


def _midline(hand: Hand, people: Pixels, px_per_mm: float) -> Points:
    """From the fingers along the middle of the mask, up to the body or the edge of the picture."""
    line, way = [hand.fingers, hand.fingers + hand.to_elbow * WRIST * px_per_mm], hand.to_elbow
    reach, (height, width) = round(WIDEST * px_per_mm), people.shape
    across = 1j * np.arange(-reach, reach + 1)
    for _ in range(MOST_STRIDES):
        cut = (line[-1] + way * (STRIDE * px_per_mm + across)).round()
        x, y = cut.real.astype(int), cut.imag.astype(int)
        # What lies beyond the picture may be more of the arm.
        outside = (x < 0) | (y < 0) | (x >= width) | (y >= height)
        gaps = np.flatnonzero(~outside & (people[y.clip(0, height - 1), x.clip(0, width - 1)] == 0)) - reach
        left, right = gaps[gaps <= 0].max(initial=-reach), gaps[gaps >= 0].min(initial=reach)
        if not 0 < right - left < reach:
            break
        line.append(line[-1] + way * complex(STRIDE * px_per_mm, (left + right) / 2))
        way = (line[-1] - line[-3]) / abs(line[-1] - line[-3])
    return np.array(line)


def _colour(picture: Pixels, at: complex) -> Colour:
    height, width = picture.shape[:2]
    inside = complex(min(max(at.real, 0), width - 1), min(max(at.imag, 0), height - 1))
    blue, green, red = cv2.mean(picture[window_at(inside, 2)])[:3]
    return round(red), round(green), round(blue)
