"""What has been seen of one hand's visit to the piles, and what that comes to for the referee."""

from __future__ import annotations

from cmath import phase
from dataclasses import dataclass, field
from itertools import pairwise

from engine.moves import Spot
from engine.referee import Halt, Reach
from vision.table.geometry import bearing
from vision.table.observations.carried_cards import CarriedCards
from vision.table.observations.draws import SEEN, TOUCHED, chance_of_draw, may_have_palmed
from vision.table.observations.dwells import Dwell, Step

TOGETHER = 140.0  # mm between two hands
SAME_HALF = 1.88  # radians between two shoulders
LETTING_GO = 0.1  # seconds that a toss counts for
SWING = 1.0  # seconds before it


@dataclass(eq=False)
class ReachRecord:
    number: int
    path: list[Step]
    entry: Step | None  # where the hand came into the picture for this visit, if it did
    to_owner: complex = 1
    partner: ReachRecord | None = None  # the same player's other hand, at work on the same cards
    seconds: float = LETTING_GO  # near the piles
    dwells: list[Dwell] = field(default_factory=list)
    tosses: list[Dwell] = field(default_factory=list)  # at piles that changed, though it was not seen to halt there
    covered: set[Spot] = field(default_factory=set)
    carried: CarriedCards = field(default_factory=CarriedCards)
    arrived: bool = False  # a hand comes from somewhere; a likeness of one stays put
    stock_stayed: bool = False  # it has been seen in its place since the hand left that
    stock_moved: bool = False
    left: bool = False

    @property
    def stops(self) -> frozenset[Spot]:
        return frozenset(spot for dwell in (*self.dwells, *self.tosses) for spot in dwell.spots)

    @property
    def draw(self) -> float:
        return 0.0 if self.stock_moved else chance_of_draw(self.path, self.dwells)

    def works_with(self, other: ReachRecord) -> bool:
        """Whether both have halted side by side at one pile, and come from the same half of the table."""
        if not (self.dwells and other.dwells) or abs(self.path[-1].place - other.path[-1].place) > TOGETHER:
            return False
        one, two = self.dwells[-1], other.dwells[-1]
        at_once = max(one.since, two.since) < min(one.until, two.until)
        return at_once and bool(one.spots & two.spots) and abs(phase(self.to_owner / other.to_owner)) < SAME_HALF

    def approach(self, place: complex, step: Step) -> float:
        """The millimetres by which it had just come nearer to a place."""
        before = (abs(each.place - place) for each in self.path if step.t - SWING <= each.t <= step.t)
        return max(before) - abs(step.place - place)

    def toss(self, spot: Spot, step: Step) -> None:
        self.tosses.append(Dwell(frozenset({spot}), step.t, step.t + LETTING_GO))

    def reach(self) -> Reach | None:
        if not (self.arrived and (self.covered or self.stops or self.draw)):
            return None
        at_piles = sorted((each for each in (*self.dwells, *self.tosses) if each.spots), key=lambda each: each.since)
        from_stock = {dwell for last, dwell in pairwise(self.dwells) if not last.spots}
        halts = tuple(Halt(dwell.spots, dwell.until - dwell.since, dwell in from_stock) for dwell in at_piles)
        shown, chance = self.carried.report(self.path, at_piles), self.draw
        if not (chance or shown) and may_have_palmed(self.path, self.dwells):
            chance = TOUCHED
        draw = chance if self.left or (chance >= SEEN and self.stock_stayed) else 0.0
        return Reach(
            self.number,
            bearing(self.to_owner + (self.partner.to_owner if self.partner else 0)),
            self.seconds,
            self.stops,
            self.stops | self.covered,
            draw,
            self.left,
            halts,
            shown,
        )
