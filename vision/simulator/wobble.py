"""How an unsteady camera moves its picture."""

import math
from dataclasses import dataclass

import numpy as np

from vision.frames import Pixels
from vision.simulator.geometry import placing, spin


@dataclass(frozen=True)
class Unsteadiness:
    sway: float = 0.0  # mm that a camera on a flex swings each way
    hand_held: float = 0.0  # 1 is a phone in a tired hand
    phase: float = 0.0  # seconds into the movement at which the film starts

    def reach(self, px_per_mm: float, radius: float) -> float:
        """About the most pixels that a pile moves by, in a picture whose corners are `radius` from its middle."""
        return 1.2 * self.sway * px_per_mm + 0.04 * self.hand_held * radius

    def matrix(self, t: float, px_per_mm: float, radius: float) -> Pixels:
        """The homography at a time, in pixels from the middle of the picture."""
        t += self.phase
        swing = complex(math.sin(3.7 * t), 0.5 * math.sin(3.1 * t)) * spin(self.phase) * (0.8 + 0.2 * math.sin(t / 3))
        wander, shake = complex(_noise(t, 0.5), _noise(t, 0.43)), complex(_noise(t, 19), _noise(t, 23))
        shift = self.sway * px_per_mm * swing + self.hand_held * radius * (0.026 * wander + 0.002 * shake)
        roll = 0.04 * self.sway * math.sin(2.3 * t) + self.hand_held * (2 * _noise(t, 0.37) + 0.1 * _noise(t, 17))
        zoom = 1 + 0.02 * self.hand_held * _noise(t, 0.29)
        keystone = np.eye(3)
        keystone[2, :2] = np.array([_noise(t, 0.33), _noise(t, 0.47)]) * 0.02 * self.hand_held / radius
        return np.asarray(placing(shift, zoom * spin(roll)) @ keystone)


def _noise(t: float, rate: float) -> float:
    """Smooth, within -1 to 1, and never quite repeating."""
    return 0.55 * math.sin(rate * t) + 0.3 * math.sin(2.39 * rate * t + 1) + 0.15 * math.sin(5.71 * rate * t + 2)
