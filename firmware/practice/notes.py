"""What the store keeps of a practice game beside its match."""

from __future__ import annotations

from pydantic import BaseModel

from engine.cards import DECK, parse_cards
from engine.game.commands import Level, Pace
from engine.hints.dealer import Dealer
from engine.match import Match
from engine.practice.game import PracticeGame
from engine.record import read_record, write_record


class DealerNote(BaseModel):
    levels: tuple[Level | None, ...]
    pace: Pace
    deck: str | None = None  # of the last round
    changes: int = 0
    no_king_at: int | None = None
    ended: tuple[str, str] | None = None  # the record and the deck of an earlier round, for its review

    @classmethod
    def of(cls, game: PracticeGame, changes: int) -> DealerNote:
        earlier = game.ended if game.ended is not game.dealer else None
        return cls(
            levels=game.levels,
            pace=game.pace,
            deck=_deck_of(game.dealer) if game.dealer else None,
            changes=changes,
            no_king_at=game.no_king_at,
            ended=(write_record(earlier.match), _deck_of(earlier)) if earlier else None,
        )

    def game(self, match: Match) -> PracticeGame:
        """Raises a ValueError or a KingsCornerError unless it is a note of that match."""
        dealer = None if self.deck is None else _dealer(match, self.deck)
        ended = _dealer(read_record(self.ended[0]), self.ended[1]) if self.ended else None
        ended = dealer if dealer and dealer.table.over else ended
        game = PracticeGame(match.rewound(0), self.levels, self.pace, dealer, self.no_king_at, ended)
        if game.match != match or len(self.levels) != len(match.players):
            raise ValueError("its parts do not agree")
        return game


def _deck_of(dealer: Dealer) -> str:
    return " ".join(map(str, dealer.deck))


def _dealer(match: Match, cards: str) -> Dealer:
    deck = parse_cards(cards)
    if len(deck) != len(DECK) or set(deck) != set(DECK):
        raise ValueError("not a deck")
    *_, dealer = Dealer.replay(match, deck)
    return dealer
