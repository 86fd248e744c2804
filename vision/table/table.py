"""A table whose layout is known: which piles are hidden, which need reading, and what to tell the referee."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from math import inf

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from engine.referee import PileView, Sighting
from vision.frames import Frame, Pixels
from vision.hands import GripReader
from vision.table import advice
from vision.table.keepsake import Keepsake
from vision.table.looks import Looks
from vision.table.miniature import grown
from vision.table.piles import places_along
from vision.table.reaches import Reaches
from vision.table.spread import Spread
from vision.table.stirring import Stirring
from vision.table.surface import Surface
from vision.table.tracks import Scene

HEARTBEAT = 0.5  # seconds between sightings when there is no news, since the referee has no clock of its own
UPHEAVAL = 6  # piles that change at once, which puts the layout itself in doubt


class Table:
    def __init__(self, spread: Spread, stirring: Stirring, t: float, reaches: Reaches) -> None:
        self.spread, self.reaches = spread, reaches
        self.hidden: frozenset[Spot] = frozenset()
        self.advice: tuple[str, ...] = ()
        self.after_gap = True
        self.looked = False  # in the last frame
        self._looks = Looks(t)
        self._looks.changed(SPOTS)
        self._changed = stirring.nothing  # mask of what has been put down or taken away, and not read yet
        self._covered = spread.areas.under(stirring.blobs.unsettled)
        self._views: dict[Spot, PileView] = {}
        self._sighted_at = -inf

    @property
    def in_doubt(self) -> bool:
        occupied = self.spread.occupied
        return len(self._looks.stale) >= UPHEAVAL or len(occupied) < 3 or occupied <= self._looks.stale

    @property
    def cleared(self) -> bool:
        """Whether the cards have gone, which is more than having become hard to read."""
        return not self.hidden and sum(map(bool, self.spread.piles.values())) < 2

    def note_change(self, frame: Frame, stirring: Stirring, grips: GripReader) -> None:
        t, areas, blobs = frame.t, self.spread.areas, stirring.blobs
        then = stirring.backdrop.picture
        back = np.array(cv2.mean(then, areas.back)[:3])
        grip = partial(grips.read, pixels=frame.pixels, then=then, px_per_mm=areas.px_per_mm, back=back)
        self.reaches.advance(t, stirring.hands, Scene(blobs, areas, grip, partial(self.spread.glance, frame.pixels)))
        self._covered = areas.under(blobs.unsettled) | areas.under(stirring.moving, least=25)
        if cv2.countNonZero(blobs.settled):
            self._changed = cv2.bitwise_or(self._changed, blobs.settled)
            self._looks.changed(areas.under(blobs.settled, least=12))
        self._looks.changed(self.reaches.in_hand(t))

    def sight(self, frame: Frame, stirring: Stirring, keepsake: Keepsake) -> Sighting | None:
        if not cv2.countNonZero(stirring.moving):
            self._covered = self.spread.areas.under(stirring.blobs.unsettled)
        self.hidden = frozenset(self._covered | self.reaches.in_hand(frame.t))
        self.looked = self._look(frame, stirring, keepsake)
        if not (self.looked or self.reaches.any_ended or frame.t - self._sighted_at >= HEARTBEAT):
            return None
        handled = self.reaches.handled
        for spot, view in self._views.items():
            if view.handled != (spot in handled):
                self._views[spot] = replace(view, handled=spot in handled)
        views = {spot: view for spot, view in self._views.items() if spot not in self.hidden}
        sighting = Sighting(frame.t, views, self.reaches.report(), self.after_gap)
        # What a long visit did can be judged only now, so its first piles need new looks beside its last ones.
        self._looks.begin_again((spot for reach in sighting.reaches if reach.left for spot in reach.stops), frame.t)
        self._sighted_at, self.after_gap = frame.t, False
        return sighting

    def _look(self, frame: Frame, stirring: Stirring, keepsake: Keepsake) -> bool:
        afresh, again = self._looks.due(frame.t, self.hidden)
        if not (afresh or again):
            return False
        spread = self.spread
        clear = cv2.bitwise_not(grown(stirring.blobs.unsettled, 2))

        def region(spots: set[Spot], changed: Pixels) -> Pixels:
            return cv2.bitwise_and(spread.region(spots, changed), clear)

        if afresh:
            before = region(afresh, stirring.nothing)
            spread.read_afresh(frame.pixels, afresh, region(afresh, self._changed))
            keepsake.keep(frame.pixels, cv2.bitwise_or(before, region(afresh, stirring.nothing)))
            if not self._looks.stale:
                self._changed = stirring.nothing
        if again:
            searched = {spot for spot, search in again.items() if search}
            spread.read_again(
                frame.pixels, again, self._with_room(region(searched, stirring.nothing), clear) if searched else None
            )
        surface = Surface(stirring.backdrop.picture, spread.areas)
        for spot in afresh | again.keys():
            self._views[spot] = self._view_of(spot, surface)
        unreadable = [spot for spot, view in self._views.items() if view.unreadable]
        self.advice = advice.with_layout(stirring.picture, spread, surface, unreadable)
        return True

    def _view_of(self, spot: Spot, surface: Surface) -> PileView:
        pile = self.spread.piles[spot]
        return PileView(
            tuple(card.glimpse for card in pile),
            bare=spot not in self.spread.occupied and surface.is_bare(spot),
            places=places_along(pile, self.spread.layout.px_per_mm),
            flush=surface.is_flush(spot, pile),
        )

    def _with_room(self, region: Pixels, clear: Pixels) -> Pixels:
        """A missed card may stick out beyond those that were read."""
        return cv2.bitwise_and(grown(region, self.spread.areas.px(20)), clear)
