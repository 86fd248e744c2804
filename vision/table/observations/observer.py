"""What to tell the referee: how the piles look, and whose hands changed them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import inf

from engine.referee import Sighting
from vision.table.observations.visits import Visits
from vision.table.piles.pile_watcher import FALSIFYING, Look, PileWatcher
from vision.table.stacks import SURE, Touch

# Seconds between sightings when there is no news, since the referee has no clock of its own.
HEARTBEAT, AFTER_A_PLAY = 0.35, 0.15
FOUL_DUE = 1.6  # seconds for which the second holds
GAP, LAPSE = 1.2, 0.28  # seconds without a frame: in which a card could be played, and in which a hand could be missed


class Observer:
    def __init__(self, first_number: int = 0) -> None:
        self.numbers = count(first_number)  # of visits and readings, which must never repeat
        self._sighted_at = self._played_at = -inf
        self.restart()

    def restart(self) -> None:
        """For another layout, whose millimetres are not the same."""
        self.visits, self.after_gap = Visits(self.numbers), True
        self._last_touch: Touch | None = None
        self._lapse = 0.0

    def note_frame(self, t: float, unwatched: float) -> None:
        self.after_gap |= unwatched > GAP
        if unwatched > LAPSE:
            self.visits.lapse_ended, self._lapse = t, max(self._lapse, round(min(unwatched, GAP), 3))

    def sight(self, piles: PileWatcher, looks: Sequence[Look], touches: Sequence[Touch], t: float) -> Sighting | None:
        visits, stock, unread = self.visits, piles.cards.stock, piles.unread
        for look in looks if not self.after_gap else ():
            # Cards do not leave by themselves, so first make sure that the camera is still looking at them.
            piles.shaken |= not (visits.note_look(look, t) or look.gained is not None)
        draws = [touch for touch in touches if touch.stack is stock.stack]
        if draws:
            self._last_touch = draws[-1]
        elif (last := self._last_touch) and stock.stack not in (None, last.stack):
            draws, self._last_touch = [replace(last, chance=0.0, final=True)], None  # it was the whole stock that left
        for touch in draws:
            visits.note_touch(touch, stock.place)
            stock.confirmed |= touch.chance >= SURE
        news = piles.looked or any(touch.final for touch in draws)
        beat = AFTER_A_PLAY if t - self._played_at < FOUL_DUE else HEARTBEAT
        if piles.shaken or not (news or visits.has_news(unread, t) or t - self._sighted_at >= beat):
            return None
        # Spots without a single card say nothing of a game: the camera, or the host, may have put them elsewhere.
        views = {spot: view for spot, view in piles.views.items() if spot not in unread and piles.cards.occupied}
        reaches = visits.report(piles.cards.up, unread, t)
        sighting = Sighting(t, views, reaches, self.after_gap, bool(piles.faults & FALSIFYING), lapse=self._lapse)
        # What a long visit did can be judged only now, so its first piles need new looks beside its last ones.
        if touched := [spot for reach in reaches if reach.left for spot in reach.stops]:
            piles.schedule.begin_again(touched, t)
            self._played_at = t
        self._sighted_at, self.after_gap, self._lapse = t, False, 0.0
        return sighting
