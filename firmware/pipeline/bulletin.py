"""What the camera's two stages tell the main process."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from engine.moves import Spot
from engine.referee import Sighting
from firmware.pipeline.differences import KnownViews, Views

if TYPE_CHECKING:
    from firmware.cameras.chosen import Choice
    from vision.frames import Pixels
    from vision.table.piles.landmarks import Landmarks

MOST_WAITING = 1000  # sightings, of some minutes


@dataclass(frozen=True)
class CameraState:
    name: str = "camera"
    problem: str | None = None
    finished: bool = False  # a recording has ended, and all of it has been read
    frame_rate: float = 0.0
    dropped: int = 0
    recording_problem: str | None = None
    wants_restart: bool = False
    choice: Choice | None = None  # of a real camera, like the next two
    kind: str | None = None
    view_angle: float | None = None


@dataclass(frozen=True)
class TableState:
    problem: str | None = None
    found: bool = False
    hidden: frozenset[Spot] = frozenset()
    advice: tuple[str, ...] = ()
    lost: bool = False


@dataclass(frozen=True)
class Waiting:
    sighting: Sighting
    crops: Mapping[Spot, Pixels]
    taken_at: float  # of its frame, by the monotonic clock, which all processes share
    waits: bool  # the camera does, so that play has not gone on meanwhile
    judged: Future[None] = field(default_factory=Future)

    def as_of_now(self, *, superseded: bool) -> Sighting:
        late = 0.0 if self.waits else round(time.monotonic() - self.taken_at, 2)
        return replace(self.sighting, superseded=superseded, late=late)


class Bulletin:
    """The links' threads write it, and any may read it."""

    def __init__(self) -> None:
        self.camera, self.table = CameraState(), TableState()
        self.landmarks: Landmarks | None = None
        self.sightings: deque[Waiting] = deque(maxlen=MOST_WAITING)
        self.on_sighting: Callable[[], object] = lambda: None
        self._clock: tuple[float, float] | None = None  # the monotonic time at which a frame came, and its own
        self._views, self._crops = KnownViews(), dict[Spot, "Pixels"]()

    def now(self) -> float:
        """The camera's clock. It runs on when the frames stop."""
        clock = self._clock
        return clock[1] + time.monotonic() - clock[0] if clock else 0.0

    def note_camera(self, state: CameraState, clock: tuple[float, float] | None) -> None:
        self.camera, self._clock = state, max(filter(None, (clock, self._clock)), default=None)

    def note_table(self, state: TableState) -> None:
        self.table = state

    def note_landmarks(self, landmarks: Landmarks) -> None:
        self.landmarks = landmarks

    def note_sighting(
        self, views: Views, new_crops: Mapping[Spot, Pixels], taken_at: float, waits: bool
    ) -> Future[None]:
        sighting = self._views.restored(views)
        self._crops.update(new_crops)
        self._clock = max(self._clock or (0.0, 0.0), (taken_at, sighting.t))
        crops = {spot: self._crops[spot] for spot in sighting.piles if spot in self._crops}
        self.sightings.append(waiting := Waiting(sighting, crops, taken_at, waits))
        self.on_sighting()
        return waiting.judged
