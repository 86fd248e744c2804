"""Suits, which the rules never need: filled in when they show or follow, and put right when they were misread."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from engine.cards import Card, Suit
from engine.events import Deal, Event, Identify, Moved
from engine.match import Match
from engine.moves import SPOTS, Play, Shift, Spot
from engine.referee.fit import SURE, Fit
from engine.referee.sighting import Glimpse
from engine.round import Round

SUIT_SHOWS, SUIT_BEYOND_DOUBT = 0.9, 0.98


def with_suits_filled_in(match: Match, fits: Mapping[Spot, Fit]) -> Match:
    while match.round and (found := _identified(match.round, fits)):
        match = match.apply(found)
    return match


def misread_suit(table: Round, fits: Mapping[Spot, Fit], spots: Iterable[Spot]) -> tuple[Spot, Card] | None:
    """A card on one of these spots that plainly shows the other suit of its colour."""
    for spot in spots:
        if fits[spot].strays(table.pile(spot)):
            continue
        for place, glimpse in fits[spot].pairs(table.pile(spot)).items():
            card = table.pile(spot)[place]
            if card.suit and glimpse.looks >= 3 and shows_plainly(glimpse, twin(card)):
                return spot, card
    return None


def seen_at(table: Round, fits: Mapping[Spot, Fit], card: Card) -> Spot | None:
    """The spot on which this card is known to lie, and is seen to."""
    for spot, fit in fits.items():
        pile = table.pile(spot)
        if any(pile[place] == card and _shows(seen, card, SUIT_SHOWS) for place, seen in fit.pairs(pile).items()):
            return spot
    return None


def with_suits_swapped(match: Match, card: Card) -> Match:
    """The round as if this card had been read as its twin all along, and its twin as this card."""
    swap = {card: twin(card), twin(card): card}
    start = match.round_start
    swapped = match.rewritten((*match.events[:start], *(_swapped(event, swap) for event in match.events[start:])))
    same_story = len(swapped.events) == len(match.events) and swapped.fouls == match.fouls
    return swapped if same_story else match


def shows_plainly(glimpse: Glimpse, card: Card) -> bool:
    return _shows(glimpse, card, SUIT_BEYOND_DOUBT)


def twin(card: Card) -> Card:
    return next(Card.of(card.rank, suit) for suit in Suit if suit.red == card.red and suit is not card.suit)


def _identified(table: Round, fits: Mapping[Spot, Fit]) -> Identify | None:
    for spot, pile in zip(SPOTS, table.piles, strict=True):
        for place, card in enumerate(pile):
            if card.suit is None:
                out = list(table.table_cards())
                free = [each for each in (twin(card), twin(twin(card))) if each not in out]
                glimpse = fits[spot].pairs(pile).get(place) if spot in fits else None
                if len(free) == 2:
                    free = [each for each in free if glimpse and _shows(glimpse, each, SUIT_SHOWS)]
                if free:
                    return Identify(spot, free[0])
    return None


def _shows(glimpse: Glimpse, card: Card, surely: float) -> bool:
    return card.suit is not None and glimpse.chance(card) >= SURE and glimpse.suit_chance(card.suit) >= surely


def _swapped(event: Event, swap: Mapping[Card, Card]) -> Event:
    match event:
        case Deal(cards):
            return Deal(tuple(swap.get(card, card) for card in cards))
        case Identify(_, card) if card in swap:
            return replace(event, card=swap[card])
        case Moved(_, Play(card, to)) if card in swap:
            return replace(event, move=Play(swap[card], to))
        case Moved(_, Shift(source, to, card)) if card is not None and card in swap:
            return replace(event, move=Shift(source, to, swap[card]))
    return event
