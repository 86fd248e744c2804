"""Which event brought each card to the table, so that a card can be put right where it entered the record."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

from engine.cards import Card
from engine.events import Deal, Event, Fate, Moved, Position, SetPile
from engine.match import Match
from engine.moves import SPOT_INDEX, SPOTS, Play, Shift
from engine.round import with_item

Origin: TypeAlias = tuple[int, int, int]  # the event's position, the spot's number, and the card's place in the event


class Origins:
    def __init__(self, match: Match) -> None:
        self.piles: list[list[Origin]] = [[] for _ in SPOTS]
        self.cards: dict[Origin, Card] = {}  # in order, and with those of fouls that were taken back
        self._match = match
        self._splits: dict[int, Origin] = {}  # the lowest card of each part of a pile that was moved
        self._restated: dict[Origin, Origin] = {}
        for position in range(match.round_start, len(match.events)):
            self._follow(position, match.events[position])

    def renamed(self, cards: Mapping[Origin, Card]) -> list[Event]:
        """The match's events as if these had been the cards all along."""
        events = list(self._match.events)
        for (position, spot, place), card in cards.items():
            events[position] = _with_card(events[position], spot, place, card)
        for position, origin in self._splits.items():
            if origin in cards:
                events[position] = _with_card(events[position], 0, 0, cards[origin])
        return events

    def rewritten(self, cards: Mapping[Origin, Card]) -> Match:
        return self._match.rewritten(self.renamed(cards))

    def earliest(self, origin: Origin) -> Origin:
        """Where the card first came in, though its pile has been stated afresh since."""
        return self._restated.get(origin, origin)

    def mentions(self, earliest: Origin) -> list[Origin]:
        """That, and each time that the card has been stated since."""
        return [origin for origin in self.cards if self.earliest(origin) == earliest]

    def _follow(self, position: int, event: Event) -> None:
        if isinstance(event, Moved):
            self._move(position, event)
            return
        laid: dict[int, tuple[Card, ...]] = {}
        if isinstance(event, Deal | Position):
            laid = dict(enumerate(event.piles))
        elif isinstance(event, SetPile):
            laid = {SPOT_INDEX[event.spot]: event.cards}
            self._restate(position, event)
        for spot, cards in laid.items():
            self.piles[spot] = [(position, spot, place) for place in range(len(cards))]
            self.cards.update(zip(self.piles[spot], cards, strict=True))

    def _restate(self, position: int, event: SetPile) -> None:
        before, spot = self._match.steps[position].round, SPOT_INDEX[event.spot]
        pile = before.piles[spot] if before else ()
        for place, card in enumerate(event.cards):
            if card in pile:
                self._restated[position, spot, place] = self.earliest(self.piles[spot][pile.index(card)])

    def _move(self, position: int, event: Moved) -> None:
        move, before = event.move, self._match.steps[position].round
        stands = event.fate is not Fate.TAKEN_BACK or self._match.steps[position + 1].foul is None
        if isinstance(move, Play):
            self.cards[origin := (position, SPOT_INDEX[move.to], 0)] = move.card
            self.piles[SPOT_INDEX[move.to]] += [origin] * stands
        elif isinstance(move, Shift) and before:
            source = self.piles[SPOT_INDEX[move.source]]
            lowest = len(source) - len(before.carried(move))
            if move.from_card:
                self._splits[position] = source[lowest]
            if stands:
                self.piles[SPOT_INDEX[move.to]] += source[lowest:]
                del source[lowest:]


def _with_card(event: Event, spot: int, place: int, card: Card) -> Event:
    match event:
        case Deal():
            return Deal.of({**event.by_spot, SPOTS[spot]: card})
        case Position(piles):
            return replace(event, piles=with_item(piles, spot, with_item(piles[spot], place, card)))
        case SetPile(to, cards):
            return SetPile(to, with_item(cards, place, card))
        case Moved(_, Play(_, to)):
            return replace(event, move=Play(card, to))
        case Moved(_, Shift(source, to)):
            return replace(event, move=Shift(source, to, card))
    return event
