"""Following each arm from frame to frame, and summing up its visit for the referee."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from engine.moves import Spot
from engine.referee import Halt, Reach
from vision.frames import Pixels
from vision.table.areas import Areas
from vision.table.arms import Arm, arms_in
from vision.table.backs import Backs
from vision.table.cards import bearing
from vision.table.draws import ON_THE_STOCK, SEEN, DrawWatch

SLOW, LINGERING = 260.0, 420.0  # mm a second
FINGERS = 20.0  # mm behind the tip of the outline
HAND = 150.0  # mm from the tip, with whatever it carries
WITHIN_TOUCH = 22.0  # mm from a pile
SWING = 330.0  # mm that an arm's entry can move between two frames
FLOATING = 0.6  # the handicap of a part that does not reach the edge of the picture
RESTING = 1.8  # seconds after which a hand that stays put, or stays away from a pile, is done there
STIRRED = 150  # moving pixels around the tip, which is more than a tremble makes
SWEEPING = 900  # the same for the whole arm
SHARP_TURN = 0.4  # a cosine
SEEING_OFF = 0.4  # seconds for which a hand that has left the piles is watched for a drawn card


@dataclass
class _Visit:
    number: int
    seconds: float = 0.0
    stops: dict[Spot, float] = field(default_factory=dict)  # when the hand was last there
    covered: set[Spot] = field(default_factory=set)
    halts: list[Halt] = field(default_factory=list)
    _halted: tuple[set[Spot], float] = field(default_factory=lambda: (set(), 0.0))  # where last, and since when

    def linger(self, spots: set[Spot], t: float, seconds: float) -> None:
        """A halt lasts until the hand slows down at other piles, so that a twitch does not cut it in two."""
        last, since = self._halted
        if last & spots:
            self.halts[-1] = Halt(self.halts[-1].spots | spots, t - since)
        else:
            since = t - seconds
            self.halts.append(Halt(frozenset(spots), seconds))
        self._halted = spots, since


class _Track:
    def __init__(self, arm: Arm, t: float, numbers: Iterator[int]) -> None:
        self.entry, self.tip = arm.entry, complex(arm.points.mean())
        self.visit: _Visit | None = None
        self.among_piles = False
        self.handled: set[Spot] = set()
        self._numbers = numbers
        self._draws = DrawWatch()
        self._sides: list[complex] = []
        self._step = 0j
        self._fingers: complex | None = None
        self._rest = (self.tip, t)
        self._among_piles_at = t

    def advance(self, arm: Arm, t: float, seconds: float, scene: Scene) -> Reach | None:
        """Take in one frame. Gives the reach if it has ended, with the arm gone from the piles or at rest."""
        areas = scene.areas
        rows, columns = arm.points.imag.astype(int), arm.points.real.astype(int)
        self.entry = arm.entry if arm.entry is not None else self.entry
        solid, moving = scene.solid[rows, columns] > 0, scene.moving[rows, columns] > 0
        body = solid if solid.mean() > 0.4 else np.ones_like(solid)
        fingers = self._find_fingers(arm.points[body], arm.points[body & moving], areas)
        if abs(fingers - self._rest[0]) > areas.px(15) or self._fingers is None:
            self._rest = (fingers, t)
            if arm.among_piles:
                self.visit = self.visit or _Visit(next(self._numbers))
        self.among_piles = arm.among_piles
        if arm.among_piles:
            self._among_piles_at = t
        else:
            self.handled = set()
        still_for, before = t - self._rest[1], self._fingers
        self._fingers = fingers
        mask = np.zeros_like(scene.moving)
        mask[rows, columns] = 255 * (np.abs(arm.points - self.tip) < areas.px(HAND))
        hand = mask.copy()
        if self.visit is None:
            self._draws.note_hand(scene.picture, hand, fingers, scene.backs, areas)
            return None
        mask[rows, columns] = 255
        self.visit.covered |= areas.under(mask)
        if areas.near(fingers, 45) or areas.mm_from_stock(fingers) < 70:
            self.visit.seconds += seconds
        if before is not None:
            step = fingers - before
            if abs(step) < LINGERING * seconds * areas.px_per_mm or arm.tangled:
                self._linger_at(fingers, t, seconds, areas)
            if abs(step) < SLOW * seconds * areas.px_per_mm:
                self._stop_at(fingers, t, seconds, areas)
            elif arm.tangled:
                self._stop_at(fingers, t, 0.0, areas)
            elif _turns_sharply(self._step, step):  # a hurried hand only turns
                self._stop_at(before, t, seconds / 2, areas)
                self._linger_at(before, t - seconds, seconds, areas)
            self._step = step
        if (side := arm.side(self.tip, areas)) is not None:
            self._sides = [*self._sides[-40:], side]
        self._draws.note_hand(scene.picture, hand, fingers, scene.backs, areas)
        # Whether it is a draw shows only as the hand leaves, and may show late.
        if arm.among_piles:
            done = still_for > RESTING and areas.mm_from_stock(fingers) > 70
        else:
            done = not self._draws.undecided or t - self._among_piles_at > SEEING_OFF
        return self._end_visit() if done else None

    def reach(self, *, left: bool) -> Reach | None:
        if self.visit is None:
            return None
        side = (
            bearing(complex(np.median(np.real(self._sides)), np.median(np.imag(self._sides)))) if self._sides else None
        )
        stops, chance = frozenset(self.visit.stops), self._draws.chance
        draw = chance if left or chance >= SEEN else 0.0
        visit = self.visit
        return Reach(visit.number, side, visit.seconds, stops, stops | visit.covered, draw, left, tuple(visit.halts))

    def _end_visit(self) -> Reach | None:
        reach = self.reach(left=True)
        self.visit, self._draws = None, DrawWatch()
        return reach

    def _stop_at(self, fingers: complex, t: float, seconds: float, areas: Areas) -> None:
        self._draws.note_stop(fingers, seconds, areas, among_piles=self.among_piles)
        if self.visit and (spots := self._piles_at(fingers, areas)):
            self.visit.stops.update(dict.fromkeys(spots, t))
            self.handled |= spots

    def _linger_at(self, fingers: complex, t: float, seconds: float, areas: Areas) -> None:
        if self.visit and (spots := self._piles_at(fingers, areas)):
            self.visit.linger(spots, t, seconds)

    def _piles_at(self, fingers: complex, areas: Areas) -> set[Spot]:
        drawing = self._draws.lingered or areas.mm_from_stock(fingers) <= ON_THE_STOCK
        return set() if drawing else areas.near(fingers, WITHIN_TOUCH)

    def _find_fingers(self, body: Pixels, moving: Pixels, areas: Areas) -> complex:
        """The tip is sought among moving pixels, since a card just laid hangs on to the outline but lies still."""
        root = self.entry if self.entry is not None else _outward_of(self.tip, areas)
        in_arm = np.abs(body - self.tip).min() < areas.px(10)
        if self._fingers is None or not in_arm:
            self.tip = _furthest(moving if len(moving) > 8 else body, root)
        elif len(moving) > 8:
            tip = _furthest(moving, root)
            stirred = len(moving) > SWEEPING or (np.abs(moving - self.tip) < areas.px(125)).sum() > STIRRED
            if stirred or abs(tip - root) > abs(self.tip - root) + areas.px(10):
                self.tip = tip
        back = root - self.tip
        return self.tip + back / (abs(back) or 1) * FINGERS * areas.px_per_mm


@dataclass(frozen=True)
class Scene:
    """One frame, as far as arms are concerned."""

    picture: Pixels
    arms: Pixels
    solid: Pixels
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
        return any(track.among_piles for track in self._tracks)

    @property
    def any_ended(self) -> bool:
        return bool(self._ended)

    @property
    def handled(self) -> set[Spot]:
        """The piles touched by an arm that is still here."""
        return set[Spot]().union(*(track.handled for track in self._tracks))

    def in_hand(self, t: float) -> set[Spot]:
        """The piles that a hand has only just left, in a visit that is still going on."""
        visits = [track.visit for track in self._tracks if track.visit and track.among_piles]
        return {spot for visit in visits for spot, when in visit.stops.items() if t - when < RESTING}

    def advance(self, t: float, seconds: float, scene: Scene) -> None:
        arms, gone, self._tracks = arms_in(scene.arms, scene.areas), self._tracks, []
        tracks = _matched(arms, gone, scene.areas.px(SWING))
        ended = [track.reach(left=True) for track in gone if track not in tracks.values()]
        for n, arm in enumerate(arms):
            # What floats free beside a known arm is mostly a card that was just let go.
            if n in tracks or arm.entry is not None or (not gone and arm is _main_part(arms)):
                self._tracks.append(tracks.get(n) or _Track(arm, t, self._numbers))
                ended.append(self._tracks[-1].advance(arm, t, seconds, scene))
        self._ended += [reach for reach in ended if reach and (reach.covered or reach.draw)]

    def report(self) -> tuple[Reach, ...]:
        """Those that have ended since the last report, and those that go on."""
        going_on = [reach for track in self._tracks if (reach := track.reach(left=False)) and reach.covered]
        reaches, self._ended = [*self._ended, *going_on], []
        return tuple(sorted(reaches, key=lambda reach: reach.number))


def _matched(arms: list[Arm], tracks: list[_Track], swing: float) -> dict[int, _Track]:
    """Each track goes on with the nearest arm. Where an outline has fallen apart, it goes with the largest part."""
    costs = sorted(
        (distance / swing + FLOATING * (arm.entry is None) - np.log(len(arm.points)) / 2, n, m)
        for n, arm in enumerate(arms)
        for m, track in enumerate(tracks)
        if (distance := _distance(arm, track)) < swing
    )
    matched: dict[int, _Track] = {}
    for _, n, m in costs:
        if n not in matched and tracks[m] not in matched.values():
            matched[n] = tracks[m]
    return matched


def _main_part(arms: list[Arm]) -> Arm:
    return max(arms, key=lambda arm: (arm.entry is not None, len(arm.points)))


def _distance(arm: Arm, track: _Track) -> float:
    if arm.entry is None or track.entry is None:
        return 2 * float(np.abs(arm.points - track.tip).min())
    return abs(arm.entry - track.entry)


def _turns_sharply(step: complex, following: complex) -> bool:
    return (following * step.conjugate()).real < SHARP_TURN * abs(following * step)


def _furthest(points: Pixels, root: complex) -> complex:
    """The mean of the last few, which is steadier than the very last."""
    distances = np.abs(points - root)
    return complex(points[distances >= distances.max() - 4].mean())


def _outward_of(point: complex, areas: Areas) -> complex:
    centre = areas.layout.centre / areas.shrink
    return centre + (point - centre) / (abs(point - centre) or 1) * areas.px(700)
