"""What the hands were seen to do at the piles that changed, which is the only word on cards that they buried."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import takewhile

from engine.cards import Card
from engine.moves import Play, Shift, Spot
from engine.referee.sighting import Reach
from engine.referee.suits import shows_plainly, twin
from engine.round import Round

AT_ONCE = 0.18  # seconds into a hand's halts, which is too soon for it to have laid another card


class Witness:
    def __init__(self, reaches: Sequence[Reach], known: Round, changed: Set[Spot], suits_seen: Set[Card]) -> None:
        self._reaches, self._known = reaches, known
        moved = {card.kind for spot in changed for card in known.pile(spot)}
        self.brought: dict[Card, frozenset[Spot]] = {}  # by kind and in order, each with where it showed
        for shown in (shown for reach in reaches for shown in reach.shown):
            card = shown.glimpse.card
            lay_there = any(card.kind == each.kind for spot in shown.spots for each in known.pile(spot))
            if not (lay_there or known.on_table(card) or (card.suit is None and card in moved)):
                self.brought[card.kind] = self.brought.get(card.kind, frozenset()) | shown.spots
        # A top card whose suit was plain to see, on which the other suit of its rank and colour has been laid.
        self.twins = {
            spot: shown.glimpse.card
            for reach in reaches
            for shown in reach.shown
            for spot in shown.spots & changed
            if (top := known.top(spot)) in suits_seen and top and shows_plainly(shown.glimpse, twin(top))
            if shown.after <= AT_ONCE and not known.on_table(twin(top))
        }
        there = [reach for reach in reaches if reach.stops & changed]
        self.reads_cards = bool(there) and all(reach.shown for reach in there)  # so one that is laid tends to show

    def saw_laid(self, play: Play, later: Sequence[Play | Shift]) -> bool:
        """Whether this card showed in a hand, and before those that later went on top of it."""
        if play.to not in self.brought.get(play.card.kind, ()):
            return False
        before = list(takewhile(lambda kind: kind != play.card.kind, self.brought))
        return not any(isinstance(move, Play) and move.to is play.to and move.card.kind in before for move in later)

    def came_first(self, move: Play | Shift) -> bool:
        """Whether no card can have been laid there before this move."""
        there = [reach for reach in self._reaches if move.to in reach.stops]
        if len(there) != 1:
            return False
        reach = there[0]
        if isinstance(move, Play):
            return any(shown.glimpse.kind == move.card.kind and shown.after <= AT_ONCE for shown in reach.shown)
        carried = {card.kind for card in self._known.pile(move.source)}
        first = next((halt for halt in reach.halts if halt.spots & {move.source, move.to}), None)
        fetched_first = first is not None and move.to not in first.spots
        return fetched_first and any(shown.glimpse.kind in carried for shown in reach.shown)
