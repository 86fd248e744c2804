"""One hand on the table: when its visits to the piles begin and end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from engine.moves import Spot
from vision.frames import Pixels
from vision.hands import Hand
from vision.table.miniature import overlap
from vision.table.observations.arms import sight_of
from vision.table.observations.visit import A_HAND, SWING, TOUCHES, Step, Visit
from vision.table.occlusion.hand_tracker import HandTrack
from vision.table.piles.areas import Areas
from vision.table.piles.pile_watcher import PileWatcher
from vision.table.stacks import SURE

ARM_WIDTH, ARM_LENGTH = 170.0, 900.0  # mm
TREMBLES, AT_HOME, COMES = 10.0, 45.0, 120.0  # mm: more than a tremor, than a shift of weight, and than a fidget
NEAR, TOSSES = 45.0, 300.0  # mm from a pile
# Seconds at rest after which a hand is done: if it has laid or drawn a card, in any case, and with a pile in the air.
DONE, RESTING, HOLDS_ON = 0.8, 1.8, 8.0
PLAIN = 0.7  # the presence of a hand that counts though it was not seen to come
LONGEST, MOST_SIGHTS = 600, 8  # frames: of a visit, and in which its arm is followed


class Visitor:
    def __init__(self, track: HandTrack, areas: Areas, numbers: Iterator[int]) -> None:
        self.visit: Visit | None = None
        self.among_piles = False
        self.handled: set[Spot] = set()  # since it came among the piles
        self._track, self._numbers, self._found_at = track, numbers, track.seen_at
        self._last = _step(track, areas, None)
        # Where it lies between visits. From under a head, or to toss, a hand shows only when it is already at work.
        self._home = None if track.came and self._last.nearest < A_HAND else self._last

    @property
    def seat(self) -> complex | None:
        """Its home, unless it only rests on a pile."""
        return self._home.at if self._home and self._home.nearest else None

    def advance(self, people: Pixels, piles: PileWatcher, seats: Iterable[complex]) -> Spot | None:
        """Gives the pile at which it is staying. Hands that pass are easily confused, so any of the `seats` is home."""
        track, areas, last = self._track, piles.cards.areas, self._last
        step = self._last = _step(track, areas, None if self.visit else last)
        rested = step.t - track.rest[1] if track.rest else 0.0
        if rested > RESTING:
            self.handled = {spot for spot in self.handled if rested < HOLDS_ON and step.distances[spot] >= TOUCHES}
            self._home = self._home if self.handled else step
        at_home = any(abs(step.at - home) < AT_HOME for home in (*seats, *([self._home.at] if self._home else [])))
        if at_home and self.visit is None:
            self.among_piles, self.handled = False, set()
            return None
        arm = cv2.bitwise_and(people, _band(track.hand, areas))
        self.among_piles = not at_home and (step.nearest < NEAR or overlap(arm, areas.zone) > 0)
        self.handled = self.handled if self.among_piles else set()
        going = not self.among_piles and (at_home or step.nearest > last.nearest)
        if self.visit is None and rested < RESTING and not going and step.nearest < TOSSES:
            self.visit = Visit(next(self._numbers), [last] * (last.t < step.t), areas.layout.middle)
            self.visit.arrived = track.came and step.t - self._found_at < SWING
        if (visit := self.visit) is None:
            return None
        visit.path.append(step)
        visit.real |= track.hand.presence >= PLAIN or abs(step.at - visit.path[0].at) > COMES
        visit.covered |= areas.under(arm)
        if len(visit.sights) < MOST_SIGHTS and (self.among_piles or not visit.sights):
            visit.sights.append(sight_of(track.hand, people, piles.cards.projection, visit.middle))
        if (spot := visit.slow_at()) and spot not in piles.unread:
            visit.cleared[spot] = step.t  # it is in plain view, and as it was
        settled = self._has_settled(visit, rested, at_work=spot in piles.hidden)
        if settled or going or visit.sets_out_again or len(visit.path) > LONGEST:
            self.end(step.t)
            return None
        self.handled.update(filter(None, [spot]))
        return spot

    def end(self, t: float) -> None:
        if self.visit:
            self.visit.ended_at, self.visit = t, None

    def _has_settled(self, visit: Visit, rested: float, *, at_work: bool) -> bool:
        """A hand may come to rest among the piles. Its lying there is no touch, and is cut from the visit."""
        step = visit.path[-1]
        done = (visit.has_laid or visit.draw >= SURE) and rested > DONE and step.distances[None] > 0 and not at_work
        if done:
            self._home = step
        if settled := done or rested > RESTING:
            del visit.path[sum(each.t <= step.t - rested for each in visit.path) or 1 :]
        return settled


def _step(track: HandTrack, areas: Areas, idle_at: Step | None) -> Step:
    at = areas.projection.from_miniature(track.hand.fingers)
    if idle_at and abs(at - idle_at.at) < TREMBLES:
        return replace(idle_at, t=track.seen_at)
    return Step(track.seen_at, at, areas.distances(at))


def _band(hand: Hand, areas: Areas) -> Pixels:
    """A mask of the strip in which its arm lies, which parts it from any other that it runs into."""
    ends = [hand.fingers + hand.to_elbow * areas.px(mm) for mm in (0, ARM_LENGTH)]
    first, last = ((round(at.real), round(at.imag)) for at in ends)
    return cv2.line(np.zeros_like(areas.all), first, last, (255,), max(areas.px(ARM_WIDTH), 1))
