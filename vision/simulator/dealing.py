"""A deal as the dealer's moves: `9S>N` turns up a card from the stock, and `S>SE` slides a King to a corner."""

import random
from collections.abc import Iterator, Mapping, Sequence

from engine.cards import KING, Card, parse_cards
from engine.moves import CORNERS, SIDES, Move, Play, Shift, Spot, parse_move
from vision.simulator.setting import StageError

GOES_ON = 0.65  # the chance that the same arm makes the next move too


def dealer_moves(given: str | Sequence[Card] | Sequence[Move]) -> list[Play | Shift]:
    """From moves, or from the cards for N, E, S and W."""
    if isinstance(given, str):
        given = [parse_move(word) for word in given.split()] if ">" in given else parse_cards(given)
    if cards := [card for card in given if isinstance(card, Card)]:
        if len(cards) != len(SIDES):
            raise StageError(f"a deal turns up {len(SIDES)} cards, not {len(cards)}")
        return [Play(card, side) for card, side in zip(cards, SIDES, strict=True)]
    moves = [move for move in given if isinstance(move, Play | Shift)]
    if not moves or len(moves) < len(given):
        raise StageError("a dealer makes one or more moves, and ends no turn")
    return moves


def after_dealing(laid: Mapping[Spot, Card], moves: Sequence[Play | Shift]) -> dict[Spot, Card]:
    cards = dict(laid)
    for move in moves:
        if move.to in cards or (isinstance(move, Shift) and move.source not in cards):
            raise StageError(f"'{move}' is no part of a deal, in which one card goes to an empty spot")
        cards[move.to] = move.card if isinstance(move, Play) else cards.pop(move.source)
    return cards


def replacements(cross: Sequence[Card], stock: list[Card], rng: random.Random) -> dict[Spot, list[Play | Shift]]:
    """For each side, the moves that leave no King on it. They take cards off the end of `stock`."""
    corners, moves = list(CORNERS), {side: list[Play | Shift]() for side in SIDES}
    for side, first in zip(SIDES, cross, strict=True):
        card = first
        while card.rank == KING:
            corner = corners.pop(rng.randrange(len(corners)))
            # A King that replaces a King is often not put down on the side at all.
            straight = card is not first and rng.random() < 0.5
            moves[side][-1:] = [Play(card, corner)] if straight else [*moves[side][-1:], Shift(side, corner)]
            card = stock.pop()
            moves[side].append(Play(card, side))
    return moves


def in_visits(moves: Sequence[Play | Shift], rng: random.Random) -> Iterator[Sequence[Play | Shift]]:
    """Cut into what one arm does at a time."""
    start = 0
    for stop in range(1, len(moves) + 1):
        if stop == len(moves) or rng.random() >= GOES_ON:
            yield moves[start:stop]
            start = stop
