"""Whether the picture has room for long piles and, if not, how to move the camera. In mm on the table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import degrees, radians, tan

import numpy as np

from engine.moves import SPOTS, Spot
from vision.quality import ADVICE
from vision.table import advice
from vision.table.calibration.plane import Projection
from vision.table.cards.seen import CARD_LENGTH, CARD_WIDTH
from vision.table.geometry import Points
from vision.table.piles.card_map import CardMap
from vision.table.piles.layout_detector import fit_of
from vision.table.watcher import TableWatcher

ROOM, SHORT_PILES = 365.0, 220.0  # from the stock to the end of a long pile, and of one of three cards
ENOUGH = 0.92  # of that room. Decks differ in size, and the last card need not show both ends
USUAL_VIEW = 69.0  # degrees across the long side, for most webcams and phones. A level picture does not tell it
SMALLEST_RANK, GOOD_RANK = 10.5, 11.5  # pixels
STEEPEST = 37.0  # degrees: the 35 that work, and the error of the estimate
FEWEST_PILES = 1.5  # that lie on their spots
STRAIGHT_AT = 25.0  # degrees within which a card marks a direction

BARE = "No cards lie on these spots. Turn up four around the stock, or place the spots on them."


@dataclass(frozen=True)
class Aim:
    """Its shapes are in pixels of the last frame."""

    advice: tuple[str, ...]
    lanes: Mapping[Spot, Points] = field(default_factory=dict)  # the strip that each pile may grow along
    cut: frozenset[Spot] = frozenset()  # the lanes that run out of the picture
    rise: float = 0.0  # below zero to lower it
    shift: complex = 0j
    arrow: Points | None = None  # from the picture's middle, by that shift


def aim_of(watcher: TableWatcher, view_angle: float | None = None) -> Aim:
    """With the watcher's own advice. `view_angle` is the lens's, in degrees across the picture's long side."""
    cards, status = watcher.cards, watcher.status
    if cards is None:
        return Aim(status.advice)
    lying = [card for pile in cards.piles.values() for card in pile]
    if fit_of(cards.layout, lying) + len(cards.occupied & status.hidden) < FEWEST_PILES:
        return Aim((BARE, *(said for said in status.advice if said != advice.LOST)))
    if status.lost:
        return Aim(status.advice)
    mount = _Mount(cards.projection, view_angle or USUAL_VIEW)
    middle, to_frame = cards.layout.middle, cards.projection.to_frame
    lanes = {spot: to_frame(_lane(cards, spot)) for spot in SPOTS}
    cut = frozenset(s for s in SPOTS if mount.clearances(middle + cards.layout.outward(s) * ENOUGH * ROOM).min() < 0)
    # The watcher's words on single piles would only repeat or contradict a move of the camera, so they wait for it.
    of_picture = [said for said in status.advice if said in ADVICE.values()]
    if (tilt := degrees(abs(cards.calibrator.plane.tilt))) > STEEPEST:
        steep = f"The camera looks from {5 * round(tilt / 5)} degrees to the side. Bring it further over the table."
        return Aim((steep, *of_picture), lanes, cut)
    rank = cards.calibrator.deck.rank_height * _scale(cards.projection, middle)
    factor, coarse = _height_factor(mount.clearances(middle), rank)
    rise, shift = (factor - 1) * mount.height, mount.shift_for(middle, factor)
    arrow = to_frame(mount.centre + np.array([0, shift])) if shift else None
    steps = [*[advice.COARSE] * coarse, *_steps(cards, rise, shift)]
    return Aim((*steps, *(of_picture if rise or shift else status.advice)), lanes, cut, rise, shift, arrow)


class _Mount:
    """Where the camera is, and where the top, bottom, left and right of its picture fall on the table."""

    def __init__(self, projection: Projection, view_angle: float) -> None:
        height, width = projection.view.pixels.shape[:2]
        middle = complex(width, height) / 2
        self.centre = projection.from_frame(middle)
        # A wide lens sees least at the middle of each edge.
        edges, along = middle + np.array([-1j * height, 1j * height, -width, width]) / 2, np.array([20, 20, 20j, 20j])
        self._edges = projection.from_frame(edges)
        across = 1j * (projection.from_frame(edges + along) - projection.from_frame(edges - along))
        self._outward = across / np.abs(across) * np.sign(_dot(across, self._edges - self.centre))
        # A pinhole camera's scale falls with depth to the power 1.5, and depth grows away from the point beneath it.
        east, west, south, north = (_scale(projection, self.centre + step) for step in (50, -50, 50j, -50j))
        deepening = complex(np.log(west / east), np.log(north / south)) / (1.5 * 100)
        stretch = np.linalg.norm(_jacobian(projection, self.centre), 2)  # the scale that is not foreshortened
        distance = float(max(width, height) / 2 / tan(radians(view_angle / 2)) / stretch)
        lean = min(abs(deepening) * distance, 0.8)  # the sine of the tilt
        self._beneath = self.centre - np.exp(1j * np.angle(deepening)) * lean * distance
        self.height = distance * (1 - lean**2) ** 0.5

    def clearances(self, point: complex, factor: float = 1.0) -> Points:
        """From a point to each edge, if the camera were that many times as high."""
        return _dot(self._outward, self._beneath + (self._edges - self._beneath) * factor - point)

    def shift_for(self, middle: complex, factor: float) -> complex:
        """That centres the game between two edges, wherever one of them is too near."""
        shift = 0j
        for (one, other), (way, back) in zip(
            self.clearances(middle, factor).reshape(2, 2), self._outward.reshape(2, 2), strict=True
        ):
            if min(one, other) < ENOUGH * min(ROOM, (one + other) / 2):
                shift += (other - one) / 2 * (way - back) / abs(way - back)
        return complex(shift)


def _height_factor(clearances: Points, rank: float) -> tuple[float, bool]:
    """By which to multiply the camera's height, and whether no height gives both room and legible ranks."""
    fitting = 2 * ROOM / float(clearances.reshape(2, 2).sum(axis=1).min())
    if rank / (fitting * ENOUGH) < SMALLEST_RANK:
        no_use = SMALLEST_RANK <= rank < GOOD_RANK / ENOUGH or rank / GOOD_RANK < fitting * SHORT_PILES / ROOM
        return (1.0 if no_use else rank / GOOD_RANK), True
    if fitting * ENOUGH > 1 or rank < SMALLEST_RANK:
        return min(fitting, rank / SMALLEST_RANK), False
    return 1.0, False


def _steps(cards: CardMap, rise: float, shift: complex) -> Iterator[str]:
    if rise > 0:
        yield f"Raise the camera by about {_centimetres(rise)}, or long piles will run out of the picture."
    elif rise < 0:
        yield f"Lower the camera by about {_centimetres(-rise)}. The cards are too small to read well."
    if shift:
        yield (
            f"Move the camera about {_centimetres(abs(shift))} {_direction(cards, shift)}, "
            "or slide the cards the other way."
        )


def _direction(cards: CardMap, shift: complex) -> str:
    """By the cards that lie that way from the stock. Nobody knows where the person stands, or which side is north."""
    turns = {spot: degrees(np.angle(cards.layout.outward(spot) / shift)) for spot in cards.occupied}
    names = {spot: cards.indices(spot)[-1].card.name for spot in turns}
    nearest = sorted(turns, key=lambda spot: abs(turns[spot]))[:2]
    if nearest and abs(turns[nearest[0]]) <= STRAIGHT_AT:
        return f"towards the side with the {names[nearest[0]]}"
    if len(nearest) == 2 and turns[nearest[0]] * turns[nearest[1]] < 0 and abs(turns[nearest[1]]) < 90:
        return f"towards the corner between the {names[nearest[0]]} and the {names[nearest[1]]}"
    return "along the arrow"


def _centimetres(mm: float) -> str:
    return f"{5 * round(mm / 50) if mm > 75 else max(round(mm / 10), 1)} cm"


def _lane(cards: CardMap, spot: Spot) -> Points:
    layout = cards.layout
    start = min(abs(layout.anchors[spot] - layout.middle) + CARD_LENGTH / 2, ROOM)
    side = np.linspace(start, ROOM, 5) + 0.5j * CARD_WIDTH  # in steps, since a lens bends it
    return np.asarray(layout.middle + layout.outward(spot) * np.concatenate([side, side[::-1].conj()]))


def _jacobian(projection: Projection, at: complex) -> Points:
    here, *beside = projection.to_frame(at + np.array([0, 1, 1j])).tolist()
    return np.array([[(each - here).real, (each - here).imag] for each in beside])


def _scale(projection: Projection, at: complex) -> float:
    return float(abs(np.linalg.det(_jacobian(projection, at))) ** 0.5)


def _dot(one: Points, other: Points) -> Points:
    return np.asarray((one.conj() * other).real)
