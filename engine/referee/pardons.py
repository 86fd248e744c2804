"""Readings that a person has overruled, which the camera must not bring up again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.cards import ACE, KING, Card, Suit
from engine.moves import Spot
from engine.referee.fit import Fit
from engine.referee.sighting import Glimpse, PileView, Sighting
from engine.round import Round


@dataclass(frozen=True)
class _Pardon:
    spot: Spot
    reading: Card  # by rank and colour
    really: Card | None  # None where the person says that there is no such card in the pile


class Pardons:
    def __init__(self) -> None:
        self._pardons: list[_Pardon] = []
        self._unseen_tops: dict[Spot, Card] = {}

    def __bool__(self) -> bool:
        return bool(self._pardons or self._unseen_tops)

    def grant(self, table: Round, views: Mapping[Spot, PileView]) -> None:
        """Accept every way in which these views differ from the table. Other spots keep their pardons."""
        self._pardons = [pardon for pardon in self._pardons if pardon.spot not in views]
        self._unseen_tops = {spot: top for spot, top in self._unseen_tops.items() if spot not in views}
        for spot, view in views.items():
            fit, pile = Fit(view), table.pile(spot)
            shown = fit.pairs(pile)
            top = shown.get(len(pile) - 1)
            top_explained = top is not None and top.whole
            for stray in fit.strays(pile):
                place = len(pile) - 1 if stray.whole else 0
                really = pile[place] if pile and place not in shown else None
                self._pardons.append(_Pardon(spot, stray.kind, really))
                top_explained |= stray.whole and really is not None
            if pile and not top_explained:
                self._unseen_tops[spot] = pile[-1]

    def follow(self, sighting: Sighting, before: Mapping[Spot, PileView]) -> None:
        """A pardon ends when its card is lifted, unless it was a misreading that has moved with its pile."""
        kept = []
        for pardon in self._pardons:
            view = sighting.piles.get(pardon.spot)
            if view is None or _shows(view, pardon.reading):
                kept.append(pardon)
            elif pardon.really and not _shows(view, pardon.really.kind):
                showing = (spot for spot, other in sighting.piles.items() if _shows(other, pardon.reading))
                arrived = (spot for spot in showing if not (spot in before and _shows(before[spot], pardon.reading)))
                kept.append(replace(pardon, spot=next(arrived, pardon.spot)))
        self._pardons = kept

    def fit(self, spot: Spot, view: PileView, table: Round) -> Fit:
        """The view as the person would have it."""
        pardons = {pardon.reading: pardon.really for pardon in self._pardons if pardon.spot is spot}
        mended = (_read_as(seen, pardons[seen.kind]) if seen.kind in pardons else seen for seen in view.glimpses)
        glimpses = tuple(glimpse for glimpse in mended if glimpse)
        top = table.top(spot)
        if top != self._unseen_tops.get(spot) or any(top and g.whole and g.kind == top.kind for g in glimpses):
            self._unseen_tops.pop(spot, None)
        places = view.places if len(glimpses) == len(view.glimpses) else ()
        return Fit(replace(view, glimpses=glimpses, places=places), top_excused=spot in self._unseen_tops)


def _shows(view: PileView, kind: Card) -> bool:
    return any(glimpse.kind == kind for glimpse in view.glimpses)


def _read_as(glimpse: Glimpse, card: Card | None) -> Glimpse | None:
    if card is None:
        return None
    ranks = tuple(float(rank == card.rank) for rank in range(ACE, KING + 1))
    return replace(glimpse, ranks=ranks, red=float(card.red), suits=tuple((s.red == card.red) / 2 for s in Suit))
