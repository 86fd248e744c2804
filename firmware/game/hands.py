"""The hands that players have entered on their phones, kept up with the table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.cards import Card, parse_cards
from engine.game.snapshot import Private
from engine.hints.hands import PrivateHand
from engine.hints.review import Turns
from engine.match import Match


@dataclass
class _Seat:
    hand: PrivateHand
    turn_hands: dict[int, tuple[Card, ...]] = field(default_factory=dict)  # as each of the player's turns began


class EnteredHands:
    def __init__(self, note: Mapping[str, Any]) -> None:
        self._seats = {
            int(seat): _Seat(
                PrivateHand(
                    int(seat), kept["round"], parse_cards(kept["had"]), tuple(kept.get("sizes", ())), kept.get("deals")
                ),
                {int(turn): parse_cards(cards) for turn, cards in kept["turns"].items()},
            )
            for seat, kept in note.items()
        }

    def note(self) -> dict[str, Any]:
        return {
            str(seat): {
                "round": own.hand.round_number,
                "had": _text(own.hand.had),
                "sizes": list(own.hand.earlier_sizes),
                "deals": own.hand.deals,
                "turns": {str(turn): _text(cards) for turn, cards in own.turn_hands.items()},
            }
            for seat, own in self._seats.items()
        }

    def enter(self, match: Match, seat: int, cards: tuple[Card, ...]) -> None:
        """The whole hand as it is now. No cards at all makes the game forget it."""
        if not cards:
            self.forget(seat)
            return
        old = self._current(match, seat)
        hand = PrivateHand.entered(match, seat, cards, old.hand if old else None)
        # The hands of earlier turns are as wrong as the one that the table has contradicted.
        trusted = old is not None and not old.hand.holding(match).conflict
        self._seats[seat] = _Seat(hand, old.turn_hands if old and trusted else {})

    def forget(self, *seats: int) -> None:
        self._seats = {seat: own for seat, own in self._seats.items() if seat not in seats}

    def follow(self, match: Match) -> None:
        """Call after every change, to note the hands for the review."""
        for seat, own in self._seats.items():
            if match.round and match.round.turn == seat and own.hand.holding(match).complete:
                *earlier, start = _turn_starts(match, seat)
                own.turn_hands = {turn: cards for turn, cards in own.turn_hands.items() if turn < len(earlier)}
                if (began := own.hand.holding(match.rewound(start))).complete:
                    own.turn_hands[len(earlier)] = began.cards

    def held(self, match: Match) -> dict[int, Private]:
        holdings = {seat: own.hand.holding(match) for seat, own in self._seats.items()}
        return {
            seat: Private(holding.cards, holding.missing if self._current(match, seat) else None, holding.conflict)
            for seat, holding in holdings.items()
        }

    def reviewable(self, match: Match, seat: int) -> Match | None:
        """The match as the hand's round ended. A quick new deal does not take the review away."""
        own = self._seats.get(seat)
        if own is None or not own.turn_hands:
            return None
        end = None
        for count, step in enumerate(match.steps):
            if step.number == own.hand.round_number and step.round:
                end = (end or count) if step.round.over else None
        return match.rewound(end) if end else None

    def turns(self, played: Match, seat: int) -> Turns:
        own = self._seats[seat]
        starts = enumerate(() if own.hand.holding(played).conflict else _turn_starts(played, seat))
        return tuple((start, own.turn_hands[turn]) for turn, start in starts if turn in own.turn_hands)

    def _current(self, match: Match, seat: int) -> _Seat | None:
        own = self._seats.get(seat)
        return own if own and own.hand.round_number == match.round_number else None


def _turn_starts(match: Match, seat: int) -> list[int]:
    """How many events had happened as each of the seat's turns of this round began."""
    starts, previous = [], None
    for count, step in enumerate(match.steps[match.round_start + 1 :], match.round_start + 1):
        turn = step.round.turn if step.round else None
        if turn == seat and previous != seat:
            starts.append(count)
        previous = previous if turn is None else turn
    return starts


def _text(cards: tuple[Card, ...]) -> str:
    return " ".join(map(str, cards))
