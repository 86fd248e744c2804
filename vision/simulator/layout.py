"""Where the stock lies and where each pile starts and grows."""

import random
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from engine.moves import SPOTS, Spot
from vision.simulator.conditions import Condition
from vision.simulator.geometry import POKER, CardSize, Pose, heading, spin, touch

LONGEST_FAN = 240.0
_NEAREST, _FURTHEST = 65.0, 220.0  # mm from the middle to a spot


@dataclass(frozen=True)
class Lane:
    """The strip of table that one pile may take."""

    base: Pose  # of the bottom card
    way: float  # the bearing that the pile grows along
    length: float = LONGEST_FAN

    def outline(self, card: CardSize, margin: float = 0.0, length: float | None = None) -> list[complex]:
        corners = Pose(0j, self.base.angle - self.way).outline(card=card)
        extent = CardSize(2 * max(p.real for p in corners), 2 * max(p.imag for p in corners))
        return Pose(self.base.at, self.way).outline(margin, self.length if length is None else length, extent)


@dataclass(frozen=True)
class Layout:
    lanes: Mapping[Spot, Lane]
    stock: Pose = Pose(0j)  # noqa: RUF009  # a Pose is frozen
    curve: float = 0.0  # the most degrees that a fan bends by with each card; fans that bend may touch
    least_scale: float = 0.0  # px a millimetre below which a card's rank could not be read


def even_cross(rng: random.Random, sloppiness: float, card: CardSize = POKER) -> Layout:
    """Cards that point away from a stock in the middle, about a finger's width from it."""
    gap, lanes = rng.uniform(12, 20 + 12 * sloppiness), {}
    for spot in SPOTS:
        stock = card.width if spot in (Spot.E, Spot.W) else card.height
        distance = 122 * card.height / POKER.height + gap if spot.is_corner else (stock + card.height) / 2 + gap
        at = heading(spot.bearing) * (distance + rng.uniform(0, 10) * sloppiness)
        lanes[spot] = Lane(Pose(at, spot.bearing), spot.bearing)
    return Layout(lanes)


def lanes_under(
    conditions: Collection[Condition], rng: random.Random, card: CardSize, width: float
) -> dict[Spot, Lane]:
    """Lanes that keep off each other and off the stock. `width`, from 0 to 1, is how wide a wide layout is."""
    distance, gap = card.height + rng.uniform(12, 30), 6.0
    if Condition.WIDE in conditions:
        distance = 150 + (_FURTHEST - 150) * width
    if Condition.TIGHT in conditions:
        distance, gap = _NEAREST, rng.uniform(1.5, 4)
    lopsided = Condition.LOPSIDED in conditions
    taken = [] if Condition.STOCK_ASIDE in conditions else [Pose(0j).outline(card=card)]
    lanes = {}
    for spot in SPOTS:
        if Condition.ROWS in conditions:
            lane = _in_rows(spot, distance, card)
        else:
            at = heading(spot.bearing) * min(_FURTHEST, distance * (1.25 if spot.is_corner else 1))
            lane = Lane(Pose(at, spot.bearing), spot.bearing)
        if lopsided:
            lane = _knocked(lane, rng, turns=Condition.ROWS not in conditions)
        while any(touch(lane.outline(card, gap), shape) for shape in taken):
            lane = Lane(Pose(lane.base.at * 1.015, lane.base.angle), lane.way)
        lanes[spot] = lane
        taken.append(lane.outline(card))
    return lanes


def places_aside(lanes: Mapping[Spot, Lane], card: CardSize, rng: random.Random) -> Iterator[Pose]:
    """Places for a stock beside the layout that no pile will grow into, the nearer ones first."""
    barred = [lane.outline(card, 14) for lane in lanes.values()]
    nearest = round(max(150, *(abs(lane.base.at) for lane in lanes.values())) + rng.uniform(40, 130))
    for distance in range(nearest, nearest + 300, 20):
        for bearing in rng.sample(range(0, 360, 5), 72):
            pose = Pose(heading(bearing) * distance, rng.uniform(-30, 30))
            if not any(touch(pose.outline(card=card), shape) for shape in barred):
                yield pose


def _in_rows(spot: Spot, distance: float, card: CardSize) -> Lane:
    """Upright in a grid of three by three. The middle row fans sideways, the others up and down."""
    way = heading(spot.bearing)
    column, row = round(way.real), round(way.imag)
    across = max(_NEAREST, distance - card.height + card.width)
    down = max(distance, card.height * across / card.width if distance == _NEAREST else 0)
    return Lane(Pose(complex(column * across, row * down)), 90 + 90 * row if row else spot.bearing)


def _knocked(lane: Lane, rng: random.Random, turns: bool) -> Lane:
    swing, distance = rng.uniform(-11, 11), abs(lane.base.at)
    most = min(distance * 1.55, max(distance, _FURTHEST))
    at = lane.base.at / distance * spin(swing) * rng.uniform(min(distance, most * 0.75), most)
    turn = swing if turns else 0.0
    return Lane(Pose(at, lane.base.angle + turn + rng.uniform(-7, 7)), lane.way + turn)
