"""The colour of an index's ink against its own paper, and whether a picture has any colour to go by."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader.classifier import sigmoid

_RED_SPREAD = np.radians(12)  # of hue, each way, among red inks
_ODD_TINT = 0.29  # from red and black, at which ink is as likely odd as not; blue-black stays below it
_ODD_TINT_AMONG_ODD = 0.18  # where other ink is plainly odd, a faint tint is a thin stroke of the same
_LEAST_ODD_AMONG_ODD = 0.08  # and even no tint at all may be
PLAINLY_ODD = 0.36
_TINT_DOUBT = 0.03
_FAINTEST = 0.12  # of the paper's light; the tint of anything fainter is noise
_LEAST_RANGE = 40  # grey levels, without which a picture shows nothing that could have had a colour
_NEUTRAL = 4  # levels between the mean colours of a picture that is not tinted
_COLOUR_NOISE, _TINTED_COLOUR_NOISE = 0.3, 1.2  # levels RMS; rounding a tint leaves some
_COLOURED = 7  # levels
_STRAY_PIXELS = 3e-4


class Ink(NamedTuple):
    """A row for each crop."""

    paper: Pixels  # blue, green and red levels
    absorbed: Pixels  # the share of each of those that the darkest strokes take

    @classmethod
    def of(cls, crops: Pixels) -> "Ink":
        window = crops[:, 6:38, 10:22].reshape(-1, 32 * 12, 3).astype(np.float32)
        light = window @ np.ones(3, np.float32)
        dark, middling = np.sort(light, axis=1)[:, [60, 270]].T[..., None]
        parts = np.stack([light >= middling, light <= dark], 1).astype(np.float32)
        paper, strokes = (parts @ window / parts.sum(2, keepdims=True)).transpose(1, 0, 2)
        return cls(paper, (paper - strokes) / (paper + 8))

    @property
    def colour(self) -> Pixels:
        """In the complex plane, with black at 0 and red towards 1. Blur and the lamp drop out."""
        blue, green, red = (self.absorbed / np.maximum(self.absorbed.max(1, keepdims=True), _FAINTEST)).T
        return np.asarray((blue + green) / 2 - red + 0.866j * (blue - green))

    @property
    def is_one_colour(self) -> bool:
        return bool(np.abs(self.colour - self.colour.mean()).max() < _ODD_TINT_AMONG_ODD)

    @property
    def tint(self) -> Pixels:
        """How far the ink is from any mix of red and black."""
        colour = self.colour
        return np.asarray(np.abs(colour) * np.sin(np.clip(np.abs(np.angle(colour)) - _RED_SPREAD, 0, np.pi / 2)))


def odd_by_tint(tint: Pixels, presence: Pixels) -> Pixels:
    """The chance that each ink is neither red nor black."""
    if np.count_nonzero((tint > PLAINLY_ODD) & (presence > 0.9)) < 2:
        return sigmoid((tint - _ODD_TINT) / _TINT_DOUBT)
    return np.asarray(np.maximum(sigmoid((tint - _ODD_TINT_AMONG_ODD) / _TINT_DOUBT), _LEAST_ODD_AMONG_ODD))


def odd_given_shape(odd: Pixels, by_colour: Pixels, by_shape: Pixels) -> Pixels:
    """Bayes' rule: ordinary ink has the colour of its suit's shape, so a heart in tinted black is likelier odd."""
    red, red_shape = by_colour[:, 1:3].sum(1), by_shape[:, 1:3].sum(1)
    agreement = 2 * (red * red_shape + (1 - red) * (1 - red_shape))
    return np.asarray(odd / (odd + (1 - odd) * agreement))


def greyed(crops: Pixels) -> Pixels:
    lines = crops.reshape(-1, *crops.shape[2:])
    return cv2.cvtColor(cv2.cvtColor(lines, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR).reshape(crops.shape)


def is_monochrome(picture: Pixels) -> bool:
    """Whether each pixel's colour follows from its brightness, as in grey or sepia. Give it a small picture.

    A colour camera betrays itself even on black and white things: its colours have noise of their own.
    """
    blue, green, red = (plane.ravel() for plane in cv2.split(picture))
    level = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).ravel().astype(np.intp) >> 2
    counts = np.bincount(level)
    if 4 * np.ptp(np.flatnonzero(counts)) < _LEAST_RANGE:
        return False
    hues = [np.subtract(plane, green, dtype=np.float64) for plane in (red, blue)]
    noise = _COLOUR_NOISE if max(abs(hue.mean()) for hue in hues) < _NEUTRAL else _TINTED_COLOUR_NOISE
    for hue in hues:
        rest = np.abs(hue - (np.bincount(level, hue) / np.maximum(counts, 1))[level])
        if rest @ rest > noise**2 * len(rest) or np.count_nonzero(rest > _COLOURED) > _STRAY_PIXELS * len(rest):
            return False
    return True
