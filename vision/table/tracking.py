"""The half of the watcher that must keep up with the camera: where the table is, and who is over it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np

from vision.frames import Frame, Freeze, Pixels, Thinning
from vision.hands import HandFinder
from vision.table.bands import BandFilter
from vision.table.haste import Haste
from vision.table.miniature import size_of
from vision.table.motion_gate import Motion, MotionGate
from vision.table.occlusion.detector import Occlusion, OcclusionDetector
from vision.table.registration import Registration, View

HURRIED_STEP = 0.25  # seconds between frames, at most


@dataclass(frozen=True)
class TrackedFrame:
    """Nothing in it changes later, so it can be shared with another process."""

    view: View
    as_lit: Pixels  # the miniature, with any bands still in it
    occlusion: Occlusion
    first: bool  # of a camera, or of a recording that has begun again
    unwatched: float  # seconds since the camera's last frame that was looked at
    frozen: bool = False


@dataclass
class _Camera:
    """All that is kept of one camera's frames."""

    gate: MotionGate
    registration: Registration
    as_lit: View
    people: Pixels  # in the last frame that has been followed
    bands: BandFilter | None = None  # only while there are any
    occlusion: OcclusionDetector | None = None


class Admitted(NamedTuple):
    """A registered frame that is worth following."""

    camera: _Camera
    view: View
    as_lit: Pixels
    unwatched: float
    frozen: bool


class FrameTracker:
    """`admit` may run on one thread, ahead of `follow` on another."""

    def __init__(self) -> None:
        # What the other half has found out: whether the lamp flickers, and a mask of where the piles are.
        self.banded = False
        self.attention: Pixels | None = None
        self.watched_at = -inf  # the time of the last frame that was looked at, if only to see that nothing moves
        self._thinning, self._finder, self._freeze = Thinning(), HandFinder(), Freeze()
        self._camera: _Camera | None = None

    def track(self, frame: Frame, haste: Haste = Haste.NONE) -> TrackedFrame | None:
        admitted = self.admit(frame, haste)
        return admitted and self.follow(admitted)

    def admit(self, frame: Frame, haste: Haste = Haste.NONE) -> Admitted | None:
        if not self._thinning.takes(frame.t, HURRIED_STEP if haste >= Haste.MUCH else Thinning.LONGEST_STEP):
            return None
        camera, unwatched, self.watched_at = self._camera, frame.t - self.watched_at, frame.t
        if camera is None or camera.gate.shape != frame.pixels.shape or unwatched < 0:
            camera, unwatched = self._start(frame), 0.0
        frozen, banded = self._freeze.holds(frame), self.banded
        if (motion := camera.gate.admit(frame, self._attention_in(frame.pixels))) is None:  # never after a gap
            return None
        if motion is Motion.NONE or (motion is Motion.SLIGHT and camera.registration.is_steady):
            view = replace(camera.as_lit, t=frame.t, pixels=frame.pixels, shift=None, still=True)
        else:
            view = camera.registration.advance(frame, camera.people, banded=banded)
            view = replace(view, still=motion is Motion.SLIGHT and view.shift is None)
        camera.as_lit = view.shed()
        camera.bands = (camera.bands or BandFilter()) if banded else None
        if camera.bands:
            view = replace(view, picture=camera.bands.advance(view.picture, camera.people))
        return Admitted(camera, view, camera.as_lit.picture, unwatched, frozen)

    def follow(self, admitted: Admitted) -> TrackedFrame:
        camera, view, as_lit, unwatched, frozen = admitted
        first, camera.occlusion = camera.occlusion is None, camera.occlusion or OcclusionDetector(self._finder, view)
        occlusion = camera.occlusion.advance(view, self._attention_in(view.pixels))
        camera.people = occlusion.people
        return TrackedFrame(view, as_lit, occlusion, first, unwatched, frozen)

    def _attention_in(self, pixels: Pixels) -> Pixels | None:
        attention = self.attention
        return attention if attention is not None and attention.shape[::-1] == size_of(pixels) else None

    def _start(self, frame: Frame) -> _Camera:
        registration, nobody = Registration(frame), np.zeros(size_of(frame.pixels)[::-1], np.uint8)
        self.banded = False
        self._camera = _Camera(MotionGate(frame), registration, registration.advance(frame, nobody), nobody)
        return self._camera
