"""Following one round: sightings go to the tracker, and its accounts through the decisions to what is shown."""

from __future__ import annotations

from collections.abc import Callable, Collection

from engine.events import Deal, Position
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.decisions import Decider
from engine.referee.doubts import Doubts
from engine.referee.hypothesis import Account, Claim
from engine.referee.observation.seats import Seats
from engine.referee.offers import Offers
from engine.referee.proposals.dealing import Gap, open_deal
from engine.referee.questions import Questions
from engine.referee.sighting import Sighting
from engine.referee.suits import Suits
from engine.referee.tracker import Tracker
from engine.referee.waivers import declined, waived
from engine.rules import HouseRule

REPLACED_WITHIN = 10.0  # seconds, at a table that is not known to replace Kings

NewTracker = Callable[[Account, Sighting | None], Tracker]


class Follower:
    def __init__(self, match: Match, new_tracker: NewTracker, first: Sighting | None = None) -> None:
        account = Account.of(match, Seats.unknown(len(match.players)))
        self.questions, self.tracker, self.decider = Questions(), new_tracker(account, first), Decider(account)
        self._suits, self._offers = Suits(), Offers(self.questions)
        self.doubts = Doubts(self.questions, self._suits.added_to)
        self.look_again: tuple[Spot, ...] = ()
        if first:
            self._suits.note(first)
        self.shown = self._suits.added_to(match)
        self._in_view: set[int] = set()
        self._unshown = True  # news that came while the deal was waited for, or the start itself
        self._gaps: tuple[tuple[Gap, ...], float] = (), 0.0  # that dealt Kings have left, and since when

    @property
    def lost(self) -> bool:
        """Whether the likeliest account has given up explaining several piles."""
        unannounced = self.tracker.hypotheses[0].account.claims - self.decider.announced
        return sum(claim.what == "pile" for claim in unannounced) >= 2

    def follow(self, sighting: Sighting) -> Match:
        suits_changed, weighed = self._suits.note(sighting), self.tracker.observe(sighting)
        self._in_view = self.tracker.scanner.in_view(sighting)
        again, waits = list[int](), self._awaits_replacement(sighting.t)
        if waits:
            self.doubts.forget()
        else:
            self._show(sighting.t, weighed=weighed, dress=suits_changed or self._unshown)
            again = self.doubts.pursue(self.tracker.hypotheses, self.shown, self._in_view, sighting.t)
        self._unshown = waits
        self.tracker.scanner.doubt(again)
        # The watcher may have gone on reading through a pause, and has no reason to look at a table that lies still.
        self.look_again = SPOTS if sighting.after_gap else tuple(SPOTS[spot] for spot in again)
        return self.shown

    def press(self, t: float) -> Match:
        self.tracker.press(t)
        self._show(t, weighed=True, dress=False, pressed=True)
        return self.shown

    def overruled(self, match: Match, answered: Collection[Spot]) -> None:
        """Only the piles that the person changed, or was asked about, are settled by it."""
        old, new = self.shown.round, match.round
        assert old is not None
        assert new is not None
        spots = [n for n, spot in enumerate(SPOTS) if spot in answered or old.pile(spot) != new.pile(spot)]
        account = Account.of(match, self.decider.account.seats)
        theirs = [event for event in match.events[match.round_start :] if event not in self.shown.events]
        self.tracker.impose(account, self.decider.announced, spots, theirs)
        self.decider, self.shown = Decider(account), match
        self.doubts = Doubts(self.questions, self._suits.added_to)
        self.doubts.forget()
        self._offers.withdraw_moot(match)

    def vouch_for_start(self) -> None:
        start = self.shown.events[self.shown.round_start]
        assert isinstance(start, Deal | Position)
        self.tracker.impose(self.decider.account, self.decider.announced, (), [start])

    def _awaits_replacement(self, t: float) -> bool:
        """Whether a dealt King has just gone to a corner. Only the next card tells a deal from a foul."""
        match = self.tracker.hypotheses[0].account.match
        gaps, last = open_deal(match).gaps, len(match.events) - 1
        if gaps != self._gaps[0]:
            self._gaps = gaps, t
        if not gaps or gaps[-1].position != last or self.shown.events[-1] == match.events[-1]:
            return False
        if declined(match, HouseRule.KINGS_REPLACED):
            return False
        if HouseRule.KINGS_REPLACED in match.rules_now or waived(match, HouseRule.KINGS_REPLACED):
            return True
        return bool(match.steps[-1].foul) and t - self._gaps[1] < REPLACED_WITHIN

    def _show(self, t: float, *, weighed: bool, dress: bool, pressed: bool = False) -> None:
        tracker, decider = self.tracker, self.decider
        if not (weighed or dress or decider.pending or decider.account is not tracker.hypotheses[0].account):
            return
        before = decider.announced
        earlier = () if pressed else tracker.lineage
        legible = {spot for spot in self._in_view if not tracker.scanner.latest[spot].covered}
        if decider.decide(tracker.hypotheses, earlier, legible, t, may_stay=not pressed) or dress:
            turn, shown = self.shown.round and self.shown.round.turn, self._suits.added_to(decider.match())
            self.shown = self.shown if shown == self.shown else shown
            if self.shown.round and self.shown.round.turn != turn:
                self.questions.hush(t)
            self._ask_about_turns(before, t)
        self.doubts.weigh(tracker.hypotheses, self.shown, t)
        self._offers.review(tracker.hypotheses, self.shown, t)

    def _ask_about_turns(self, before: frozenset[Claim], t: float) -> None:
        account, now = self.decider.account, self.decider.announced
        for claim in before - now:
            if claim.what == "end":
                self.questions.drop(f"draw {claim.player}")
        for claim in sorted(claim for claim in account.assumed & (now - before) if claim.what == "end"):
            assert claim.player is not None
            drawer = (claim.player + account.table.rules.draws_first) % len(account.table.players)
            self.questions.ask_draw(self.shown, drawer, t)
        if any(claim.what == "play" for claim in account.assumed & (now - before)) and not account.table.over:
            self.questions.ask_whose_turn(self.shown, "Cards were played while I could not see.")
