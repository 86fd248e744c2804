"""Why one turn is better than another. The net says that it is; each sentence is a difference that was checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from engine.cards import Card
from engine.hints.lines import Line, way_out
from engine.hints.openings import Openings
from engine.hints.reasons import turn_reason
from engine.naming import pile_name

MOST_FACTS = 2


def why_better(start: Line, played: Line, better: Line) -> str:
    if not better.hand:
        return "You could have gone out in this turn."
    return " ".join(islice(_differences(start, played, better), MOST_FACTS)) or turn_reason(start, better)


def _differences(start: Line, played: Line, better: Line) -> Iterator[str]:
    """The weightiest first."""
    yours, its, table = Openings.after(played), Openings.after(better), played.table
    assert start.table.turn is not None
    following = table.players[(start.table.turn + 1) % len(table.players)]
    if yours.gaps > its.gaps:
        yield f"You left {following} a gap, which takes any card."
    elif yours.movable and not (its.movable or its.gaps):
        pile = pile_name(table.piles, yours.movable[0].source)
        yield f"You left {pile} ready to move, so {following} could open a gap."
    if opened := sorted(yours.places - its.places, key=lambda kind: (-kind.rank, kind.name)):
        yield f"You left {following} a place for any {_listed(opened, 'or')}, and the better turn does not."
    kept, spent = _beyond(better.hand, played.hand), _beyond(played.hand, better.hand)
    if safe := [card for card in kept if card in its.placed]:
        yield f"The {_listed(safe, 'and the')} could wait, with a place still open."
    if stuck := [card for card in spent if not way_out(table, [card])]:
        yield f"The better turn gets rid of the {_listed(stuck, 'and the')}, which you kept with nowhere to go."
    if homed := [card for card in its.placed if card in played.hand and card not in yours.placed]:
        yield f"The better turn leaves a place for your {_listed(homed, 'and')}."
    if len(better.hand) < len(played.hand):
        yield f"It ends with {len(better.hand)} in your hand, and yours with {len(played.hand)}."
    for card in kept:
        if follower := next((other for other in better.hand if other.fits_on(card)), None):
            yield f"Kept together, the {card.name} and the {follower.name} can go down in one turn."
            return


def _beyond(hand: Iterable[Card], other: Iterable[Card]) -> list[Card]:
    """By rank and colour, since one card of a kind is as good as the other."""
    extra = Counter(card.kind for card in hand) - Counter(card.kind for card in other)
    return list({card.kind: card for card in hand if card.kind in extra}.values())


def _listed(cards: list[Card], joint: str) -> str:
    return f" {joint} ".join(card.name for card in cards[:2])
