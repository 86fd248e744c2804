"""What each spot has shown in several looks in a row. One look alone can be a misreading."""

from __future__ import annotations

from collections.abc import Iterable, Set

from engine.cards import Card
from engine.moves import SPOTS, Spot
from engine.referee.fit import PUZZLING, Fit
from engine.round import Pile

STREAK = 2  # looks


class Streaks:
    def __init__(self) -> None:
        self._readings: dict[Spot, tuple[list[Card], int]] = {}  # the latest, and how often it was repeated
        self._agreement = dict.fromkeys(SPOTS, 0)  # looks that agreed or, below zero, that puzzled
        self._puzzle: dict[Spot, Fit] = {}  # the last look that did
        self._contested: dict[Spot, Pile] = {}  # the known pile, which several looks in a row have spoken against
        self._meanwhile: dict[Spot, Fit] = {}  # as a pile lay, unexplained, when another hand came to it
        self._unread = dict.fromkeys(SPOTS, 0)  # looks that made nothing of what lay there, since it was last plain
        self._covered_unread: set[Spot] = set()  # so when another hand came

    @property
    def steady(self) -> set[Spot]:
        """The spots whose reading has been borne out by further looks."""
        return {spot for spot, (_, repeats) in self._readings.items() if repeats >= STREAK}

    @property
    def contested(self) -> Set[Spot]:
        """The spots that have puzzled for several looks, so that one look that agrees is likelier a misreading."""
        return self._contested.keys()

    def changed_twice(self, spot: Spot, pile: Pile) -> bool:
        """Whether the spot may have been neither as it is known, nor this pile, when the last hand came."""
        meanwhile = self._meanwhile.get(spot)
        return spot in self._covered_unread or (meanwhile is not None and meanwhile.misfit(pile) >= PUZZLING)

    def left_out(self, spot: Spot, pile: Pile) -> bool:
        """Whether a card showed there before the last hand came, and is not in this pile."""
        return spot in self._meanwhile and bool(self._meanwhile[spot].strays(pile))

    def note_hands(self, spots: Iterable[Spot]) -> None:
        for spot in spots:
            if spot in self._contested:
                self._meanwhile.setdefault(spot, self._puzzle[spot])
            if self._unread[spot] > STREAK:
                self._covered_unread.add(spot)

    def note_reading(self, spot: Spot, fit: Fit) -> None:
        reading, (last, repeats) = [glimpse.kind for glimpse in fit.view.glimpses], self._readings.get(spot, (None, 0))
        self._readings[spot] = reading, repeats + 1 if reading == last else 0
        self._unread[spot] += fit.view.unreadable and not fit.view.handled

    def note_agreement(self, spot: Spot, fit: Fit, pile: Pile) -> None:
        """Once that look has been judged, and the pile is as the referee now knows it."""
        if fit.agrees(pile) and not fit.view.unreadable:
            self._agreement[spot] = max(self._agreement[spot], 0) + 1
        elif not fit.view.handled and fit.misfit(pile) >= PUZZLING:
            self._agreement[spot], self._puzzle[spot] = min(self._agreement[spot], 0) - 1, fit
        if self._agreement[spot] <= -STREAK:
            self._contested[spot] = pile
        elif self._agreement[spot] >= STREAK or self._contested.get(spot) != pile:
            self._contested.pop(spot, None)
        if self._agreement[spot] >= STREAK:
            self._meanwhile.pop(spot, None)
        if self._agreement[spot] >= STREAK and not fit.view.unreadable:
            self._unread[spot] = 0
            self._covered_unread.discard(spot)
