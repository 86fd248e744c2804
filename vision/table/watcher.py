"""Frames in, sightings out. Each frame passes through the stages once, in order."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from itertools import count
from math import inf

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from engine.referee import Sighting
from vision.frames import Frame
from vision.hands import GripReader
from vision.quality import PictureFault, QualityMonitor
from vision.reader import CardReader, Index
from vision.table import advice
from vision.table.geometry import Points, mapped, transformed
from vision.table.haste import Haste
from vision.table.miniature import USUAL_PX_PER_MM, polygons_of, union
from vision.table.observations.observer import Observer
from vision.table.observations.reach_log import ReachLog
from vision.table.occlusion.detector import Occlusion
from vision.table.occlusion.hand_tracker import HandTracker
from vision.table.piles.card_map import CardMap
from vision.table.piles.cards import outline
from vision.table.piles.surface import Surface
from vision.table.piles.table_reader import PileSnapshot
from vision.table.registration import View
from vision.table.table_search import TableSearch
from vision.table.tracking import FrameTracker, TrackedFrame, Tracker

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

    view: View
    occlusion: Occlusion
    hands: HandTracker = field(default_factory=HandTracker)
    quality: QualityMonitor = field(default_factory=QualityMonitor)
    observer: Observer | None = None


class TableWatcher:
    def __init__(self, reader: CardReader, tracker: Tracker | None = None) -> None:
        self.status = TableStatus()
        self.tracker = tracker or FrameTracker()
        self._reader, self._grips = reader, GripReader()
        self._search = TableSearch(reader)
        self._stages: _Stages | None = None
        self._numbers = count()  # of visits and readings, which must never repeat
        self._followed_at = self._advised_at = -inf
        self._advice: tuple[str, ...] = ()  # on the piles, as of the last look

    def watch(self, frame: Frame) -> Sighting | None:
        """Both halves on one thread. Most frames give None."""
        tracked = self.tracker.track(frame)
        return self.observe(tracked) if tracked else None

    def observe(self, tracked: TrackedFrame, haste: Haste = Haste.NONE) -> Sighting | None:
        """The second half, which may lag behind the `tracker` on a thread of its own, and then makes `haste`."""
        view, occlusion = tracked.view, tracked.occlusion
        if tracked.first or self._stages is None:
            self._search.restart()
            self._stages, self._followed_at = _Stages(view, occlusion), view.t
        stages = self._stages
        stages.view, stages.occlusion, observer = view, occlusion, stages.observer
        stages.hands.advance(view, occlusion, observer.cards.areas.px_per_mm if observer else USUAL_PX_PER_MM)
        if view.shift is not None:
            stages.quality.note_shift()
        faults = stages.quality.advance(view.t, tracked.as_lit, cv2.bitwise_not(occlusion.people))
        self.tracker.banded = PictureFault.BANDS in faults
        if observer:
            observer.advance(view, occlusion, stages.hands.tracks, faults, haste)
        colourless = PictureFault.NO_COLOUR in faults
        cards = observer.cards if observer else None
        if haste is not Haste.UTMOST:
            lost = self.status.lost and not haste
            cards = self._search.advance(view, occlusion, observer, lost=lost, colourless=colourless)
        if cards is None:
            observer = None
        elif observer is None or cards is not observer.cards:
            observer = Observer(
                cards, self._reader, self._grips, observer.reaches if observer else ReachLog(self._numbers), view.t
            )
            observer.advance(view, occlusion, (), faults, haste)
        stages.observer, sighting = observer, None
        if observer:
            observer.after_gap |= tracked.after_gap
            sighting = observer.sight(view, occlusion, stages.quality)
        self.tracker.attention = observer.cards.areas.zone if observer else None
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
        return self._stages.occlusion if self._stages else None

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
        mask = union([stages.occlusion.people, *piles])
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

    def _status(self, stages: _Stages, faults: frozenset[PictureFault]) -> TableStatus:
        view, observer, named = stages.view, stages.observer, advice.of_picture(faults)
        if observer is None:
            return TableStatus(advice=named or self._search.advice, lost=True)
        if observer.looked or (observer.hidden and view.t - self._advised_at >= ADVISES):
            self._advised_at = view.t
            surface = Surface(view.picture, stages.occlusion, observer.cards.areas)
            self._advice = tuple(advice.with_layout(observer, surface))
        occupied = observer.cards.occupied
        if len(occupied - observer.hidden) >= 2 or observer.reaches.in_hand(view.t):
            self._followed_at = view.t
        said = named if PictureFault.DARK in faults else named + self._advice
        if lost := view.t - self._followed_at > BLIND:
            said = named or ((advice.COVERED,) if len(occupied) >= 2 else (advice.LOST, *said))
        return TableStatus(True, observer.hidden, said, bool(observer.reaches), lost)
