"""Frames in, sightings out. Each frame passes through the stages once, in order."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import count
from math import inf

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from engine.referee import Sighting
from vision.frames import Frame, Thinning
from vision.hands import GripReader, HandFinder
from vision.quality import PictureFault, QualityMonitor
from vision.reader import CardReader, Index
from vision.table import advice
from vision.table.bands import BandFilter
from vision.table.geometry import Points, mapped, transformed
from vision.table.miniature import USUAL_PX_PER_MM, polygons_of, size_of, union
from vision.table.observations.observer import Observer
from vision.table.observations.reach_log import ReachLog
from vision.table.occlusion.detector import Occlusion, OcclusionDetector
from vision.table.occlusion.hand_tracker import HandTracker
from vision.table.piles.card_map import CardMap
from vision.table.piles.cards import outline
from vision.table.piles.surface import Surface
from vision.table.piles.table_reader import PileSnapshot
from vision.table.registration import Registration, View
from vision.table.table_search import TableSearch

GAP = 1.2  # seconds without a frame, in which a card could be played
ADVISES = 1.0  # seconds between words on piles that are hidden, and so are not looked at
BLIND = 3.5  # seconds with next to no pile in view, after which it says so


@dataclass(frozen=True)
class TableStatus:
    found: bool = False  # the layout
    hidden: frozenset[Spot] = frozenset()
    advice: tuple[str, ...] = ()
    arm: bool = False
    lost: bool = False  # it cannot follow a game now, and the advice says why


@dataclass
class _Stages:
    """All that is kept of one camera's frames."""

    registration: Registration
    occlusion: OcclusionDetector
    view: View
    hands: HandTracker = field(default_factory=HandTracker)
    quality: QualityMonitor = field(default_factory=QualityMonitor)
    bands: BandFilter | None = None  # only while there are any
    observer: Observer | None = None


class TableWatcher:
    def __init__(self, reader: CardReader) -> None:
        self.status = TableStatus()
        self._reader, self._finder, self._grips = reader, HandFinder(), GripReader()
        self._search, self._thinning = TableSearch(reader), Thinning()
        self._stages: _Stages | None = None
        self._numbers = count()  # of visits and readings, which must never repeat
        self._followed_at = self._advised_at = -inf
        self._advice: tuple[str, ...] = ()  # on the piles, as of the last look

    def watch(self, frame: Frame) -> Sighting | None:
        """Most frames give None."""
        if not self._thinning.takes(frame.t):
            return None
        stages = self._stages
        if stages is None or stages.view.pixels.shape != frame.pixels.shape or frame.t < stages.view.t:
            stages = self._stages = self._start(frame)
        after_gap = frame.t - stages.view.t > GAP
        people = stages.occlusion.occlusion.people
        view = as_lit = stages.registration.advance(frame, people, banded=stages.bands is not None)
        if stages.bands:
            view = replace(view, picture=stages.bands.advance(view.picture, people))
        stages.view = view
        occlusion, observer = stages.occlusion.advance(view), stages.observer
        stages.hands.advance(view, occlusion, observer.cards.areas.px_per_mm if observer else USUAL_PX_PER_MM)
        if view.shift is not None:
            stages.quality.note_shift()
        faults = stages.quality.advance(view.t, as_lit.picture, cv2.bitwise_not(occlusion.people))
        stages.bands = (stages.bands or BandFilter()) if PictureFault.BANDS in faults else None
        if observer:
            observer.advance(view, occlusion, stages.hands.tracks, faults)
        colourless = PictureFault.NO_COLOUR in faults
        cards = self._search.advance(view, occlusion, observer, lost=self.status.lost, colourless=colourless)
        if cards is None:
            observer = None
        elif observer is None or cards is not observer.cards:
            observer = Observer(
                cards, self._reader, self._grips, observer.reaches if observer else ReachLog(self._numbers), view.t
            )
            observer.advance(view, occlusion, (), faults)
        stages.observer, sighting = observer, None
        if observer:
            observer.after_gap |= after_gap
            sighting = observer.sight(view, occlusion, stages.quality)
        self.status = self._status(stages, faults)
        return sighting

    def look_again(self, spots: Set[Spot]) -> None:
        """Read these piles afresh as soon as they are in view, with no regard to what was read there before."""
        if self._stages and self._stages.observer:
            self._stages.observer.look_again(spots)

    def place(self, centre: tuple[float, float], north: tuple[float, float]) -> None:
        """Lay the spots out by hand: the pixel at the centre of the stock, and that at the centre of the north card."""
        self._search.place(complex(*centre), complex(*north))

    @property
    def view(self) -> View | None:
        """The last frame that was watched."""
        return self._stages.view if self._stages else None

    @property
    def occlusion(self) -> Occlusion | None:
        return self._stages.occlusion.occlusion if self._stages else None

    @property
    def cards(self) -> CardMap | None:
        return self._stages.observer.cards if self._stages and self._stages.observer else None

    def snapshot(self, spot: Spot) -> PileSnapshot | None:
        return self._stages.observer.snapshots.get(spot) if self._stages and self._stages.observer else None

    # What follows is in pixels of the last frame.

    def fingertips(self) -> list[complex]:
        if (stages := self._stages) is None:
            return []
        seen = [track.hand.fingers for track in stages.hands.tracks if track.seen_at == stages.view.t]
        return list(transformed(stages.view.to_frame, np.array(seen, complex)).tolist())

    def hidden_regions(self) -> list[Points]:
        """The polygons in which no card would be read now."""
        if (stages := self._stages) is None:
            return []
        piles = [self.cards.areas.piles[spot] for spot in self.status.hidden] if self.cards else []
        mask = union([stages.occlusion.occlusion.people, *piles])
        return [transformed(stages.view.to_frame, polygon) for polygon in polygons_of(mask)]

    def outlines(self) -> Mapping[Spot | None, Points]:
        """The four corners of each spot's first card, and of the stock."""
        if (cards := self.cards) is None:
            return {}
        corners: dict[Spot | None, list[complex]] = {spot: cards.areas.corners(spot) for spot in SPOTS}
        corners[None] = outline(cards.stock.place, cards.layout.outward(Spot.N))
        return {spot: cards.projection.to_frame(np.array(each)) for spot, each in corners.items()}

    def indices(self, spot: Spot) -> list[Index]:
        """Those last read on a spot, bottom card first."""
        return mapped(self.cards.projection.to_frame, self.cards.indices(spot)) if self.cards else []

    def _start(self, frame: Frame) -> _Stages:
        self._search.restart()
        self._followed_at = frame.t
        registration = Registration(frame)
        view = registration.advance(frame, np.zeros(size_of(frame.pixels)[::-1], np.uint8))
        return _Stages(registration, OcclusionDetector(self._finder, view), view)

    def _status(self, stages: _Stages, faults: frozenset[PictureFault]) -> TableStatus:
        view, observer, named = stages.view, stages.observer, advice.of_picture(faults)
        if observer is None:
            return TableStatus(advice=named or self._search.advice, lost=True)
        if observer.looked or (observer.hidden and view.t - self._advised_at >= ADVISES):
            self._advised_at = view.t
            surface = Surface(view.picture, stages.occlusion.occlusion, observer.cards.areas)
            self._advice = tuple(advice.with_layout(observer, surface))
        occupied = observer.cards.occupied
        if len(occupied - observer.hidden) >= 2 or observer.reaches.in_hand(view.t):
            self._followed_at = view.t
        said = named if PictureFault.DARK in faults else named + self._advice
        if lost := view.t - self._followed_at > BLIND:
            said = named or ((advice.COVERED,) if len(occupied) >= 2 else (advice.LOST, *said))
        return TableStatus(True, observer.hidden, said, bool(observer.reaches), lost)
