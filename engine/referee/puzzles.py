"""Piles that stay unexplained: first a question and then, if play goes on regardless, the table as it is seen."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Set

from engine.cards import Card
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.gathered import Gathered, round_of
from engine.referee.questions import Effect, Questions, unchanged
from engine.referee.repairs import as_seen, puzzle_text
from engine.referee.turns import Turns
from engine.referee.visits import ANY_NUMBER

ASK_AFTER, GIVE_IN_AFTER = 3.0, 15.0  # seconds
LOOKS = 5


class Puzzles:
    def __init__(self, gathered: Gathered, questions: Questions, turns: Turns) -> None:
        self._seen, self._questions, self._turns = gathered, questions, turns
        self._puzzling: dict[Spot, tuple[float, int]] = {}  # since when, and in how many looks
        self._readings: dict[Spot, deque[list[Card]]] = {}  # the last few of each
        self.asked_about: tuple[Spot, ...] = ()

    @property
    def baffled(self) -> bool:
        """Whether several piles have stayed unexplained for some looks."""
        return sum(looks >= 3 for _, looks in self._puzzling.values()) >= 3

    def clear(self, spots: Collection[Spot] = SPOTS) -> None:
        """Drop the question. The other piles keep their age, so that they are not left to wait all over again."""
        self._puzzling = {spot: age for spot, age in self._puzzling.items() if spot not in spots}
        self.asked_about = ()
        self._questions.drop("pile")

    def ponder(self, match: Match, doubts: Set[Spot], t: float) -> Match:
        seen = self._seen
        for spot, fit in seen.fits.items():
            since, looks = self._puzzling.pop(spot, (t, 0))
            if fit.view.handled:
                continue
            if spot in doubts and spot in seen.fresh:
                readings = self._readings.setdefault(spot, deque(maxlen=LOOKS))
                readings.append([glimpse.kind for glimpse in fit.view.glimpses])
                misread = looks == 1 and readings.count(readings[-1]) == 1  # so that first look began nothing
                self._puzzling[spot] = (t if misread else since, looks + 1)
            elif spot in doubts or (looks >= LOOKS and fit.view.unreadable):
                self._puzzling[spot] = (since, looks)  # a look that reads nothing settles nothing
        if self.asked_about and not self._puzzling.keys() & self.asked_about:
            self._questions.drop("pile")
            self.asked_about = ()
        ripe = tuple(spot for spot in self._older_than(t - ASK_AFTER) if spot in doubts)
        if not ripe or not seen.all_in_view:
            return match
        self._turns.lost_sight()  # with moves unexplained, whose turn it is may be wrong too
        seen.muddled = True
        seen.shaky.update(ripe)
        for spot in ripe:
            seen.confirmed.pop(spot, None)
        if not self.asked_about:
            text, choices = puzzle_text(round_of(match), seen.fits, ripe), {"Yes": self._as_seen(match, ripe)}
            self._questions.ask("pile", text, choices | {"No": unchanged}, spots=ripe)
            self.asked_about = ripe
        elif stale := self._older_than(t - GIVE_IN_AFTER):
            asked_at = min(self._puzzling[spot][0] for spot in stale) + ASK_AFTER
            steady = tuple(spot for spot in ripe if self._readings[spot].count(self._readings[spot][-1]) > 1)
            if steady and any(visit.t > asked_at for visit in seen.visits.all):
                match = self._as_seen(match, steady)(match)
                self.clear(steady)
        return match

    def _older_than(self, t: float) -> tuple[Spot, ...]:
        ages = ((spot, *self._puzzling[spot]) for spot in SPOTS if spot in self._puzzling)
        return tuple(spot for spot, since, looks in ages if since <= t and looks >= LOOKS)

    def _as_seen(self, match: Match, spots: tuple[Spot, ...]) -> Effect:
        fits, touched, visitors = self._seen.fits, self._seen.visits.touched, self._seen.visits.at(spots)
        covered = {spot for spot in touched if not self._seen.habits.would_show(spot, round_of(match).pile(spot))}
        player = self._turns.player_of(match, visitors[0] if visitors else None)

        def effect(match: Match) -> Match:
            mended = as_seen(match, fits, spots, covered, player)
            for spot in spots:
                pile = round_of(mended).pile(spot)
                self._seen.guess((*pile, *round_of(match).pile(spot)))
                for bottom in pile[:1]:
                    self._seen.note_cellar(bottom, ANY_NUMBER)
            return mended

        return effect
