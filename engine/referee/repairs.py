"""The last resort when no moves explain a pile: say what is odd, and take the table as it is seen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from engine.cards import first_repeat
from engine.events import Event, SetHand, SetPile
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.deals import READABLE, run_seen
from engine.referee.fit import Fit
from engine.round import Pile, Round


def puzzle_text(table: Round, fits: Mapping[Spot, Fit], spots: Sequence[Spot]) -> str:
    if len(spots) > 2:
        return "Several piles are not as I remember them. Shall I go by what I see now?"
    for spot in spots:
        strays = [glimpse for glimpse in fits[spot].strays(table.pile(spot)) if glimpse.certainty >= READABLE]
        if strays:
            card = max(strays, key=lambda glimpse: (glimpse.whole, glimpse.certainty)).card
            return f"Is the {card.name} in the {spot.label} pile?"
    spot = spots[0]
    top = table.top(spot)
    if top is None:
        return f"I cannot read what lies on the {spot.label} spot. Is it a card of this game?"
    return f"I cannot see the {top.name} on the {spot.label} pile. Has it gone?"


def as_seen(match: Match, fits: Mapping[Spot, Fit], spots: Sequence[Spot], touched: Set[Spot], player: int) -> Match:
    """The match with these piles as they are seen. Cards gained or lost count against `player`'s hand."""
    table = match.round
    if table is None:
        return match
    piles = dict(zip(SPOTS, table.piles, strict=True))
    arrived = []
    for spot in spots:
        piles[spot] = _pile_seen(table.pile(spot), fits[spot], spot in touched)
        arrived += [(spot, card) for card in piles[spot] if card.suit and card not in table.pile(spot)]
    for spot, card in arrived:
        for other in set(SPOTS) - {spot}:
            if card in piles[other]:
                piles[other] = tuple(each for each in piles[other] if each != card)
    if first_repeat(card for pile in piles.values() for card in pile):
        return match
    changed = [spot for spot in SPOTS if piles[spot] != table.pile(spot)]
    # A pile that loses a card goes first, so that no card is ever in two places.
    events: list[Event] = [
        SetPile(spot, ()) for spot in changed if len(changed) > 1 and piles[spot] and table.pile(spot)
    ]
    events += [SetPile(spot, piles[spot]) for spot in sorted(changed, key=lambda spot: len(piles[spot]))]
    if gained := sum(map(len, piles.values())) - sum(map(len, table.piles)):
        events.append(SetHand(player, max(table.hands[player] - gained, 1)))
    return match.apply(*events)


def _pile_seen(pile: Pile, fit: Fit, touched: bool) -> Pile:
    shown = fit.pairs(pile)
    strays = tuple(glimpse.card for glimpse in fit.strays(pile) if glimpse.certainty >= READABLE)
    if not shown and not strays:
        return () if fit.view.bare else pile
    if not strays:
        tops = [place for place, glimpse in shown.items() if glimpse.whole]
        return pile[: max(tops) + 1] if tops else pile
    if not shown and (len(strays) > 1 or len(pile) <= 1) and not (touched and len(strays) == 1):
        return run_seen(fit.view, from_king=False)
    # Nobody touched it, so a top card that no longer shows was misread in the first place.
    return (pile if touched or len(pile) - 1 in shown else pile[:-1]) + strays
