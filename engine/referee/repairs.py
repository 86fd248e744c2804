"""The last resort when no moves explain a pile: say what is odd, and take the table as it is seen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from engine.cards import Card, first_repeat
from engine.events import Event, SetHand, SetPile
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.deals import READABLE, run_seen
from engine.referee.fit import Fit
from engine.referee.gathered import round_of
from engine.referee.suits import twin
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


def as_seen(match: Match, fits: Mapping[Spot, Fit], spots: Sequence[Spot], covered: Set[Spot], player: int) -> Match:
    """The match with these piles as they are seen. A card that one pile alone has gained or lost is `player`'s.

    On the `covered` spots, a lone card may have been laid squarely on all that was there.
    """
    table, alone = round_of(match), len(spots) == 1
    piles = dict(zip(SPOTS, table.piles, strict=True))
    for spot in spots:
        piles[spot] = _pile_seen(table.pile(spot), fits[spot], laid_on=alone and spot in covered)
    while repeat := first_repeat(card for pile in piles.values() for card in pile):
        if not _give_way(piles, fits, repeat):
            return match
    changed = [spot for spot in SPOTS if piles[spot] != table.pile(spot)]
    # All are emptied first, so that no card is ever in two places.
    events: list[Event] = [SetPile(spot, ()) for spot in changed if len(changed) > 1 and piles[spot]]
    events += [SetPile(spot, piles[spot]) for spot in sorted(changed, key=lambda spot: len(piles[spot]))]
    gained = sum(map(len, piles.values())) - sum(map(len, table.piles))
    if alone and abs(gained) == 1:
        events.append(SetHand(player, max(table.hands[player] - gained, 1)))
    return match.apply(*events)


def _give_way(piles: dict[Spot, Pile], fits: Mapping[Spot, Fit], repeat: Card) -> bool:
    """A card that shows outranks one that is only remembered. Of two that show, one has the other suit."""
    alike = {
        (spot, place): fits[spot].pairs(pile).get(place)
        for spot, pile in piles.items()
        for place, card in enumerate(pile)
        if card.kind == repeat.kind and spot in fits
    }
    instead: Pile = ()
    if unseen := [(piles[spot][place] != repeat, spot, place) for (spot, place), seen in alike.items() if not seen]:
        _, spot, place = min(unseen)
    elif len(alike) == 2 and repeat.suit is not None:
        _, spot, place = min((seen.suit_chance(repeat.suit), *where) for where, seen in alike.items() if seen)
        instead = (twin(repeat),)
    else:
        return False
    piles[spot] = piles[spot][:place] + instead + piles[spot][place + 1 :]
    return True


def _pile_seen(pile: Pile, fit: Fit, *, laid_on: bool) -> Pile:
    shown = fit.pairs(pile)
    strays = tuple(glimpse.card for glimpse in fit.strays(pile) if glimpse.certainty >= READABLE)
    if not strays:
        tops = [place for place, glimpse in shown.items() if glimpse.whole]
        return () if fit.view.bare else pile[: max(tops) + 1] if tops else pile
    top = shown.get(len(pile) - 1)
    if top and top.whole and not any(glimpse.whole for glimpse in fit.strays(pile)):
        return run_seen(fit.view, from_king=False)
    if len(strays) == 1 and (laid_on or top):
        return pile + strays
    if len(strays) == 1 and shown:  # its top card no longer shows, so that was misread in the first place
        return pile[:-1] + strays
    return run_seen(fit.view, from_king=False)
