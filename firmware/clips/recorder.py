"""The last shots of the piles, in memory, and the clips that are cut from them."""

import os
import sys
from collections import deque
from collections.abc import Set
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from math import inf

from engine.cards import Card
from engine.moves import Spot
from engine.referee import Sighting
from firmware.clips.clip_file import clip_file
from firmware.clips.shots import Shooter, Shot
from firmware.game.evidence import ClipOrder
from vision.table.watcher import TableWatcher

KEPT_SECONDS, MOST_SHOTS = 40.0, 400
STEP, HURRIED_STEP = 0.09, 0.19  # seconds between shots, at least
BEFORE_READ, BEFORE_HIDDEN, AFTER_READ = 2.6, 1.2, 1.0  # seconds of a clip
MID_REACH = 1.5  # seconds by which it begins sooner, if an arm is there already
UNPLACED, LONGEST = 7.0, 12.0  # seconds: of a clip about no pile, and of any
NICENESS = 5  # any more, and its thread could be kept waiting while it holds Python's lock


@dataclass(frozen=True)
class _Change:
    t: float
    spot: Spot
    gained: Set[Card]


@dataclass(frozen=True)
class _Cut:
    start: float
    end: float
    spots: tuple[Spot, ...]
    clip: Future[bytes | None]


class ClipRecorder:
    """For the thread that runs the watcher, which only hands its frames over."""

    def __init__(self) -> None:
        self._encoder = ThreadPoolExecutor(1, "clips", initializer=_give_way)
        self._shooter, self._shooting = Shooter(self._encoder), ThreadPoolExecutor(1, "shots")
        self._coming, self._shot_at = deque[Future[Shot | None]](), -inf
        self._shots, self._changes = deque[Shot](maxlen=MOST_SHOTS), deque[_Change](maxlen=MOST_SHOTS)
        self._piles: dict[Spot, set[Card]] = {}
        self._cuts: list[_Cut] = []

    def look(self, watcher: TableWatcher, sighting: Sighting | None, *, hurried: bool = False) -> None:
        if (view := watcher.view) is None:
            return
        if sighting:
            self._note(sighting)
        self._collect(leaving=1)
        while self._shots and not 0 <= view.t - self._shots[0].t <= KEPT_SECONDS:
            self._shots.popleft()
        due = not 0 <= view.t - self._shot_at < (HURRIED_STEP if hurried else STEP)
        if due and (cards := watcher.cards) and watcher.occlusion:
            given, self._shot_at = (view, watcher.occlusion, cards.areas, watcher.status.hidden), view.t
            self._coming.append(self._shooting.submit(self._shooter.shoot, *given))
        self.finish(view.t)

    def clip(self, order: ClipOrder) -> Future[bytes | None]:
        """It comes once its last frame has, and is None if the piles were not in view."""
        self._cuts.append(cut := _Cut(*self._span(order), order.spots, Future()))
        self.finish(self._shots[-1].t if self._shots else inf)
        return cut.clip

    def finish(self, until: float = inf) -> None:
        """Cuts the clips that end by then, from the shots that there are."""
        for cut in [cut for cut in self._cuts if cut.end <= until]:
            self._collect()
            self._cuts.remove(cut)
            self._encoder.submit(_deliver, cut, [shot for shot in self._shots if cut.start <= shot.t <= cut.end])

    def forget(self) -> None:
        self._coming.clear()
        self._shots.clear()
        self._shooter = Shooter(self._encoder)

    def close(self) -> None:
        self.finish()
        self._shooting.shutdown()
        self._encoder.shutdown()

    def _collect(self, leaving: int = 0) -> None:
        while len(self._coming) > leaving:
            self._shots.extend(filter(None, [self._coming.popleft().result()]))

    def _note(self, sighting: Sighting) -> None:
        for spot, view in sighting.piles.items():
            before, now = self._piles.get(spot, set()), {seen.kind for seen in view.readings}
            if now != before:
                self._piles[spot] = now
                self._changes.append(_Change(sighting.t, spot, now - before))

    def _span(self, order: ClipOrder) -> tuple[float, float]:
        """From before the arm came until its card had been read, however much later the call was made."""
        self._collect()
        oldest = self._shots[0].t if self._shots else inf
        changes = [each for each in self._changes if each.spot in order.spots and oldest <= each.t <= order.t]
        changes = [each for each in changes if order.card and order.card.kind in each.gained] or changes
        if not changes:
            return order.t - UNPLACED, order.t + AFTER_READ
        start, end = changes[-1].t - BEFORE_READ, changes[-1].t + AFTER_READ
        for shot in reversed(self._shots):
            if start <= shot.t <= changes[-1].t and not shot.hidden.isdisjoint(order.spots):
                start = min(start, shot.t - BEFORE_HIDDEN)
        earlier = [shot for shot in self._shots if start - MID_REACH <= shot.t <= start]
        clear = (shot.t for shot in reversed(earlier) if not shot.people.pixels().any())
        return max(next(clear, start - MID_REACH), end - LONGEST), end


def _deliver(cut: _Cut, shots: list[Shot]) -> None:
    try:
        cut.clip.set_result(clip_file(shots, cut.spots) if len(shots) > 1 else None)
    except Exception as error:
        cut.clip.set_exception(error)


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere it would be the whole process
        os.nice(NICENESS)
