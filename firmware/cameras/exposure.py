"""How much light a picture of the table needs, judged by the white of its cards.

A camera's own metering lifts a bare dark cloth to grey, which burns out the cards that are dealt on it later. They
are too small a part of the picture to move its mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.frames import Pixels

CLIPPED, WHITE, DIM = 248, 210, 150  # of 255: paper that is burnt out, just right, and too dark
GAMMA = 2.2
ONE_CARD = 0.004  # of the picture, at the least
STEP_DOWN, LONGEST_STEP_UP = 0.5, 4.0  # clipped paper does not say how much too bright it is
BRIGHTEST_PAPER = 16  # times the light of the darkest cloth. What is brighter still is a lamp, or its reflection


class Box(NamedTuple):
    """In pixels."""

    left: int
    top: int
    width: int
    height: int


Boxes = Sequence[Box]


def clipped_share(pixels: Pixels) -> float:
    return float((pixels[::16, ::16].max(axis=2) >= CLIPPED).mean())


def correction(pixels: Pixels, cards: Boxes | None, glare: float) -> float:
    """The factor by which to change the exposure, or 1. `glare` is the share that is clipped without being paper.

    Burnt-out cards cannot be found, so until `cards` are, any patch of their size that clips is taken for one.
    """
    if cards is None:
        return STEP_DOWN if clipped_share(pixels) > glare + ONE_CARD else 1.0
    faces = (pixels[top : top + height : 4, left : left + width : 4] for left, top, width, height in cards)
    papers = [np.percentile(face.max(axis=2), 90) for face in faces if face.size]
    paper = float(np.median(papers)) if papers else WHITE  # the median, since one card may lie in glare or shadow
    if paper >= CLIPPED:
        return STEP_DOWN
    return min(float((WHITE / max(paper, 1)) ** GAMMA), LONGEST_STEP_UP) if paper < DIM else 1.0
