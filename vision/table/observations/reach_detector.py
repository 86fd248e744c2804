"""One hand on the table: when its visits to the piles begin and end, and what it does in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf

import cv2
import numpy as np

from engine.moves import Spot
from vision.frames import Pixels
from vision.hands import Grip, Hand
from vision.table.miniature import overlap
from vision.table.observations.draws import SEEN
from vision.table.observations.dwells import ON_THE_STOCK, Step, dwells_of
from vision.table.observations.owners import way_to_owner
from vision.table.observations.reach_record import ReachRecord
from vision.table.piles.areas import Areas
from vision.table.piles.cards import SeenCard
from vision.table.piles.stock import StockTracker

ARM_WIDTH, ARM_LENGTH, CARRIED = 170.0, 900.0, 20.0  # mm; the last is ahead of the fingers
STIRS, COMES, AT_HOME = 15.0, 120.0, 45.0  # mm: more than a tremble, than a fidget, and than a shift of weight
NEAR, TOSSES = 45.0, 210.0  # mm from a pile
PALM, UNDER_THE_PALM = 62.0, 25.0  # mm behind the fingers, and from there
RESTING = 1.8  # seconds after which a hand that stays put, or stays away from a pile, is done there
SEEING_OFF = 0.4  # seconds for which a hand that has left the piles is watched for a drawn card
PLAIN = 0.7  # the presence of a hand that counts though it was not seen to come
JUST_IN, SETTLES = 1.5, 0.8  # seconds since it was first seen
AT_THE_RIM = 70.0  # mm from the edge of the picture
HOLDS_ON = 8.0  # seconds for which a resting hand may still hold a pile in the air
TREMBLES = 0.5  # pixels of the miniature
LONGEST_VISIT = 600  # frames


@dataclass(frozen=True)
class Surroundings:
    """One frame, as far as hands are concerned."""

    t: float
    people: Pixels
    areas: Areas
    stock: StockTracker
    grip: Callable[[Hand], Grip]
    new_cards: Callable[[complex], list[SeenCard]]  # reads those around a point


class ReachDetector:
    def __init__(self, numbers: Iterator[int], *, came: bool) -> None:
        self.record: ReachRecord | None = None
        self.among_piles = False
        self.handled: set[Spot] = set()  # the piles that it has touched since it came
        self._numbers, self._came = numbers, came
        self._steps: list[Step] = []  # the last few
        self._entry: Step | None = None  # where it was first seen
        self._gripped: tuple[Hand, Grip] | None = None
        self._placed: tuple[Areas, Step] | None = None  # that grip on the table
        self._rest: Step | None = None  # where it last stirred
        self._home: Step | None = None  # where it was first seen, or has lain between visits
        self._among_piles_at = -inf

    def advance(self, hand: Hand, around: Surroundings) -> ReachRecord | None:
        """Take in one frame. Gives the visit if it has ended, with the arm gone from the piles or at rest."""
        areas, t, step = around.areas, around.t, self._step(hand, around)
        entry, seconds = self._entry or step, t - self._steps[-1].t if self._steps else 0.0
        stirs = self._rest is None or abs(step.place - self._rest.place) > STIRS
        rest = step if stirs or self._rest is None else self._rest
        nearest = min(*areas.distances(step.place).values(), abs(step.at) - ON_THE_STOCK)
        resting, home = t - rest.t > RESTING and not step.on_stock, self._home
        # From under a head or a body, a hand shows only when it is already at work.
        if step is entry and not (self._came and (step.spots or nearest < NEAR)):
            home = step
        if resting and (t - rest.t > HOLDS_ON or not self._picked_up(rest)):
            home = rest
        at_home = home is not None and abs(step.place - home.place) < AT_HOME
        if home and at_home and t - home.t > SETTLES:  # one that lies beside a pile is doing nothing there
            step = replace(step, spots=frozenset())
        self._steps, self._entry, self._rest, self._home = [*self._steps[-4:], step], entry, rest, home
        if at_home and self.record is None:
            self.among_piles, self.handled = False, set()
            return None
        arm = cv2.bitwise_and(around.people, _band(hand, areas))
        self.among_piles = not at_home and (nearest < NEAR or overlap(arm, areas.zone) > 0)
        if self.record is None and stirs and not at_home and (self.among_piles or nearest < TOSSES):
            self.record = ReachRecord(next(self._numbers), self._steps[:-1], self._way_in(t, entry, areas))
            self._among_piles_at = t
        if self.among_piles:
            self._among_piles_at = t
        else:
            self.handled = set()
        if (record := self.record) is None:
            return None
        record.arrived |= hand.presence >= PLAIN or abs(step.place - (home or entry).place) > COMES
        record.covered |= areas.under(arm)
        record.seconds += seconds * bool(nearest < NEAR or step.spots)
        self._follow(record, step, around)
        if self.among_piles:
            done = resting or len(record.path) > LONGEST_VISIT
        else:
            coming = not (record.covered or at_home)
            done = t - self._among_piles_at >= self._patience(record, around.stock, coming=coming)
        return self.end() if done else None

    def in_hand(self, t: float) -> set[Spot]:
        """The piles that it has only just left, in a visit that is still going on."""
        dwells = self.record.dwells if self.record and self.among_piles else ()
        return {spot for dwell in dwells if t - dwell.until < RESTING for spot in dwell.spots}

    def end(self) -> ReachRecord | None:
        record, self.record = self.record, None
        if record:
            record.left, self._steps = True, self._steps[-1:]  # or the next visit would begin with its last halt
        return record

    def _way_in(self, t: float, entry: Step, areas: Areas) -> Step | None:
        """Where it set out from, unless that was a place of rest well inside the picture."""
        if t - entry.t < JUST_IN:
            return entry
        at, (height, width) = complex(areas.projection.to_miniature(np.array(self._steps[0].place))), areas.all.shape
        return (
            self._steps[0] if min(at.real, at.imag, width - at.real, height - at.imag) < areas.px(AT_THE_RIM) else None
        )

    def _picked_up(self, rest: Step) -> bool:
        """Whether it was at another pile before it came to rest, and so may be holding that one's cards."""
        return bool(self.handled - rest.spots)

    def _patience(self, record: ReachRecord, stock: StockTracker, *, coming: bool) -> float:
        """Seconds away from the piles before the visit is over. A drawn card may show late, or be the whole stock."""
        if record.draw and stock.missing and not record.stock_moved:
            return RESTING
        return SEEING_OFF if 0 < record.draw < SEEN or coming else 0.0

    def _step(self, hand: Hand, around: Surroundings) -> Step:
        """Only a hand that has moved, near the piles, gets a close look."""
        areas, projection = around.areas, around.areas.projection
        shift = abs(hand.fingers - self._gripped[0].fingers) if self._gripped else inf
        if self._gripped is None or shift > (TREMBLES if self.record else areas.px_per_mm * STIRS / 2):
            rough = complex(projection.from_miniature(np.array(hand.fingers)))
            near = self.record or min(*areas.distances(rough).values(), abs(rough - areas.stock_at)) < TOSSES
            self._gripped = hand, around.grip(hand) if near else Grip(hand.fingers, 0.0)
        elif self._placed and self._placed[0] is areas:
            return replace(self._placed[1], t=around.t)
        grip = self._gripped[1]
        place, behind = projection.from_miniature(np.array([grip.fingers, grip.fingers + hand.to_elbow])).tolist()
        at, to_elbow = place - areas.stock_at, (behind - place) / abs(behind - place)
        spots = areas.touched_at(place) if abs(at) > ON_THE_STOCK else frozenset()
        step = Step(around.t, at, spots, grip.holds_back, abs(at + to_elbow * PALM) < UNDER_THE_PALM, place, to_elbow)
        self._placed = areas, step
        return step

    def _follow(self, record: ReachRecord, step: Step, around: Surroundings) -> None:
        last, stock = record.path[-1] if record.path else None, around.stock
        speed = abs(step.place - last.place) / (step.t - last.t) if last else inf
        record.path.append(step)
        record.dwells = dwells_of(record.path)
        # Beside a pile, a hand may only be settling down to rest. That is a halt once it has gone on.
        if (dwell := record.dwells[-1] if record.dwells else None) and dwell.spots and dwell.until >= step.t:
            record.dwells = record.dwells if around.areas.has_card_at(step.place) else record.dwells[:-1]
        record.to_owner = way_to_owner(record.path, record.dwells, record.entry, around.areas.layout.middle)
        record.stock_stayed = stock.in_view and not stock.missing
        record.stock_moved |= stock.turning_up or stock.moved_at > record.path[0].t
        if self.among_piles:
            self.handled.update(spot for dwell in record.dwells for spot in dwell.spots)
        if step.spots and record.carried.due(step.t, step.place, speed):
            record.carried.note(step.t, step.place, around.new_cards(step.place - step.to_elbow * CARRIED))


def _band(hand: Hand, areas: Areas) -> Pixels:
    """A mask of the strip in which its arm lies, which parts it from any other that it runs into."""
    ends = [hand.fingers + hand.to_elbow * areas.px(mm) for mm in (0, ARM_LENGTH)]
    first, last = ((round(at.real), round(at.imag)) for at in ends)
    return cv2.line(np.zeros_like(areas.all), first, last, (255,), max(areas.px(ARM_WIDTH), 1))
