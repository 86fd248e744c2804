"""The ways in which one scan may have changed the piles: a beam search, led by how well each fits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from math import inf
from operator import itemgetter
from typing import NamedTuple

from engine.moves import SPOTS, Move, Play, Shift
from engine.referee.hypothesis import Undoable
from engine.referee.kinds import KINGS, CardKind, Stack, Stacks, card_of, run_above, run_beneath
from engine.referee.observation.hands import Deeds
from engine.referee.observation.model import Factor, Model
from engine.referee.observation.piles import Faults, Looks
from engine.referee.proposals import priors
from engine.referee.scans import Scan
from engine.round import Round, with_item
from engine.rules import Rules

BEAM, MOST_HOPS, MOST_ROUTES = 8, 20, 8
LEAST_SEEN = 2.0  # about what the observations of one more hop cost, however well they fit
# How far behind the best route another may be, and still be kept or taken further. Rivals of a foul are sought harder.
KEPT, PURSUED, AGAINST_A_FOUL = 10.0, 10.0, 8.0
ROUNDABOUT = 3.0  # and further by so many times its misfit, since the way to a better fit may lead through worse
STRAINED, GRAVE = 9.0, 6.0  # the cost of each hop of a route, and that of one fault of the camera
CORNER = 4  # the number of the first corner


class Hop(NamedTuple):
    """Cards go from one place to another. None is a player's hand."""

    source: int | None
    to: int | None
    cards: Stack
    foul: bool = False
    undoes: Undoable | None = None


class Route(NamedTuple):
    piles: Stacks
    hops: tuple[Hop, ...] = ()
    cost: float = 0.0  # of the prior, and of what was seen of the hand
    amendment: Amendment | None = None

    @property
    def fouls(self) -> bool:
        return any(hop.foul for hop in self.hops)

    @property
    def moves(self) -> list[Hop]:
        return [hop for hop in self.hops if not hop.undoes]


class Amendment(NamedTuple):
    """These piles were not what the account took them for. It comes before the hops of its route."""

    how: str  # "misread", "beneath" or "unexplained"
    piles: tuple[tuple[int, Stack], ...]


class Search:
    def __init__(self, scan: Scan, ahead: Mapping[int, Looks], rules: Rules, model: Model) -> None:
        """`ahead` has the first looks since the scan at each of its spots, be they its own or a later one's."""
        self.scan, self.model, self._rules = scan, model, rules
        self.spots = sorted(scan.after.keys() | scan.unchecked)
        self.seen = {
            spot: list(dict.fromkeys(each.kind for reading in looks.readings for each in reading.seen))
            for spot, looks in ahead.items()
        }
        self._visible = frozenset(chain(*self.seen.values()))
        self._tops = {spot: looks.usual.top for spot, looks in ahead.items()}
        self._twins = {spot for spot in scan.after if _has_twin_on_top(scan.before[spot], scan.after[spot])}
        self._hands: dict[object, float] = {}

    def routes(self, starts: Sequence[Route], undoable: Sequence[Undoable], known: Faults) -> list[Route]:
        """The likeliest route to each table that is worth keeping. A start's cost is its prior alone."""
        found: dict[object, tuple[float, Route]] = {}
        levels: dict[int, list[tuple[float, float, Route]]] = defaultdict(list)  # by the number of hops
        familiar = self._visible.union(*(starts[0].piles[spot] for spot in self.spots))

        def offer(piles: Stacks, hops: tuple[Hop, ...], amendment: Amendment | None, prior: float, most: float) -> None:
            if prior + (misfit := self._misfit(piles, hops, known)) > most:
                return
            route = Route(piles, hops, prior + self._hand_cost(hops, familiar), amendment)
            total, key = route.cost + misfit, _outcome(route)
            if key not in found or total < found[key][0]:
                found[key] = total, route
                levels[len(hops)].append((total, prior, route))

        for start in starts:
            offer(start.piles, (), start.amendment, start.cost, inf)
        best = limit = slack = inf
        while levels and (depth := min(levels)) <= MOST_HOPS:
            level = sorted(levels.pop(depth), key=itemgetter(0))[:BEAM]
            if level[0][0] < best:
                best, limit = level[0][0], level[0][0] + AGAINST_A_FOUL * level[0][2].fouls
                slack = PURSUED + ROUNDABOUT * (best - level[0][2].cost)
            for total, prior, route in level:
                if depth and (total > limit + slack or prior + priors.GOES_ON + LEAST_SEEN > limit):
                    continue
                for hops, cost in self._continuations(route, undoable):
                    cost += prior + priors.GOES_ON * (len(hops) - (not depth))
                    if cost < limit + (KEPT if not depth else LEAST_SEEN):
                        offer(_after(route.piles, hops), route.hops + hops, route.amendment, cost, limit + slack)
        ranked = [route for total, route in sorted(found.values(), key=itemgetter(0)) if total < best + KEPT]
        # The rulebook may yet refuse all of these, and it cannot refuse the first start.
        return list(dict.fromkeys([*ranked[:MOST_ROUTES], found[_outcome(starts[0])][1]]))

    def misfit(self, route: Route, known: Faults) -> float:
        """The cost of the looks after the scan."""
        return self._misfit(route.piles, route.hops, known)

    def is_strained(self, route: Route) -> bool:
        """Whether a route needs something so unlikely that a mistake in the past could rival it."""
        looks = ((route.piles[spot], looks.usual) for spot, looks in self.scan.after.items() if looks)
        faults = (factor for pile, reading in looks for factor in reading.factors(pile, self.model))
        grave = any(self.model.total([factor]) > GRAVE for factor in faults)
        return route.fouls or grave or route.cost > STRAINED * max(len(route.hops), 1)

    def factors(self, start: Stacks, route: Route, known: Faults) -> Iterator[Factor]:
        """Everything that was seen, as this route explains it. A fault that has shown before is no news."""
        yield from self._hand_factors(route.hops, self._visible.union(*(start[spot] for spot in self.spots)))
        for spot, looks in self.scan.after.items():
            if looks and looks.steady:
                factors = looks.usual.factors(route.piles[spot], self.model)
                yield from (factor for factor in factors if factor.subject not in dict(known))
                if start[spot] and all(spot not in (hop.source, hop.to) for hop in route.hops):
                    yield Factor("top suit", "other" if spot in self._twins else "same")

    def _misfit(self, piles: Stacks, hops: Sequence[Hop], known: Faults) -> float:
        cost = 0.0
        for spot, looks in self.scan.after.items():
            cost += looks.cost(piles[spot], known, self.model)
        for spot in self._twins:
            brought = any(hop.to == spot and hop.cards[-1] == self._tops[spot] for hop in hops)
            uncovered = any(hop.source == spot for hop in hops)
            if not (brought or uncovered):  # and if a hand showed that card, it was misread there too
                cost += self.model.cost("top suit", "other") * (1 + (self._tops[spot] in self.scan.hand.shown))
        return cost

    def _hand_cost(self, hops: tuple[Hop, ...], familiar: frozenset[CardKind]) -> float:
        key = hops, familiar
        if key not in self._hands:
            self._hands[key] = self.model.total(self._hand_factors(hops, familiar))
        return self._hands[key]

    def _hand_factors(self, hops: Sequence[Hop], familiar: frozenset[CardKind]) -> Iterator[Factor]:
        if self.scan.unwatched:
            return iter(())
        touches, laid, carried = [], [], set[CardKind]()
        for source, to, cards, _, _ in hops:
            if source is None:
                assert to is not None
                laid.append((cards[0], to, touches.count(to)))
            else:
                carried.update(cards)
            touches += [spot for spot in (source, to) if spot is not None]
        return self.scan.hand.factors(Deeds(touches, laid, carried), familiar, self._tops)

    def _continuations(self, route: Route, undoable: Sequence[Undoable]) -> Iterator[tuple[tuple[Hop, ...], float]]:
        piles, may_foul = route.piles, not route.fouls
        if not (route.moves or route.amendment):
            yield from self._take_backs(route, undoable)
        wrong_cards = {(each.to, each.cards) for each in undoable if each.foul and each.source is None}
        wrong_cards |= {(hop.to, piles[hop.to]) for hop in route.hops if hop.foul and hop.to is not None}
        for to in self.spots:
            for cards, cost in self._plays(piles, to, may_foul=may_foul):
                yield tuple(Hop(None, to, (card,), cost == priors.WRONG_CARD) for card in cards), cost
            for source in self.spots:
                if source != to and piles[source] and (to in self.scan.after or source in self.scan.after):
                    if (source, piles[source]) not in wrong_cards:  # moving one of these is mending it
                        yield from self._shifts(piles, source, to, may_foul=may_foul)

    def _take_backs(self, route: Route, undoable: Sequence[Undoable]) -> Iterator[tuple[tuple[Hop, ...], float]]:
        done = [hop.undoes.position for hop in route.hops if hop.undoes]
        for move in undoable:
            on_top = route.piles[move.to][-len(move.cards) :] == move.cards
            in_reach = move.to in self.spots and (move.source is None or move.source in self.spots)
            if on_top and in_reach and all(move.position < position for position in done):
                hop = Hop(move.to, move.source, move.cards, undoes=move)
                yield (hop,), priors.MENDS if move.foul else priors.TAKES_BACK

    def _plays(self, piles: Stacks, to: int, *, may_foul: bool) -> Iterator[tuple[Stack, float]]:
        """One card, or a whole run up to one that shows, since nothing speaks for the cards on the way."""
        pile, shown = piles[to], self.scan.hand.shown
        if to not in self.scan.after and not shown:
            return
        new = [kind for kind in self.seen.get(to, ()) if self._count(to, kind) > pile.count(kind)]
        if pile:
            firsts, cost = run_above(pile[-1]), priors.CARD_ON_PILE
        elif to >= CORNER:
            firsts, cost = KINGS, priors.KING_IN_CORNER
        else:
            # Any card may fill a gap, so only those are tried for which something speaks.
            arrived = [kind for spot, kinds in self.seen.items() for kind in kinds if kind not in piles[spot]]
            beneath = [*arrived, *(piles[spot][0] for spot in self.spots if piles[spot])]
            firsts = tuple(dict.fromkeys([*shown, *arrived, *(under for k in beneath for under in run_beneath(k))]))
            cost = priors.CARD_IN_GAP
        for first in firsts:
            yield (first,), cost
            run = (first, *run_above(first, 12))
            for length in (run.index(kind) + 1 for kind in new if kind in run[1:]):
                yield run[:length], cost + priors.CARD_ON_PILE * (length - 1)
        if may_foul and (pile or to >= CORNER):
            for kind in dict.fromkeys([*new, *(shown if to not in self.seen else ())]):
                if kind not in firsts:
                    yield (kind,), priors.WRONG_CARD

    def _count(self, spot: int, kind: CardKind) -> int:
        """How many of a kind that shows there may be."""
        if not (looks := self.scan.after.get(spot)):
            return 1
        covers_twin = self.scan.hand.shown.keys() & {kind} and kind == looks.usual.top
        return 2 if spot in self._twins or covers_twin else max([s.kind for s in looks.usual.seen].count(kind), 1)

    def _tucks(
        self, pile: Stack, source: int, to: int, top: CardKind | None
    ) -> Iterator[tuple[tuple[Hop, ...], float]]:
        """Cards are laid and a pile is moved onto them, perhaps to and fro. No half of that fits what is seen."""
        hops: tuple[Hop, ...] = ()
        cost = 0.0
        while run := _run_under(pile[0], top, to):
            first = priors.CARD_ON_PILE if top else priors.KING_IN_CORNER if to >= CORNER else priors.CARD_IN_GAP
            hops += (*(Hop(None, to, (card,)) for card in run), Hop(source, to, pile))
            cost += first + priors.CARD_ON_PILE * (len(run) - 1) + priors.PILE_ON_PILE
            yield hops, cost
            pile, source, to = run + pile, to, source
            if top or max(source, to) >= CORNER or self._visible.isdisjoint(run_beneath(pile[0])):
                return

    def _shifts(
        self, piles: Stacks, source: int, to: int, *, may_foul: bool
    ) -> Iterator[tuple[tuple[Hop, ...], float]]:
        pile, top = piles[source], piles[to][-1] if piles[to] else None
        yield from self._tucks(pile, source, to, top)
        for place, lowest in enumerate(pile):
            fits = top is not None and (lowest,) == run_above(top)
            if place and not (fits or pile[place - 1] in self.seen.get(source, ())[-1:]):
                continue
            if _is_legal(self._rules, source, to, lowest, top, whole=not place):
                yield (Hop(source, to, pile[place:]),), priors.PART_ON_PILE if place else priors.PILE_ON_PILE
            elif may_foul:
                tempting = fits if place else top is None or 0 <= top // 2 - lowest // 2 <= 2
                yield (Hop(source, to, pile[place:], True),), priors.TEMPTING_PILE if tempting else priors.WRONG_PILE


def move_of(hop: Hop, table: Round) -> Move:
    assert hop.to is not None
    if hop.source is None:
        return Play(card_of(hop.cards[0]), SPOTS[hop.to])
    pile = table.piles[hop.source]
    return Shift(SPOTS[hop.source], SPOTS[hop.to], pile[-len(hop.cards)] if len(hop.cards) < len(pile) else None)


@cache
def _is_legal(rules: Rules, source: int, to: int, lowest: CardKind, top: CardKind | None, *, whole: bool) -> bool:
    """The rulebook's own word, on a table with nothing else on it."""
    left = () if whole else (card_of(lowest - 2 if lowest in KINGS else lowest + 2),)
    piles = with_item(((),) * len(SPOTS), source, (*left, card_of(lowest)))
    table = Round(("", ""), rules, piles, (1, 1), 0, 0)
    table = replace(table, piles=with_item(piles, to, () if top is None else (card_of(top),)))
    return table.reason(Shift(SPOTS[source], SPOTS[to], card_of(lowest))) is None


@cache
def _run_under(bottom: CardKind, top: CardKind | None, to: int) -> Stack:
    """The fewest cards from the hand that would let a pile with this bottom card follow them to a spot."""
    run = run_beneath(bottom, 12 if top or to >= CORNER else 1)
    if top is None:
        return run
    return run[run.index(top) + 1 :] if top in run else ()


def _after(piles: Stacks, hops: Sequence[Hop]) -> Stacks:
    changed = list(piles)
    for source, to, cards, _, _ in hops:
        if source is not None:
            changed[source] = changed[source][: -len(cards)]
        if to is not None:
            changed[to] += cards
    return tuple(changed)


def _outcome(route: Route) -> object:
    undone = [hop.undoes.position for hop in route.hops if hop.undoes and hop.undoes.foul]
    return route.piles, route.fouls, route.amendment, *undone


def _has_twin_on_top(before: Looks, after: Looks) -> bool:
    """Whether the top card has become the other suit of its rank and colour."""
    if not (before and after and before.usual.top and before.usual.top == after.usual.top):
        return False
    old, new = (looks.usual.glimpses[-1].card for looks in (before, after))
    return old.kind == new.kind and not old.could_be(new)
