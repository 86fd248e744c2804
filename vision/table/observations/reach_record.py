"""What has been seen of one hand's visit to the piles, and what that comes to for the referee."""

from __future__ import annotations

from dataclasses import dataclass, field

from engine.moves import Spot
from engine.referee import Halt, Reach
from vision.table.observations.carried_cards import CarriedCards
from vision.table.observations.draws import SEEN, TOUCHED, chance_of_draw, may_have_palmed
from vision.table.observations.dwells import Dwell, Step

LETTING_GO = 0.1  # seconds that a toss counts for


@dataclass(eq=False)
class ReachRecord:
    number: int
    path: list[Step]
    side: float = 0.0
    seconds: float = 0.0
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

    def toss(self, spot: Spot, step: Step) -> None:
        self.tosses.append(Dwell(frozenset({spot}), step.t, step.t + LETTING_GO))

    def reach(self) -> Reach | None:
        if not (self.arrived and (self.covered or self.tosses or self.draw)):
            return None
        at_piles = sorted((each for each in (*self.dwells, *self.tosses) if each.spots), key=lambda each: each.since)
        halts = tuple(Halt(dwell.spots, dwell.until - dwell.since) for dwell in at_piles)
        shown, chance = self.carried.report(self.path, at_piles), self.draw
        if not (chance or shown) and may_have_palmed(self.path, self.dwells):
            chance = TOUCHED
        draw = chance if self.left or (chance >= SEEN and self.stock_stayed) else 0.0
        return Reach(
            self.number, self.side, self.seconds, self.stops, self.stops | self.covered, draw, self.left, halts, shown
        )
