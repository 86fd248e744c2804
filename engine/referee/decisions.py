"""What to announce: the account with the least expected loss, given how likely each of its claims is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence, Set
from functools import cache
from itertools import takewhile
from math import fsum, inf
from typing import NamedTuple

from engine.moves import SPOT_INDEX, Spot
from engine.referee.hypothesis import Account, Claim, Hypothesis, claims_from, marginals, weights
from engine.referee.kinds import KINGS, CardKind, Stack


class Loss(NamedTuple):
    wrong: float  # of announcing what did not happen
    missed: float  # of keeping quiet about what did, at first
    overdue: float  # the same, once it has been likely for `patience` seconds
    patience: float = 2.0
    fuss: float = 0.0  # of announcing it at all
    timely: tuple[float, float] = (0.0, inf)  # the seconds in which announcing it is of any use


# A slip may be put right in peace, and a foul that takes long to prove is better asked about.
LOSSES: Mapping[str, Loss] = {
    "play": Loss(wrong=9, missed=0.08, overdue=5),
    "hidden play": Loss(wrong=9, missed=0.03, overdue=0.3),  # its pile's top card has not shown since
    "unseen King": Loss(wrong=30, missed=0, overdue=0),  # no card beneath proves it, and its Queen may be a foul
    "end": Loss(wrong=6, missed=2, overdue=5),
    "foul": Loss(wrong=500, missed=5, overdue=24, timely=(1.15, 3.0)),
    "hidden foul": Loss(wrong=500, missed=0, overdue=0, fuss=1),
    "fouler": Loss(wrong=100, missed=3, overdue=4),
    "out of turn": Loss(wrong=15, missed=0, overdue=0),  # as a foul's reason
    "mend": Loss(wrong=3, missed=1, overdue=3),
    "win": Loss(wrong=30, missed=2, overdue=35, patience=6),  # if it were none, somebody would play on
    "custom": Loss(wrong=3, missed=1, overdue=2),
    "deal": Loss(wrong=20, missed=1, overdue=2),
    "pile": Loss(wrong=2, missed=0, overdue=2, patience=30, fuss=1),  # it is taken as it looks
}
# Of a claim that is on show. It waits too, since a pile that is in the air looks as if it had never been played.
WITHDRAWAL = Loss(wrong=9, missed=0.5, overdue=4)
# Of each top card that is not on show. Accounts may agree on it, and be split for good on how it came there.
BEHIND = Loss(wrong=0, missed=0, overdue=15, patience=25)
# The share of those losses that is for a play's player, and for which foul it is, where the rest is right.
NAME, NAME_UPHELD, WHICH_FOUL = 0.3, 0.6, 0.06
OTHER_WINNER = 0.05  # the chance from which nobody is crowned, since no later play puts a wrong name right
NAMED_WITHIN = 12.0  # seconds. Later on, the accounts with other names have been merged away, and not disproved
LIKELY, NEGLIGIBLE = 0.3, 0.002
ACCUSATIONS = ("foul", "fouler")


class Evidence(NamedTuple):
    in_view: Set[int]  # the spots whose top card shows
    seen: Set[CardKind]  # on the table or in a hand, lately
    knows_people: bool
    t: float
    late: float  # seconds since then


# The chance of some cards: by one player out of turn, or under None by anybody in turn.
Laid = dict[tuple[int | None, object], float]


class Decider:
    def __init__(self, account: Account) -> None:
        match = account.match
        nameless = {entry.position for entry in match.fouls if not entry.named}
        unnamed = [claim for position, claim in claims_from(match, match.round_start, set()) if position in nameless]
        self.account = account
        self.announced = account.claims - {c for c in account.claims if c.what == "fouler" and c.detail in unnamed}
        self.posterior: Mapping[Claim, float] = dict.fromkeys(account.claims, 1.0)
        self._pending: dict[Claim, float] = {}  # since when each claim that is not announced has been likely
        self._doubted: dict[Claim, float] = {}  # and since when each that is has been unlikely
        self._behind: dict[int, float] = {}  # the same for the top card of each spot
        self._called: dict[Claim, float] = {}  # when each foul was first on show

    def decide(self, hypotheses: Sequence[Hypothesis], others: Sequence[Account], now: Evidence) -> bool:
        """Whether there is something new to show. The `others` stop short of the last scans, and may be shown too."""
        accounts = [each.account for each in hypotheses]
        likely = (account for account, chance in zip(accounts, weights(hypotheses), strict=True) if chance > NEGLIGIBLE)
        options = list(dict.fromkeys([*likely, *others]))
        agreed = self.announced.intersection(*(account.claims for account in (*options, *accounts)))
        disputed = marginals(hypotheses, lambda account: account.claims - agreed)
        lying = marginals(hypotheses, lambda account: account.lying)
        fouled = marginals(
            hypotheses, lambda account: {foul.to for foul in account.lying if foul not in self.announced}
        )
        self.posterior = dict.fromkeys(agreed, 1.0) | disputed
        due = [claim for claim, chance in disputed.items() if claim.what != "foul" and chance > LIKELY]
        # A foul's seconds count from when it lies in view.
        due += [foul for foul in lying if lying[foul] > NEGLIGIBLE and (foul in self._pending or _shows(foul, now))]
        self._pending = {claim: self._pending.get(claim, now.t) for claim in due if claim not in self.announced}
        self._doubted = {c: self._doubted.get(c, now.t) for c in self.announced - agreed if disputed.get(c, 0) < 0.5}
        laid = _chances_laid(self.posterior, lying)
        gain = cache(lambda claim: self._gain(claim, lying, fouled, laid, now))
        tops = marginals(hypotheses, _tops)
        stale = (spot for spot, top in _tops(self.account) if tops[spot, top] < LIKELY and spot in now.in_view)
        self._behind = {spot: self._behind.get(spot, now.t) for spot in stale}

        def worth(account: Account) -> tuple[float, bool]:
            behind = ((tops[top], now.t - self._behind[top[0]]) for top in _tops(account) if top[0] in self._behind)
            saved = fsum([*map(gain, shown[account]), *(_worth(BEHIND, *each) for each in behind)])
            return saved, shown[account] >= account.claims - agreed

        def to_show(account: Account) -> set[Claim]:
            """It can be shown without a foul, a foul's name, or a card that nothing proves."""
            unseen = {kind for pile in account.piles for kind in takewhile(lambda k: k not in now.seen, pile[::-1])}
            claims = {claim for claim in account.claims - agreed if claim.what not in ACCUSATIONS or gain(claim) > 0}
            # To call a card out of turn is to say who is who.
            jumps = {claim.detail for claim in claims if claim.what == "out of turn" and not now.knows_people}
            claims -= {claim for claim in claims - self.announced if claim.card in unseen or claim in jumps}
            return {c for c in claims if not isinstance(c.detail, Claim) or c.detail in claims or c.detail in agreed}

        shown = {account: to_show(account) for account in options}
        account = max(options, key=worth)
        claims = shown[account]
        changed = agreed | claims != self.announced or account.match is not self.account.match
        self.account, self.announced = account, agreed | claims
        self._called = {c: now.t for c in self.announced if c.what == "foul"} | self._called
        return changed

    def is_waiting(self, t: float) -> bool:
        """Whether time alone may change what is shown."""
        return any(t - since <= LOSSES[claim.what].patience + 2 for claim, since in self._pending.items())

    def _gain(
        self, claim: Claim, lying: Mapping[Claim, float], fouled: Mapping[Spot, float], laid: Laid, now: Evidence
    ) -> float:
        """The expected loss that is saved by showing a claim."""
        chance, row, shown = self.posterior.get(claim, 0.0), claim.what, claim in self.announced
        if row == "play":  # the right card under the wrong name is a lesser mistake
            by_anybody = laid[None, claim.detail] + laid[claim.player, claim.detail]
            chance += (1 - (NAME_UPHELD if shown else NAME)) * (min(by_anybody, 1) - chance)
        elif row == "foul" and not shown:  # and so is the wrong foul at the right pile
            chance = WHICH_FOUL * lying.get(claim, 0) + (1 - WHICH_FOUL) * fouled.get(claim.to, 0)
        elif row == "win" and not shown:
            chance *= all(each < OTHER_WINNER for c, each in self.posterior.items() if c.what == row and c != claim)
        elif row == "fouler" and isinstance(claim.detail, Claim):
            in_time = now.t - self._called.get(claim.detail, now.t) < NAMED_WITHIN
            may_name = shown or (in_time and now.knows_people)
            chance *= may_name / max(self.posterior.get(claim.detail, 0.0), NEGLIGIBLE)
        if shown:
            return -_worth(WITHDRAWAL, 1 - chance, now.t - self._doubted.get(claim, now.t))
        if claim.card in KINGS and claim.card not in now.seen:
            row = "unseen King"
        elif row in ("play", "foul") and not _shows(claim, now):
            row = f"hidden {row}"
        return _worth(LOSSES[row], chance, now.t - self._pending.get(claim, now.t), now.late)


def _chances_laid(posterior: Mapping[Claim, float], lying: Container[Claim]) -> Laid:
    laid: Laid = defaultdict(float)
    for claim, chance in posterior.items():
        if claim.what == "play":
            laid[None, claim.detail] += chance
        elif claim.what == "out of turn" and isinstance(claim.detail, Claim) and claim.detail in lying:
            laid[claim.player, claim.detail.detail] += chance
    return laid


def _tops(account: Account) -> list[tuple[int, Stack]]:
    return [(spot, pile[-1:]) for spot, pile in enumerate(account.piles)]


def _shows(claim: Claim, now: Evidence) -> bool:
    return SPOT_INDEX[claim.to] in now.in_view


def _worth(loss: Loss, chance: float, seconds: float, late: float = 0.0) -> float:
    missed = loss.missed + (loss.overdue - loss.missed) * min(seconds / loss.patience, 1) ** 2
    timely = loss.timely[0] <= seconds < loss.timely[1] - late
    return chance * missed * timely - (1 - chance) * loss.wrong - loss.fuss
