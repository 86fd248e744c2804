"""The referee: a match and a sighting go in, and a verdict comes out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from engine.events import Deal, EndRound, Position, SetHand
from engine.match import Match
from engine.moves import SIDES, SPOTS, EndTurn, Spot
from engine.referee.deals import fresh_cross, joined_round
from engine.referee.explanation import Explanation, spots_of
from engine.referee.follower import Follower
from engine.referee.gathered import round_of
from engine.referee.questions import Questions
from engine.referee.sighting import PileView, Sighting
from engine.referee.verdict import Kind, Question, Verdict, calls_between
from engine.referee.votes import Votes
from engine.round import Round

DEAL_LOOKS = 2
JOIN_LOOKS, JOIN_AFTER = 3, 1.0
NEARLY_OUT = 1
PLAY_ON = 20.0  # seconds after a win


class Referee:
    """It keeps only what it has gathered about the table. The match is the caller's, and is passed in each time."""

    def __init__(self, *, can_ask: bool = True) -> None:
        self._can_ask = can_ask
        self._questions = Questions()
        self._follower: Follower | None = None
        self._earlier_seats: Mapping[int, float] = {}
        self._starts = Votes()
        self._last_views: Mapping[Spot, PileView] = {}  # that voted for a start
        self._live_at = 0.0  # when the round was last seen to be going on
        self._swept = False  # the table has been out of sight since it last agreed with the round

    @property
    def question(self) -> Question | None:
        return self._questions.open

    @property
    def seats(self) -> Mapping[int, float]:
        """Each learned seat, in degrees clockwise from the top of the picture."""
        return {**self._earlier_seats, **(self._follower.turns.seats.bearings if self._follower else {})}

    @property
    def weighed(self) -> tuple[Explanation, ...]:
        """Of the last search: no move at all, the best innocent explanation, and the best that may hold a foul."""
        return self._follower.judge.weighed if self._follower else ()

    def observe(self, match: Match, sighting: Sighting) -> Verdict:
        asked = self.question
        self._questions.lapse(sighting.t)
        self._swept |= sighting.after_gap
        if sighting.reaches:
            self._starts.forget(frozenset(SPOTS))
        table = match.round
        start = self._start_seen(match, sighting)
        if start is not None:
            return self._verdict(match, self._begin(match, start, sighting), asked)
        if table is None or table.over:
            return self._verdict(match, self._reopened_if_play_goes_on(match, sighting), asked)
        self._live_at = sighting.t
        follower = self._following(match)
        followed = follower.follow(match, sighting)
        if round_of(followed).turn != table.turn and not follower.seen.visits.unwatched:
            self._questions.hush(sighting.t)
        if not follower.doubts and len(sighting.piles) == len(SPOTS):
            self._swept = False
        return self._verdict(
            match, self._ended_if_all_pass(followed), asked, tuple(s for s in SPOTS if s in follower.doubts)
        )

    def end_turn(self, match: Match, t: float) -> Verdict:
        """The button or a phone. It ends no second turn if the camera saw the same one end."""
        ended = self._following(match).turns.press(match, t) if match.round else match
        return self._verdict(match, self._ended_if_all_pass(ended), self.question)

    def overruled(self, match: Match, answered: Sequence[Spot] = ()) -> None:
        """A person has changed the match. However the table looks now, their word stands."""
        if match.round is None or match.round.over:
            self._earlier_seats, self._follower, self._questions = self.seats, None, Questions()
        else:
            self._following(match).overruled(match, answered)

    def answer(self, match: Match, choice: int) -> Verdict:
        spots = self.question.spots if self.question else ()
        answered = self._questions.answer(match, choice)
        self.overruled(answered, spots)
        return Verdict(Kind.NOTHING, answered, question=self.question)

    def _following(self, match: Match) -> Follower:
        if self._follower is None or self._follower.round_number != match.round_number:
            return self._follow_anew(match, watched_from_start=False)
        return self._follower

    def _follow_anew(self, match: Match, *, watched_from_start: bool) -> Follower:
        """Seats are learned again, since people change places between rounds."""
        self._earlier_seats, self._questions = self.seats, Questions()
        self._follower = Follower(match, self._questions, watched_from_start=watched_from_start)
        return self._follower

    def _start_seen(self, match: Match, sighting: Sighting) -> Deal | Position | None:
        """The round that the table seems to begin, in this one sighting."""
        cross = fresh_cross(sighting.piles)
        if match.round is None:
            return cross or joined_round(sighting.piles, len(match.players))
        if cross is None:
            return None
        new_cards = _new_cards(cross, match.round)
        if match.round.over:
            return cross if new_cards >= 2 else None
        untouched = self._follower and not self._follower.seen.visits.touched and not sighting.reaches
        vouched_for = self._follower and self._follower.judge.floor > match.round_start
        if new_cards and untouched and not vouched_for and len(match.events) == match.round_start + 1:
            return cross  # nobody has touched it, so the deal was misread
        return (
            cross if new_cards >= 3 and (self._swept or (self._follower and self._follower.puzzles.baffled)) else None
        )

    def _begin(self, match: Match, start: Deal | Position, sighting: Sighting) -> Match:
        cards = start.cards if isinstance(start, Deal) else tuple(card for pile in start.piles for card in pile)
        stale = {spot for spot in SIDES if sighting.piles[spot] is self._last_views.get(spot)}
        self._last_views = sighting.piles
        tally = self._starts.cast(tuple(card.kind for card in cards), frozenset(SPOTS), sighting.t, awaiting=stale)
        looks, seconds = (DEAL_LOOKS, 0.0) if isinstance(start, Deal) else (JOIN_LOOKS, JOIN_AFTER)
        redeal = match.round is not None and len(match.events) == match.round_start + 1
        if tally.count < looks * (1 + redeal) or sighting.t - tally.since < seconds:
            return match
        table = match.round
        # A round that was played out, though no win was counted, is scored. One that was given up is not.
        if table and not table.over and match.entries and (not table.stock or min(table.hands) <= NEARLY_OUT):
            match = match.apply(EndRound())
        match = match.apply(start)
        self._starts, self._swept = Votes(), False
        follower = self._follow_anew(match, watched_from_start=True)
        if isinstance(start, Position):
            self._questions.ask_whose_turn(match, "This round has already begun.")
            follower.counts_in_doubt = True
            for player in range(len(match.players)):
                self._questions.ask_hand_count(match, player)
        return follower.follow(match, Sighting(sighting.t, sighting.piles))

    def _reopened_if_play_goes_on(self, match: Match, sighting: Sighting) -> Match:
        """A win that rests on guessed counts was none, if legal play simply goes on."""
        winner, follower = match.round.winner if match.round else None, self._follower
        if winner is None or follower is None or not follower.counts_in_doubt or sighting.t - self._live_at > PLAY_ON:
            return match
        followed = follower.follow(match.apply(SetHand(winner, 1)), sighting, ask=False)
        calls, withdrawn = calls_between(match, followed)
        if not calls or withdrawn or any(call.foul for call in calls):
            return match
        self._questions.ask_hand_count(followed, winner)
        return followed

    def _ended_if_all_pass(self, match: Match) -> Match:
        nobody_to_ask = not self._can_ask and match.round is not None and match.round.circles_passed >= 2
        return match.apply(EndRound()) if nobody_to_ask else match

    def _verdict(self, before: Match, after: Match, asked: Question | None, doubts: tuple[Spot, ...] = ()) -> Verdict:
        calls, withdrawn = calls_between(before, after)
        question = self.question
        fouls = [call for call in calls if call.foul]
        moves = [call.move for call in fouls or calls]
        spots = tuple(dict.fromkeys(s for move in moves if not isinstance(move, EndTurn) for s in spots_of(move)))
        if calls:
            kind = Kind.FOUL if fouls else Kind.LEGAL
        elif doubts or (question is not None and question != asked):
            kind, spots = Kind.UNSURE, question.spots if question and question.spots else doubts
        else:
            kind = Kind.NOTHING
        return Verdict(kind, after, calls, question, spots, withdrawn)


def _new_cards(cross: Deal, table: Round) -> int:
    tops = (table.top(spot) for spot in SIDES)
    return sum(top is None or not top.could_be(card.kind) for top, card in zip(tops, cross.cards, strict=True))
