"""Keeps each hand apart from the others from frame to frame, in pixels of the miniature."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from vision.frames import Pixels
from vision.hands import Hand
from vision.table.geometry import transformed
from vision.table.miniature import is_near
from vision.table.occlusion.detector import Occlusion
from vision.table.registration import View

SURELY_A_HAND = 0.4  # for a new one
FASTEST, LEAP = 3200.0, 60.0  # mm a second, and mm more, that a hand can go
SHOULDER, SWING = 600.0, 330.0  # mm from the middle, and by which two guesses at one shoulder can differ
SAME_HAND, SAME_WAY = 50.0, 0.85  # mm and a cosine, within which a second pair of fingertips is only a thumb
FOREARM, SAME_ARM = 220.0, 20.0  # mm along and across, within which two hands would share one forearm
OUT_OF_SIGHT = 1.5  # seconds for which a hand may be hidden, while its arm is still there
WRIST = 150.0  # mm behind the fingers
AT_REST, STIRS, INERTIA = 1.0, 25.0, 200.0  # seconds; mm; and the cost in mm of a resting hand that sets off
LATELY = 6  # frames


@dataclass(eq=False)
class HandTrack:
    hand: Hand
    seen_at: float
    came: bool = False  # nobody was there just before it was found, so it has not been lying there unnoticed
    rest: tuple[complex, float] | None = None  # where it has been, and since when
    velocity: complex = 0j  # pixels a second

    @property
    def at_rest(self) -> bool:
        return self.rest is not None and self.seen_at - self.rest[1] > AT_REST


class HandTracker:
    def __init__(self) -> None:
        self.tracks: list[HandTrack] = []
        self._people: deque[Pixels] = deque(maxlen=LATELY)

    def advance(self, view: View, occlusion: Occlusion, px_per_mm: float) -> None:
        if view.shift is not None:
            for track in self.tracks:
                before, track.hand = track.hand, _shifted(track.hand, view.shift)
                track.rest = track.rest and (track.rest[0] + track.hand.fingers - before.fingers, track.rest[1])
        hands = _distinct(occlusion.hands, px_per_mm)
        matched = self._matched(hands, view, px_per_mm)
        for hand, track in matched.items():
            track.velocity = (hand.fingers - track.hand.fingers) / max(view.t - track.seen_at, 1e-3)
            track.hand, track.seen_at = hand, view.t
            if track.rest is None or abs(hand.fingers - track.rest[0]) > STIRS * px_per_mm:
                track.rest = hand.fingers, view.t
        self.tracks = [track for track in self.tracks if not _is_gone(track, view.t, occlusion.people, px_per_mm)]
        self._people.append(occlusion.people)
        self.tracks += [
            HandTrack(each, view.t, len(self._people) == LATELY and not is_near(self._people[0], each.fingers, 2))
            for each in hands
            if each not in matched and each.presence >= SURELY_A_HAND
        ]

    def _matched(self, hands: Sequence[Hand], view: View, px_per_mm: float) -> dict[Hand, HandTrack]:
        """By the shoulder as much as by the place, since a hand goes far between two frames."""
        middle, pairs = complex(*view.picture.shape[1::-1]) / 2, []

        def shoulder(hand: Hand) -> complex:
            return shoulder_of((hand.fingers - middle) / px_per_mm, hand.to_elbow)

        known = [(track, shoulder(track.hand)) for track in self.tracks]
        for hand, one in zip(hands, map(shoulder, hands), strict=True):
            for track, other in known:
                way = abs(hand.fingers - track.hand.fingers) / px_per_mm
                swing, unseen = abs(one - other), view.t - track.seen_at
                if way < FASTEST * unseen + LEAP and (swing < SWING or way < LEAP):
                    # A hand that passes over a resting one is found in its place, and goes on from there.
                    sets_off = way > STIRS and track.rest is not None and view.t - track.rest[1] > AT_REST
                    off_course = abs(hand.fingers - track.hand.fingers - track.velocity * unseen) / px_per_mm
                    cost = min(way, off_course) + swing / 2 + SWING * (1 - hand.presence + unseen) + INERTIA * sets_off
                    pairs.append((cost, hand, track))
        matched: dict[Hand, HandTrack] = {}
        for _, hand, track in sorted(pairs, key=lambda pair: pair[0]):
            if hand not in matched and track not in matched.values():
                matched[hand] = track
        return matched


def shoulder_of(fingers: complex, to_elbow: complex) -> complex:
    """The forearm carried on to a circle round the middle. In mm from there."""
    ahead = (fingers / to_elbow).real
    return fingers + to_elbow * max(sqrt(max(ahead**2 + SHOULDER**2 - abs(fingers) ** 2, 0.0)) - ahead, 0.0)


def _is_gone(track: HandTrack, t: float, people: Pixels, px_per_mm: float) -> bool:
    """A hand that is only hidden lies under somebody, from its fingers to its wrist."""
    places = (track.hand.fingers + track.hand.to_elbow * mm * px_per_mm for mm in (20, WRIST))
    covered = (is_near(people, at, round(30 * px_per_mm)) for at in places)
    return t > track.seen_at and (t - track.seen_at > OUT_OF_SIGHT or not all(covered))


def _distinct(hands: Sequence[Hand], px_per_mm: float) -> list[Hand]:
    def same(one: Hand, other: Hand) -> bool:
        offset = (one.fingers - other.fingers) / other.to_elbow / px_per_mm
        in_line = abs(offset.real) < FOREARM and abs(offset.imag) < SAME_ARM
        return (abs(offset) < SAME_HAND or in_line) and (one.to_elbow / other.to_elbow).real > SAME_WAY

    return [hand for number, hand in enumerate(hands) if not any(same(hand, likelier) for likelier in hands[:number])]


def _shifted(hand: Hand, shift: Pixels) -> Hand:
    fingers, behind = transformed(shift, np.array([hand.fingers, hand.fingers + hand.to_elbow])).tolist()
    return replace(hand, fingers=fingers, to_elbow=(behind - fingers) / abs(behind - fingers))
