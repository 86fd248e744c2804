"""What a user's own strategy is shown. This is public, and documented in docs/reference/arena.md."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from engine.cards import Card
from engine.hints.advice import owes_king
from engine.hints.lines import Line
from engine.match import Match
from engine.moves import SPOTS, EndTurn, Move, Play, Shift


class CardText(str):
    """A card, such as "10H"."""

    @property
    def rank(self) -> int:
        return Card.parse(self).rank

    @property
    def red(self) -> bool:
        return Card.parse(self).red


class MoveText(str):
    """A move, such as "8H>N", "W>N" or "end"."""

    card: CardText | None = None
    source: str | None = None
    to: str | None = None


@dataclass(frozen=True)
class View:
    """Copies of all that one player may know, and no way back to the rest."""

    hand: list[CardText]
    piles: dict[str, list[CardText]]
    legal_moves: list[MoveText]
    hands: list[int]
    stock: int
    rules: list[str]
    history: list[tuple[int, MoveText]]
    random: Random

    @classmethod
    def of(cls, match: Match, hand: tuple[Card, ...], rng: Random) -> View:
        table = match.round
        assert table is not None
        assert table.turn is not None
        line, seat, seats = Line(table, hand), table.turn, len(table.players)
        legal: list[Move] = [*line.legal_moves(), *([] if owes_king(line) else [EndTurn()])]
        return cls(
            hand=_cards(hand),
            piles={spot.value: _cards(table.pile(spot)) for spot in SPOTS},
            legal_moves=[_move(move) for move in legal],
            hands=[*table.hands[seat:], *table.hands[:seat]],
            stock=table.stock,
            rules=[rule.value for rule in table.rules],
            history=[((entry.player - seat) % seats, _move(entry.move)) for entry in match.moves],
            random=rng,
        )


def _cards(cards: Iterable[Card]) -> list[CardText]:
    return [CardText(card) for card in cards]


def _move(move: Move) -> MoveText:
    text = MoveText(move)
    if isinstance(move, Play):
        text.card, text.to = CardText(move.card), move.to.value
    elif isinstance(move, Shift):
        text.source, text.to = move.source.value, move.to.value
    return text
