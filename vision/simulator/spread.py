"""How the cards lie: the stock, and eight piles that stay in the picture and off each other."""

import random
from collections.abc import Sequence
from enum import StrEnum

from engine.moves import SPOTS, Spot
from vision.simulator.camera import Camera
from vision.simulator.geometry import CARD_HEIGHT, CARD_WIDTH, Pose, heading, touch
from vision.simulator.scene import Face, Other, Piece, Pieces

_LONGEST_FAN = 240.0
_EDGE = 22.0  # mm kept from the edge of the picture, so that a bump loses nothing
_PLACE = 85.0  # the radius that a mug or a hand of cards needs


class Fan(StrEnum):
    OUTWARD = "outward"
    INWARD = "inward"  # the top card is nearest the stock
    ASKEW = "askew"
    SQUEEZED = "squeezed"  # ranks show, suits do not
    ENDS = "ends"  # only the bottom and top cards show
    SQUARED = "squared"


class Spread:
    def __init__(self, fans: Sequence[Fan], sloppiness: float, step: float, rng: random.Random) -> None:
        """`step` is the millimetres of a buried card that show its whole index."""
        self._full_step = step
        self.piles: dict[Spot, Pieces] = dict.fromkeys(SPOTS, ())
        self.stock: Pieces = ()
        self.loose: Pieces = ()  # cards that are on no spot
        self.fans = dict.fromkeys(SPOTS, fans[0])
        self._habits, self._sloppiness, self._rng = fans, sloppiness, rng
        gap = rng.uniform(12, 20 + 12 * sloppiness)
        self._bases = {spot: self._base(spot, gap) for spot in SPOTS}
        self._slants = dict.fromkeys(SPOTS, 0.0)
        self._taken: list[complex] = []

    def pieces(self) -> Pieces:
        stock = self.stock if len(self.stock) <= 6 else self.stock[:2] + self.stock[-4:]
        return (*self.loose, *stock, *(piece for pile in self.piles.values() for piece in pile))

    def place(self, spot: Spot | None) -> complex:
        """The middle of a pile's top card, of an empty spot, or (for None) of the stock."""
        if spot is None:
            return 0j
        return self.piles[spot][-1].pose.at if self.piles[spot] else self._bases[spot].at

    def stacked(self, count: int, *, neatly: bool = False) -> Pieces:
        """A stock of so many cards."""
        slop = 0.1 if neatly else 0.3 + 0.6 * self._sloppiness
        return tuple(Piece(Other.BACK, self._jostled(Pose(0j), slop)) for _ in range(count))

    def with_added(self, spot: Spot, faces: Sequence[Face], camera: Camera) -> Pieces:
        """The pile with more cards on it. Those there stay as they lie unless there is no room."""
        pile = self.piles[spot]
        if not pile:
            self.fans[spot] = self._rng.choice(self._habits)
            return self.arranged(spot, faces, camera)
        for slop in (self._sloppiness, self._sloppiness / 2, 0.0):
            poses = [piece.pose for piece in pile]
            for _ in faces:
                poses.append(self._next(spot, poses, self._step(spot, len(poses)), slop))
            if self._fits(spot, poses[len(pile) :], camera):
                return pile + tuple(map(Piece, faces, poses[len(pile) :]))
        return self.arranged(spot, [*(piece.face for piece in pile), *faces], camera)

    def arranged(self, spot: Spot, faces: Sequence[Face], camera: Camera) -> Pieces:
        """The pile laid out afresh, squeezed if it must be, with room left for a card or two more."""
        fan, base, room = self.fans[spot], self._bases[spot], self._room(spot, camera)
        steps = [self._step(spot, place) for place in range(1, len(faces))]
        squeeze = min(1.0, max(room - 1.5 * self._full_step, room * 0.6) / (sum(map(abs, steps)) or 1))
        slant = self._rng.choice((-1, 1)) * self._rng.uniform(12, 24) if fan is Fan.ASKEW else 0.0
        slant += self._rng.uniform(-7, 7) * self._sloppiness
        out = (self._full_step - sum(steps)) * squeeze if fan is Fan.INWARD and steps else 0.0
        for licence in (1.0, 1.0, 0.7, 0.7, 0.4, 0.2, 0.0):  # the last is dead straight, where there is always room
            self._slants[spot] = slant * licence
            first = Pose(base.at + heading(base.angle) * out, base.angle + self._slants[spot] / 2)
            poses = [self._jostled(first, 2.5 * self._sloppiness * licence)]
            for step in steps:
                poses.append(self._next(spot, poses, step * squeeze, self._sloppiness * licence))
            if self._fits(spot, poses, camera):
                break
            slant = -slant
        return tuple(map(Piece, faces, poses))

    def clear_place(self, bearing: float, camera: Camera) -> complex:
        """A place near the edge of the picture, as near a bearing as may be, that no pile will grow into."""
        lanes = [base.outline(25, _LONGEST_FAN) for base in self._bases.values()]
        for turn in sorted(range(-180, 180, 4), key=abs):
            way = heading(bearing + turn)
            place = way * (camera.edge(way) - 0.8 * _PLACE)
            free = all(abs(place - other) > 2 * _PLACE for other in self._taken)
            if free and abs(place) > 340 and not any(touch(Pose(place).outline(35), lane) for lane in lanes):
                break
        else:
            place = heading(bearing) * 520  # the picture has no room for it
        self._taken.append(place)
        return place

    def _base(self, spot: Spot, gap: float) -> Pose:
        stock = CARD_WIDTH if spot in (Spot.E, Spot.W) else CARD_HEIGHT
        distance = 122 + gap if spot.is_corner else (stock + CARD_HEIGHT) / 2 + gap
        return Pose(heading(spot.bearing) * (distance + self._rng.uniform(0, 10) * self._sloppiness), spot.bearing)

    def _step(self, spot: Spot, place: int) -> float:
        shares = {Fan.INWARD: -1, Fan.SQUEEZED: 0.6, Fan.ENDS: 1 if place == 1 else 0, Fan.SQUARED: 0}
        return self._full_step * shares.get(self.fans[spot], 1)

    def _next(self, spot: Spot, poses: list[Pose], step: float, slop: float) -> Pose:
        way = spot.bearing + self._slants[spot]
        at = poses[-1].at + heading(way) * step * (1 + self._rng.uniform(-0.15, 0.2) * slop)
        if not step:
            return self._jostled(Pose(at, poses[-1].angle), 0.4 * slop)
        return self._jostled(Pose(at, (poses[-1].angle + way) / 2), 1.3 * slop)

    def _jostled(self, pose: Pose, slop: float) -> Pose:
        shift = complex(self._rng.uniform(-2.5, 2.5), self._rng.uniform(-2.5, 2.5))
        return Pose(pose.at + shift * slop, pose.angle + self._rng.uniform(-4.5, 4.5) * slop)

    def _room(self, spot: Spot, camera: Camera) -> float:
        lengths = range(int(_LONGEST_FAN), 0, -5)
        return next((n for n in lengths if camera.sees(self._bases[spot].outline(0, n), _EDGE)), 0)

    def _fits(self, spot: Spot, poses: list[Pose], camera: Camera) -> bool:
        others = [other for other in SPOTS if other is not spot]
        barred = [self._bases[other].outline(1, _LONGEST_FAN) for other in others] + [Pose(0j).outline(5)]
        barred += [piece.pose.outline(1) for other in others for piece in self.piles[other]]
        return all(
            abs(pose.at - self._bases[spot].at) <= _LONGEST_FAN
            and camera.sees(outline := pose.outline(), _EDGE)
            and not any(touch(outline, shape) for shape in barred)
            for pose in poses
        )
