"""A picture, and a picture with its time."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

# Rows, columns and, for colour, blue first. OpenCV's stubs leave the element type open, so this does too.
Pixels: TypeAlias = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True)
class Frame:
    t: float  # seconds; the only clock that vision and the referee have, so a replay is repeatable
    pixels: Pixels
