"""Readings that a person has overruled, which the camera must not bring up again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.cards import Card
from engine.moves import Spot
from engine.referee.fit import Fit
from engine.referee.sighting import PileView, Sighting
from engine.round import Round


@dataclass(frozen=True)
class _Pardon:
    spot: Spot
    reading: Card  # by rank and colour
    misread: bool  # it is a card of the pile read wrongly, so it moves with the pile


class Pardons:
    def __init__(self) -> None:
        self._pardons: list[_Pardon] = []
        self._unseen_tops: dict[Spot, Card] = {}

    def __bool__(self) -> bool:
        return bool(self._pardons or self._unseen_tops)

    def grant(self, table: Round, views: Mapping[Spot, PileView]) -> None:
        """Accept every way in which these views differ from the table."""
        self._pardons, self._unseen_tops = [], {}
        for spot, view in views.items():
            fit, pile = Fit(view), table.pile(spot)
            shown = fit.pairs(pile)
            self._pardons += [_Pardon(spot, stray.kind, len(shown) < len(pile)) for stray in fit.strays(pile)]
            top = shown.get(len(pile) - 1)
            if pile and not (top and top.whole):
                self._unseen_tops[spot] = pile[-1]

    def follow(self, sighting: Sighting, before: Mapping[Spot, PileView]) -> None:
        """A pardon ends when its card is lifted, unless the card turns up on another spot."""
        kept = []
        for pardon in self._pardons:
            view = sighting.piles.get(pardon.spot)
            if view is None or view.handled or _shows(view, pardon.reading):
                kept.append(pardon)
            elif pardon.misread:
                arrived = (
                    spot
                    for spot, other in sighting.piles.items()
                    if _shows(other, pardon.reading) and not (spot in before and _shows(before[spot], pardon.reading))
                )
                if (spot := next(arrived, None)) is not None:
                    kept.append(replace(pardon, spot=spot))
        self._pardons = kept

    def fit(self, spot: Spot, view: PileView, table: Round) -> Fit:
        pardoned = {pardon.reading for pardon in self._pardons if pardon.spot is spot}
        kept = tuple(glimpse for glimpse in view.glimpses if glimpse.kind not in pardoned)
        top_pardoned = any(glimpse.whole and glimpse.kind in pardoned for glimpse in view.glimpses)
        if self._unseen_tops.get(spot) != table.top(spot) or any(glimpse.whole for glimpse in kept):
            self._unseen_tops.pop(spot, None)
        return Fit(replace(view, glimpses=kept), top_excused=top_pardoned or spot in self._unseen_tops)


def _shows(view: PileView, kind: Card) -> bool:
    return any(glimpse.kind == kind for glimpse in view.glimpses)
