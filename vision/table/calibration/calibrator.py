"""Fits the camera to the cards that lie open. All are of one size and shape, and so are their indices."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import cos, exp, log, sin
from operator import itemgetter

import numpy as np

from vision.frames import Pixels
from vision.reader import Index
from vision.table.calibration.plane import Plane, Projection
from vision.table.geometry import Points, heading, mapped, strokes_of
from vision.table.registration import View

INDEX_DIAGONAL = 85.0  # mm between the indices at opposite corners; smaller cards make the millimetres smaller
CLEAR = 0.8  # presence
MOST_SAMPLES, SAME_PLACE = 48, 15.0  # and mm
# Standard deviations: of a diagonal in mm, of its slant and of two ends' directions in radians, of a log height.
NOISE = np.array([1.2, 0.045, 0.06, 0.06])
# Tilt about two axes, log focal length and lens: what is expected, and within how much.
USUAL, LEEWAY = np.array([0, 0, log(1.7), 0]), np.array([0.3, 0.3, 0.35, 0.1])
# Of a diagonal, likewise. Without it, cards that all lie one way would pass for a narrow deck at any tilt.
SLANT, SLANT_LEEWAY = 0.59, 0.05
ENOUGH, AS_EXPECTED = 8, 1.5  # cards, after which one that lies within so many deviations is not worth a new fit
POOR_FIT, STEEP = 0.8, (0.7, -0.7, 0.7j, -0.7j)  # a cost for each card, and tilts to start from


@dataclass(frozen=True)
class DeckShape:
    """Where this deck has its indices, in mm from the centre of a card."""

    along: float = 35.0
    across: float = 24.0
    rank_height: float = 8.5
    four_indices: bool = False


class Calibrator:
    def __init__(self, view: View, plane: Plane, deck: DeckShape) -> None:
        self.plane, self.deck = plane, deck
        self._found_in = view.from_reference
        self._last: Projection | None = None
        self._samples: dict[tuple[int, int], Points] = {}  # a card's two ranks, in the plane's pixels, by its place

    @classmethod
    def first(cls, view: View, indices: Sequence[Index], *, mirrored: bool) -> Calibrator | None:
        """From the indices of one frame, in its pixels. It takes a card that shows both ends."""
        clear = [index for index in indices if index.presence >= CLEAR]
        pairs = diagonals(clear)
        if not pairs:
            return None
        places = np.array([strokes_of(pair).mean(1) for pair in pairs])
        px_per_mm = float(np.median(np.abs(places[:, 0] - places[:, 1]))) / INDEX_DIAGONAL
        plane = Plane(complex(*view.pixels.shape[1::-1]) / 2, complex(places.mean()), mirrored, px_per_mm)
        height = float(np.median([index.size for pair in pairs for index in pair])) / px_per_mm
        four = sum(_side_by_side(*pair) for pair in combinations(clear, 2)) >= 2
        calibrator = cls(view, plane, DeckShape(rank_height=height, four_indices=four))
        calibrator.learn(mapped(plane.to_table, pair) for pair in pairs)
        return calibrator

    @classmethod
    def rough(cls, view: View, rank_height: float, *, mirrored: bool) -> Calibrator:
        """From the height of a rank alone, in pixels. It will do for reading cards, but not for laying out a game."""
        middle, deck = complex(*view.pixels.shape[1::-1]) / 2, DeckShape()
        return cls(view, Plane(middle, middle, mirrored, rank_height / deck.rank_height), deck)

    def projection(self, view: View) -> Projection:
        """The last is kept, since every stage asks for it."""
        last = self._last
        if last is None or last.view is not view or last.plane is not self.plane:
            last = self._last = Projection(self.plane, self._found_in, view)
        return last

    def learn(self, pairs: Iterable[Sequence[Index]]) -> bool:
        """From the opposite indices of cards, in mm. True if the plane has changed."""
        new = []
        for strokes in map(strokes_of, pairs):
            cell = strokes.mean() / SAME_PLACE
            if not any(abs(cell - complex(*known)) < 1.2 for known in self._samples):
                new.append(self.plane.to_picture(strokes))
                self._samples[round(cell.real), round(cell.imag)] = new[-1]
        self._samples = dict(list(self._samples.items())[-MOST_SAMPLES:])
        if not new or len(self._samples) < 2 or (len(self._samples) > ENOUGH and self._explains(np.array(new))):
            return False
        self._fit(np.array(list(self._samples.values())))
        return True

    @property
    def _values(self) -> Pixels:
        plane, deck = self.plane, self.deck
        camera = [plane.tilt.real, plane.tilt.imag, log(plane.focal), plane.lens, log(plane.px_per_mm)]
        return np.array([*camera, np.arctan2(deck.across, deck.along), log(deck.rank_height)])

    def _explains(self, samples: Points) -> bool:
        return bool(np.abs(self._errors(self._values, samples)[: NOISE.size * len(samples)]).max() < AS_EXPECTED)

    def _fit(self, samples: Points) -> None:
        # Tilted towards or away, cards are foreshortened alike. So a fit that leaves much over starts again elsewhere.
        cost, values = self._descended(self._values, samples)
        if cost > POOR_FIT * len(samples):
            starts = (np.array([tilt.real, tilt.imag, *USUAL[2:], *values[4:]]) for tilt in STEEP)
            _, values = min((cost, values), *(self._descended(each, samples) for each in starts), key=itemgetter(0))
        slant, half = values[5], INDEX_DIAGONAL / 2
        self.plane = self._plane_of(values)
        self.deck = DeckShape(half * cos(slant), half * sin(slant), exp(values[6]), self.deck.four_indices)

    def _descended(self, values: Pixels, samples: Points) -> tuple[float, Pixels]:
        """Gauss-Newton steps with Cauchy weights, so that a wrong pair counts for little. Gives the cost too."""
        for _ in range(12):
            errors = self._errors(values, samples)
            slopes = np.array([self._errors(values + step, samples) - errors for step in 1e-5 * np.eye(7)]).T / 1e-5
            weights = 1 / (1 + (errors / 3) ** 2)
            weights[NOISE.size * len(samples) :] = 1
            step = np.linalg.solve(slopes.T * weights @ slopes + np.eye(7), -slopes.T @ (weights * errors))
            values = values + step / max(np.abs(step).max() / 0.2, 1)
            if np.abs(step).max() < 0.003:
                break
        return float(np.log1p((errors / 3) ** 2).sum()), values

    def _plane_of(self, values: Pixels) -> Plane:
        x, y, focal, lens, scale = values[:5].tolist()
        return replace(self.plane, tilt=complex(x, y), focal=exp(focal), lens=lens, px_per_mm=exp(scale))

    def _errors(self, values: Pixels, samples: Points) -> Pixels:
        strokes = self._plane_of(values).to_table(samples)
        places, ups = strokes.mean(2), strokes[..., 1] - strokes[..., 0]
        diagonal = places[:, 0] - places[:, 1]
        errors = (
            np.abs(diagonal) - INDEX_DIAGONAL,
            np.abs(np.angle(diagonal / (ups[:, 0] - ups[:, 1]))) - values[5],
            np.angle(-ups[:, 0] / ups[:, 1]),
            np.log(np.abs(ups)).mean(1) - values[6],
        )
        priors = *(values[:4] - USUAL) / LEEWAY, (values[5] - SLANT) / SLANT_LEEWAY
        return np.concatenate([(np.array(errors).T / NOISE).reshape(-1), priors])


def diagonals(indices: Sequence[Index]) -> list[tuple[Index, Index]]:
    """The pairs that read alike and lie as a card's opposite corners do, at any scale and even at a tilt."""
    pairs = []
    for one, other in combinations(indices, 2):
        turn, size, offset = _relation(one, other)
        slanted = 3 * size < offset.real < 14 * size and 0.33 < abs(offset.imag) / offset.real < 1.15
        if turn < -0.9 and slanted and likeness(one, other) >= 0.5:
            pairs.append((one, other))
    return pairs


def likeness(one: Index, other: Index) -> float:
    """The chance that both show the same rank and colour."""
    same_colour = one.red * other.red + (1 - one.red) * (1 - other.red)
    return sum(a * b for a, b in zip(one.ranks, other.ranks, strict=True)) * same_colour


def _side_by_side(one: Index, other: Index) -> bool:
    turn, size, offset = _relation(one, other)
    beside = abs(offset.real) < 1.5 * size and 2 * size < abs(offset.imag) < 9 * size
    return turn > 0.9 and beside and likeness(one, other) >= 0.5


def _relation(one: Index, other: Index) -> tuple[float, float, complex]:
    """The cosine between them, their height, and the offset: real towards the first one's far end."""
    down = -heading(one.angle)
    turn = (down / -heading(other.angle)).real
    return turn, (one.size + other.size) / 2, complex(other.x - one.x, other.y - one.y) / down
