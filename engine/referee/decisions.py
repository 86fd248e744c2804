"""What to announce: the account with the least expected loss, given how likely each of its claims is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import reduce
from math import exp, fsum, inf
from typing import NamedTuple, TypeVar

from engine.events import Event, Moved, SetHand, SetPile, SetStock
from engine.match import Match
from engine.moves import SPOT_INDEX, SPOTS
from engine.referee.hypothesis import Account, Claim, Hypothesis, claim_at
from engine.rejudging import counts_given
from engine.steps import Step

T = TypeVar("T")


class Loss(NamedTuple):
    wrong: float  # of announcing what did not happen
    missed: float  # of keeping quiet about what did, at first
    overdue: float  # the same, once it has been likely for `patience` seconds
    patience: float = 2.0
    fuss: float = 0.0  # of announcing it at all


LOSSES: Mapping[str, Loss] = {
    "play": Loss(wrong=9, missed=0.03, overdue=5),
    "hidden play": Loss(wrong=9, missed=0.03, overdue=0.3),  # its pile's top card has not shown since
    "end": Loss(wrong=6, missed=2, overdue=5),
    "foul": Loss(wrong=500, missed=5, overdue=10),
    "fouler": Loss(wrong=25, missed=2, overdue=5),  # a real foul, under the wrong name or as another move
    "mend": Loss(wrong=3, missed=1, overdue=3),
    "win": Loss(wrong=200, missed=2, overdue=300, patience=12),  # if it were none, somebody would play on
    "deal": Loss(wrong=20, missed=1, overdue=2),
    "pile": Loss(wrong=2, missed=0, overdue=2, patience=30, fuss=1),  # it is taken as it looks
}
# Of a claim that is on show. It waits too, since a pile that is in the air looks as if it had never been played.
WITHDRAWAL = Loss(wrong=9, missed=0.5, overdue=4)
NAME, NAME_UPHELD = 0.3, 0.6  # the share of those losses that is for a play's player, and not for its cards
UNCONTESTED = 0.5  # the cost of another name for a play on show, which people would have put right
LIES = 1.15  # seconds for which a foul must be in view, so that a slip can be put right in peace
STALE = 4.0  # seconds after which a foul that has not been proven is let go
LIKELY, NEGLIGIBLE = 0.3, 0.002


def weights(hypotheses: Sequence[Hypothesis], shown: Set[Claim] = frozenset()) -> list[float]:
    costs = [each.cost + UNCONTESTED * _renamed(shown, each.account.claims) for each in hypotheses]
    raw = [exp(min(costs) - cost) for cost in costs]
    total = sum(raw)
    return [each / total for each in raw]


class Decider:
    def __init__(self, account: Account) -> None:
        self.account, self.announced = account, account.claims  # the latter lack the fouls that are not proven
        self.posterior: Mapping[Claim, float] = dict.fromkeys(account.claims, 1.0)
        self.pending: dict[Claim, float] = {}  # since when each claim that is not announced has been likely
        self._doubted: dict[Claim, float] = {}  # and since when each that is has been unlikely
        self._lying: Mapping[Claim, float] = {}  # the chance of each foul that it is on the table now
        self._in_view: Set[int] = set()
        self._t = 0.0

    def decide(
        self,
        hypotheses: Sequence[Hypothesis],
        earlier: Sequence[Account],
        in_view: Set[int],
        t: float,
        *,
        may_stay: bool,
    ) -> bool:
        """Whether there is something new to show. `earlier` accounts are those that stop short of the last scans."""
        accounts, chances = [each.account for each in hypotheses], weights(hypotheses, self.announced)
        likely = (account for account, chance in zip(accounts, chances, strict=True) if chance > NEGLIGIBLE)
        options = [*dict.fromkeys([*likely, *earlier]), *[self.account] * may_stay]
        agreed = self.announced.intersection(*(account.claims for account in (*options, *accounts)))
        self._in_view, self._t = in_view, t
        self._lying = _marginals([account.lying for account in accounts], chances)
        disputed = _marginals([account.claims - agreed for account in accounts], chances)
        self.posterior = dict.fromkeys(agreed, 1.0) | disputed
        lenient = _marginals(
            [self._with_benefit_of_doubt(each, accounts).claims - agreed for each in accounts], chances
        )
        lenient |= {claim: chance for claim, chance in disputed.items() if claim.what in ("foul", "win")}
        self.pending = {claim: self.pending.get(claim, t) for claim in lenient if self._is_pending(claim, lenient)}
        self._doubted = {c: self._doubted.get(c, t) for c in self.announced - agreed if lenient.get(c, 0) < 0.5}
        by_anybody = _marginals([[(claim.what, claim.detail)] for claim in lenient], list(lenient.values()))

        def gain(claim: Claim) -> float:
            chance = lenient.get(claim, 0)
            if claim.what == "play":  # the right card under the wrong name is a lesser mistake
                share = NAME_UPHELD if claim in self.announced else NAME
                chance = share * chance + (1 - share) * min(by_anybody.get((claim.what, claim.detail), 0), 1)
            return self._gain(claim, chance)

        choices = [(option, frozenset(filter(self._may_show, option.claims - agreed))) for option in options]
        account, claims = max(choices, key=lambda choice: fsum(map(gain, choice[1])))
        changed = agreed | claims != self.announced or account.match is not self.account.match
        self.account, self.announced = account, agreed | claims
        return changed

    def match(self) -> Match:
        """The account on show, which accuses nobody without proof."""
        return accusing_only(self.account, self.announced)

    def _is_pending(self, claim: Claim, chances: Mapping[Claim, float]) -> bool:
        if claim in self.announced:
            return False
        if claim.what == "foul":  # its seconds count while it lies in view
            return self._lying.get(claim, 0) > NEGLIGIBLE and (claim in self.pending or self._shows(claim))
        return chances[claim] > LIKELY and self._may_show(claim)

    def _may_show(self, claim: Claim) -> bool:
        """A foul that was put right before it was called is none, and nor is its mending."""
        if claim in self.announced or claim.what not in ("foul", "mend"):
            return True
        if claim.what == "mend":
            return claim.detail in self.announced
        seconds = self._t - self.pending.get(claim, self._t)
        return LIES <= seconds < STALE and self._shows(claim) and self._is_proven(claim, seconds)

    def _shows(self, claim: Claim) -> bool:
        return SPOT_INDEX[claim.to] in self._in_view

    def _is_proven(self, foul: Claim, seconds: float) -> bool:
        """Both that a foul lies on that pile, and that it is this one, by this player."""
        rivals = (other for other in self._lying if other.to is foul.to and other not in self.announced)
        any_foul = min(sum(self._lying[other] for other in rivals), 1)
        this_one = self._lying.get(foul, 0)
        return _worth(LOSSES["foul"], any_foul, seconds) > 0 < _worth(LOSSES["fouler"], this_one, seconds)

    def _with_benefit_of_doubt(self, account: Account, rivals: Sequence[Account]) -> Account:
        """A foul that cannot be proven gives way to innocent plays by the same player that leave the same top cards."""
        unproven = [foul for foul in account.lying if foul not in self.announced and not self._is_proven(foul, inf)]
        if not unproven:
            return account
        alike = (each for each in rivals if each.tops == account.tops and not set(each.lying) - self.announced)
        alike = (each for each in alike if not _renamed(account.claims, each.claims))
        alike = (each for each in alike if account.claims & self.announced <= each.claims)  # it takes nothing back
        plays = {(foul.player, foul.detail) for foul in unproven}
        return next((each for each in alike if plays <= {(c.player, c.detail) for c in each.claims}), account)

    def _gain(self, claim: Claim, chance: float) -> float:
        """The expected loss that is saved by showing a claim."""
        if claim in self.announced:
            return -_worth(WITHDRAWAL, 1 - chance, self._t - self._doubted.get(claim, self._t))
        row = claim.what
        if row in ("play", "foul"):  # a foul has been proven by now
            row = "play" if self._shows(claim) else "hidden play"
        return _worth(LOSSES[row], chance, self._t - self.pending.get(claim, self._t))


def _worth(loss: Loss, chance: float, seconds: float) -> float:
    missed = loss.missed + (loss.overdue - loss.missed) * min(seconds / loss.patience, 1) ** 2
    return chance * missed - (1 - chance) * loss.wrong - loss.fuss


def _renamed(claims: Set[Claim], others: Set[Claim]) -> int:
    """How many of these plays the others give to somebody else."""
    if not (lost := [claim.detail for claim in claims - others if claim.what == "play"]):
        return 0
    return len({claim.detail for claim in others - claims if claim.what == "play"}.intersection(lost))


def _marginals(sets: Iterable[Iterable[T]], chances: Sequence[float]) -> dict[T, float]:
    marginals: dict[T, float] = {}
    for members, chance in zip(sets, chances, strict=True):
        for member in members:
            marginals[member] = marginals.get(member, 0) + chance
    return marginals


def accusing_only(account: Account, called: Set[Claim]) -> Match:
    """Any other foul is left out. If play has gone on over it, its cards are entered as a correction."""
    match = account.match
    if not any(claim.what == "foul" for claim in account.claims - called):
        return match
    events, seen, corrected = list(match.events[: match.round_start]), set[Claim](), False
    for position in range(match.round_start, len(match.events)):
        claim = claim_at(match, position)
        while claim in seen:
            claim = claim._replace(repeat=claim.repeat + 1)
        seen.update([claim] if claim else [])
        if claim is None or claim.what != "foul" or claim in called:
            events.append(match.events[position])
            events += _counts_as_after(match, position, events) if corrected and _empties_hand(match, position) else []
        elif any(isinstance(later, Moved) for later in match.events[position + 1 :]):
            events += _piles_as_after(match, position)
            events += _counts_as_after(match, position, events)
            corrected = True
    return match.rewritten(events)


def _piles_as_after(match: Match, position: int) -> list[Event]:
    before, after = match.steps[position].round, match.steps[position + 1].round
    assert before is not None
    assert after is not None
    return [SetPile(spot, after.pile(spot)) for spot in SPOTS if after.pile(spot) != before.pile(spot)]


def _empties_hand(match: Match, position: int) -> bool:
    moved, after = match.events[position], match.steps[position + 1].round
    return isinstance(moved, Moved) and after is not None and not after.over and not after.hands[moved.player]


def _counts_as_after(match: Match, position: int, shown: Sequence[Event]) -> list[Event]:
    """Against the table on show, where a turn whose foul was left out may have ended in a draw.

    Nobody goes out because a foul was left out, since every later move would then be a foul.
    """
    step, now = match.steps[position + 1], match.rewritten(shown).round
    for seat in range(len(match.players)):
        if step.round and not (step.round.over or step.round.hands[seat]):
            step = reduce(Step.after, counts_given(step.round, seat, 1), step)
    after = step.round
    assert after is not None
    assert now is not None
    counts: list[Event] = [SetHand(seat, n) for seat, n in enumerate(after.hands) if n and n != now.hands[seat]]
    return counts + [SetStock(after.stock)] * (after.stock != now.stock)
