"""Where the eight spots are, in mm. Each lies where its own first card does, so no symmetry is assumed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.moves import CORNERS, SIDES, SPOTS, Spot
from vision.table.geometry import Mapping2D, heading

CORNER_FURTHER, NEAREST_CORNER = 1.3, 120.0  # than its sides, to clear them; and mm
NEAREST_SIDE = 60.0
FOLLOWS, LONGEST_STEP = 0.5, 8.0  # the share of a misplacement, and mm


@dataclass(frozen=True)
class Layout:
    middle: complex
    anchors: Mapping[Spot, complex]  # the centre of each spot's first card, or where it is expected
    known: frozenset[Spot]  # the spots on which a card has been seen

    @classmethod
    def around(cls, middle: complex, seen: Mapping[Spot, complex]) -> Layout:
        """From the places of some spots. The others are put in order between them."""
        turned = np.array([(at - middle) / heading(spot.bearing) for spot, at in seen.items()])
        lengths = np.abs(turned) / [CORNER_FURTHER if spot.is_corner else 1 for spot in seen]
        way = np.exp(1j * np.angle((turned / (np.abs(turned) + 1e-6)).sum()))
        usual = complex(way * max(np.median(lengths), NEAREST_SIDE))
        anchors = {spot: middle + usual * heading(spot.bearing) for spot in SIDES} | dict(seen)
        if seen.keys() >= set(SIDES):
            middle = _crossing(*(seen[spot] for spot in SIDES), otherwise=middle)
        for corner in (spot for spot in CORNERS if spot not in seen):
            one, other = (anchors[Spot(letter)] - middle for letter in corner)
            between = np.exp(1j * (np.angle(one) + np.angle(other * np.conj(one)) / 2))
            anchors[corner] = middle + between * max(CORNER_FURTHER * (abs(one) + abs(other)) / 2, NEAREST_CORNER)
        return cls(middle, {spot: complex(anchors[spot]) for spot in SPOTS}, frozenset(seen))

    @property
    def complete(self) -> bool:
        """Until cards have been seen on four spots, it is only a guess."""
        return len(self.known) >= len(SIDES)

    def outward(self, spot: Spot) -> complex:
        return complex(np.exp(1j * np.angle(self.anchors[spot] - self.middle)))

    def following(self, first_cards: Mapping[Spot, complex]) -> Layout:
        """As the piles creep, or are slid. A spot moves by small steps, so that one stray card cannot carry it off."""
        seen = {spot: self.anchors[spot] for spot in SPOTS if spot in self.known}
        for spot, at in first_cards.items():
            step = (at - seen.get(spot, at)) * FOLLOWS
            seen[spot] = seen.get(spot, at) + step / max(abs(step) / LONGEST_STEP, 1)
        return Layout.around(self.middle, seen)

    def mapped(self, mapping: Mapping2D) -> Layout:
        middle, *anchors = mapping(np.array([self.middle, *(self.anchors[spot] for spot in SPOTS)])).tolist()
        return Layout(middle, dict(zip(SPOTS, anchors, strict=True)), self.known)

    def facing(self, north: complex) -> Layout:
        """The same spots, with the side that lies most nearly in this direction called north."""
        turn = SIDES.index(max(SIDES, key=lambda spot: (self.outward(spot) / north).real))
        names = {ring[(n + turn) % 4]: ring[n] for ring in (SIDES, CORNERS) for n in range(4)}
        anchors = {names[spot]: at for spot, at in self.anchors.items()}
        return Layout(self.middle, anchors, frozenset(names[spot] for spot in self.known))


def _crossing(north: complex, east: complex, south: complex, west: complex, *, otherwise: complex) -> complex:
    """Of the lines from north to south and from east to west, which stays put as piles grow outward."""
    down, across = south - north, west - east
    area = (down.conjugate() * across).imag
    share = ((east - north).conjugate() * across).imag / area if area else 0.0
    return north + down * share if 0.15 < share < 0.85 else otherwise
