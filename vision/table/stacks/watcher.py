"""Follows each touch of a stack from frame to frame, and says when all is known about it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from math import sqrt

import numpy as np

from vision.frames import Pixels
from vision.hands import Hand
from vision.hands.draws import DrawReader, Recollection, square_around
from vision.hands.stack_planes import CARD_MM
from vision.table.geometry import inverse, transformed
from vision.table.miniature import USUAL_PX_PER_MM
from vision.table.occlusion.detector import Occlusion
from vision.table.registration import View
from vision.table.stacks.census import Census
from vision.table.stacks.portrait import Portrait
from vision.table.stacks.stack import SURE, Stack, Touch

AT_ONCE, APPROACH, LONGEST = 2, 2, 40  # stacks read in a frame; frames read from before a touch, and in all of one
BRUSHED = 0.04  # the share of a stack that is covered or moves, from which it is touched
LEFT, DECIDED = 0.25, 0.55  # seconds until a touch is final: after the hand has left, and after a card has
COMES_BACK = 0.15  # after a draw, how much more of the stack a hand must cover again to begin another touch
HAND, GRIP, STAYS = 0.6, 0.8, 0.7  # in cards' lengths: behind the fingertips, around that line, and between two frames
# What multiplies the odds of a draw. The net was taught with far more tidying than there is.
MOVED = 8.0  # under a hand
NO_HAND = 0.25  # only a forearm, a shadow or a passing hand was seen on it, so that a move says nothing
UNTOUCHED = 0.1  # on top of that, if it lies as it did
ALL_GONE = 0.25  # a stack that goes before it has lost any card was more likely carried off than down to its last
NEWS = 0.1  # a chance is reported when it changes by so much, or becomes sure


@dataclass(frozen=True)
class _Past:
    picture: Pixels
    background: Pixels
    from_now: Pixels  # a homography between miniatures


@dataclass
class _Visit:
    told: Touch  # as it was last reported
    known: Recollection
    length: float  # of a card
    until: float
    chance: float = 0.0
    left_at: float | None = None  # since when a card has seemed to be gone
    frames: int = 0
    fingers: list[tuple[float, complex]] = field(default_factory=list)  # when and where hands were on it just now
    handled: bool = False  # one of them has been found there twice

    def note_hands(self, stack: Stack, hands: Sequence[Hand]) -> None:
        """Any part of a hand can take a card."""
        offsets = {hand.fingers: (stack.place - hand.fingers) / hand.to_elbow / self.length for hand in hands}
        fingers = [at for at, off in offsets.items() if abs(off - min(max(off.real, 0), HAND)) < GRIP]
        lately = [(t, at) for t, at in self.fingers if self.until - t < LEFT]
        self.handled |= any(abs(now - then) < STAYS * self.length for now in fingers for _, then in lately)
        self.fingers = lately + [(self.until, at) for at in fingers]


class StackWatcher:
    def __init__(self) -> None:
        self._census, self._reader, self._numbers = Census(), DrawReader(), count()
        self._past: deque[_Past] = deque(maxlen=APPROACH)
        self._visits: dict[Stack, _Visit] = {}
        self._portraits: dict[Stack, Portrait] = {}
        self._least_cover: dict[Stack, float] = {}  # since a draw, while the hand that made it is still there

    @property
    def stacks(self) -> list[Stack]:
        """Those that lie on the table now."""
        return self._census.stacks

    def advance(
        self,
        view: View,
        occlusion: Occlusion,
        face_up: Pixels,
        px_per_mm: float | None,
        *,
        expected: complex | None = None,
        blind: bool = False,
    ) -> list[Touch]:
        """Gives the touches that have news in this frame.

        `face_up` masks the cards that have been read, and `expected` is where a game's stock should lie. Both are of
        the miniature, and so is the scale, if there is one. `blind` says that the view has shed its full-size pixels.
        """
        length = px_per_mm and px_per_mm * CARD_MM
        stock = None if expected is None else Stack(expected, 1j * (length or USUAL_PX_PER_MM * CARD_MM))
        self._census.follow(view, occlusion, face_up, stock)
        if view.shift is not None:
            back = inverse(view.shift)
            self._past = deque((replace(past, from_now=past.from_now @ back) for past in self._past), APPROACH)
        for stack in (watched := self._census.watched):
            if self._is_touched(stack, occlusion):
                visit = self._visits.get(stack) or self._begin(stack, view, occlusion, length)
                visit.until = view.t
                visit.note_hands(stack, occlusion.hands)
            elif not (blind or stack in self._visits) and stack.in_view:
                if stack in self._portraits:
                    self._portraits[stack].note_untouched(view, occlusion.people)
                else:
                    self._portraits[stack] = Portrait(stack, view)
        for stack in self._most_urgent(occlusion):
            self._read(stack, view)
        news = [touch for stack in list(self._visits) if (touch := self._news(stack, view, occlusion, blind=blind))]
        self._census.look(view, occlusion, face_up, length, self._visits)
        self._portraits = {stack: each for stack, each in self._portraits.items() if stack in watched}
        self._least_cover = {stack: each for stack, each in self._least_cover.items() if stack in watched}
        self._past.append(_Past(view.picture, occlusion.background, np.eye(3)))
        return news

    def _is_touched(self, stack: Stack, occlusion: Occlusion) -> bool:
        """A blur may not be known for a hand, and a hand that rests beside the stack is not at it."""
        cover, stirs = stack.share_under(occlusion.people), stack.share_under(occlusion.moving)
        if (least := self._least_cover.pop(stack, 0.0)) >= BRUSHED and cover < least + COMES_BACK:
            self._least_cover[stack] = min(least, cover)
            return False
        stays = stack in self._visits and not stack.in_view
        return stays or stirs >= BRUSHED or (cover >= BRUSHED and stack.share_under(occlusion.moving, 2) > 0)

    def _begin(self, stack: Stack, view: View, occlusion: Occlusion, length: float | None) -> _Visit:
        """The frames before show what the hand came with."""
        # A young calibration can be further off than the stack's own measure, so each has half the say.
        length = sqrt((length or abs(stack.along)) * abs(stack.along))
        pasts = self._past or [_Past(view.picture, occlusion.background, np.eye(3))]
        places = [transformed(past.from_now, stack.place) for past in pasts]
        known = Recollection(square_around(pasts[0].background, places[0], length))
        for past, place in zip(pasts, places, strict=True):
            self._reader.read(square_around(past.picture, place, length), known)
        touch = Touch(next(self._numbers), stack, view.t, view.t, view.t, 0.0, moved=False, final=False)
        visit = self._visits[stack] = _Visit(touch, known, length, view.t)
        return visit

    def _most_urgent(self, occlusion: Occlusion) -> list[Stack]:
        """Of those near which anything moves: the stock, and then those with most going on."""
        stirs = {stack: stack.share_under(occlusion.moving, 4) for stack in self._visits}
        due = [stack for stack in stirs if stirs[stack] or stack.in_view]
        return sorted(due, key=lambda stack: (stack is not self._census.stock, -stirs[stack]))[:AT_ONCE]

    def _read(self, stack: Stack, view: View) -> None:
        visit = self._visits[stack]
        visit.chance = self._reader.read(square_around(view.picture, stack.place, visit.length), visit.known)
        visit.frames += 1
        if visit.chance >= 0.5 and stack is self._census.stock and stack not in self.stacks:  # so there was a card
            self.stacks.append(stack)
        visit.left_at = None if visit.chance < 0.5 else view.t if visit.left_at is None else visit.left_at

    def _news(self, stack: Stack, view: View, occlusion: Occlusion, *, blind: bool) -> Touch | None:
        visit = self._visits[stack]
        drawn = visit.left_at is not None and view.t - visit.left_at >= DECIDED
        final = drawn or visit.frames >= LONGEST or not 0 <= view.t - visit.until < LEFT
        chance, told, moved = _weighed(visit.chance, 1.0 if visit.handled else NO_HAND), visit.told, None
        if not final and abs(chance - told.chance) < NEWS and (chance < SURE) == (told.chance < SURE):
            return None
        if (portrait := self._portraits.get(stack)) and stack.in_view and not blind:
            moved = portrait.change(view, occlusion.people)
        if final:
            chance = _weighed(chance, self._weight_of(stack, view, visit, moved=moved))
            self._end(stack, occlusion, drawn=chance > 0.5, changed=moved != 0)
        at = (told.since + visit.until) / 2 if visit.left_at is None else min(visit.left_at, visit.until)
        visit.told = replace(told, until=visit.until, at=at, chance=chance, moved=bool(moved), final=final)
        return visit.told

    def _weight_of(self, stack: Stack, view: View, visit: _Visit, *, moved: float | None) -> float:
        """What the stack itself says for a draw, as a ratio of odds."""
        if moved == 0 or not visit.handled:
            return UNTOUCHED if moved == 0 and not visit.handled else 1.0
        if stack.in_view and not self._census.shows(stack, view, visit.length):
            return 1.0 if stack.lost else ALL_GONE
        return float(MOVED ** (moved or 0))

    def _end(self, stack: Stack, occlusion: Occlusion, *, drawn: bool, changed: bool) -> None:
        del self._visits[stack]
        self._portraits.pop(stack, None)
        if changed:
            self._census.look_again(stack)
        if drawn:
            stack.lost += 1
            self._least_cover[stack] = stack.share_under(occlusion.people)


def _weighed(chance: float, ratio: float) -> float:
    return chance * ratio / (chance * ratio + 1 - chance)
