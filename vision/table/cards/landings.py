"""Which cards have come to rest face up. It asks nothing of the hand, but that it has let go."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

import cv2
import numpy as np

from engine.cards import Card
from vision.frames import Pixels
from vision.table.calibration.plane import Projection
from vision.table.cards.index_tracks import SAME_INDEX, IndexTrack
from vision.table.cards.seen import BEYOND_DOUBT, LEGIBLE, SeenCard, outline
from vision.table.cards.table_reader import TableReader
from vision.table.geometry import as_pairs, transformed
from vision.table.miniature import is_near, window_around, window_at
from vision.table.occlusion.change import shifted
from vision.table.occlusion.detector import Occlusion
from vision.table.registration import View

PATIENCE = 1.0  # seconds for which a new card is read again and again, until it is sure
LATELY = 2.0  # seconds. A card whose place has not changed for so long was lying there unread
AROUND_AN_INDEX = 10.0  # mm within which that change must be, since a card laid beside it changes the rest
IN_THE_AIR = 5.0  # seconds for which a card may be off the table, and not be laid anew when it comes back
AT_THE_CENTRE = 5  # pixels within which the picture changes when a card is taken away
MOST_AT_ONCE = 4  # new cards that are read again in one frame


@dataclass(frozen=True)
class Laid:
    card: Card | None  # none if it is not sure
    place: complex  # px of the miniature


@dataclass(eq=False)
class _Known:
    card: SeenCard  # in px of the miniature, which outlast any calibration
    t: float  # when it was last read or, while it is new, first
    gone_at: float = inf


class Landings:
    def __init__(self, view: View) -> None:
        self._changed_at: Pixels = np.full(view.picture.shape[:2], -LATELY + view.t, np.float32)
        self._lying: list[_Known] = []
        self._new: list[_Known] = []
        self._drawn: list[SeenCard] = []
        self._faces: Pixels = np.zeros(view.picture.shape[:2], np.uint8)

    def advance(self, view: View, occlusion: Occlusion, reader: TableReader | None) -> list[Laid]:
        """The cards that are now known to have been laid. With no reader, nothing is decided in this frame."""
        if (shift := view.shift) is not None:
            self._changed_at = shifted(self._changed_at, shift, np.full_like(self._changed_at, view.t - LATELY))
            for each in (*self._lying, *self._new):
                each.card = each.card.mapped(lambda points: transformed(shift, points))
        if window := window_around(occlusion.changed):
            self._changed_at[window][occlusion.changed[window] > 0] = view.t
            for each in (each for each in self._lying if each.gone_at == inf):
                there = each.card.centre
                covered = is_near(occlusion.faces, there, 2) or is_near(occlusion.people, there)
                if not covered and self._last_change(there, AT_THE_CENTRE) > each.t:
                    each.gone_at = view.t
        for each in [each for each in self._lying if view.t - each.gone_at >= IN_THE_AIR]:
            each.gone_at, each.t = inf, view.t
            if not is_near(self._faces, each.card.centre):  # or it is only buried
                self._lying.remove(each)
        if reader is None:
            return []
        new, self._new = self._new[:MOST_AT_ONCE], self._new[MOST_AT_ONCE:]
        return [laid for each in new if (laid := self._decide(each, reader, occlusion.people))]

    def note(self, cards: Iterable[SeenCard], projection: Projection) -> None:
        """Takes in whatever was read in this frame, wherever it was."""
        t, close = projection.view.t, SAME_INDEX * projection.miniature_scale
        for card in (card for card in cards if card.reading.certainty >= LEGIBLE):
            there = card.mapped(projection.to_miniature)
            if known := self._same_as(there):
                # A suit that is covered must not make it forget one that was seen.
                known.t, known.gone_at = t, inf
                known.card = there if card.reading.card.suit or not known.card.reading.card.suit else known.card
            elif card.whole or not any(_share_an_index(there, each.card, close) for each in self._lying):
                rivals = [each for each in self._new if _share_an_index(there, each.card, close)]
                if all(len(each.card.tracks) < len(card.tracks) for each in rivals):
                    self._new = [*(each for each in self._new if each not in rivals), _Known(there, t)]

    def faces(self, projection: Projection) -> Pixels:
        """A mask of the cards that are known to lie there."""
        lying = [each.card for each in self._lying if each.gone_at == inf]
        if list(map(id, lying)) != list(map(id, self._drawn)):
            self._drawn, self._faces, scale = lying, np.zeros_like(self._faces), projection.miniature_scale
            for card in lying:
                corners = card.centre + np.array(outline(0j, card.down * scale))
                cv2.fillConvexPoly(self._faces, as_pairs(corners).round().astype(np.int32), (255,))
        return self._faces

    def _same_as(self, card: SeenCard) -> _Known | None:
        """A deck has each card once, so one that turns up elsewhere has only been moved."""
        alike = (each for each in self._lying if each.card.reading.card.could_be(card.reading.card))
        return min(alike, key=lambda each: abs(each.card.centre - card.centre), default=None)

    def _decide(self, new: _Known, reader: TableReader, people: Pixels) -> Laid | None:
        """A card that cannot be decided yet goes back among the new ones."""
        projection, card = reader.projection, new.card
        t, radius = projection.view.t, round(AROUND_AN_INDEX * projection.miniature_scale)
        places = [track.place for track in card.tracks] + [card.centre] * card.whole
        let_go = not all(is_near(people, at) for at in places)
        came = t - max(self._last_change(at, radius) for at in places) < LATELY
        overdue = t - new.t >= PATIENCE
        if self._same_as(card) or (overdue and not let_go):
            return None
        if let_go and (came or overdue):
            if (again := _read_again(card, reader)) is None:
                return None
            new.card, reading = again, again.reading
            sure = reading.certainty >= BEYOND_DOUBT and reading.card.suit is not None
            if sure or (overdue and card.whole):
                self._lying.append(new)
                return Laid(reading.card if sure else None, card.centre) if came else None
        self._new += [new] * (not overdue)
        return None

    def _last_change(self, place: complex, radius: int) -> float:
        return float(self._changed_at[window_at(place, radius)].max(initial=-inf))


def _read_again(card: SeenCard, reader: TableReader) -> SeenCard | None:
    """None if it is no longer just there, as one in a moving hand is not."""
    before = card.mapped(reader.projection.from_miniature)
    readings = zip(before.tracks, reader.classify([track.index for track in before.tracks]), strict=True)
    tracks = tuple(old.averaged(now) for old, now in readings if old.is_unmoved(IndexTrack(now)))
    return replace(before, tracks=tracks).mapped(reader.projection.to_miniature) if tracks else None


def _share_an_index(one: SeenCard, other: SeenCard, within: float) -> bool:
    return any(abs(mine.place - theirs.place) < within for mine in one.tracks for theirs in other.tracks)
