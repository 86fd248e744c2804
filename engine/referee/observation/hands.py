"""How likely a hand's halts, and the cards that were read in it, are if it made given moves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby, pairwise
from math import exp, inf, log
from typing import NamedTuple

from engine.moves import SPOT_INDEX, SPOTS
from engine.referee.kinds import CardKind, kind_of
from engine.referee.observation.model import DRAW_KNOTS, Factor, Model
from engine.referee.observation.piles import ANY_KIND
from engine.referee.proposals.routes import VisitKind
from engine.referee.sighting import Reach

SURE_DRAW = 0.9
USUAL_HALT = 0.45  # seconds for one touch, until a seat's own pace is known
FRAME = 0.1  # seconds added to each length, so that one frame more or less weighs little
FLEETING = 0.12  # seconds. So short a halt is a toss or a brush, whose length says nothing
LINGERS = log(1.7)  # in usual lengths for each touch, from which the length says nothing either
EARLY = 0.55  # of a usual halt. A card that shows sooner was the first thing that the hand put down
ANY_SPOT = log(len(SPOTS))
MISREAD_ALIKE = 1.0  # the cost of a card's being misread in the hand just as it is on its pile


class Deeds(NamedTuple):
    """What a hand did, as far as it could show."""

    touches: Sequence[int]  # the spots at which it put down or picked up, in order
    laid: Sequence[tuple[CardKind, int, int]]  # each card from the hand, its spot, and the earlier touches there
    carried: Set[CardKind]  # the cards that it took off piles


def stock_factors(reach: Reach, deed: str, kind: VisitKind, *, draws_first: bool) -> Iterator[Factor]:
    """What a hand did at the stock."""
    yield Factor(deed, min(DRAW_KNOTS, key=lambda name: abs(DRAW_KNOTS[name] - reach.draw)) if reach.draw else "none")
    if kind is not VisitKind.NOTHING and deed != "fetch":
        yield Factor("busy hand", "draws too" if deed == "draw" else "leaves")
    if reach.draw and kind is not VisitKind.NOTHING:
        trips = sum(halt.from_stock for halt in reach.halts)
        if not (draws_first and deed == "draw"):
            yield Factor(f"{deed}, goes on", "to a pile" if trips else "away")
        # Only a dealer has a reason to go back for more.
        again = "fetch, goes on" if kind is VisitKind.TURNS_UP else "draw, goes on"
        yield from [Factor(again, "to a pile")] * (trips - 1)


def stock_cost(reach: Reach, deed: str, kind: VisitKind, model: Model, *, draws_first: bool) -> float:
    """The same as a cost, which runs smoothly from one knot to the next."""
    touch, *rest = stock_factors(reach, deed, kind, draws_first=draws_first)
    for (low, left), (high, right) in pairwise(DRAW_KNOTS.items()):
        if left <= reach.draw <= right:
            share = (reach.draw - left) / (right - left)
            return (1 - share) * model.cost(deed, low) + share * model.cost(deed, high) + model.total(rest)
    return model.total([touch, *rest])


class Handwork:
    """One visit, or none where the piles changed with no hand seen."""

    def __init__(self, reach: Reach | None, usual: float, *, new_seat: bool) -> None:
        """`usual` is how many seconds this seat's hand stays for one touch."""
        self._reach, self._usual = reach, usual + FRAME
        self._missed = [] if reach and reach.lapsed else [Factor("playing hand", "missed")]
        self._seat = ", new seat" if new_seat else ""
        self._halts = (
            [([SPOT_INDEX[s] for s in SPOTS if s in h.spots], h.seconds) for h in reach.halts] if reach else []
        )
        self._timed = {spot for spots, seconds in self._halts if seconds >= FLEETING for spot in spots}
        self.shown = {kind_of(each.reading.kind): each.after for each in reach.shown} if reach else {}

    def factors(self, deeds: Deeds, familiar: Set[CardKind], tops: Mapping[int, CardKind]) -> Iterator[Factor]:
        """`familiar` cards lay within its reach, before or after. `tops` are those that newly read as top cards."""
        if self._reach and self._reach.side is not None:
            yield from [Factor("playing hand", "seen")] * bool(deeds.touches)
            yield from self._of_halts(deeds.touches, busy=bool(deeds.touches) or self._reach.draw >= 0.5)
            yield from self._of_cards(deeds, familiar, tops)
        elif deeds.touches:
            yield from self._missed
            yield from [Factor("missed hand", "goes on")] * (len(deeds.touches) - 1) + [Factor("missed hand", "leaves")]

    def unseen_at(self, spots: Sequence[int]) -> list[Factor]:
        """What the camera must have missed, if a hand did anything at all at these spots."""
        if not (self._reach and self._reach.side is not None):
            return self._missed
        return [Factor("halt", "missed") for spot in spots if self.first_halt(spot) == len(self._halts)]

    def first_halt(self, spot: int | None) -> int:
        return next((number for number, (spots, _) in enumerate(self._halts) if spot in spots), len(self._halts))

    def _of_halts(self, touches: Sequence[int], *, busy: bool) -> Iterator[Factor]:
        spare, wanted = "spare halt, busy" if busy else "spare halt, idle", list(touches)
        halts: dict[int, list[float]] = {}
        for spots, seconds in self._halts:
            there = [spot for spot in touches if spot in spots]
            if there:
                spot = next((spot for spot in wanted if spot in spots), there[-1])
                halts.setdefault(spot, []).append(seconds)
                if spot in wanted:
                    wanted.remove(spot)
            else:
                yield from self._of_spare_halt(spare, seconds, ANY_SPOT)
        for spot in dict.fromkeys(touches):
            count, lengths = touches.count(spot), sorted(halts.get(spot, ()), reverse=True)
            if not lengths or lengths[0] < FLEETING:
                yield Factor("halt", "fleeting" if lengths else "missed", float(count - 1))
            elif (length := log((sum(lengths[:count]) + FRAME * count) / (self._usual * count))) > LINGERS:
                yield Factor("halt", "lingering")
            else:
                yield Factor("halt", "timed")
                yield Factor(("dwell, one touch" if count == 1 else "dwell, more touches") + self._seat, length)
            stays = sum(each == spot for each, _ in groupby(touches))
            yield from [Factor("halt", "missed")] * (stays - max(len(lengths), 1))
            for seconds in lengths[count:]:
                yield from self._of_spare_halt(spare, seconds, 0.0)
        yield Factor(spare, "no more")

    def _of_spare_halt(self, variable: str, seconds: float, where: float) -> Iterator[Factor]:
        yield Factor(variable, "another", where)
        yield Factor("spare halt", "fleeting" if seconds < FLEETING else "timed")
        if seconds >= FLEETING:
            yield Factor("dwell, idle", log((seconds + FRAME) / self._usual))

    def _of_cards(self, deeds: Deeds, familiar: Set[CardKind], tops: Mapping[int, CardKind]) -> Iterator[Factor]:
        unplayed, played = dict(self.shown), {kind for kind, _, _ in deeds.laid}
        for kind, spot, touches_before in deeds.laid:
            after, extra, placed = unplayed.pop(kind, None), 0.0, spot in self._timed
            if after is None and (top := tops.get(spot)) in unplayed and top not in played | deeds.carried:
                after, extra = unplayed.pop(top), MISREAD_ALIKE
            yield Factor("card in hand" if placed else "tossed card", "unread" if after is None else "read", extra)
            if after is not None and placed:
                # Where the hand halted elsewhere first, the card is late whatever it did here.
                # And one that lingers may be sliding two cards apart.
                if self.first_halt(spot) or self._halts[0][1] > exp(LINGERS) * self._usual * deeds.touches.count(spot):
                    continue
                timing = "untimed" if after == inf else "early" if after < EARLY * self._usual else "late"
                yield Factor("later card shows" if touches_before else "first card shows", timing)
        for kind in unplayed:
            if kind in deeds.carried:
                yield Factor("carried card", "another")
            elif kind in familiar:
                yield Factor("unplayed card in hand", "of the table")
            else:
                yield Factor("unplayed card in hand", "strange", ANY_KIND)
        if deeds.carried:
            yield Factor("carried card", "no more")
        yield Factor("unplayed card in hand", "no more")


NO_HAND = Handwork(None, USUAL_HALT, new_seat=True)
