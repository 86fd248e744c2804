"""Following one round: sightings go to the tracker, and its accounts through the decisions to what is shown."""

from __future__ import annotations

from collections.abc import Callable, Collection

from engine.events import DropRule
from engine.match import Match
from engine.moves import SPOTS, Spot
from engine.referee.customs import rival_draws
from engine.referee.decisions import ACCUSATIONS, Decider, Evidence
from engine.referee.doubts import Doubts
from engine.referee.hypothesis import Account
from engine.referee.notices import Notices
from engine.referee.observation.seats import Seats
from engine.referee.player_doubts import PlayerDoubts
from engine.referee.proposals import priors
from engine.referee.proposals.dealing import Gap, open_deal
from engine.referee.questions import Questions
from engine.referee.sighting import Sighting
from engine.referee.suits import Suits
from engine.referee.tracker import DEPTH, Starts, Tracker
from engine.referee.withholding import without_claims
from engine.rules import HouseRule, Rules

REPLACED_WITHIN = 10.0  # seconds, at a table that is not known to replace Kings

NewTracker = Callable[[Starts, Sighting | None], Tracker]


class Follower:
    def __init__(
        self, match: Match, told: Rules, seats: Seats, new_tracker: NewTracker, first: Sighting | None
    ) -> None:
        """`told` are the rules that nobody needs to be told of, and `seats` what is known from before."""
        seatings = {Seats.unknown(len(match.players)): priors.CHANGED_SEATS, seats: 0.0}
        starts = [(Account.of(rival, each), a + b) for rival, a in rival_draws(match) for each, b in seatings.items()]
        self.questions, self.tracker, self._suits = Questions(), new_tracker(starts, first), Suits()
        self.decider = Decider(Account.of(match, seats))
        self.doubts = Doubts(self.questions, self._suits.added_to)
        self._notices = Notices(self.questions, told, seats)
        self.players = PlayerDoubts(self.questions, self.likeliest)
        self.look_again: tuple[Spot, ...] = ()
        if first:
            self._suits.note(first)
        self.shown = self._suits.added_to(match)
        self._in_view: set[int] = set()
        self._unshown = True  # a new suit, news that came while the deal was waited for, or the start itself
        self._gaps: tuple[tuple[Gap, ...], float] = (), 0.0  # that dealt Kings have left, and since when

    @property
    def lost(self) -> bool:
        """Whether the table has been swept up, or the likeliest account has given up explaining several piles."""
        unannounced = self.tracker.hypotheses[0].account.claims - self.decider.announced
        return self.tracker.scanner.astray or sum(claim.what == "pile" for claim in unannounced) >= 2

    def likeliest(self, holds: Callable[[Account], bool]) -> Match | None:
        """Of the accounts that are still kept, as it would be shown."""
        account = next((each.account for each in self.tracker.hypotheses if holds(each.account)), None)
        if account is None:
            return None
        uncalled = {claim for claim in account.claims - self.decider.announced if claim.what in ACCUSATIONS}
        return self._suits.added_to(without_claims(account.match, uncalled))

    def follow(self, sighting: Sighting) -> Match:
        scanner, t, again = self.tracker.scanner, sighting.t, list[int]()
        scanner.take(sighting)
        self._unshown |= not scanner.astray and self._suits.note(sighting)
        if not sighting.superseded:
            weighed, self._in_view = self.tracker.weigh(t), scanner.in_view(sighting)
            if waits := self._awaits_replacement(t):
                self.doubts.forget()
            else:
                self._show(t, weighed=weighed, dress=self._unshown, late=sighting.late)
                again = self.doubts.pursue(self.tracker.hypotheses, self.shown, self._in_view, t)
            self._unshown = waits
        scanner.doubt(again)
        # The watcher may have gone on reading through a pause, and has no reason to look at a table that lies still.
        self.look_again = SPOTS if sighting.after_gap else tuple(SPOTS[spot] for spot in again)
        return self.shown

    def press(self, t: float) -> Match:
        self.tracker.press(t)
        self._show(t, weighed=True, dress=False, pressed=True)
        return self.shown

    def overruled(self, match: Match, answered: Collection[Spot]) -> None:
        """Only the piles that the person changed, or was asked about, are settled by it."""
        old, new, hypotheses = self.shown.round, match.round, self.tracker.hypotheses
        assert old is not None
        assert new is not None
        spots = [n for n, spot in enumerate(SPOTS) if spot in answered or old.pile(spot) != new.pile(spot)]
        seats = self.decider.account.seats
        costs = {each.account.table.rules.drawing: each.cost - hypotheses[0].cost for each in reversed(hypotheses)}
        starts = [
            (Account.of(rival, seats), costs.get(rival.rules_now.drawing, DEPTH) if new.rules == old.rules else cost)
            for rival, cost in rival_draws(match)
            if rival is not match
        ]
        theirs = [event for event in match.events[match.round_start :] if event not in self.shown.events]
        self.tracker.impose(
            [(account := Account.of(match, seats), 0.0), *starts], self.decider.announced, spots, theirs
        )
        self.decider, self.shown = Decider(account), match
        self.doubts = Doubts(self.questions, self._suits.added_to)
        self.doubts.forget()
        self.players = PlayerDoubts(self.questions, self.likeliest)
        self._notices.overruled(old.rules, new.rules)

    def _awaits_replacement(self, t: float) -> bool:
        """Whether a dealt King has just gone to a corner. Only the next card tells a deal from a foul."""
        match, rule = self.tracker.hypotheses[0].account.match, HouseRule.KINGS_REPLACED
        gaps, last = open_deal(match).gaps, len(match.events) - 1
        if gaps != self._gaps[0]:
            self._gaps = gaps, t
        if not gaps or gaps[-1].position != last or self.shown.events[-1] == match.events[-1]:
            return False
        may_be_meant = match.steps[-1].foul is not None and DropRule(rule) not in match.events
        return rule in match.rules_now or (may_be_meant and t - self._gaps[1] < REPLACED_WITHIN)

    def _show(self, t: float, *, weighed: bool, dress: bool, pressed: bool = False, late: float = 0.0) -> None:
        tracker, decider, hypotheses = self.tracker, self.decider, self.tracker.hypotheses
        if not (weighed or dress or decider.is_waiting(t) or decider.account is not hypotheses[0].account):
            return
        legible = {spot for spot in self._in_view if not tracker.scanner.latest[spot].unclear}
        now = Evidence(legible, tracker.scanner.seen(), self.players.knows_people(hypotheses[0].account), t, late)
        if decider.decide(hypotheses, () if pressed else [*tracker.lineage, decider.account], now) or dress:
            turn = self.shown.round and self.shown.round.turn
            shown = self._suits.added_to(
                without_claims(decider.account.match, decider.account.claims - decider.announced)
            )
            self.shown = self.shown if shown == self.shown else shown
            if self.shown.round and self.shown.round.turn != turn:
                self.questions.hush(t)
        self.players.review(hypotheses, decider.account, self.shown, t)
        self.doubts.weigh(hypotheses, self.shown, t)
        self._notices.review(hypotheses, self.shown, t)
