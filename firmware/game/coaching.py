"""The players' private hands, and the hints and reviews that are worked out from them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from engine.cards import Card, parse_cards
from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from engine.game.snapshot import Private
from engine.game.words import sentence
from engine.hints.advice import Hint
from engine.hints.hands import PrivateHand
from engine.hints.review import Review
from engine.match import Match
from firmware.hint_worker import HintJob, ReviewJob

Job = HintJob | ReviewJob
Outcome = Hint | Review | KingsCornerError


class Thinker(Protocol):
    def submit(self, key: int, job: Job, callback: Callable[[Outcome], None]) -> None: ...

    def drop(self, key: int) -> None: ...


@dataclass
class _Seat:
    hand: PrivateHand
    turn_hands: dict[int, tuple[Card, ...]] = field(default_factory=dict)  # as each of the player's turns began
    job: Job | None = None
    asked_at: Match | None = None
    outcome: Outcome | None = None


class Coach:
    """`later` runs a function on the game's own thread, which is how results come back from the thinker."""

    def __init__(self, note: Mapping[str, Any], thinker: Thinker, later: Callable[[Callable[[], None]], None]) -> None:
        self._thinker = thinker
        self._later = later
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
        self._thinker.drop(seat)
        # The hands of earlier turns are as wrong as the one that the table has contradicted.
        trusted = old is not None and not old.hand.holding(match).conflict
        self._seats[seat] = _Seat(hand, old.turn_hands if old and trusted else {})

    def forget(self, *seats: int) -> None:
        for seat in seats:
            self._thinker.drop(seat)
            self._seats.pop(seat, None)

    def forget_all(self) -> None:
        self.forget(*self._seats)

    def ask_hint(self, match: Match, seat: int) -> None:
        own = self._current(match, seat)
        if match.round is None or match.round.turn != seat:
            raise Refusal("Hints are for your own turn.")
        if match.lying:
            raise Refusal("Put the last move right first.")
        holding = own.hand.holding(match) if own else None
        if holding and holding.conflict:
            raise Refusal(f"{holding.conflict} Check your hand first.")
        if holding is None or holding.missing:
            raise Refusal("Enter your whole hand first.")
        self._think(match, seat, HintJob(match, holding.cards))

    def ask_review(self, match: Match, seat: int) -> None:
        own, played = self._seats.get(seat), self._reviewable(match, seat)
        if own is None or played is None:
            raise Refusal("A review needs a round that is over, and in which you had entered your hand.")
        starts = enumerate(() if own.hand.holding(played).conflict else _turn_starts(played, seat))
        turns = tuple((played.rewound(start), own.turn_hands[turn]) for turn, start in starts if turn in own.turn_hands)
        self._think(played, seat, ReviewJob(turns, played))

    def follow(self, match: Match, hinted: frozenset[int]) -> None:
        """Call after every change: notes hands for the review, and drops what was asked about another table."""
        for seat, own in self._seats.items():
            about = self._reviewable(match, seat) if isinstance(own.job, ReviewJob) else match
            if own.job and (own.asked_at != about or (isinstance(own.job, HintJob) and seat not in hinted)):
                self._thinker.drop(seat)
                own.job = own.asked_at = own.outcome = None
            if match.round and match.round.turn == seat and own.hand.holding(match).complete:
                *earlier, start = _turn_starts(match, seat)
                own.turn_hands = {turn: cards for turn, cards in own.turn_hands.items() if turn < len(earlier)}
                if (began := own.hand.holding(match.rewound(start))).complete:
                    own.turn_hands[len(earlier)] = began.cards

    def private(self, match: Match) -> dict[int, Private]:
        holdings = {seat: own.hand.holding(match) for seat, own in self._seats.items()}
        return {
            seat: Private(
                holdings[seat].cards,
                holdings[seat].missing if self._current(match, seat) else None,
                holdings[seat].conflict,
                hint=own.outcome if isinstance(own.outcome, Hint) else None,
                review=own.outcome if isinstance(own.outcome, Review) else None,
                can_review=self._reviewable(match, seat) is not None,
                thinking=own.job is not None and own.outcome is None,
                trouble=sentence(own.outcome) if isinstance(own.outcome, KingsCornerError) else None,
            )
            for seat, own in self._seats.items()
        }

    def _current(self, match: Match, seat: int) -> _Seat | None:
        own = self._seats.get(seat)
        return own if own and own.hand.round_number == match.round_number else None

    def _reviewable(self, match: Match, seat: int) -> Match | None:
        """The match as the hand's round ended. A quick new deal does not take the review away."""
        own = self._seats.get(seat)
        if own is None or not own.turn_hands:
            return None
        end = None
        for count, step in enumerate(match.steps):
            if step.number == own.hand.round_number and step.round:
                end = (end or count) if step.round.over else None
        return match.rewound(end) if end else None

    def _think(self, about: Match, seat: int, job: Job) -> None:
        own = self._seats[seat]
        if own.job == job and not isinstance(own.outcome, KingsCornerError):
            return
        own.job, own.asked_at, own.outcome = job, about, None

        def keep(outcome: Outcome) -> None:
            if own.job is job:
                own.outcome = outcome

        self._thinker.submit(seat, job, lambda outcome: self._later(lambda: keep(outcome)))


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
