"""When to survey the picture for a game, and whether what is found should replace the layout that is known."""

from __future__ import annotations

from math import inf

import cv2
import numpy as np

from engine.cards import KING
from engine.moves import SIDES, Spot
from vision.reader import CardReader
from vision.table import advice
from vision.table.calibration.calibrator import Calibrator, DeckShape
from vision.table.calibration.plane import Plane, Projection
from vision.table.observations.observer import Observer
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.card_map import CardMap
from vision.table.piles.layout import Layout
from vision.table.piles.layout_detector import LayoutDetector, Survey, fit_of
from vision.table.piles.sweep import SCALES, Sweep
from vision.table.registration import View

SOON, IDLY = 0.4, 3.0  # seconds between surveys after a change, and with none
BETTER, FAR_BETTER = 0.5, 1.5  # piles more that a new layout must account for; the second round the same middle
STILL_THERE = 2.6  # piles that lie in their places, with which a layout of four sides stands
SAME_MIDDLE = 40.0  # mm
SIDE_CARD = 100.0  # mm from the stock, as a rule


class TableSearch:
    def __init__(self, reader: CardReader) -> None:
        self.advice: tuple[str, ...] = ()  # on why the last survey found no game
        self._reader, self._detector = reader, LayoutDetector(reader)
        self._placed: tuple[complex, complex] | None = None
        self._by_hand = False  # so the layout is kept when the cards have gone
        self._north = -1j
        self.restart()

    def restart(self) -> None:
        self._surveyed_at, self._sweep = -inf, Sweep(self._reader)
        self._owed = len(SCALES)

    def place(self, stock: complex, north: complex) -> None:
        self._placed, self._owed = (stock, north), 1

    def advance(
        self, view: View, occlusion: Occlusion, observer: Observer | None, *, lost: bool, colourless: bool
    ) -> CardMap | None:
        """The cards to follow from now on: the observer's, those of a new layout, or none."""
        known, t = observer.cards if observer else None, view.t
        seeking, leads = lost or observer is None, None
        if not self._due(t, occlusion, observer, seeking=seeking):
            leads = self._sweep.advance(view, colourless=colourless) if seeking and not self._owed else None
            if leads is None:
                return known
        self._surveyed_at, self._owed = t, max(self._owed - 1, 0)
        survey = self._detector.survey(view, occlusion, leads, colourless=colourless)
        if found := self._as_placed(view, survey) or self._as_found(view, survey, observer):
            self._north, self._owed = found.layout.outward(Spot.N), 0
            return found
        if observer and (self._by_hand or not observer.cleared):
            return known
        if survey.rank_height or observer or not self._owed or not self.advice:
            self.advice = advice.without_layout(view.pixels, survey)
        return None

    def _due(self, t: float, occlusion: Occlusion, observer: Observer | None, *, seeking: bool) -> bool:
        if cv2.countNonZero(occlusion.changed) and (observer is None or observer.in_doubt):
            self._owed = 1 if observer else len(SCALES)
        if observer and (
            (observer.strays and not observer.stands) or (observer.looked and observer.cleared and not self._by_hand)
        ):
            self._owed = 1
        if self._owed:  # an arm hides piles, and carries cards about
            return t - self._surveyed_at >= (IDLY if observer and observer.reaches else SOON)
        return seeking and t - self._surveyed_at >= IDLY

    def _as_placed(self, view: View, survey: Survey) -> CardMap | None:
        if self._placed is None:
            return None
        (stock, north), self._placed, self._by_hand = self._placed, None, True
        plane = Plane(complex(*view.pixels.shape[1::-1]) / 2, stock, False, max(abs(north - stock), 50) / SIDE_CARD)
        calibrator = survey.calibrator or Calibrator(view, plane, DeckShape())
        stock, north = calibrator.projection(view).from_frame(np.array([stock, north])).tolist()
        cards = CardMap(view, calibrator, Layout.around(stock, {Spot.N: north}), survey.tracks)
        cards.stock.confirmed = True
        return cards

    def _as_found(self, view: View, survey: Survey, observer: Observer | None) -> CardMap | None:
        if survey.layout is None or survey.calibrator is None:
            return None
        if observer:
            if not _is_better(survey.layout, survey.calibrator.projection(view), survey, observer):
                return None
            self._north = observer.cards.layout.outward(Spot.N)
        # Half a cross with a King in its corner can pass for three sides, whose north is not worth keeping.
        had_sides = observer and observer.cards.layout.known >= set(SIDES) and not observer.cleared
        goes_on = had_sides or sum(card.glimpse.kind.rank != KING for card in survey.cards) > len(SIDES)
        layout = survey.layout.facing(self._north) if goes_on else survey.layout  # a round keeps its north
        return CardMap(view, survey.calibrator, layout, survey.tracks)


def _is_better(found: Layout, projection: Projection, survey: Survey, observer: Observer) -> bool:
    old = observer.cards
    if old.calibrator.plane.mirrored != projection.plane.mirrored:
        return True
    known = old.layout.mapped(lambda points: projection.from_frame(old.projection.to_frame(points)))
    known_fit = fit_of(known, survey.cards) + len(old.occupied & observer.hidden)
    if known.known >= set(SIDES) and known_fit >= STILL_THERE:
        return False
    lead = fit_of(found, survey.cards) - known_fit
    return lead >= (FAR_BETTER if known.complete and abs(known.middle - found.middle) < SAME_MIDDLE else BETTER)
