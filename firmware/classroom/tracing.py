"""Keeps what the pipeline had in hand during one move. It only looks on, and works nothing out for itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import cv2

from engine.moves import SPOTS, Spot
from engine.referee import Verdict
from engine.referee.explanation import Explanation
from vision.frames import Frame, Pixels
from vision.reader import Index
from vision.table.watcher import TableStatus, TableWatcher

FILM_WIDTH = 960
MOST_MOMENTS = 40


@dataclass(frozen=True)
class Moment:
    t: float
    picture: Pixels
    moving: Pixels  # masks of the watcher's miniature
    arms: Pixels
    settled: Pixels


@dataclass(frozen=True)
class Trace:
    film: tuple[Moment, ...]
    still: Frame  # in which the verdict fell
    indices: Mapping[Spot, list[Index]]
    status: TableStatus
    weighed: tuple[Explanation, ...]
    verdict: Verdict
    pins: Mapping[str, Any]
    sounded: bool


class Tracer:
    def __init__(self) -> None:
        self.film: list[Moment] = []
        self.stirred_at = 0.0
        self._least_step = 0.0

    def follow(self, frame: Frame, watcher: TableWatcher) -> None:
        """Films the frame if anything stirs in it."""
        if (occlusion := watcher.occlusion) is None:
            return
        moving, settled = occlusion.moving, cv2.countNonZero(occlusion.changed)
        if not (settled or cv2.countNonZero(moving)):
            return
        self.stirred_at = frame.t
        if self.film and frame.t - self.film[-1].t <= self._least_step and not settled:
            return
        scale = min(1.0, FILM_WIDTH / frame.pixels.shape[1])
        picture = cv2.resize(frame.pixels, None, fx=scale, fy=scale)
        self.film.append(Moment(frame.t, picture, moving, occlusion.people, occlusion.changed))
        if len(self.film) > MOST_MOMENTS:  # a long visit is thinned, so that memory stays bounded
            self.film = self.film[::2]
            self._least_step = (frame.t - self.film[0].t) / MOST_MOMENTS

    def cut(
        self,
        frame: Frame,
        watcher: TableWatcher,
        weighed: tuple[Explanation, ...],
        verdict: Verdict,
        pins: Mapping[str, Any],
        *,
        sounded: bool,
    ) -> Trace:
        indices = {spot: watcher.indices(spot) for spot in SPOTS if spot not in watcher.status.hidden}
        return Trace(tuple(self.film), frame, indices, watcher.status, weighed, verdict, pins, sounded)
