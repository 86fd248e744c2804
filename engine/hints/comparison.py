"""Why one turn is better than another. The net says that it is; each sentence is a difference that was checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from engine.cards import KING, Card
from engine.hints.lines import Line, way_out
from engine.hints.openings import Openings, is_out_there
from engine.moves import Play
from engine.naming import landing, pile_name

MOST_FACTS, MOST_NAMED = 2, 2
NEARLY_OUT = 3  # cards in a hand


def why_better(start: Line, played: Line, better: Line, name: str = "the better turn") -> str:
    """The weightiest difference for the others, and then the weightiest for the player's own hand."""
    if not better.hand:
        return "You could have gone out in this turn."
    turns = _Comparison(start, played, better, name)
    facts = chain(islice(turns.for_the_others(), 1), turns.for_the_hand())
    return " ".join(fact[0].upper() + fact[1:] for fact in [*islice(facts, MOST_FACTS)] or [turns.plainly()])


class _Comparison:
    def __init__(self, start: Line, played: Line, better: Line, name: str) -> None:
        self.start, self.played, self.better, self.name = start, played, better, name
        self.yours, self.its = Openings.after(played), Openings.after(better)
        self.kept, self.spent = _beyond(better.hand, played.hand), _beyond(played.hand, better.hand)
        table = start.table
        assert table.turn is not None
        self.others = [(table.turn + ahead) % len(table.players) for ahead in range(1, len(table.players))]
        self.following = table.players[self.others[0]]

    def for_the_others(self) -> Iterator[str]:
        if self.its.gaps or self.its.movable:  # it leaves a way to play any card, so no single place tells
            if self.yours.gaps > self.its.gaps + len({shift.source for shift in self.its.movable}):
                yield f"You left {self.following} more gaps than {self.name} does, and each takes any card."
            return
        if self.yours.gaps:
            yield f"You left {self.following} a gap, which takes any card."
        yield from self._movable_pile()
        if self.yours.takers > self.its.takers:
            yield from self._places(sorted(self.yours.places - self.its.places, key=_high_first))

    def for_the_hand(self) -> Iterator[str]:
        stuck = [card for card in self.spent if not way_out(self.played.table, [card])]
        yield from self._use_of_a_gap(stuck)
        waiting = [card for card in self.kept if card in self.its.placed]
        piles_move = self.better.table.legal_shifts()
        if safe := [card for card in waiting if not (is_out_there(self.better, card.kind) or piles_move)]:
            yield f"The {safe[0].name} was safe to keep: nobody else can have a {safe[0].kind.name} to take its place."
        elif run := next(((top, card) for top in waiting for card in self.better.hand if card.fits_on(top)), None):
            yield f"{self.name} keeps the {run[0].name} and the {run[1].name}, which can go down together later."
        elif waiting:
            yield f"The {_listed(waiting, 'and the')} could wait, with a place still open."
        if homed := [card for card in self.its.placed if card in self.played.hand and card not in self.yours.placed]:
            yield f"{self.name} leaves a place for your {_listed(homed, 'and')}."

    def plainly(self) -> str:
        """For two turns that differ in nothing above."""
        if self.spent:
            return f"{self.name} plays the {_listed(self.spent, 'and the')}, which you kept."
        if self.kept:
            return f"{self.name} keeps the {_listed(self.kept, 'and the')}, which you played."
        return f"{self.name} keeps the same cards, and leaves the piles differently."

    def _movable_pile(self) -> Iterator[str]:
        before, after = self.start.table, self.played.table
        for shift in self.yours.movable:
            pile, where = pile_name(after.piles, shift.source), landing(after.piles, shift.to)
            if (top := after.top(shift.to)) and top in self.kept:
                yield f"Your {top.name} lets {pile} move onto it, so {self.following} could open a gap."
            elif shift in before.legal_shifts() and top and top == before.top(shift.to):
                yield f"You missed that {pile} could go {where}, and left that move to {self.following}."
            else:
                yield f"You left {pile} ready to move, so {self.following} could open a gap."

    def _places(self, opened: Sequence[Card]) -> Iterator[str]:
        table = self.played.table
        tops = sorted((pile[-1] for pile in table.piles if pile and pile[-1].takes in opened), key=_high_first)
        nearest = min(self.others, key=lambda seat: table.hands[seat])
        if table.hands[nearest] <= NEARLY_OUT:
            held = f"{table.players[nearest]} down to {table.hands[nearest]} card{'s' * (table.hands[nearest] != 1)}"
            yield f"With {held}, you left a place for any {_listed(opened, 'or')}, and {self.name} does not."
        for king in (top for top in tops if top.rank == KING and top in self.kept and table.find(top).is_corner):
            assert king.takes
            yield f"Your {king.name} opened a corner for any {king.takes.name}, and a King can always wait."
        if len(opened) > MOST_NAMED:
            yours, its = self.yours.takers, self.its.takers or "none"
            yield f"You left a place for {yours} of the cards that you could not see, and {self.name} for {its}."
        yield f"You left {self.following} a place for any {_listed(opened, 'or')}, and {self.name} does not."

    def _use_of_a_gap(self, stuck: Sequence[Card]) -> Iterator[str]:
        wasted = [card for card in _in_gaps(self.start, self.played) if card in self.kept]
        homeless = [card for card in _in_gaps(self.start, self.better) if card in stuck]
        if wasted and homeless:
            instead = f"{self.name} gives one to the {homeless[0].name}, which you kept with nowhere to go."
            yield f"You spent a gap on the {wasted[0].name}, and {instead}"
        elif stuck:
            yield f"{self.name} gets rid of the {_listed(stuck, 'and the')}, which you kept with nowhere to go."


def _in_gaps(start: Line, line: Line) -> Iterator[Card]:
    for move in line.moves:
        if isinstance(move, Play) and not (move.to.is_corner or start.table.pile(move.to)):
            yield move.card
        start = start.then(move)


def _beyond(hand: Sequence[Card], other: Sequence[Card]) -> list[Card]:
    """The cards of kinds that `hand` has more of, since one card of a kind is as good as the other."""
    extra = Counter(card.kind for card in hand) - Counter(card.kind for card in other)
    return list({card.kind: card for card in hand if card.kind in extra and card not in other}.values())


def _high_first(card: Card) -> tuple[int, str]:
    return -card.rank, card.name


def _listed(cards: Iterable[Card], joint: str) -> str:
    return f" {joint} ".join(card.name for card in islice(cards, MOST_NAMED))
