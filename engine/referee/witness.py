"""What the hands were seen to do at the piles that changed, which is the only word on cards that they buried."""

from __future__ import annotations

from collections.abc import Sequence, Set
from math import inf

from engine.cards import Card
from engine.moves import Play, Shift, Spot
from engine.referee.sighting import Reach, Shown
from engine.referee.suits import shows_plainly, twin
from engine.round import Round

AT_ONCE = 0.18  # seconds into a hand's halts, which is too soon for it to have laid another card
PLAIN = 0.97  # certainty; the half-covered cards of a carried pile are often misread below it
DAWDLES = 2.0  # seconds at one pile, in which the card that a hand came with may have been the last of several


class Witness:
    def __init__(self, reaches: Sequence[Reach], known: Round, changed: Set[Spot], suits_seen: Set[Card]) -> None:
        self._reaches, self._known = reaches, known
        there = [reach for reach in reaches if reach.stops & changed]
        self.reads_cards = bool(there) and all(reach.shown for reach in there)  # so one that is laid tends to show
        self.brought: dict[Card, frozenset[Spot]] = {}  # from a player's own: each kind, and where it first showed
        self.plainly_brought: set[Card] = set()  # of those, the ones that must be accounted for
        self.twins: dict[Spot, Card] = {}  # brought to a top card that differs only in its suit
        for shown in (shown for reach in reaches for shown in reach.shown):
            if self._is_new(shown, changed):
                self.brought.setdefault(shown.glimpse.kind, shown.spots)
                if shown.glimpse.certainty >= PLAIN and not self._shown_above(shown):
                    self.plainly_brought.add(shown.glimpse.kind)
            for spot in shown.spots & changed if shown.after <= AT_ONCE else ():
                top = known.top(spot)
                if top in suits_seen and top and shows_plainly(shown.glimpse, twin(top)):
                    self.twins[spot] = twin(top)

    def saw_laid(self, play: Play) -> bool:
        return play.to in self.brought.get(play.card.kind, ())

    def came_first(self, move: Play | Shift) -> bool:
        """Whether no card can have been laid there before this move."""
        there = [reach for reach in self._reaches if move.to in reach.stops]
        if len(there) != 1 or sum(halt.seconds for halt in there[0].halts if move.to in halt.spots) > DAWDLES:
            return False
        shown, halts = there[0].shown, there[0].halts
        if isinstance(move, Play):
            return any(each.glimpse.kind == move.card.kind and each.after <= AT_ONCE for each in shown)
        carried = {card.kind for card in self._known.pile(move.source)}
        first = next((halt for halt in halts if halt.spots & {move.source, move.to}), None)
        fetched_first = first is not None and move.to not in first.spots
        return fetched_first and any(each.glimpse.kind in carried and each.after < inf for each in shown)

    def rerouted(self, moves: Sequence[Play | Shift]) -> list[tuple[int, Play | Shift]]:
        """The moves with their numbers, but with a card laid before its pile was moved if that is where it showed."""
        route = list(enumerate(moves))
        for place, (number, play) in enumerate(route):
            if not isinstance(play, Play) or self.saw_laid(play):
                continue
            last = max((n for n, (_, move) in enumerate(route[:place]) if move.to is play.to), default=None)
            if last is not None and isinstance(shift := route[last][1], Shift):
                earlier = Play(play.card, shift.source)
                if self.saw_laid(earlier):
                    route[last : place + 1] = [(number, earlier), *route[last:place]]
        return route

    def _shown_above(self, shown: Shown) -> bool:
        """Whether a card that would go on this one has already showed there, so that this one is not beneath it."""
        return any(kind.fits_on(shown.glimpse.kind) and spots & shown.spots for kind, spots in self.brought.items())

    def _is_new(self, shown: Shown, changed: Set[Spot]) -> bool:
        """Not a card of the table that was carried, nudged or uncovered."""
        card = shown.glimpse.card
        spots = shown.spots if card.suit else shown.spots | changed
        alike = any(each.kind == card.kind for spot in spots for each in self._known.pile(spot))
        return not (alike or self._known.on_table(card))
