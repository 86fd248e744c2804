"""Decides from each frame which pixels are people or what they hold. The background is only a hint to the net."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands import Box, Hand, HandFinder
from vision.table.miniature import disc, grown, is_near, logarithm, overlap, strongest, union
from vision.table.occlusion.change import Appearance, shifted
from vision.table.registration import View

REFRESH = 2.0  # seconds between looks at the whole picture, while anybody is in it
FURNITURE = 45.0  # seconds without the least movement, after which even an arm is a part of the table
FLOATS = 0.8  # the same for what does not come in from the edge of the picture, or has no hand and was always there
ADRIFT = 2.0  # the same for a plain hand whose sleeve is not seen; a squeezed fan can pass for one
LIKELY_HAND, PLAIN_HAND = 0.3, 0.85  # presence
CAME = 16  # the mean difference from the background, in hundredths of a natural logarithm
SMALLEST_PART, EDGE, MARGIN = 30, 3, 2  # pixels: of area, from the picture's edge, and around people
TREMOR, A_HAND = 6, 200  # pixels of width, and of area
BUSY = 2  # times as long between those looks while an arm moves, when frames cost most
TIDIES = 1.0  # seconds between looks at what could wait
RELIT = 0.03  # the change of exposure that the background follows
_SLIVER, _AROUND_NEWS = np.ones((7, 7), np.uint8), np.ones((17, 17), np.uint8)


@dataclass(frozen=True)
class Occlusion:
    """Masks of the miniature."""

    people: Pixels  # with what they hold, and a margin
    moving: Pixels  # since the last frame
    changed: Pixels  # in plain view and at rest, and not as it was when it was last so
    backs: Pixels  # of cards that lie on the table
    faces: Pixels
    background: Pixels  # each place as it was last seen clear
    hands: tuple[Hand, ...] = ()


class OcclusionDetector:
    def __init__(self, finder: HandFinder, view: View) -> None:
        self._finder = finder
        nothing = self._nothing = np.zeros(view.picture.shape[:2], np.uint8)
        self._last = self._settled = Appearance.of(view.picture)
        self._moved_at = np.full(self._nothing.shape, view.t, np.float32)
        self._refreshed_at = self._tidied_at = -inf
        self._unlooked = self._followed = nothing  # what has had to wait, and where an arm moved in the last frame
        self._found = finder.find(view.picture, view.picture)
        self._pending = True  # something has moved, and has not been looked at since it stopped
        self.occlusion = Occlusion(nothing, nothing, nothing, nothing, nothing, view.picture)

    def advance(self, view: View, attention: Pixels | None = None) -> Occlusion:
        """Outside the mask `attention`, small changes may wait."""
        last = self.occlusion
        refresh = view.t - self._refreshed_at >= REFRESH * self._patience and cv2.countNonZero(last.people) > 0
        if view.still and not (refresh or self._pending):
            self.occlusion = replace(last, moving=self._nothing, changed=self._nothing)
            return self.occlusion
        now, background = self._last if view.still else Appearance.of(view.picture), last.background
        if view.shift is not None:
            self._last, self._settled = self._last.shifted(view.shift, now), self._settled.shifted(view.shift, now)
            self._moved_at = shifted(self._moved_at, view.shift, self._moved_at)
            background = shifted(background, view.shift, view.picture)
        moving = self._nothing if view.still else now.differs(self._last)
        before, self._last = self._last, now
        self._moved_at[moving > 0] = view.t
        background = _relit(background, view.picture, cv2.bitwise_not(last.people))
        if refresh or view.shift is not None:
            self._found, self._refreshed_at = self._finder.find(view.picture, background), view.t
            self._unlooked, self._tidied_at = self._nothing, view.t
        elif news := self._news(view.t, moving, now.unlike(before, last.people), attention):
            self._found = self._finder.update(self._found, view.picture, background, news)
        people = grown(self._people(view.t, view.picture, background), MARGIN)
        self._pending = cv2.countNonZero(cv2.subtract(moving, people)) > 0
        clear = cv2.bitwise_not(grown(cv2.bitwise_or(people, moving), 1))
        changed = cv2.bitwise_and(now.differs(self._settled), clear)
        if view.shift is not None:  # or it would blur with every shift
            self._settled = self._settled.patched(now, clear)
        elif cv2.countNonZero(changed):
            self._settled = self._settled.patched(now, cv2.bitwise_and(grown(changed, 3), clear))
        hands = tuple(hand for hand in self._found.hands if is_near(people, hand.fingers, 6))
        background = cv2.copyTo(view.picture, clear, background.copy())
        self.occlusion = Occlusion(people, moving, changed, self._found.backs, self._found.faces, background, hands)
        return self.occlusion

    @property
    def _patience(self) -> int:
        return BUSY if self._followed.any() else 1

    def _news(self, t: float, moving: Pixels, left: Pixels, attention: Pixels | None) -> list[Box]:
        """Where the net should look now. Slivers along the outline of somebody at rest, and fidgeting, can wait.

        `left` is where somebody was and the colour has changed. A plain arm that has gone shows only there.
        """
        last = self.occlusion
        broad = cv2.morphologyEx(cv2.bitwise_or(moving, left), cv2.MORPH_OPEN, np.ones((TREMOR, TREMOR), np.uint8))
        thin = cv2.morphologyEx(cv2.bitwise_or(moving, last.changed), cv2.MORPH_OPEN, disc(1))
        self._unlooked = union([self._unlooked, broad, cv2.subtract(thin, last.people)])
        if tidying := t - self._tidied_at >= TIDIES * self._patience:
            news, self._tidied_at = self._unlooked, t
        else:
            news = cv2.bitwise_or(broad, cv2.subtract(thin, cv2.dilate(last.people, _SLIVER)))
        boxes, followed = [], self._nothing.copy()
        for part in cv2.findContours(cv2.dilate(news, _AROUND_NEWS), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, high = cv2.boundingRect(part)
            window = np.s_[y : y + high, x : x + wide]
            near = attention is None or overlap(news[window], attention[window]) > 0
            broad_area, goes_on = cv2.countNonZero(broad[window]), overlap(moving[window], self._followed[window]) > 0
            if urgent := near or goes_on or broad_area >= A_HAND:
                followed[window] = 255 * (broad_area >= A_HAND / 2)
            if urgent or tidying:
                self._unlooked[window] = 0
                boxes.append((x, y, x + wide, y + high))
        self._followed = followed
        return boxes

    def _people(self, t: float, picture: Pixels, background: Pixels) -> Pixels:
        """The parts of the net's mask that behave like people. A likeness lies still, and was always there."""
        mask, people = self._found.people, self._nothing.copy()
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            window = np.s_[y : y + height, x : x + width]
            inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [contour], (255,), offset=(-x, -y))
            if cv2.countNonZero(inside := cv2.bitwise_and(inside, mask[window])) < SMALLEST_PART:
                continue
            enters = min(x, y, mask.shape[1] - x - width, len(mask) - y - height) < EDGE
            hands = [hand.presence for hand in self._found.hands if is_near(inside, hand.fingers - complex(x, y), 4)]
            stayed = max(hands, default=0) >= LIKELY_HAND and overlap(self.occlusion.people[window], inside) > 0
            plain = max(hands, default=0) >= PLAIN_HAND
            alive = enters and (stayed or _difference(picture[window], background[window], inside) > CAME)
            if t - cv2.minMaxLoc(self._moved_at[window], inside)[1] < (
                FURNITURE if alive else ADRIFT if plain else FLOATS
            ):
                people[window] |= inside
        return people


def _difference(picture: Pixels, background: Pixels, where: Pixels) -> float:
    return cv2.mean(strongest(cv2.split(cv2.absdiff(logarithm(picture), logarithm(background)))), where)[0]


def _relit(background: Pixels, picture: Pixels, clear: Pixels) -> Pixels:
    then, now = (np.array(cv2.mean(each[::8], clear[::8])[:3]) + 1 for each in (background, picture))
    return cv2.transform(background, np.diag(now / then)) if np.abs(now / then - 1).max() > RELIT else background
