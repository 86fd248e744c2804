"""How badly a supposed pile fits what is seen on its spot.

A misfit is roughly a negative log likelihood: 0 for a perfect view, and about 10 for a card that is plainly there
and not accounted for. Every cost is capped, so that no single reading outweighs all else.
"""

from __future__ import annotations

from math import log

from engine.cards import Card
from engine.referee.sighting import Glimpse, PileView
from engine.round import Pile

STRAY_END, STRAY_WHOLE = 7.0, 10.0  # at most, for a card that is seen but is not in the pile
PILE_GONE, TOP_UNSEEN, TOP_UNREADABLE, TOP_HALF_SEEN = 7.0, 5.5, 2.0, 1.5
BOTTOM_UNSEEN = 0.5
WHOLE_BUT_BURIED = 3.0
MISREAD = 0.5
WRONG_SUIT = 2.0  # at most, since doubt about a suit must never add up to a foul

AGREES = 1.2  # a misfit below this is the same pile
PUZZLING = 4.0  # and from here on it is worth a question
SURE = 0.95
PLAUSIBLE = 0.15
TIGHTEST_STEP = 10.0  # mm between two cards of a fan; any less shows no rank


class Fit:
    """One view of a spot, which remembers the piles that were tried against it."""

    def __init__(self, view: PileView, *, top_excused: bool = False) -> None:
        self.view = view
        self._top_excused = top_excused
        missing = PILE_GONE if view.bare else TOP_UNSEEN if view.glimpses else TOP_UNREADABLE
        self._top_unseen = 0.0 if top_excused else missing
        # In a slanting fan every card shows both ends.
        self._whole_but_buried = WHOLE_BUT_BURIED if sum(glimpse.whole for glimpse in view.glimpses) == 1 else 0.0
        self._strays = [_stray_cost(glimpse) for glimpse in view.glimpses]
        self._tried: dict[Pile, tuple[float, dict[int, int]]] = {}
        self._last: tuple[Pile | None, float] = None, 0.0

    def misfit(self, pile: Pile) -> float:
        if pile is not self._last[0]:  # most questions are about the same pile, and hashing one is slow
            self._last = pile, self._try(pile)[0]
        return self._last[1]

    def agrees(self, pile: Pile) -> bool:
        """Whether it is this pile. With its top card plain to see, a doubtful mark among the others does not count."""
        misfit = self.misfit(pile)
        if not AGREES <= misfit < TOP_UNSEEN or not pile:
            return misfit < AGREES
        top, suit = self.pairs(pile).get(len(pile) - 1), pile[-1].suit
        on_top = top is not None and top.whole and (suit is None or top.suit_chance(suit) > 0.5)
        return on_top and self.confirms(pile) and all(stray.certainty < SURE for stray in self.strays(pile))

    def pairs(self, pile: Pile) -> dict[int, Glimpse]:
        """The glimpse of each card that shows, by its place in the pile."""
        return {place: self.view.glimpses[seen] for place, seen in self._try(pile)[1].items() if place >= 0}

    def places(self, pile: Pile) -> dict[int, float]:
        """How many millimetres up the fan each card that shows lies, by its place in the pile."""
        mm = self.view.places
        return {place: mm[seen] for place, seen in self._try(pile)[1].items() if place >= 0 and mm}

    def in_order(self, pile: Pile) -> bool:
        """Whether the cards that show are fanned in the pile's order, inward or outward."""
        order = [seen for place, seen in sorted(self._try(pile)[1].items()) if place >= 0]
        return order in (sorted(order), sorted(order, reverse=True))

    def strays(self, pile: Pile) -> list[Glimpse]:
        """The glimpses that the pile does not account for."""
        used = set(self._try(pile)[1].values())
        return [glimpse for seen, glimpse in enumerate(self.view.glimpses) if seen not in used]

    def confirms(self, pile: Pile) -> bool:
        """Whether the top card, or the lack of one, is beyond doubt."""
        if not pile:
            return self.view.bare and self.misfit(pile) < AGREES
        top = self.pairs(pile).get(len(pile) - 1)
        return top is not None and top.presence * top.chance(pile[-1]) >= SURE

    def best_glimpse(self, kind: Card) -> Glimpse | None:
        plausible = [glimpse for glimpse in self.view.glimpses if glimpse.chance(kind) >= PLAUSIBLE]
        return max(plausible, key=lambda glimpse: glimpse.presence * glimpse.chance(kind) + glimpse.whole, default=None)

    def _try(self, pile: Pile) -> tuple[float, dict[int, int]]:
        if (known := self._tried.get(pile)) is None:
            known = self._tried[pile] = self._pair_up(pile)
        return known

    def _pair_up(self, pile: Pile) -> tuple[float, dict[int, int]]:
        """The misfit, and the glimpse for each place. A place is negative where its card is taken to be misread."""
        unseen = [0.0] * len(pile)
        if pile:
            unseen[0] = BOTTOM_UNSEEN
            unseen[-1] = self._top_unseen
        laid_on = self._laid_on(pile)
        gains = [
            (
                self._strays[seen] + unseen[place] - self._pairing_cost(glimpse, card, place == len(pile) - 1),
                seen,
                place,
            )
            for seen, glimpse in enumerate(self.view.glimpses)
            for place, card in enumerate(pile)
            if glimpse.ranks[card.rank - 1] > 0.005 and glimpse.chance(card) > 0.002
            if seen != laid_on
        ]
        misfit = sum(self._strays) + sum(unseen)
        pairs: dict[int, int] = {}
        for gain, seen, place in sorted(gains, reverse=True):
            if gain > 0 and place not in pairs and seen not in pairs.values():
                pairs[place] = seen
                misfit -= gain
        # A half-covered index is often misread, so one between the ends may stand for any buried card not yet seen.
        buried = [place for place in range(1, len(pile) - 1) if place not in pairs]
        between = [
            n for n, glimpse in enumerate(self.view.glimpses) if n and not glimpse.whole and n not in pairs.values()
        ]
        for place, seen in zip(buried, between, strict=False):
            misfit -= max(self._strays[seen] - MISREAD, 0)
            pairs[-place] = seen
        return misfit, pairs

    def _laid_on(self, pile: Pile) -> int | None:
        """The glimpse of a card that lies open just beyond the half-covered top card, and so is not of this pile."""
        glimpses, mm = self.view.glimpses, self.view.places
        if not pile or len(mm) < 2 or any(card.kind == pile[-1].kind for card in pile[:-1]):
            return None
        if not glimpses[-1].whole or glimpses[-2].whole or glimpses[-2].chance(pile[-1]) < SURE:
            return None
        return len(mm) - 1 if mm[-1] - mm[-2] > TIGHTEST_STEP else None

    def _pairing_cost(self, glimpse: Glimpse, card: Card, on_top: bool) -> float:
        cost = -log(max(glimpse.chance(card), 1e-9))
        if card.suit is not None and (suit := glimpse.suit_chance(card.suit)) < 0.5:
            cost += min(WRONG_SUIT, log((1 - suit) / max(suit, 1e-9)))
        if glimpse.whole != on_top and not self._top_excused:
            cost += TOP_HALF_SEEN if on_top else self._whole_but_buried
        return cost


def _stray_cost(glimpse: Glimpse) -> float:
    doubt = -log(max(1 - glimpse.certainty, 1e-9))
    # One end alone must be over 90% sure to outweigh a move.
    # Two ends that lie as a card's do are a card, however poorly they read.
    return min(STRAY_WHOLE, 2.5 + 2 * doubt) if glimpse.whole else min(STRAY_END, max(1.6 * doubt - 2.6, 0))
