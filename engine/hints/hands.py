"""A player's private hand: checking it, and keeping it up to date from the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from engine.cards import Card, first_repeat
from engine.errors import KingsCornerError
from engine.events import Deal, Identify, Position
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
    if repeat := first_repeat(hand):
        raise HandError(f"the {repeat.name} ({repeat}) is repeated in the hand; a deck has it only once")
    if card := _on_table(table, hand):
        raise HandError(f"the {card.name} ({card}) is already on the table, {table.where(card)}")
    if len(hand) != table.hands[player]:
        drawn = ", counting this turn's draw" if table.drawn and table.turn == player else ""
        held = f"{table.hands[player]} card{'' if table.hands[player] == 1 else 's'}"
        raise HandError(f"{table.players[player]} holds {held}{drawn}, but the hand given has {len(hand)}")
    return hand


@dataclass(frozen=True, slots=True)
class Holding:
    cards: tuple[Card, ...] = ()  # entered, and not played since
    missing: int = 0  # how many to ask the player for: 1 after a draw
    conflict: str | None = None  # how the table contradicts them. Only the player can say which is right

    @property
    def complete(self) -> bool:
        return not (self.missing or self.conflict)


@dataclass(frozen=True, slots=True)
class PrivateHand:
    """Every card that a player is known to have had in one round, oldest first.

    What they hold now is worked out afresh from the match, so undo and corrections need no bookkeeping.
    """

    player: int
    round_number: int
    had: tuple[Card, ...]
    earlier_sizes: tuple[int, ...] = ()  # how many of them were known before each addition
    deals: int | None = None  # how many the match had seen, since a round can be dealt again

    @classmethod
    def entered(cls, match: Match, player: int, cards: Iterable[Card], old: PrivateHand | None = None) -> PrivateHand:
        """From the whole hand as it is now. Raises HandError."""
        had = (*_played(match, player), *check_hand(match.round, player, cards))
        if (
            old
            and old.deals == _deals(match)
            and (new := _beyond(had, old.had))
            and len(new) + len(old.had) == len(had)
        ):
            return cls(player, match.round_number, (*old.had, *new), (*old.earlier_sizes, len(old.had)), old.deals)
        return cls(player, match.round_number, had, (), _deals(match))

    def holding(self, match: Match) -> Holding:
        """Nothing carries over to another round."""
        table = match.round
        if table is None or match.round_number != self.round_number:
            return Holding(missing=table.hands[self.player] if table else 0)
        played, count = _played(match, self.player), table.hands[self.player]
        # Where draws have been undone, the hand is as it was known before them.
        ever = count + len(played)
        had = self.had[:ever] if ever in self.earlier_sizes else self.had
        cards = _beyond(had, played)
        conflict: str | None
        if self.deals not in (None, _deals(match)):
            conflict = "The cards have been dealt again."
        elif card := _on_table(table, cards):
            conflict = f"The {card.name} is on the table, {table.where(card)}."
        elif stranger := _stranger(match, self.player, had):
            conflict = f"You played the {stranger.name}, which is not among the cards that you entered."
        elif len(cards) > count:
            conflict = f"You entered {len(cards)} cards, and the referee counts {count}."
        else:
            conflict = _unclear(played, had, cards)
        return Holding(cards, max(count - len(cards), 0), conflict)


def _deals(match: Match) -> int:
    return sum(isinstance(event, Deal | Position) for event in match.events)


def _plays(match: Match, player: int) -> dict[int, Card]:
    """By their positions in the match."""
    own = (entry for entry in match.entries if entry.player == player and entry.stands)
    return {entry.position: entry.move.card for entry in own if isinstance(entry.move, Play)}


def _stranger(match: Match, player: int, had: tuple[Card, ...]) -> Card | None:
    """A card that was played when the hand had no room for an unknown one. A later draw does not explain it."""
    played = _played(match, player)
    for number, position in enumerate(_plays(match, player)):
        table, known = match.steps[position].round, _beyond(had, played[:number])
        if table and _beyond(known, [played[number]]) == known and len(known) >= table.hands[player]:
            return played[number]
    return None


def _played(match: Match, player: int) -> tuple[Card, ...]:
    """With the suits that have been filled in since."""
    played = list(_plays(match, player).values())
    for event in match.events[match.round_start :]:
        if isinstance(event, Identify) and event.card.kind in played:
            played[played.index(event.card.kind)] = event.card
    return tuple(played)


def _beyond(cards: Iterable[Card], others: Iterable[Card]) -> tuple[Card, ...]:
    """The cards that are left once each of the others has taken its like, those with a suit first."""
    left = list(cards)
    for other in sorted(others, key=lambda card: card.suit is None):
        alike = [card for card in left if card.could_be(other)]
        if alike:
            left.remove(other if other in alike else alike[0])
    return tuple(left)


def _on_table(table: Round, hand: tuple[Card, ...]) -> Card | None:
    return next((card for n, card in enumerate(hand) if card.surely_among((*table.table_cards(), *hand[:n]))), None)


def _unclear(played: Iterable[Card], had: tuple[Card, ...], kept: tuple[Card, ...]) -> str | None:
    for card in played:
        if card.suit is None and card not in had and any(other.kind == card for other in kept):
            return f"You played a {card.name}, and its suit was not seen."
    return None
