"""One visit of an arm, from out of the picture and back, as a list of moments to move between."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace

from vision.simulator.arms import Arm, Grip
from vision.simulator.geometry import Pose, bearing_of, spin
from vision.simulator.scene import Flying, Hand, Piece, Pieces

CARRYING_HEIGHT = 45.0  # mm
FIRST_TOUCH = 0.6  # no arm gets from its seat to a card in fewer seconds


@dataclass(frozen=True)
class _Moment:
    t: float
    at: complex
    lift: float
    grip: Grip
    cards: Pieces
    sliding: bool = False  # the way here is along the table


class Reach:
    def __init__(self, arm: Arm, home: complex, start: float, pace: float, seat: int = 0, bend: float = 0.0) -> None:
        """`home` is just out of the picture. `pace` stretches every movement: above 1 is slow.

        `bend` is the degrees by which the elbow sticks out.
        """
        self.arm, self.home, self.start, self.pace = arm, home, start, pace
        self.seat, self._bend = seat, bend if arm.left_handed else -bend
        self.partner: Reach | None = None  # the player's other hand, once it has come to help
        outward = home / abs(home)
        self._shoulder = home + outward * complex(380, 110 if arm.left_handed else -110)
        self._moments = [_Moment(start, home, CARRYING_HEIGHT, Grip.HOLDING, ())]
        self.last_touch = start

    @property
    def t(self) -> float:
        return self._moments[-1].t

    @property
    def at(self) -> complex:
        return self._moments[-1].at

    @property
    def cards(self) -> Pieces:
        return self._moments[-1].cards

    def backward(self, point: complex) -> complex:
        """One millimetre from a point along the forearm."""
        return (self._shoulder - point) / abs(self._shoulder - point) * spin(self._bend)

    def in_fingers(self, fingertips: complex, cover: float) -> Pose:
        """How a card lies in the hand, from held by its edge (0) to hidden in the palm (1)."""
        back = self.backward(fingertips)
        return Pose(fingertips + back * (110 * cover - 32) + back * 12j * (1 - cover), bearing_of(-back))

    def fingertips_for(self, centre: complex, cover: float = 0.2) -> complex:
        return centre - self.backward(centre) * (110 * cover - 32)

    def go(
        self,
        to: complex,
        cards: Pieces | None = None,
        *,
        lift: float = 0.0,
        grip: Grip = Grip.HOLDING,
        seconds: float | None = None,
        sliding: bool = False,
    ) -> None:
        """Move the fingertips. What they hold comes along, and ends up as `cards` if that is given."""
        if seconds is None:
            seconds = max(self.pace * (0.28 + abs(to - self.at) / 1300), self.start + FIRST_TOUCH - self.t)
        if cards is None:
            cards = tuple(Piece(p.face, Pose(p.pose.at + to - self.at, p.pose.angle)) for p in self.cards)
        self._moments.append(_Moment(self.t + seconds, to, lift, grip, cards, sliding))

    def stay(self, seconds: float) -> None:
        self._moments.append(replace(self._moments[-1], t=self.t + seconds))

    def hold(self, cards: Pieces) -> None:
        """From now on the hand moves these cards, and no others."""
        self._moments.append(replace(self._moments[-1], cards=cards))
        self.last_touch = self.t

    def leave(self) -> None:
        self.go(self.home, lift=CARRYING_HEIGHT)

    def hand(self, t: float) -> Hand | None:
        if not self.start <= t < self.t:
            return None
        after = bisect_right(self._moments, t, key=lambda moment: moment.t)
        one, two = self._moments[after - 1 : after + 1]
        span, way = two.t - one.t, two.at - one.at
        phase = (t - one.t) / span
        done = phase * phase * (3 - 2 * phase)
        # Hands travel in an arc, over the table and a little to the side.
        swing = 0.0 if two.sliding else math.sin(math.pi * done)
        bow, rise = way * 0.05j * swing, swing * min(abs(way) / 8, 25)
        cards = _between(one.cards, two.cards, done, bow)
        lift = one.lift + (two.lift - one.lift) * done + rise
        velocity = way / span * 6 * phase * (1 - phase)
        grip = two.grip if phase > 0.4 else one.grip
        at = one.at + way * done + bow
        forearm = self.backward(at) if self._bend else None
        return Hand(self.arm, self._shoulder, at, lift, grip, cards, velocity, forearm, self.seat, abs(at - self.home))


@dataclass(frozen=True)
class Toss:
    """A card that has been let go: it drops, skids and stops."""

    start: float
    end: float
    released: Piece
    landed: Piece

    def card(self, t: float) -> Flying:
        left = (self.end - t) / (self.end - self.start)
        [piece] = _between((self.released,), (self.landed,), 1 - left**2, 0j)
        velocity = (self.landed.pose.at - self.released.pose.at) / (self.end - self.start) * 2 * left
        return Flying(piece, CARRYING_HEIGHT * max(0.0, 2 * left - 1), velocity)


def _between(before: Pieces, after: Pieces, done: float, bow: complex) -> Pieces:
    """Cards on their way. They turn as one about the top card, so that a carried pile keeps its shape."""
    if not before:
        return ()
    start, end = before[-1].pose, after[-1].pose
    turn = _short_turn(end.angle - start.angle, 360)
    pieces = []
    for one, two in zip(before, after, strict=True):
        offset = (one.pose.at - start.at) * (1 - done) + (two.pose.at - end.at) * spin(-turn) * done
        at = start.at + (end.at - start.at) * done + bow + offset * spin(turn * done)
        angle = one.pose.angle + (turn + _short_turn(two.pose.angle - one.pose.angle - turn, 180)) * done
        pieces.append(Piece(two.face if done > 0.5 else one.face, Pose(at, angle)))
    return tuple(pieces)


def _short_turn(degrees: float, full: float) -> float:
    return (degrees + full / 2) % full - full / 2
