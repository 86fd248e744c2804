"""Following each arm from frame to frame, and summing up its visit for the referee."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from engine.moves import Spot
from engine.referee import Reach
from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.arms import Arm, arms_in
from vision.table.cards import bearing
from vision.table.draws import SEEN, Backs, DrawWatch

SLOW = 260.0  # mm a second
FINGERS = 20.0  # mm behind the tip of the outline
HAND = 130.0  # mm from the tip, with whatever it carries
WITHIN_TOUCH = 22.0  # mm from a pile
SWING = 330.0  # mm that an arm's entry can move between two frames
RESTING = 1.8  # seconds after which a hand that stays put, or stays away from a pile, is done there
PAUSE = 0.6  # seconds of a standstill that count as time spent playing


@dataclass
class _Visit:
    number: int
    seconds: float = 0.0
    stops: dict[Spot, float] = field(default_factory=dict)  # when the hand was last there
    covered: set[Spot] = field(default_factory=set)


class _Track:
    def __init__(self, arm: Arm, t: float, numbers: Iterator[int]) -> None:
        self.entry, self.tip = arm.entry, complex(arm.points.mean())
        self.visit: _Visit | None = _Visit(next(numbers))
        self.handled: set[Spot] = set()
        self._numbers = numbers
        self._draws = DrawWatch()
        self._sides: list[complex] = []
        self._step = 0j
        self._fingers: complex | None = None
        self._rest = (self.tip, t)

    def advance(self, arm: Arm, t: float, seconds: float, scene: Scene) -> Reach | None:
        """Take in one frame. Gives the reach if the arm has come to rest, which ends it."""
        areas = scene.areas
        rows, columns = arm.points.imag.astype(int), arm.points.real.astype(int)
        self.entry = arm.entry if arm.entry is not None else self.entry
        fingers = self._find_fingers(arm, arm.points[scene.moving[rows, columns] > 0], areas)
        if abs(fingers - self._rest[0]) > areas.px(15):
            self._rest = (fingers, t)
            self.visit = self.visit or _Visit(next(self._numbers))
        still_for, before = t - self._rest[1], self._fingers
        self._fingers = fingers
        if self.visit is None:
            return None
        mask = np.zeros_like(scene.moving)
        mask[rows, columns] = 255
        self.visit.covered |= areas.under(mask)
        if still_for < PAUSE and (areas.near(fingers, 45) or areas.mm_from_stock(fingers) < 70):
            self.visit.seconds += seconds
        if before is not None:
            step = fingers - before
            if abs(step) < SLOW * seconds * areas.px_per_mm:
                self._stop_at(fingers, t, seconds, areas)
            elif (step * self._step.conjugate()).real < 0:  # a hurried hand only turns round
                self._stop_at(before, t, seconds / 2, areas)
            self._step = step
        if (side := arm.side(self.tip, areas)) is not None:
            self._sides = [*self._sides[-40:], side]
        mask[rows, columns] = 255 * (np.abs(arm.points - self.tip) < areas.px(HAND))
        self._draws.note_hand(scene.picture, mask, fingers, scene.backs, areas)
        return self._come_to_rest(fingers, areas) if still_for > RESTING else None

    def leave(self, t: float, seconds: float, areas: Areas) -> Reach | None:
        if self.visit and not self.visit.stops and self._fingers is not None:
            self._stop_at(self._fingers, t, seconds / 2, areas)
        return self.reach(left=True)

    def reach(self, *, left: bool) -> Reach | None:
        if self.visit is None:
            return None
        side = (
            bearing(complex(np.median(np.real(self._sides)), np.median(np.imag(self._sides)))) if self._sides else None
        )
        stops, chance = frozenset(self.visit.stops), self._draws.chance
        draw = chance if left or chance >= SEEN else 0.0
        return Reach(self.visit.number, side, self.visit.seconds, stops, stops | self.visit.covered, draw, left)

    def _come_to_rest(self, fingers: complex, areas: Areas) -> Reach | None:
        if areas.mm_from_stock(fingers) < 70:
            return None  # whether this is a draw shows only when the hand leaves
        reach = self.reach(left=True)
        self.visit, self._draws = None, DrawWatch()
        return reach

    def _stop_at(self, fingers: complex, t: float, seconds: float, areas: Areas) -> None:
        self._draws.note_stop(fingers, seconds, areas)
        if self.visit:
            spots = areas.near(fingers, WITHIN_TOUCH)
            self.visit.stops.update(dict.fromkeys(spots, t))
            self.handled |= spots

    def _find_fingers(self, arm: Arm, moving: Pixels, areas: Areas) -> complex:
        """The tip is sought among moving pixels, since a card just laid hangs on to the outline but lies still."""
        root = self.entry if self.entry is not None else _outward_of(self.tip, areas)
        in_arm = np.abs(arm.points - self.tip).min() < areas.px(10)
        if self._fingers is None or not in_arm:
            self.tip = _furthest(moving if len(moving) > 8 else arm.points, root)
        elif len(moving) > 8:
            tip = _furthest(moving, root)
            stirred = (np.abs(moving - self.tip) < areas.px(70)).sum() > 25
            self.tip = tip if stirred or abs(tip - root) > abs(self.tip - root) else self.tip
        back = root - self.tip
        return self.tip + back / (abs(back) or 1) * FINGERS * areas.px_per_mm


@dataclass(frozen=True)
class Scene:
    """One frame, as far as arms are concerned."""

    picture: Pixels
    arms: Pixels
    moving: Pixels
    areas: Areas
    backs: Backs


class Reaches:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._numbers = count()
        self._ended: list[Reach] = []

    def __bool__(self) -> bool:
        """Whether any arm is among the piles."""
        return bool(self._tracks)

    @property
    def any_ended(self) -> bool:
        return bool(self._ended)

    @property
    def handled(self) -> set[Spot]:
        """The piles touched by an arm that is still here."""
        return set[Spot]().union(*(track.handled for track in self._tracks))

    def in_hand(self, t: float) -> set[Spot]:
        """The piles that a hand has only just left, in a visit that is still going on."""
        visits = [track.visit for track in self._tracks if track.visit]
        return {spot for visit in visits for spot, when in visit.stops.items() if t - when < RESTING}

    def advance(self, t: float, seconds: float, scene: Scene) -> None:
        arms, gone, self._tracks = arms_in(scene.arms, scene.areas), self._tracks, []
        pairs = sorted((_distance(arm, track), n, m) for n, arm in enumerate(arms) for m, track in enumerate(gone))
        tracks: dict[int, _Track] = {}
        for distance, n, m in pairs:
            if distance < scene.areas.px(SWING) and n not in tracks and gone[m] not in tracks.values():
                tracks[n] = gone[m]
        ended = [track.leave(t, seconds, scene.areas) for track in gone if track not in tracks.values()]
        for n, arm in enumerate(arms):
            self._tracks.append(tracks.get(n) or _Track(arm, t, self._numbers))
            ended.append(self._tracks[-1].advance(arm, t, seconds, scene))
        self._ended += [reach for reach in ended if reach and (reach.covered or reach.draw)]

    def report(self) -> tuple[Reach, ...]:
        """Those that have ended since the last report, and those that go on."""
        going_on = [reach for track in self._tracks if (reach := track.reach(left=False)) and reach.covered]
        reaches, self._ended = [*self._ended, *going_on], []
        return tuple(sorted(reaches, key=lambda reach: reach.number))


def _distance(arm: Arm, track: _Track) -> float:
    if arm.entry is None or track.entry is None:
        return 2 * float(np.abs(arm.points - track.tip).min())
    return abs(arm.entry - track.entry)


def _furthest(points: Pixels, root: complex) -> complex:
    """The mean of the last few, which is steadier than the very last."""
    distances = np.abs(points - root)
    return complex(points[distances >= distances.max() - 4].mean())


def _outward_of(point: complex, areas: Areas) -> complex:
    centre = areas.layout.centre / areas.shrink
    return centre + (point - centre) / (abs(point - centre) or 1) * areas.px(700)
