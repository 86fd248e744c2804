"""Turning up the first cards from a shuffled stock."""

from __future__ import annotations

from engine.cards import KING, Card
from engine.events import Deal
from engine.moves import CORNERS, SIDES
from engine.rules import HouseRule, Rules


def turned_up(stock: list[Card], rules: Rules) -> Deal:
    """Takes the cards off the end of `stock`."""
    cards, corners = {side: stock.pop() for side in SIDES}, iter(CORNERS)
    for side in SIDES:
        while cards[side].rank == KING and HouseRule.KINGS_REPLACED in rules:
            cards[next(corners)], cards[side] = cards[side], stock.pop()
    return Deal.of(cards)
