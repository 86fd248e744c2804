"""Frames in, sightings out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

import cv2

from engine.moves import Spot
from engine.referee import Sighting
from vision.frames import Frame, Pixels, Thinning
from vision.hands import GripReader, HandFinder
from vision.reader import CardReader, Index
from vision.table import advice
from vision.table.areas import union
from vision.table.blobs import Blobs
from vision.table.cards import DeckShape, bearing, cards_of
from vision.table.keepsake import Keepsake
from vision.table.layout import Layout, differs, score
from vision.table.miniature import grown
from vision.table.reaches import Reaches
from vision.table.spread import Spread
from vision.table.stirring import Stirring
from vision.table.survey import SCALES, Surveyor
from vision.table.table import Table

BLIND = 1.2  # seconds without a frame, in which a card could be played
SEARCH_SOON, SEARCH_IDLY = 0.4, 5.0  # seconds between surveys after a change, and of an unchanging picture


@dataclass(frozen=True)
class TableStatus:
    layout: Layout | None = None
    hidden: frozenset[Spot] = frozenset()
    advice: tuple[str, ...] = ()
    arm: bool = False


class TableWatcher:
    def __init__(self, reader: CardReader) -> None:
        self.status = TableStatus()
        self._reader = reader
        self._surveyor, self._hands, self._grips = Surveyor(reader), HandFinder(), GripReader()
        self._stirring: Stirring | None = None
        self._table: Table | None = None
        self._keepsake: Keepsake | None = None
        self._placed: tuple[complex, complex] | None = None
        self._by_hand = False  # so the layout is kept when the cards have gone
        self._north = 0.0
        self._thinning = Thinning()
        self._t = self._surveyed_at = -inf
        self._surveys_owed = 0

    def watch(self, frame: Frame) -> Sighting | None:
        """Most frames give None."""
        t, pixels = frame.t, frame.pixels
        if not self._thinning.takes(t):
            return None
        seconds, self._t = t - self._t, t
        if (
            self._stirring is None
            or self._keepsake is None
            or self._keepsake.picture.shape != pixels.shape
            or seconds < 0
        ):
            self._stirring, self._keepsake, self._table = Stirring(self._hands, pixels, t), Keepsake(pixels), None
            self._surveyed_at, self._surveys_owed = -inf, len(SCALES)
        stirring, table = self._stirring, self._table
        if stirring.advance(pixels, t, table.spread if table else None):
            if table:
                table.note_change(frame, stirring, self._grips)
            if cv2.countNonZero(stirring.blobs.settled) and (table is None or table.in_doubt):
                self._surveys_owed = 1 if table else len(SCALES)
        if self._survey_due(stirring, t):
            self._survey(frame, stirring)
        if (table := self._table) is None:
            return None
        table.after_gap |= seconds > BLIND
        sighting = table.sight(frame, stirring, self._keepsake)
        self.status = TableStatus(table.spread.layout, table.hidden, table.advice, bool(table.reaches))
        if sighting and table.looked and table.cleared and not self._by_hand:
            self._surveys_owed = max(self._surveys_owed, int(t - self._surveyed_at > 1))
        return sighting

    def place(self, centre: tuple[float, float], north: tuple[float, float]) -> None:
        """Lay the spots out by hand: the pixel at the centre of the stock, and that at the centre of the north card."""
        self._placed = complex(*centre), complex(*north)
        self._surveys_owed = 1

    @property
    def settled_picture(self) -> Pixels | None:
        """Full size, and blank but for the piles."""
        return self._keepsake.picture if self._keepsake else None

    @property
    def motion(self) -> tuple[Pixels, Blobs] | None:
        """Masks of the miniature, for the last frame: what moved, and what was taken for arms or for things at rest."""
        return (self._stirring.moving, self._stirring.blobs) if self._stirring else None

    def crop(self, spots: Iterable[Spot]) -> Pixels | None:
        """These piles as they last lay at rest."""
        areas = self._table.spread.areas if self._table else None
        masks = [areas.piles[spot] for spot in spots] if areas else []
        return self._keepsake.crop(grown(union(masks), 2)) if masks and self._keepsake else None

    def indices(self, spot: Spot) -> list[Index]:
        """Those last read on a spot, bottom card first."""
        return [mark.index for card in self._table.spread.piles[spot] for mark in card.marks] if self._table else []

    def _survey_due(self, stirring: Stirring, t: float) -> bool:
        waited = t - self._surveyed_at
        if self._surveys_owed:
            return waited >= SEARCH_SOON and (stirring.moved_at < t or waited >= SEARCH_IDLY)
        return self._table is None and waited >= SEARCH_IDLY

    def _survey(self, frame: Frame, stirring: Stirring) -> None:
        self._surveyed_at, self._surveys_owed = frame.t, max(self._surveys_owed - 1, 0)
        survey, table = self._surveyor.survey(frame.pixels), self._table
        found = survey.layout
        if self._placed:
            found, table = _placed_layout(*self._placed, DeckShape.measure(survey.marks)), None
            self._placed, self._by_hand = None, True
        elif found:
            cards = cards_of(survey.marks, found.deck)
            if table or len(cards) > 4:  # a round that goes on keeps its north
                found = found.nearest_to(table.spread.layout.north if table else self._north)
            known = table.spread.layout if table else None
            if known and not (differs(found, known) and score(found, cards) > score(known, cards) + 0.5):
                return
        if found:
            spread = Spread(self._reader, found, survey.marks, frame.pixels)
            self._table = Table(spread, stirring, frame.t, table.reaches if table else Reaches())
            self._north, self._surveys_owed = found.north, 0
        elif table is None or (table.cleared and not self._by_hand):
            self._table = None
            self.status = TableStatus(advice=advice.without_layout(frame.pixels, stirring.picture, survey.rank_height))


def _placed_layout(centre: complex, north: complex, deck: DeckShape | None) -> Layout:
    px_per_mm = max(abs(north - centre), 50) / 100  # a side card lies about 100 mm from the stock
    deck = deck or DeckShape(35 * px_per_mm, 24 * px_per_mm, 8.5 * px_per_mm, four_indices=True)
    return Layout(centre, bearing(north - centre), 100 * px_per_mm / deck.px_per_mm, deck)
