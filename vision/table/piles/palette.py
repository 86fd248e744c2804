"""The set of this very table's colours, learned from the picture. None is assumed."""

from __future__ import annotations

from math import prod

import numpy as np

from vision.frames import Pixels
from vision.table.miniature import logarithm

TINT_STEP, LIGHT_STEP = 5, 10  # in hundredths of a natural logarithm
TINTS, LIGHTS = 64, 26
RAREST = 0.002  # of a sample
_SHAPE, _NEIGHBOURS = (TINTS, TINTS, LIGHTS), np.indices((3, 3, 3)).reshape(3, -1) - 1


def bins_of(colours: Pixels) -> Pixels:
    """The bin of each colour in a list: two tints, which shade hardly moves, and a lightness."""
    if not len(colours):
        return np.zeros(0, np.intp)
    blue, green, red = logarithm(np.ascontiguousarray(colours).reshape(-1, 1, 3)).reshape(-1, 3).T.astype(np.intp)
    warm = np.clip((red - green) // TINT_STEP + TINTS // 2, 0, TINTS - 1)
    cool = np.clip((blue - green) // TINT_STEP + TINTS // 2, 0, TINTS - 1)
    return np.asarray((warm * TINTS + cool) * LIGHTS + (red + green + blue) // (3 * LIGHT_STEP))


class Palette:
    """The colours that are common in a sample, and the bins next to them."""

    def __init__(self, bins: Pixels) -> None:
        common = np.flatnonzero(np.bincount(bins) > max(RAREST * len(bins), 1))
        cells = np.array(np.unravel_index(common, _SHAPE))[..., None] + _NEIGHBOURS[:, None]
        self._holds = np.zeros(prod(_SHAPE), bool)
        self._holds[np.ravel_multi_index(tuple(cells), _SHAPE, mode="clip")] = True
        self.strays = float(np.mean(~self.holds(bins))) if len(bins) else 0.0  # the share of the sample that is rare

    def holds(self, bins: Pixels) -> Pixels:
        return np.asarray(self._holds[bins])
