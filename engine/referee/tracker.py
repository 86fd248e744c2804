"""The multiple-hypothesis tracker: for each scan it expands, weighs, merges and prunes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from math import exp, inf, log1p
from typing import NamedTuple

from engine.events import Event
from engine.moves import SPOTS
from engine.referee.explanation import Explanation, explained
from engine.referee.hypothesis import Account, Claim, Hypothesis
from engine.referee.observation.model import Factor, Model
from engine.referee.observation.piles import VOUCHED, Faults
from engine.referee.proposals import priors
from engine.referee.proposals.amendments import Amendable, amended_starts
from engine.referee.proposals.dealing import dealing_routes, open_deal
from engine.referee.proposals.entering import entered
from engine.referee.proposals.routes import Errand, Route
from engine.referee.proposals.search import Search
from engine.referee.proposals.turns import Agency, agencies, agency_factors
from engine.referee.scans.scan import Scan
from engine.referee.scans.scanner import Scanner
from engine.referee.sighting import Sighting

WIDTH, DEPTH = 10, 10.0  # the most hypotheses that are kept, and how far behind the best one may be
FAR_BEHIND, LONGEST_BEHIND = 5.0, 5  # one that stays so far behind for so many changes of the piles is dropped


class Branch(NamedTuple):
    """A hypothesis after a scan, and how it came about."""

    child: Hypothesis
    parent: Branch | None = None
    route: Route | None = None
    agency: Agency | None = None
    trailing: int = 0  # for how many scans it has been far behind


@dataclass
class _Expansion:
    """What has been worked out for one edition of a scan. Further looks only change the weights."""

    edition: int
    search: Search
    routes: dict[object, list[Route]] = field(default_factory=dict)
    agencies: dict[tuple[Account, Errand], list[Agency]] = field(default_factory=dict)


class Tracker:
    """The last few scans stay open: each look that comes for one weighs it, and all after it, again."""

    def __init__(self, account: Account, first: Sighting | None, model: Model | None = None) -> None:
        """`first` is a sighting of the table as the account has it. With none, the account is of an earlier time."""
        self.scanner, self.model = Scanner(first), model or Model()
        self._beams = [[Branch(Hypothesis(account, ((),) * len(SPOTS)))]]  # before the open scans, and after each
        self._expansions: dict[Scan, _Expansion] = {}
        self._accounts: dict[Scan, dict[object, Account | None]] = {}
        self._vouched: set[Event] = set()

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """The likeliest comes first."""
        return [branch.child for branch in self._beams[-1]]

    @property
    def lineage(self) -> list[Account]:
        """The likeliest account as it stood before each open scan, newest first."""
        return [branch.child.account for branch in _ancestry(self._beams[-1][0], len(self._beams))][1:]

    def observe(self, sighting: Sighting) -> bool:
        """Whether the hypotheses have changed."""
        self.scanner.take(sighting)
        changed = self._weigh_from(self.scanner.first_dirty())
        while self.scanner.ripe(sighting.t):
            self._close()
        return changed

    def press(self, t: float) -> None:
        self.scanner.press(t)
        self._weigh_from(self.scanner.first_dirty())

    def impose(self, account: Account, shown: Set[Claim], spots: Collection[int], events: Collection[Event]) -> None:
        """A person's word, given while these claims were on show. However `spots` look now, they look so by a fault."""
        ancestry, scans = _ancestry(self._beams[-1][0], len(self._beams))[::-1], self.scanner.open
        # The scans that have not had their say in what was on show stay open, unless the word is about them.
        spoken = next((n for n, branch in enumerate(ancestry) if branch.child.account.claims >= shown), len(scans))
        settled = max([spoken, *(n + 1 for n, scan in enumerate(scans) if scan.after.keys() & spots)])
        faults = list(ancestry[settled].child.faults)
        for spot in spots:
            if looks := self.scanner.latest[spot]:
                faults[spot] = tuple((fault, VOUCHED) for fault, _ in looks.faults(account.piles[spot], (), self.model))
        for _ in range(settled):
            self._forget_oldest()
        self._vouched.update(events)
        self._beams = [[Branch(Hypothesis(account, tuple(faults)))]]
        self._weigh_from(0)

    def explanations(self) -> tuple[Explanation, ...]:
        """The best stories of the last scan in which a pile was touched, whether they were kept or not."""
        scans = self.scanner.open
        number = max((n for n, scan in enumerate(scans) if scan.after), default=None)
        if number is None:
            return ()
        scan, parent = scans[number], _ancestry(self._beams[-1][0], len(self._beams))[len(scans) - number]
        expansion, account = self._expansion(scan), parent.child.account
        ranked = sorted(self._candidates([parent], scan, expansion, depth=3 * DEPTH))
        stories = (
            (cost - parent.child.cost, expansion.search.misfit(route, known), route, made)
            for cost, _, _, route, agency, known in ranked
            if (made := self._account(account, route, agency, scan))
        )
        return explained(account, stories)

    def rank(self, account: Account, scan: Scan) -> float:
        """A cost to add. Fitting overrides it, to hold the tracker to what really happened."""
        return 0.0

    def learn(self, factors: Sequence[Factor], account: Account, scan: Scan) -> None:
        """From what was seen in a scan, as the likeliest account explains it."""
        self.model.learn(factors)

    def _weigh_from(self, first: int) -> bool:
        scans = self.scanner.open[first:]
        del self._beams[first + 1 :]
        for scan in scans:
            self._beams.append(self._advance(self._beams[-1], scan))
        return bool(scans)

    def _advance(self, beam: Sequence[Branch], scan: Scan) -> list[Branch]:
        expansion = self._expansion(scan)
        merged: dict[object, Branch] = {}
        least = inf
        for cost, _, parent, route, agency, known in sorted(self._candidates(beam, scan, expansion)):
            if cost > least + DEPTH or len(merged) >= WIDTH:
                break
            if (account := self._account(parent.child.account, route, agency, scan)) is None:
                continue
            cost += self.rank(account, scan)
            least, outcome = min(least, cost), account.outcome
            trailing = parent.trailing + bool(scan.after) if cost > least + FAR_BEHIND else 0
            if trailing > LONGEST_BEHIND:
                continue
            child = Hypothesis(account, self._faults(parent.child, route, known, scan), cost)
            branch = Branch(child, parent, route, agency, trailing)
            merged[outcome] = _merged(merged[outcome], branch) if outcome in merged else branch
        return sorted(merged.values(), key=lambda branch: branch.child.cost) or [
            Branch(each.child, each) for each in beam
        ]

    def _candidates(
        self, beam: Sequence[Branch], scan: Scan, expansion: _Expansion, depth: float = 2 * DEPTH
    ) -> Iterator[tuple[float, tuple[int, int, int], Branch, Route, Agency, Faults]]:
        search, least = expansion.search, inf
        for number, parent in enumerate(beam):
            account, known = parent.child.account, _known(parent.child, scan)
            over_a_foul = any(each.foul and each.position == len(account.match.events) - 1 for each in account.undoable)
            for way, route in enumerate(self._routes(account, known, expansion)):
                cost, errand = parent.child.cost + route.cost + search.misfit(route, known), route.errand
                if (account, errand) not in expansion.agencies:
                    expansion.agencies[account, errand] = agencies(account, scan, self.model, errand)
                ignores = over_a_foul and not any(hop.undoes for hop in route.hops)
                for who, agency in enumerate(expansion.agencies[account, errand]):
                    goes_on = agency.player is not None or route.dealt
                    total = cost + agency.cost + priors.OVER_A_FOUL * (ignores and goes_on)
                    least = min(least, total)
                    if total < least + depth or not (route.hops or who):
                        yield total, (number, way, who), parent, route, agency, known

    def _expansion(self, scan: Scan) -> _Expansion:
        if scan not in self._expansions or self._expansions[scan].edition != scan.edition:
            ahead = {spot: looks for spot in scan.after if (looks := self.scanner.ahead(scan, spot))}
            rules = self._beams[0][0].child.account.table.rules
            self._expansions[scan] = _Expansion(scan.edition, Search(scan, ahead, rules, self.model))
        return self._expansions[scan]

    def _routes(self, account: Account, known: Faults, expansion: _Expansion) -> list[Route]:
        """Their piles are only those within the scan's reach, so that accounts which differ elsewhere share them."""
        search, scan = expansion.search, expansion.search.scan
        piles = tuple([pile if spot in search.spots else () for spot, pile in enumerate(account.piles)])
        undoable = [each for each in account.undoable if each.to in search.spots]
        deal = open_deal(account.match)
        key = piles, known, deal, *undoable
        if key not in expansion.routes:
            routes = search.routes([Route(piles)], known, partial(search.moves.after, undoable=undoable))
            if search.is_strained(routes[0]) and (starts := list(amended_starts(search, piles, known))):
                may_amend = Amendable(account.match, self._vouched)
                if starts := [start for start in starts if start.amendment and may_amend(start.amendment)]:
                    routes += search.routes(starts, known, search.moves.after)
            if deal:
                routes += dealing_routes(search, Route(piles), deal, known)
            expansion.routes[key] = routes
        if checked := set(search.spots) - scan.after.keys() - scan.unchecked:
            return [each for each in expansion.routes[key] if all(checked.isdisjoint(hop[:2]) for hop in each.hops)]
        return expansion.routes[key]

    def _account(self, parent: Account, route: Route, agency: Agency, scan: Scan) -> Account | None:
        """Each is made once, so that what has been worked out for it in later scans is found again."""
        made, key = self._accounts.setdefault(scan, {}), (parent, route.hops, route.amendment, agency[1:])
        if key not in made:
            made[key] = entered(parent, route, agency, scan, self._vouched)
        return made[key]

    def _faults(self, parent: Hypothesis, route: Route, known: Faults, scan: Scan) -> tuple[Faults, ...]:
        faults = list(parent.faults)
        for spot, looks in scan.after.items():
            faults[spot] = looks.faults(route.piles[spot], known, self.model) if looks else known
        return tuple(faults)

    def _close(self) -> None:
        """The oldest scan is final, and the model learns this table's ways from it."""
        scan, branch = self.scanner.open[0], _ancestry(self._beams[-1][0], len(self._beams))[-2]
        if branch.parent and branch.route and branch.agency:
            before = branch.parent.child.account
            seen = self._expansions[scan].search.factors(before.piles, branch.route, _known(branch.parent.child, scan))
            of_agency = agency_factors(before, scan, branch.agency, branch.route.errand)
            self.learn([*seen, *of_agency], branch.child.account, scan)
        self._forget_oldest()
        del self._beams[0]

    def _forget_oldest(self) -> None:
        scan = self.scanner.open[0]
        self._expansions.pop(scan, None)
        self._accounts.pop(scan, None)
        self.scanner.close()


def _known(hypothesis: Hypothesis, scan: Scan) -> Faults:
    """At all of a scan's spots together, since a misread card is still misread when its pile has moved."""
    return tuple(fault for spot in scan.after for fault in hypothesis.faults[spot])


def _ancestry(branch: Branch, length: int) -> list[Branch]:
    line = [branch]
    while len(line) < length and (parent := line[-1].parent):
        line.append(parent)
    return line


def _merged(one: Branch, other: Branch) -> Branch:
    """The likelier story stands for both."""
    kept, lost = (one, other) if one.child.cost <= other.child.cost else (other, one)
    cost = kept.child.cost - log1p(exp(kept.child.cost - lost.child.cost))
    return kept._replace(child=Hypothesis(kept.child.account, kept.child.faults, cost))
