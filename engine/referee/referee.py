"""The referee: a match and a sighting go in, and a verdict comes out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from engine.events import Deal, EndRound, Position
from engine.match import Match
from engine.moves import SIDES, Spot
from engine.referee.customs import dealing
from engine.referee.deals import StartDetector
from engine.referee.explanation import Explanation
from engine.referee.follower import Follower, NewTracker
from engine.referee.hypothesis import Claim
from engine.referee.observation.seats import Seats
from engine.referee.questions import Questions
from engine.referee.sighting import Sighting
from engine.referee.tracker import Tracker
from engine.referee.verdict import Kind, Question, Verdict, calls_between, spots_of
from engine.round import Round
from engine.rules import Rules

NEARLY_OUT = 1


class Referee:
    """It keeps only what it has gathered about the table. The match is the caller's, and is passed in each time."""

    def __init__(self, *, can_ask: bool = True, explains: bool = False, new_tracker: NewTracker = Tracker) -> None:
        self.weighed: tuple[Explanation, ...] = ()  # the stories behind the last call of a play, or question
        self.earlier_seats: Seats | None = None  # what the next round sets out from
        self.explains = explains  # whether to work those out, which costs as much as the call
        self._can_ask, self._new_tracker = can_ask, new_tracker
        self._starts = StartDetector()
        self._follower: Follower | None = None

    @property
    def question(self) -> Question | None:
        return self._follower.questions.open if self._follower else None

    @property
    def seats(self) -> Seats | None:
        return self._follower.decider.account.seats if self._follower else self.earlier_seats

    @property
    def at_rest(self) -> bool:
        """Whether it remembers nothing but the seats."""
        return self._follower is None

    @property
    def guesses_the_turn(self) -> bool:
        return self._follower is not None and self._follower.players.guessing is not None

    @property
    def posterior(self) -> Mapping[Claim, float]:
        """The chance of everything that may have happened in this round."""
        return self._follower.decider.posterior if self._follower else {}

    def observe(self, match: Match, sighting: Sighting) -> Verdict:
        asked, table = self.question, match.round
        start = self._starts.advance(sighting, len(match.players), may_join=table is None)
        if start and self._is_new(start, table):
            return self._verdict(match, self._begin(match, start, sighting), asked)
        if table is None or (table.over and (self._follower is None or match != self._follower.shown)):
            self._stop()
            return self._verdict(match, match, asked)
        follower = self._following(match)
        follower.questions.lapse(sighting.t)
        return self._verdict(match, self._closed(follower.follow(sighting)), asked, follower)

    def end_turn(self, match: Match, t: float) -> Verdict:
        """The button or a phone. It ends no second turn if the camera saw the same one end."""
        live = match.round is not None and not match.round.over
        return self._verdict(match, self._closed(self._following(match).press(t)) if live else match, self.question)

    def overruled(self, match: Match, answered: Sequence[Spot] = ()) -> None:
        """A person has changed the match. However the table looks now, their word stands."""
        follower = self._follower
        if match.round is None or match.round.over:
            self._stop()
        elif follower and follower.shown.round_number == match.round_number:
            follower.overruled(match, answered)
        else:
            self._start(match, match.rules_now).tracker.vouched.add(match.events[match.round_start])

    def answer(self, match: Match, choice: int) -> Verdict:
        asked, follower = self.question, self._following(match) if match.round else None
        answered = (follower.questions if follower else Questions()).answer(match, choice)
        self.overruled(answered, asked.spots if asked else ())
        return self._verdict(match, answered, self.question)

    def _following(self, match: Match) -> Follower:
        if self._follower is None or self._follower.shown.round_number != match.round_number:
            return self._start(match, match.rules_now)
        if match is not self._follower.shown and match != self._follower.shown:
            self._follower.overruled(match, ())
        return self._follower

    def _start(self, match: Match, told: Rules, first: Sighting | None = None) -> Follower:
        self._stop()
        seats = self.earlier_seats or Seats.unknown(len(match.players))
        self._follower = Follower(match, told, seats, self._new_tracker, first)
        return self._follower

    def _stop(self) -> None:
        self.earlier_seats, self._follower = self.seats, None

    def _is_new(self, start: Deal | Position, table: Round | None) -> bool:
        if table is None or isinstance(start, Position):
            return table is None
        tops = (table.top(spot) for spot in SIDES)
        new = sum(top is None or not top.could_be(card) for top, card in zip(tops, start.cards, strict=True))
        swept_up = sum(map(bool, table.piles)) < 2 or (self._follower is not None and self._follower.lost)
        return new >= 2 if table.over else new >= 3 and swept_up

    def _begin(self, match: Match, start: Deal | Position, sighting: Sighting) -> Match:
        # A fresh deal says that the last round is over. If no account has a winner, it is scored only if played out.
        won = self._follower and self._follower.likeliest(lambda account: account.table.over)
        match = won if won and match.round and not match.round.over else match
        table = match.round
        if table and not table.over and match.entries and (not table.stock or min(table.hands) <= NEARLY_OUT):
            match = match.apply(EndRound())
        told, match = match.rules_now, dealing(match, start)
        follower = self._start(match, told, self._starts.first)
        if isinstance(start, Position):
            follower.players.ask_whose_turn(follower.shown, "This round has already begun.")
            for player in range(len(match.players)):
                follower.questions.ask_hand_count(match, player)
        return follower.follow(Sighting(sighting.t, sighting.piles, spoilt=sighting.spoilt))

    def _closed(self, match: Match) -> Match:
        """The match, with whatever follows if its round has come to an end."""
        table, follower = match.round, self._follower
        if table and table.circles_passed >= 2 and not self._can_ask:
            self._stop()
            return match.apply(EndRound())
        if table and table.over and follower:
            tracker = follower.tracker
            if tracker.scanner.astray or all(each.account.table.over for each in tracker.hypotheses):
                self._stop()
        return match

    def _verdict(
        self, before: Match, after: Match, asked: Question | None, follower: Follower | None = None
    ) -> Verdict:
        calls, withdrawn = calls_between(before, after)
        question, doubts = self.question, follower.doubts.spots if follower else ()
        fouls = [call for call in calls if call.foul]
        spots = tuple(dict.fromkeys(spot for call in fouls or calls for spot in spots_of(call.move)))
        if calls:
            kind = Kind.FOUL if fouls else Kind.LEGAL
        elif doubts or (question is not None and question != asked):
            kind, spots = Kind.UNSURE, question.spots if question and question.spots else doubts
        else:
            kind = Kind.NOTHING
        if self.explains and follower and ((calls and spots) or (question and question.spots and question != asked)):
            self.weighed = follower.tracker.explanations()
        look_again = self._holding_up_start(after) or (follower.look_again if follower else ())
        return Verdict(kind, after, calls, question, spots, withdrawn, look_again)

    def _holding_up_start(self, match: Match) -> tuple[Spot, ...]:
        start = self._starts.pending
        # With nobody to say whose turn it is, an early join would only call fouls under guessed names.
        wanted = start and self._is_new(start, match.round) and (self._can_ask or isinstance(start, Deal))
        return self._starts.look_again if wanted else ()
