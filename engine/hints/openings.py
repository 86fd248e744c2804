"""What the end of a turn leaves to the others, and to the player's own next turn."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.hints.lines import Line
from engine.moves import SIDES, Shift


@dataclass(frozen=True)
class Openings:
    places: frozenset[Card]  # the kinds that fit on a pile, of those that somebody else may hold
    takers: int  # how many unseen cards are of those kinds
    gaps: int
    movable: tuple[Shift, ...]  # whole side piles, which would each leave a gap
    placed: tuple[Card, ...]  # in the hand, and fitting on a pile

    @classmethod
    def after(cls, line: Line) -> Openings:
        table = line.table
        tops = [pile[-1] for pile in table.piles if pile]
        places = frozenset(top.takes for top in tops if top.takes and is_out_there(line, top.takes))
        return cls(
            places,
            2 * len(places) - sum(card.kind in places for card in (*table.table_cards(), *line.hand)),
            sum(not table.pile(spot) for spot in SIDES),
            tuple(shift for shift in table.legal_shifts() if not shift.from_card and not shift.source.is_corner),
            tuple(card for card in line.hand if any(card.fits_on(top) for top in tops)),
        )


def is_out_there(line: Line, kind: Card) -> bool:
    """Whether a card of this rank and colour is in the stock or somebody else's hand."""
    return not kind.surely_among((*line.table.table_cards(), *line.hand))
