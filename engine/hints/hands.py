"""A player's private hand: checking it, and keeping it up to date from the table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.cards import Card, first_repeat
from engine.errors import KingsCornerError
from engine.match import Match
from engine.moves import Play
from engine.round import Round


class HandError(KingsCornerError, ValueError):
    """A hand that this player cannot be holding."""


def check_hand(table: Round | None, player: int, cards: Iterable[Card]) -> tuple[Card, ...]:
    """The cards, if they can be this player's whole hand."""
    hand = tuple(cards)
    if table is None:
        raise HandError("no cards have been dealt yet")
    _check_cards(table, hand)
    if len(hand) != table.hands[player]:
        drawn = ", counting this turn's draw" if table.drawn and table.turn == player else ""
        held = f"{table.hands[player]} card{'' if table.hands[player] == 1 else 's'}"
        raise HandError(f"{table.players[player]} holds {held}{drawn}, but the hand given has {len(hand)}")
    return hand


@dataclass(frozen=True, slots=True)
class PrivateHand:
    """Every card that a player is known to have had in one round, oldest first.

    What they hold now is worked out afresh from the match, so undo and corrections need no bookkeeping.
    """

    player: int
    round_number: int
    had: tuple[Card, ...]

    @classmethod
    def entered(cls, match: Match, player: int, cards: Iterable[Card]) -> PrivateHand:
        """From the whole hand as it is now. Raises HandError."""
        hand = check_hand(match.round, player, cards)
        return cls(player, match.round_number, (*_played(match, player), *hand))

    def cards(self, match: Match) -> tuple[Card, ...]:
        """The known cards that are still in the hand. None carry over to another round."""
        table = match.round
        if table is None or match.round_number != self.round_number:
            return ()
        held, unmatched = list(self.had), []
        for card in _played(match, self.player):
            if card in held:
                held.remove(card)
            else:
                unmatched.append(card)
        for card in unmatched:  # its suit was covered or misread
            alike = [other for other in held if other.kind == card.kind]
            if alike and (card.suit is None or table.on_table(card.kind) or len(held) > table.hands[self.player]):
                held.remove(next((other for other in alike if table.on_table(other)), alike[0]))
        # If a draw was undone, the newest card is the one too many.
        return tuple(card for card in held if not table.on_table(card))[: table.hands[self.player]]

    def missing(self, match: Match) -> int:
        """How many cards to ask the player for: 1 after a draw, and 0 when the hand is complete."""
        return match.round.hands[self.player] - len(self.cards(match)) if match.round else 0

    def adding(self, match: Match, cards: Iterable[Card]) -> PrivateHand:
        """With newly drawn cards. Raises HandError."""
        new, held = tuple(cards), self.cards(match)
        if match.round is None:
            raise HandError("no cards have been dealt yet")
        _check_cards(match.round, held + new)
        if len(new) > self.missing(match):
            check_hand(match.round, self.player, held + new)
        return PrivateHand(self.player, match.round_number, (*_played(match, self.player), *held, *new))


def _played(match: Match, player: int) -> list[Card]:
    own = (entry.move for entry in match.entries if entry.player == player and entry.stands)
    return [move.card for move in own if isinstance(move, Play)]


def _check_cards(table: Round, hand: Sequence[Card]) -> None:
    if repeat := first_repeat(hand):
        raise HandError(f"the {repeat.name} ({repeat}) is repeated in the hand; a deck has it only once")
    for place, card in enumerate(hand):
        if card.surely_among((*table.table_cards(), *hand[:place])):
            spot = table.find(card)
            raise HandError(f"the {card.name} ({card}) is already on the table, in the {spot.label} pile")
