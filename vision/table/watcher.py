"""Frames in, sightings out. Each frame passes through the stages once, in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Set
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf
from typing import TypeVar

import cv2
import numpy as np

from engine.cards import Card
from engine.moves import SPOTS, Spot
from engine.referee import Sighting
from vision.frames import Frame, Pixels
from vision.quality import PictureFault, QualityMonitor
from vision.reader import CardReader, Index
from vision.table import advice
from vision.table.calibration.plane import Projection
from vision.table.cards.glances import Glance, Glances, at_new_faces
from vision.table.cards.landings import Landings
from vision.table.cards.seen import outline
from vision.table.cards.table_reader import PileSnapshot, TableReader
from vision.table.geometry import Points, mapped, transformed
from vision.table.haste import Budget, Haste
from vision.table.miniature import USUAL_PX_PER_MM, polygons_of, union
from vision.table.observations.observer import Observer
from vision.table.occlusion.detector import Occlusion
from vision.table.occlusion.hand_tracker import HandTracker
from vision.table.piles.card_map import CardMap
from vision.table.piles.landmarks import Landmarks
from vision.table.piles.pile_watcher import Look, PileWatcher
from vision.table.piles.surface import Surface
from vision.table.registration import View
from vision.table.stacks import StackWatcher, Touch
from vision.table.table_search import Circumstances, TableSearch
from vision.table.tracking import FrameTracker, TrackedFrame

T = TypeVar("T")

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
    landings: Landings
    budget: Budget
    hands: HandTracker = field(default_factory=HandTracker)
    quality: QualityMonitor = field(default_factory=QualityMonitor)
    stacks: StackWatcher = field(default_factory=StackWatcher)
    glances: Glances = field(default_factory=Glances)
    piles: PileWatcher | None = None
    taken: deque[int] = field(default_factory=lambda: deque(maxlen=16))  # the touches that have been listed


class TableWatcher:
    def __init__(
        self,
        reader: CardReader,
        *,
        landmarks: Landmarks | None = None,
        first_number: int = 0,
        second_thread: Executor | None = None,
    ) -> None:
        """The `landmarks` and the `first_number`, of readings and visits, carry on from an earlier watcher.

        A `second_thread` takes the stacks and the cards in the hands. It changes nothing that is seen.
        """
        self._second_thread, self._hand_reader = second_thread, reader.with_own_nets() if second_thread else reader
        self.status = TableStatus()
        self.banded = False  # this and `attention` are for the tracker
        self.attention: Pixels | None = None
        self.laid: list[tuple[Card | None, complex]] = []  # as decided in the last frame, and in its pixels
        self.taken: list[complex] = []  # the face-down stacks that have lost a card, likewise
        self._reader, self._search, self._observer = reader, TableSearch(reader, landmarks), Observer(first_number)
        self._stages: _Stages | None = None
        self._followed_at = self._advised_at = -inf
        self._advice: tuple[str, ...] = ()  # on the piles, as of the last look

    @cached_property
    def tracker(self) -> FrameTracker:
        return FrameTracker()

    def watch(self, frame: Frame) -> Sighting | None:
        """Both halves on one thread. Most frames give None."""
        self.laid, self.taken = [], []
        self.tracker.banded, self.tracker.attention = self.banded, self.attention
        tracked = self.tracker.track(frame)
        return self.observe(tracked) if tracked else None

    def observe(self, tracked: TrackedFrame, haste: Haste = Haste.NONE) -> Sighting | None:
        """The second half, which may lag behind a tracker in another process, and then makes `haste`."""
        view, occlusion = tracked.view, tracked.occlusion
        if tracked.first or self._stages is None:
            self._search.restart()
            self._stages, self._followed_at = (
                _Stages(view, occlusion, Landings(view), Budget(view.t, self._work)),
                view.t,
            )
        stages = self._stages
        stages.view, stages.occlusion = view, occlusion
        if view.shift is not None:
            stages.quality.note_shift()
        haste = max(haste, stages.budget.haste(view.t, self._work))
        faults = stages.quality.advance(view.t, tracked.as_lit, cv2.bitwise_not(occlusion.people), hurried=bool(haste))
        self.banded = PictureFault.BANDS in faults
        self._observer.note_frame(view.t, inf if tracked.frozen else tracked.unwatched)
        if tracked.frozen:
            named = advice.of_picture(faults, has_cards=False)
            self.status = replace(self.status, advice=named or (advice.FROZEN,), lost=True)
            return None
        self._find_table(stages, faults, haste)
        reader = self._table_reader(view, faults, haste)
        touched = self._aside(self._stack_work(stages, haste))
        looks = self._follow_cards(stages, reader, haste)
        self._note_draws(stages, touches := touched())
        sighting = self._observer.sight(stages.piles, looks, touches, view.t) if stages.piles else None
        self.attention = self.cards.areas.zone if self.cards else None
        self.status = self._status(stages, faults)
        return sighting

    def look_again(self, spots: Set[Spot]) -> None:
        """Read these piles afresh as soon as they are in view, with no regard to what was read there before."""
        if self._stages and self._stages.piles:
            self._stages.piles.doubt(spots)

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
        return self._stages.piles.cards if self._stages and self._stages.piles else None

    @property
    def landmarks(self) -> Landmarks | None:
        return self._search.landmarks

    def snapshot(self, spot: Spot) -> PileSnapshot | None:
        return self._stages.piles.snapshots.get(spot) if self._stages and self._stages.piles else None

    def crops(self, sighting: Sighting) -> dict[Spot, Pixels]:
        return {spot: snapshot.pixels for spot in sighting.piles if (snapshot := self.snapshot(spot))}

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

    @property
    def _work(self) -> int:
        return sum(reader.work for reader in {self._reader, self._hand_reader})

    def _aside(self, work: Callable[[], T]) -> Callable[[], T]:
        """What it gives waits for the result, or does the work itself if that has not been begun."""
        future = self._second_thread.submit(work) if self._second_thread else None
        return lambda: work() if future is None or future.cancel() else future.result()

    def _projection(self, view: View) -> Projection | None:
        """That of the game or, with none, of any cards that have been read."""
        calibrator = self._search.calibrator
        return self.cards.projection if self.cards else calibrator.projection(view) if calibrator else None

    def _table_reader(self, view: View, faults: Set[PictureFault], haste: Haste) -> TableReader | None:
        calibrator = self.cards.calibrator if self.cards else self._search.calibrator
        if calibrator is None or haste is Haste.UTMOST:
            return None
        return TableReader(self._reader, calibrator.projection(view), calibrator.deck, PictureFault.NO_COLOUR in faults)

    def _find_table(self, stages: _Stages, faults: Set[PictureFault], haste: Haste) -> None:
        view, occlusion, search = stages.view, stages.occlusion, self._search
        if stages.piles:
            stages.piles.note_changes(view, occlusion, faults, self._table_reader(view, faults, haste))
        if haste is Haste.UTMOST:
            return
        arms = stages.piles is not None and bool(self._observer.visits)
        given = Circumstances(self.status.lost, arms, PictureFault.NO_COLOUR in faults, haste)
        cards = search.advance(view, occlusion, stages.piles, stages.stacks.stacks, given)
        if (survey := search.survey) and (calibrator := survey.calibrator or survey.rough):
            stages.landings.note(survey.cards, calibrator.projection(view))
        if cards is not self.cards:
            self._observer.restart()
            stages.piles = PileWatcher(cards, self._observer.numbers, view.t) if cards else None
            if stages.piles:
                stages.piles.note_changes(view, occlusion, faults, None)

    def _follow_cards(self, stages: _Stages, reader: TableReader | None, haste: Haste) -> list[Look]:
        """Reads at the hands, on the piles, and wherever else a face has turned up."""
        view, occlusion, piles, landings = stages.view, stages.occlusion, stages.piles, stages.landings
        projection, visits, looks = self._projection(view), self._observer.visits, []
        stages.hands.advance(view, occlusion, projection.miniature_scale if projection else USUAL_PX_PER_MM)
        laid = landings.advance(view, occlusion, reader)
        self.laid = [(each.card, transformed(view.to_frame, each.place)) for each in laid]
        if piles:
            piles.schedule.changed(visits.advance(stages.hands.tracks, occlusion.people, piles, view.t) & piles.hidden)
        glances, faces = list[Callable[[], Glance]](), []
        if reader:
            due = stages.glances.due(replace(reader, reader=self._hand_reader), stages.hands.tracks, self.cards)
            glances = list(map(self._aside, due))
            faces = at_new_faces(reader, occlusion, piles.cards.areas.zone if piles else None)
        if piles:
            piles.schedule.begin_again(visits.at_work, view.t)  # the referee has no use for further looks yet
            stale = piles.schedule.stale  # one that waits for a shadow to pass must hold up no call
            piles.schedule.changed(stale & visits.awaited if visits else stale)
            looks = piles.read(reader, occlusion, visits.handled, haste)
            for snapshot in (piles.snapshots[look.spot] for look in looks):
                stages.quality.note_indices(snapshot.pixels, snapshot.indices)
        if reader:
            for track, cards in (glance() for glance in glances):
                landings.note(cards, reader.projection)
                visits.show(track, [card.reading for card in cards])
            landings.note(faces, reader.projection)
        if piles:
            landings.note(piles.news, piles.cards.projection)
        return looks

    def _stack_work(self, stages: _Stages, haste: Haste) -> Callable[[], list[Touch]]:
        view, cards, projection = stages.view, self.cards, self._projection(stages.view)
        face_up = stages.landings.faces(projection) if projection else np.zeros_like(stages.occlusion.faces)
        return partial(
            stages.stacks.advance,
            view,
            stages.occlusion,
            cv2.bitwise_or(face_up, cards.areas.face_up) if cards else face_up,
            projection.miniature_scale if projection else None,
            expected=cards.projection.to_miniature(cards.stock.place) if cards else None,
            blind=haste is Haste.UTMOST,
        )

    def _note_draws(self, stages: _Stages, touches: list[Touch]) -> None:
        if cards := self.cards:
            cards.stock.follow(stages.stacks.stacks, cards.projection, cards.layout.middle)
        drawn = [each for each in touches if each.number not in stages.taken and each.is_draw]
        stages.taken.extend(each.number for each in drawn)
        self.taken = transformed(stages.view.to_frame, np.array([each.stack.place for each in drawn], complex)).tolist()

    def _status(self, stages: _Stages, faults: frozenset[PictureFault]) -> TableStatus:
        view, piles, named, visits = stages.view, stages.piles, advice.of_picture(faults), self._observer.visits
        if piles is None:
            named = advice.of_picture(faults, has_cards=self._search.calibrator is not None)
            return TableStatus(advice=named or self._search.advice, lost=True)
        if piles.looked or (piles.hidden and view.t - self._advised_at >= ADVISES):
            self._advised_at = view.t
            surface = Surface(piles.cards, stages.occlusion.people)
            self._advice = tuple(advice.with_layout(piles, surface, arms=bool(visits)))
        occupied = piles.cards.occupied
        if (len(occupied - piles.hidden) >= (1 if len(occupied) == 1 else 2) or visits.at_work) and not piles.shaken:
            self._followed_at = view.t
        # Bands are evened out, so they are worth a word only when the cards do not read well.
        harmful = named if self._advice else advice.of_picture(faults - {PictureFault.BANDS})
        said = named if PictureFault.DARK in faults else harmful + self._advice
        if lost := view.t - self._followed_at > BLIND:
            said = named or ((advice.COVERED,) if len(occupied & piles.hidden) >= 2 else (advice.LOST, *said))
        return TableStatus(True, piles.hidden, said, bool(visits), lost)
