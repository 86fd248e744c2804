"""A round that the program deals. Only the dealer sees the stock and every hand; its match holds what all may see."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.cards import DECK, Card
from engine.dealing import turned_up
from engine.errors import KingsCornerError
from engine.events import EndRound, Moved, SetPoints
from engine.fouls import IllegalMoveError
from engine.hints.advice import owes_king
from engine.hints.drawn_king import drawn_king
from engine.hints.lines import Line
from engine.hints.strategies import LAY_DRAWN_KINGS, Strategy
from engine.match import Match
from engine.moves import EndTurn, Move, Play
from engine.round import Round, with_item

PASSING_CIRCLES = 2
IDLE_CIRCLES = 10  # split piles can go back and forth for ever without anybody passing


class HiddenFoulError(KingsCornerError, ValueError):
    """A move that is illegal for a reason that only the hand shows."""

    def __init__(self, move: Move, sentence: str) -> None:
        super().__init__(move, sentence)
        self.move, self.sentence = move, sentence

    def __str__(self) -> str:
        return f"{self.move} is illegal: {self.sentence}"


def check_move(line: Line, move: Move, seat: int | None = None) -> None:
    """Raises unless the move is legal with this hand. `seat` defaults to the one whose turn it is."""
    if isinstance(move, Play) and move.card not in line.hand:
        raise HiddenFoulError(move, f"The player does not hold the {move.card.name}.")
    if foul := line.table.judge(move, seat):
        raise IllegalMoveError(foul)
    if isinstance(move, EndTurn) and owes_king(line):
        raise HiddenFoulError(move, "By your house rule, a King must be played before the turn ends.")


def shuffled(rng: Random) -> tuple[Card, ...]:
    return tuple(rng.sample(DECK, len(DECK)))


@dataclass(frozen=True, slots=True)
class Dealer:
    """Immutable. Cards come off the end of the deck, and a hand has its newest card last."""

    match: Match
    deck: tuple[Card, ...]  # as it was shuffled
    stock: tuple[Card, ...]
    hands: tuple[tuple[Card, ...], ...]
    idle: int = 0  # turns in a row with no card played and none to draw

    @classmethod
    def deal(cls, match: Match, deck: Sequence[Card]) -> Dealer:
        """The match's next round."""
        stock = list(deck)
        dealt = match.apply(turned_up(stock, match.rules_now))
        return cls(dealt, tuple(deck), tuple(stock), ((),) * len(match.players))._filled()

    @classmethod
    def replay(cls, match: Match, deck: Sequence[Card]) -> Iterator[Dealer]:
        """The match's last round, from its deal and after each move. Raises if it is not a round of this deck."""
        yield (dealer := cls.deal(match.rewound(match.round_start), deck))
        for entry in match.entries:
            yield (dealer := dealer.after(entry.player, entry.move))

    @property
    def table(self) -> Round:
        assert self.match.round is not None
        return self.match.round

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        table, line = self.table, Line(self.table, self.hands[seat])
        if table.turn != seat:
            return tuple(play for play in table.legal_plays(line.hand) if table.reason(play, seat) is None)
        return (*line.legal_moves(), *(() if owes_king(line) else (EndTurn(),)))

    def after(self, seat: int, move: Move) -> Dealer:
        """After a legal move, with any card that it draws. A round that is stuck is ended, and an ended one scored."""
        table, hand, idle = self.table, self.hands[seat], self.idle
        check_move(Line(table, hand), move, seat)
        if isinstance(move, Play):
            hand = tuple(card for card in hand if card != move.card)
        elif isinstance(move, EndTurn):
            idle = 0 if table.played_card or table.stock else idle + 1
        match, hands = self.match.apply(Moved(seat, move)), with_item(self.hands, seat, hand)
        return Dealer(match, self.deck, self.stock, hands, idle)._filled()._concluded()

    def after_computer(self, seat: int, move: Move, strategy: Strategy) -> Dealer:
        """As `after`, and with the King that this strategy lays straight after its draw."""
        dealer = self.after(seat, move)
        king = drawn_king(dealer.table, seat, dealer.hands[seat]) if strategy in LAY_DRAWN_KINGS else None
        return dealer.after(seat, king) if king else dealer

    def _filled(self) -> Dealer:
        """The rulebook says who has drawn, by its counts."""
        if self.table.stock == len(self.stock):
            return self
        stock = list(self.stock)
        counts = zip(self.hands, self.table.hands, strict=True)
        hands = tuple((*hand, *(stock.pop() for _ in range(count - len(hand)))) for hand, count in counts)
        return replace(self, stock=tuple(stock), hands=hands)

    def _concluded(self) -> Dealer:
        match = self.match
        if self.table.circles_passed >= PASSING_CIRCLES or self.idle >= IDLE_CIRCLES * len(self.hands):
            match = match.apply(EndRound())
        # As points and not as cards, so that no hand is ever shown.
        points = [SetPoints(seat, match.scoring.penalty(self.hands[seat])) for seat in match.undeclared]
        return self if match is self.match and not points else replace(self, match=match.extended(points))
