"""One hand from frame to frame, and what its visit to the piles comes to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from math import inf, sqrt
from statistics import median

import cv2
import numpy as np

from engine.moves import Spot
from engine.referee import Halt, Reach
from vision.frames import Pixels
from vision.hands import Grip, Hand
from vision.table.areas import Areas
from vision.table.blobs import Blobs
from vision.table.cards import SeenCard, bearing
from vision.table.draws import SEEN, TOUCHED, chance_of_draw, may_have_palmed
from vision.table.glances import Glances
from vision.table.miniature import overlap
from vision.table.paths import ON_THE_STOCK, Stay, Step, stays_of

SHOULDER = 600.0  # mm from the stock
ARM_WIDTH, ARM_LENGTH, CARRIED = 170.0, 900.0, 20.0  # mm, with room for its shadow; the last is ahead of the fingers
STIRS, COMES = 15.0, 120.0  # mm, which are more than a tremble and more than a fidget
PALM, UNDER_THE_PALM = 62.0, 25.0  # mm behind the fingers, and from there
RESTING = 1.8  # seconds after which a hand that stays put, or stays away from a pile, is done there
SEEING_OFF = 0.4  # seconds for which a hand that has left the piles is watched for a drawn card
OUT_OF_SIGHT = 1.5  # seconds for which a hand may be hidden, while its arm is still there
UNMISTAKABLE = 0.97  # the presence of a hand that counts though it was not seen to come
LONGEST_VISIT = 600  # frames


@dataclass(frozen=True)
class Scene:
    """One frame, as far as arms are concerned."""

    blobs: Blobs
    areas: Areas
    grip: Callable[[Hand], Grip]
    glance: Callable[[complex], list[SeenCard]]  # reads the cards that are new around a point of the miniature


@dataclass
class _Visit:
    number: int
    path: list[Step]
    seconds: float = 0.0
    stays: list[Stay] = field(default_factory=list)
    covered: set[Spot] = field(default_factory=set)
    glances: Glances = field(default_factory=Glances)


class Track:
    def __init__(self, hand: Hand, t: float, numbers: Iterator[int]) -> None:
        self.hand, self.seen_at = hand, t
        self.among_piles = False
        self.handled: set[Spot] = set()  # the piles that it has touched since it came
        self._numbers = numbers
        self._visit: _Visit | None = None
        self._steps: list[Step] = []  # the last few
        self._shoulders: list[complex] = []
        self._rest: Step | None = None  # where it last stirred
        self._among_piles_at = -inf
        self._origin, self._arrived = hand.fingers, False  # a hand comes from the edge; a likeness of one stays put

    @property
    def shoulder(self) -> complex:
        """In mm from the stock. It stays put wherever the hand goes."""
        return complex(median(at.real for at in self._shoulders), median(at.imag for at in self._shoulders))

    def advance(self, hand: Hand, t: float, scene: Scene) -> Reach | None:
        """Take in one frame. Gives the reach if it has ended, with the arm gone from the piles or at rest."""
        areas, seconds = scene.areas, t - self.seen_at
        grip = scene.grip(hand)
        self.hand, self.seen_at = replace(hand, fingers=grip.fingers), t
        at = areas.from_stock(grip.fingers)
        spots = areas.touched_at(grip.fingers) if abs(at) > ON_THE_STOCK else frozenset()
        step = Step(t, at, spots, grip.holds_back, palms_stock=abs(at + hand.to_elbow * PALM) < UNDER_THE_PALM)
        self._arrived = self._arrived or self._has_come(areas) or (bool(seconds) and hand.presence >= UNMISTAKABLE)
        self._steps, self._shoulders = [*self._steps[-4:], step], [*self._shoulders[-40:], shoulder_of(hand, areas)]
        arm = cv2.bitwise_and(scene.blobs.unsettled, self._reach_of_arm(areas))
        self.among_piles = overlap(arm, areas.zone) > 0
        if self.among_piles:
            self._among_piles_at = t
        else:
            self.handled = set()
        if self._rest is None or abs(at - self._rest.at) > STIRS:
            self._rest = step
            if self.among_piles and self._visit is None:
                self._visit = _Visit(next(self._numbers), self._steps[:-1])
        if (visit := self._visit) is None:
            return None
        visit.covered |= areas.under(arm)
        self._follow(visit, step, seconds, scene)
        if self.among_piles:
            done = (t - self._rest.t > RESTING and not step.on_stock) or len(visit.path) > LONGEST_VISIT
        else:
            undecided = 0 < chance_of_draw(visit.path, visit.stays) < SEEN  # a drawn card may show late
            done = not undecided or t - self._among_piles_at > SEEING_OFF
        return self.end_visit() if done else None

    def is_gone(self, t: float, scene: Scene) -> bool:
        """For a frame in which its hand was not found."""
        arm = overlap(scene.blobs.arms, self._reach_of_arm(scene.areas))
        return t - self.seen_at > OUT_OF_SIGHT or arm < scene.areas.px(70) ** 2

    def in_hand(self, t: float) -> set[Spot]:
        """The piles that it has only just left, in a visit that is still going on."""
        stays = self._visit.stays if self._visit and self.among_piles else ()
        return {spot for stay in stays if t - stay.until < RESTING for spot in stay.spots}

    def end_visit(self) -> Reach | None:
        reach, self._visit = self.reach(left=True), None
        return reach

    def reach(self, *, left: bool) -> Reach | None:
        visit = self._visit
        if visit is None or not (self._arrived and visit.covered):
            return None
        at_piles, chance = [stay for stay in visit.stays if stay.spots], chance_of_draw(visit.path, visit.stays)
        halts = tuple(Halt(stay.spots, stay.until - stay.since) for stay in at_piles)
        stops = frozenset(spot for halt in halts for spot in halt.spots)
        shown = visit.glances.report(visit.path, at_piles)
        if not (chance or shown) and may_have_palmed(visit.path, visit.stays):
            chance = TOUCHED
        draw, side = chance if left or chance >= SEEN else 0.0, bearing(self.shoulder)
        return Reach(visit.number, side, visit.seconds, stops, stops | visit.covered, draw, left, halts, shown)

    def _follow(self, visit: _Visit, step: Step, seconds: float, scene: Scene) -> None:
        speed = abs(step.at - visit.path[-1].at) / seconds if visit.path and seconds else inf
        visit.path.append(step)
        visit.stays = stays_of(visit.path)
        if self.among_piles:
            self.handled.update(spot for stay in visit.stays for spot in stay.spots)
        if scene.areas.near(self.hand.fingers, 45) or step.spots or step.on_stock:
            visit.seconds += seconds
        if step.spots and visit.glances.due(step.t, step.at, speed):
            visit.glances.note(step.t, step.at, scene.glance(self._ahead(CARRIED, scene.areas)))

    def _has_come(self, areas: Areas) -> bool:
        (height, width), origin = areas.zone.shape, self._origin
        inset = min(origin.real, origin.imag, width - origin.real, height - origin.imag)
        return abs(self.hand.fingers - origin) > min(areas.px(COMES), max(inset, 2 * areas.px(STIRS)))

    def _ahead(self, mm: float, areas: Areas) -> complex:
        return self.hand.fingers - self.hand.to_elbow * mm * areas.px_per_mm

    def _reach_of_arm(self, areas: Areas) -> Pixels:
        """A mask of the band in which its arm lies, which parts it from any other that it runs into."""
        ends = [(round(at.real), round(at.imag)) for at in (self._ahead(mm, areas) for mm in (0, -ARM_LENGTH))]
        return cv2.line(np.zeros_like(areas.zone), ends[0], ends[1], (255,), max(areas.px(ARM_WIDTH), 1))


def shoulder_of(hand: Hand, areas: Areas) -> complex:
    """Its arm carried on to a circle round the stock."""
    start = areas.from_stock(hand.fingers)
    ahead = (start / hand.to_elbow).real
    further = sqrt(max(ahead**2 + SHOULDER**2 - abs(start) ** 2, 0.0)) - ahead
    return start + hand.to_elbow * max(further, 0.0)
