"""What has been gathered about one round's table: the latest views, the arms' visits, and the family's habits."""

from __future__ import annotations

from collections.abc import Iterable, Set

from engine.cards import Card
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.fit import PUZZLING, Fit
from engine.referee.habits import Habits
from engine.referee.pardons import Pardons
from engine.referee.sighting import PileView, Sighting
from engine.referee.streaks import Streaks
from engine.referee.suits import shows_plainly
from engine.referee.visits import Visits
from engine.referee.witness import Witness
from engine.round import Pile, Round, is_run


class Gathered:
    def __init__(self) -> None:
        self.visits = Visits()
        self.fits: dict[Spot, Fit] = {}  # of the spots in view
        self.fresh: Set[Spot] = frozenset()  # looked at anew in the latest sighting
        self.confirmed: dict[Spot, Pile] = {}  # as last seen beyond doubt
        self.guessed: set[Card] = set()  # cards whose place in their pile is not known for sure
        self.muddled = False  # something has been guessed in this round, so what is remembered may be wrong
        self.shaky: set[Spot] = set()  # have stayed unexplained into this turn, so their mending is no foul
        self.streaks = Streaks()
        self.habits = Habits()
        self._seen_to_the_bottom: dict[Spot, Pile] = {}
        self._views: dict[Spot, PileView] = {}  # the latest of each spot, hidden now or not
        self._suits_seen: set[Card] = set()  # at both ends, and beyond doubt
        self._pardons = Pardons()
        self._cellars: dict[Card, int] = {}

    @property
    def all_in_view(self) -> bool:
        return len(self.fits) == len(SPOTS)

    def take_in(self, sighting: Sighting, match: Match) -> set[Spot]:
        """Note a sighting, and give the spots that an arm may have changed since the one before."""
        self.streaks.note_hands(self.visits.new_stops(sighting))
        uncovered = sighting.piles.keys() - self.fits.keys()
        self.fresh = {spot for spot, view in sighting.piles.items() if view is not self._views.get(spot)}
        if self._pardons:
            self._pardons.follow(sighting, self._views)
            self.fits = {s: self._pardons.fit(s, view, round_of(match)) for s, view in sighting.piles.items()}
        else:
            kept = {spot: fit for spot, fit in self.fits.items() if spot not in self.fresh}
            self.fits = {spot: kept.get(spot) or Fit(view) for spot, view in sighting.piles.items()}
        for spot in self.fresh:
            self.streaks.note_reading(spot, self.fits[spot])
        self._views.update(sighting.piles)
        touched = self.visits.note(sighting, len(match.events))
        # What was made of an arm's other piles, while this one was hidden, was made without it.
        news = [spot for spot in uncovered if not self.fits[spot].agrees(round_of(match).pile(spot))]
        return touched.union(*(visit.reach.covered for visit in self.visits.at(news)))

    def pardon(self, table: Round, spots: Set[Spot]) -> None:
        """A person has said what lies on these spots."""
        views = {spot: view for spot, view in self._views.items() if spot in spots}
        self._pardons.grant(table, views)
        for spot, view in views.items():
            if not Fit(view).agrees(table.pile(spot)):  # their word is followed, but it is no ground to accuse
                self.guess(table.pile(spot))
        self.fits = {}

    def guess(self, cards: Iterable[Card]) -> None:
        self.guessed.update(cards)
        self.muddled |= bool(self.guessed)

    def knows_bottom(self, spot: Spot, pile: Pile) -> bool:
        """After one guess, any pile may hold cards that are thought to be elsewhere, until its bottom card shows."""
        if not self.muddled:
            return True
        return self.habits.bottoms_show and self.guessed.isdisjoint(pile) and self._seen_to_the_bottom.get(spot) == pile

    def visited_in_view(self, spots: Set[Spot]) -> bool:
        """Whether every pile is in view at which the visitors of these spots have stopped."""
        return all(visit.reach.stops <= self.fits.keys() for visit in self.visits.at(spots))

    def witness(self, table: Round, spots: Set[Spot]) -> Witness:
        reaches = [] if self.visits.unwatched else [visit.reach for visit in self.visits.at(spots)]
        return Witness(reaches, table, spots, self._suits_seen)

    def misfitting(self, table: Round) -> set[Spot]:
        return {spot for spot, fit in self.fits.items() if not fit.agrees(table.pile(spot))}

    def puzzling(self, table: Round) -> set[Spot]:
        """The spots that misfit enough to be worth a question."""
        return {spot for spot in self.misfitting(table) if self.fits[spot].misfit(table.pile(spot)) >= PUZZLING}

    def learn_from(self, table: Round, t: float) -> None:
        """From the piles that agree with the round."""
        agreeing = self.fits.keys() - self.misfitting(table)
        for spot, fit in self.fits.items():
            pile = table.pile(spot)
            if spot in self.fresh:
                self.streaks.note_agreement(spot, fit, pile)
            if (
                self.confirmed.get(spot) is not pile
                and (fit.agrees(pile) or fit.misfit(pile) < PUZZLING)
                and fit.confirms(pile)
            ):
                self.confirmed[spot] = pile
                if (top := fit.pairs(pile).get(len(pile) - 1)) and top.whole and shows_plainly(top, pile[-1]):
                    self._suits_seen.add(pile[-1])
            if self.muddled and spot in agreeing and 0 in fit.pairs(pile) and is_run(pile):
                self._seen_to_the_bottom[spot] = pile
                self.guessed.difference_update(pile if len(pile) > 1 else ())
        at_rest = {spot for spot in agreeing if not self.fits[spot].view.handled}
        self.visits.explained(at_rest - self.streaks.contested, t)
        if self.fresh & agreeing & self.visits.touched:
            self.habits.learn({spot: (table.pile(spot), self.fits[spot]) for spot in agreeing})
        if self.all_in_view and (len(agreeing) == len(SPOTS) or not self.fresh):
            self.visits.unwatched = False

    def note_cellar(self, bottom: Card, depth: int) -> None:
        """Up to `depth` cards may have been laid beneath this one unseen."""
        self._cellars[bottom.kind] = depth

    def began_in_a_gap(self, pile: Pile) -> bool:
        return bool(pile) and pile[0].kind in self._cellars

    def cellars_under(self, table: Round, spots: Iterable[Spot]) -> int:
        return sum(self._cellars.get(bottom.kind, 0) for spot in spots for bottom in table.pile(spot)[:1])


def round_of(match: Match) -> Round:
    assert match.round is not None
    return match.round
