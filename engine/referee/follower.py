"""Following one round: what the changed piles mean, and when to say so."""

from __future__ import annotations

from collections.abc import Mapping, Set

from engine.match import Match
from engine.moves import SPOTS, Play, Shift, Spot
from engine.referee import evidence, suits, takebacks
from engine.referee.evidence import Votes
from engine.referee.explain import Chances, Explanation, Search
from engine.referee.fit import AGREES, TOP_UNSEEN, Fit
from engine.referee.pardons import Pardons
from engine.referee.questions import Questions, unchanged
from engine.referee.repairs import as_seen, puzzle_text
from engine.referee.sighting import PileView, Sighting
from engine.referee.turns import Turns
from engine.referee.visits import Visit, Visits, share_out
from engine.round import Pile, Round

PUZZLING = TOP_UNSEEN - 0.1  # a misfit that is worth a question
ASK_AFTER, GIVE_IN_AFTER = 2.5, 15.0  # seconds for which a pile has been puzzling
DRAW_PATIENCE = 2.5  # seconds for which a draw waits for the plays that came before it


class Follower:
    def __init__(self, match: Match, questions: Questions, *, watched_from_start: bool) -> None:
        self.turns = Turns(match, questions)
        self._questions = questions
        self._visits, self._votes, self._pardons = Visits(), Votes(), Pardons()
        self._visits.unwatched = not watched_from_start
        self._views: dict[Spot, PileView] = {}  # the latest of each spot, hidden now or not
        self._fits: dict[Spot, Fit] = {}  # of the spots in view
        self._confirmed: set[tuple[Spot, Pile]] = set()
        self._puzzles: dict[Spot, tuple[float, int]] = {}  # since when, and in how many looks
        self._asked_about: tuple[Spot, ...] = ()
        self._floor = 0
        self._fanned = 0.0
        self.doubts: tuple[Spot, ...] = ()  # the spots that are not explained yet

    @property
    def touched(self) -> bool:
        """Whether an arm has been over the piles of late."""
        return bool(self._visits.touched())

    @property
    def baffled(self) -> bool:
        """Whether most sides have stayed unexplained for some looks."""
        return sum(count >= 3 for _, count in self._puzzles.values()) >= 3

    def follow(self, match: Match, sighting: Sighting) -> Match:
        table, t = _round_of(match), sighting.t
        fresh = self._take_in(sighting, table)
        changed = self._changed(table)
        undecided: Set[Spot] = frozenset()
        if changed:
            match, undecided = self._judge(match, changed, fresh, t)
        match = self._judge_draws(match, undecided, t)
        match = self._mend_suits(match, fresh, t)
        table = _round_of(match)
        self._remember(table, fresh, t)
        self.doubts = tuple(s for s, fit in self._fits.items() if fit.misfit(table.pile(s)) >= PUZZLING)
        return match if table.over else self._puzzle_over(match, fresh, t)

    def overruled(self, match: Match) -> None:
        self._floor = len(match.events)
        self._pardons.grant(_round_of(match), self._views)
        self._fits, self._puzzles, self._asked_about, self._votes = {}, {}, (), Votes()
        self._questions.drop("pile")
        self.turns.overruled()
        for visit in self._visits.all:
            visit.ended_at = None

    def _take_in(self, sighting: Sighting, table: Round) -> set[Spot]:
        """Note the sighting, and give the spots that it has looked at anew."""
        touched = self._visits.note(sighting)
        self._votes.forget(touched)
        if sighting.after_gap:
            self.turns.lost_sight()
        fresh = {spot for spot, view in sighting.piles.items() if view is not self._views.get(spot)}
        if self._pardons:
            self._pardons.follow(sighting, self._views)
            self._fits = {spot: self._pardons.fit(spot, view, table) for spot, view in sighting.piles.items()}
        else:
            kept = {spot: fit for spot, fit in self._fits.items() if fit.view is sighting.piles.get(spot)}
            self._fits = {spot: kept.get(spot) or Fit(view) for spot, view in sighting.piles.items()}
        self._views.update(sighting.piles)
        return fresh

    def _changed(self, table: Round) -> set[Spot]:
        return {spot for spot, fit in self._fits.items() if fit.misfit(table.pile(spot)) >= AGREES}

    def _judge(self, match: Match, changed: Set[Spot], fresh: Set[Spot], t: float) -> tuple[Match, Set[Spot]]:
        """The match with the best explanation entered, or else the spots on which it is waiting for evidence."""
        table, touched = _round_of(match), self._visits.touched()
        best, sound = self._explain(match, changed, touched)
        if not best.spots:
            return match, frozenset()
        if not best.spots & fresh:
            return match, best.spots
        tally = self._votes.cast(evidence.claim_of(best), best.spots, t)
        moves = self._in_order_of_visits(best)
        jumped = tuple(move for visit, move in moves[:1] if visit and self.turns.is_out_of_turn(table, visit.reach))
        if accused := best.fouls or jumped:
            waited = tally.count >= evidence.FOUL_LOOKS and t - tally.since >= evidence.FOUL_GRACE
            sound = sound and best.spots <= touched
            if not (waited and sound and evidence.beyond_doubt(best, accused, table, self._fits, self._confirmed)):
                if best.fouls or not waited:
                    return match, best.spots
                self.turns.lost_sight()  # not clear enough to call it out of turn, so the turn moves on instead
        elif tally.count < evidence.votes_needed(best, self._fits, touched):
            return match, best.spots
        self._votes.forget(best.spots)
        return self._enter(best.start.match, moves, t), frozenset()

    def _explain(self, match: Match, changed: Set[Spot], touched: Set[Spot]) -> tuple[Explanation, bool]:
        """The best explanation, and whether everything that it could depend on is in view."""
        table = _round_of(match)
        visitors = self._visits.at(changed)
        in_view = all(visit.reach.stops <= self._fits.keys() for visit in visitors)
        at_rest = {spot for spot, fit in self._fits.items() if spot in touched and not fit.view.handled}
        movers = {self.turns.mover(table, visit.reach) for visit in visitors} or {table.turn or 0}
        chances = Chances(
            moves=self._visits.time_for(changed) if in_view else 0,
            cards=sum(table.hands[player] for player in movers),
            fanned=self._fanned,
        )
        search = Search(table, self._fits, takebacks.starts(match, changed, at_rest, self._floor), chances)
        innocent = search.best(fouls=False)
        if innocent.score > evidence.FOUL_MARGIN + TOP_UNSEEN:
            guilty = search.best(fouls=True)
            if guilty.fouls and guilty.score + evidence.FOUL_MARGIN <= innocent.score:
                return guilty, in_view
        return innocent, in_view

    def _in_order_of_visits(self, explanation: Explanation) -> list[tuple[Visit | None, Play | Shift]]:
        """Each move with its visit, earlier visits first where that makes the same table by the same moves."""
        shared = share_out(explanation.moves, self._visits)
        by_visit = sorted(shared, key=lambda pair: pair[0].reach.number if pair[0] else 0)
        table = _round_of(explanation.start.match)
        for _, move in by_visit:
            if isinstance(move, Shift) and move.from_card and move.from_card not in table.pile(move.source):
                return shared
            if (table.reason(move) is not None) != (move in explanation.fouls):
                return shared
            table = table.force(move)
        return by_visit if table.piles == explanation.table.piles else shared

    def _enter(self, match: Match, moves: list[tuple[Visit | None, Play | Shift]], t: float) -> Match:
        draws_first = match.rules_now.draws_first
        for visit, move in moves:
            if visit:
                visit.moves += 1
                for earlier in self._visits.all[: self._visits.all.index(visit) + draws_first]:
                    if earlier.reach.left or earlier.reach.draw:
                        match = self._judge_draw(match, earlier, t)
            match = self.turns.play(match, visit, move, t)
        if self._visits.unwatched and any(visit is None for visit, _ in moves) and not _round_of(match).over:
            self._questions.ask_whose_turn(match, "Cards were played while I could not see.")
        return match

    def _judge_draws(self, match: Match, undecided: Set[Spot], t: float) -> Match:
        for visit in self._visits.all:
            if visit.draw_judged or not (visit.reach.left or visit.reach.draw >= 0.9):
                continue
            waiting = undecided & visit.reach.covered or not visit.reach.stops <= self._fits.keys()
            if waiting and t - visit.t < DRAW_PATIENCE:
                break
            match = self._judge_draw(match, visit, t)
        return match

    def _judge_draw(self, match: Match, visit: Visit, t: float) -> Match:
        if visit.draw_judged:
            return match
        visit.draw_judged = True
        return self.turns.reach_to_stock(match, visit, t)

    def _mend_suits(self, match: Match, fresh: Set[Spot], t: float) -> Match:
        match = suits.with_suits_filled_in(match, self._fits)
        table = _round_of(match)
        misread = suits.misread_suit(table, self._fits, (spot for spot in SPOTS if spot in fresh))
        if misread is None or self._votes.cast(misread, {misread[0]}, t).count != evidence.FOUL_LOOKS:
            return match
        spot, card = misread
        if other := suits.seen_at(table, self._fits, suits.twin(card)):
            text = (
                f"The {suits.twin(card).name} seems to be in both the {other.label} and the {spot.label} pile. "
                f"Which of them is really the {card.name}?"
            )
            swap = lambda match: suits.with_suits_swapped(match, card)  # noqa: E731
            self._questions.ask(
                "twice", text, {spot.label: unchanged, other.label: swap}, spots=(spot, other), until=t + 30
            )
            return match
        return match if self._floor > match.round_start else suits.with_suits_swapped(match, card)

    def _remember(self, table: Round, fresh: Set[Spot], t: float) -> None:
        agreeing = self._fits.keys() - self._changed(table)
        self._visits.explained({spot for spot in agreeing if not self._fits[spot].view.handled}, t)
        self._votes.forget({spot for spot in agreeing if spot in self._puzzles})
        for spot, fit in self._fits.items():
            pile = table.pile(spot)
            if (spot in fresh or (spot, pile) not in self._confirmed) and fit.confirms(pile):
                self._confirmed.add((spot, pile))
        if fresh & agreeing:
            self._fanned = _share_fanned(table, {spot: self._fits[spot] for spot in agreeing}, self._fanned)
        if len(agreeing) == len(SPOTS) or (len(self._fits) == len(SPOTS) and not self.doubts and not fresh):
            self._visits.unwatched = False

    def _puzzle_over(self, match: Match, fresh: Set[Spot], t: float) -> Match:
        """Ask about piles that stay unexplained and, when play goes on regardless, take them as they are seen."""
        for spot, fit in self._fits.items():
            since, count = self._puzzles.pop(spot, (t, 0))
            if spot in self.doubts and not fit.view.handled:
                self._puzzles[spot] = (since, count + (spot in fresh))
        if len(self._fits) < len(SPOTS):
            return match
        ripe = tuple(s for s in self.doubts if s in self._puzzles and self._ripe(s, t, ASK_AFTER))
        table, fits, touched = _round_of(match), self._fits, self._visits.touched()
        visitors = self._visits.at(ripe)
        player = self.turns.mover(table, visitors[0].reach if visitors else None)

        def take_as_seen(match: Match) -> Match:
            return as_seen(match, fits, ripe, touched, player)

        if not set(self._asked_about) & self._puzzles.keys():
            self._questions.drop("pile")
            self._asked_about = ()
        if ripe and not self._asked_about:
            self._asked_about = ripe
            self._questions.ask(
                "pile", puzzle_text(table, fits, ripe), {"Yes": take_as_seen, "No": unchanged}, spots=ripe
            )
        elif any(self._ripe(spot, t, GIVE_IN_AFTER) for spot in ripe) and self._play_went_on(ripe):
            self._puzzles = {}
            return take_as_seen(match)
        return match

    def _ripe(self, spot: Spot, t: float, seconds: float) -> bool:
        since, count = self._puzzles[spot]
        return count >= 4 and t - since >= seconds

    def _play_went_on(self, spots: tuple[Spot, ...]) -> bool:
        since = min(self._puzzles[spot][0] for spot in spots)
        return any(visit.t > since + ASK_AFTER for visit in self._visits.all)


def _round_of(match: Match) -> Round:
    assert match.round is not None
    return match.round


def _share_fanned(table: Round, fits: Mapping[Spot, Fit], before: float) -> float:
    middles = shown = 0
    for spot, fit in fits.items():
        pile = table.pile(spot)
        if len(pile) > 2:
            middles += len(pile) - 2
            shown += sum(0 < place < len(pile) - 1 for place in fit.pairs(pile))
    return shown / (middles + 0.5) if middles else before
