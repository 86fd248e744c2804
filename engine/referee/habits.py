"""How this family lays its cards, which says whether one can have been buried without showing."""

from __future__ import annotations

from collections.abc import Mapping, Set
from enum import Enum, auto

from engine.cards import Card
from engine.moves import Spot
from engine.referee.fit import TIGHTEST_STEP, Fit
from engine.round import Pile

A_HABIT = 3  # piles, all laid alike
ENOUGH_STEPS = 2  # for one pile to speak for itself
# In steps of the fan, short of what the unseen cards would take up.
CROWDED, ROOMY = 0.55, 0.3


class Room(Enum):
    """For an unseen card, among those that show."""

    NONE = auto()
    UNKNOWN = auto()
    PLENTY = auto()


class Habits:
    def __init__(self) -> None:
        self.fanned = 0.0  # the share of buried cards that show
        self.bottoms_show = False  # on most piles
        self._steps: list[float] = []
        # For every pile of this round, by its spot and bottom card.
        self._bottom_shows: dict[tuple[Spot, Card], bool] = {}
        self._middle_shows: dict[tuple[Spot, Card], bool] = {}

    def would_show(self, spot: Spot, pile: Pile) -> bool:
        """Whether this pile's bottom card would still show with another card laid on."""
        return _always(self._bottom_shows) or (len(pile) > 1 and self._bottom_shows.get((spot, pile[0].kind), False))

    def learn(self, piles: Mapping[Spot, tuple[Pile, Fit]]) -> None:
        """From the piles that are seen as they are known to be."""
        bottoms, middles = {}, {}
        for spot, (pile, fit) in piles.items():
            places = fit.pairs(pile).keys()
            if len(pile) > 1:
                bottoms[spot, pile[0].kind] = 0 in places
            if len(pile) > 2:
                middles[spot, pile[0].kind] = len(places - {0, len(pile) - 1}), len(pile) - 2
        self.bottoms_show = 2 * sum(bottoms.values()) > len(bottoms)
        if middles:
            showing, buried = map(sum, zip(*middles.values(), strict=True))
            self.fanned = showing / (buried + 0.5)
        self._bottom_shows |= bottoms
        self._middle_shows |= {key: 2 * shown >= count for key, (shown, count) in middles.items()}
        self._steps = [step for pile, fit in piles.values() for step in _steps(fit.places(pile))] or self._steps

    def room(self, fit: Fit, pile: Pile, place: int, assumed: Set[int]) -> Room:
        """For the card at one of the places that are only `assumed` to hold one.

        Where a known card is hidden beside it, the pile is seen to hide cards, whatever the habit.
        """
        shown, places = fit.pairs(pile), fit.places(pile)
        if shown and place < min(shown):
            if not fit.view.flush and min(shown) == 1:
                return Room.PLENTY
            habit = (len(shown) > 1 and self.bottoms_show) or _always(self._bottom_shows)
            return Room.NONE if habit and fit.view.flush and assumed >= set(range(min(shown))) else Room.UNKNOWN
        below = max((each for each in places if each < place), default=None)
        above = min((each for each in places if each > place), default=None)
        steps = _steps(places)
        if len(steps) < ENOUGH_STEPS:
            steps = self._steps if _always(self._middle_shows) else []
        if below is None or above is None or not steps:
            return Room.UNKNOWN
        apart, wanted = places[above] - places[below], above - below
        steps = sorted(steps)
        if apart < (wanted - CROWDED) * steps[len(steps) // 4]:
            return Room.NONE if assumed >= set(range(below + 1, above)) else Room.UNKNOWN
        return Room.PLENTY if apart > (wanted - ROOMY) * max(steps[len(steps) // 2], TIGHTEST_STEP) else Room.UNKNOWN


def _steps(places: dict[int, float]) -> list[float]:
    return [places[place + 1] - mm for place, mm in places.items() if place + 1 in places]


def _always(by_pile: Mapping[tuple[Spot, Card], bool]) -> bool:
    return len(by_pile) >= A_HABIT and all(by_pile.values())
