"""A match that the program deals: who its computers are, and what each command does to the cards."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from random import Random

from engine.fouls import IllegalMoveError, Reason
from engine.game import commands as c
from engine.game.commands import Level, Pace
from engine.game.refusals import Refusal, check_player
from engine.game.snapshot import Private
from engine.hints.arena import MAX_MOVES_A_TURN
from engine.hints.dealer import Dealer, HiddenFoulError, shuffled
from engine.hints.review import Turns
from engine.hints.strategies import Strategy, beginner, fitful, hint
from engine.match import Match
from engine.moves import EndTurn, Move, Shift
from engine.round import with_item

STRATEGIES: dict[Level, Strategy] = {Level.EASY: beginner, Level.MEDIUM: fitful, Level.HARD: hint}
STAND_IN = Level.MEDIUM
MOST_ROUNDS = 30  # also of a match to a target, so that a game's memory is bounded


@dataclass(frozen=True)
class PracticeGame:
    setup: Match  # with no events
    levels: tuple[Level | None, ...]  # None for a person
    pace: Pace
    dealer: Dealer | None = None  # once every seat is taken
    no_king_at: int | None = None  # how many events there were when a player last chose to lay no King
    ended: Dealer | None = None  # the last round that was played out, for a review

    @classmethod
    def start(cls, new: c.NewMatch) -> PracticeGame:
        match = new.match
        if len(new.levels) != len(match.players):
            raise Refusal("'levels' must have easy, medium, hard or null for each player.")
        if None not in new.levels:
            raise Refusal("At least one seat must be a person's.")
        if (match.rounds or 0) > MOST_ROUNDS:
            raise Refusal(f"A practice match has at most {MOST_ROUNDS} rounds.")
        setup = Match(match.players, match.rules, match.scoring, match.target_points, match.rounds or MOST_ROUNDS)
        return cls(setup, new.levels, new.pace)

    @property
    def match(self) -> Match:
        return self.dealer.match if self.dealer else self.setup

    @property
    def people(self) -> list[int]:
        return [seat for seat, level in enumerate(self.levels) if level is None]

    @property
    def deciding(self) -> int | None:
        """The person who may lay a King after their draw, for whom the game waits.

        Among friends it waits whatever the hand holds, since waiting only for a King would give that King away.
        """
        if self.dealer is None or self.no_king_at == len(self.match.events):
            return None
        seat = self.dealer.table.just_drew
        if seat is None or self.levels[seat] or not self.dealer.table.may_lay_king(seat):
            return None
        return seat if len(self.people) > 1 or self.dealer.legal_moves(seat) else None

    @property
    def computer_to_move(self) -> tuple[int, Level] | None:
        turn = self.dealer.table.turn if self.dealer and self.deciding is None else None
        return (turn, level) if turn is not None and (level := self.levels[turn]) else None

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        return self.dealer.legal_moves(seat) if self.dealer and seat == self._acting() else ()

    def can_undo(self, seat: int) -> bool:
        """Only within the turn: a draw has shown a card."""
        return seat == self._acting() and self.deciding is None and self._moves_this_turn(seat) > 0

    def held(self, _: Match) -> dict[int, Private]:
        return {seat: Private(self.dealer.hands[seat] if self.dealer else (), missing=0) for seat in self.people}

    def reviewable(self, _: Match, seat: int) -> Match | None:
        return self.ended.match if self.ended else None

    def turns(self, played: Match, seat: int) -> Turns:
        assert self.ended
        return tuple(
            (len(before.match.events), before.hands[seat])
            for before, after in pairwise(Dealer.replay(played, self.ended.deck))
            if before.table.turn == after.match.entries[-1].player == seat and not before.table.moved
        )

    def dealt(self, rng: Random) -> PracticeGame:
        dealer = Dealer.deal(self.setup if self.match.over else self.match, shuffled(rng))
        return replace(self._with(dealer), no_king_at=None)

    def without_a_king(self) -> PracticeGame:
        return replace(self, no_king_at=len(self.match.events))

    def after_computer(self, move: Move) -> PracticeGame:
        assert self.computer_to_move is not None
        seat, level = self.computer_to_move
        return self._with(self._dealt().after_computer(seat, move, STRATEGIES[level]))

    def after(self, seat: int, command: c.Command, rng: Random) -> PracticeGame:
        """Raises a Refusal, whose sentence is all that comes of a wrong move."""
        match command:
            case c.SetPace(pace):
                return replace(self, pace=pace)
            case c.Leave():
                return replace(self, levels=with_item(self.levels, seat, STAND_IN))
            case c.HandOver(other):
                check_player(self.match, other)
                if other == seat:
                    raise Refusal("To give your own seat to a computer, leave the game.")
                return replace(self, levels=with_item(self.levels, other, self.levels[other] or STAND_IN))
            case c.MakeMove(move, None):
                return self._with(self._played(seat, move))
            case c.Undo():
                if not self.can_undo(seat):
                    raise Refusal("Only a play of your own turn can be taken back.")
                return self._with(list(Dealer.replay(self.match, self._dealt().deck))[-2])
            case c.NoKing():
                if seat != self.deciding:
                    raise Refusal("The game is not waiting for a King from you.")
                return self.without_a_king()
            case c.DealAgain():
                if not self._dealt().table.over:
                    raise Refusal("This round is not over yet.")
                return self.dealt(rng)
        raise Refusal("That is for the real table.")

    def _played(self, seat: int, move: Move) -> Dealer:
        dealer, acting = self._dealt(), self._acting()
        if acting is not None and acting != seat:
            raise Refusal(f"Just a moment: it is {self.match.players[acting]}'s go.")
        if isinstance(move, Shift) and self._moves_this_turn(seat) >= MAX_MOVES_A_TURN:
            raise Refusal("That is a lot of moves for one turn. Play a card, or end it.")
        try:
            return dealer.after(seat, move)
        except HiddenFoulError as error:
            raise Refusal(error.sentence) from None
        except IllegalMoveError as error:
            late = error.foul.reason is Reason.OUT_OF_TURN
            raise Refusal("After your draw, only a King may go in a corner." if late else error.foul.sentence) from None

    def _acting(self) -> int | None:
        if self.dealer is None:
            return None
        return self.dealer.table.turn if self.deciding is None else self.deciding

    def _moves_this_turn(self, seat: int) -> int:
        entries = reversed(self.match.entries)
        return len(list(takewhile(lambda entry: entry.player == seat and not isinstance(entry.move, EndTurn), entries)))

    def _dealt(self) -> Dealer:
        if self.dealer is None:
            raise Refusal("The cards are dealt once every seat is taken.")
        return self.dealer

    def _with(self, dealer: Dealer) -> PracticeGame:
        ended = dealer if dealer.table.over else self.ended
        return replace(self, dealer=dealer, ended=ended)
