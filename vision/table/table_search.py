"""When to survey the picture for a game, and whether what is found should replace the layout that is known."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import cv2
import numpy as np

from engine.cards import KING
from engine.moves import SIDES, Spot
from vision.reader import CardReader
from vision.table import advice
from vision.table.calibration.calibrator import Calibrator, DeckShape
from vision.table.calibration.plane import Plane
from vision.table.cards.glances import A_CARD
from vision.table.cards.seen import BEYOND_DOUBT
from vision.table.haste import WORK_A_SECOND, Haste
from vision.table.miniature import overlap
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.card_map import CardMap
from vision.table.piles.landmarks import FEWEST, Landmarks
from vision.table.piles.layout import Layout
from vision.table.piles.layout_detector import LayoutDetector, Survey, fit_of
from vision.table.piles.pile_watcher import PileWatcher
from vision.table.piles.sweep import SCALES, Sweep
from vision.table.registration import View
from vision.table.stacks import Stack

AT_ONCE, SOON, IDLY = 0.15, 0.4, 3.0  # seconds between surveys: for a first card, after a change, and with none
SURVEY_WORK = 1.3 * WORK_A_SECOND  # after a costly survey, the next waits until this has paid for it
SEARCHES, LEGIBLE_FOR = 2.0, 4.0  # seconds: to try every scale, and for which a plain card vouches for the picture
BETTER, FAR_BETTER = 0.5, 1.5  # piles more that a new layout must account for; the second round the same middle
STILL_THERE = 2.6  # piles that lie in their places, with which a layout of four sides stands
SOME_LEFT = 0.8  # and with which any layout outlasts an upheaval
SAME_MIDDLE, SAME_PLACE = 40.0, 20.0  # mm
SIDE_CARD = 100.0  # mm from the stock, as a rule


class Circumstances(NamedTuple):
    lost: bool  # the known layout shows next to no pile
    arms: bool  # among the piles
    colourless: bool
    haste: Haste


class TableSearch:
    def __init__(self, reader: CardReader, landmarks: Landmarks | None = None) -> None:
        self.advice: tuple[str, ...] = ()  # on why the last survey found no game
        self._reader, self._detector = reader, LayoutDetector(reader)
        self._placed: tuple[complex, complex] | None = None
        self._by_hand = False  # so the layout is kept when the cards have gone
        self.landmarks = landmarks
        self.restart()

    def restart(self) -> None:
        """For another camera, which may yet show the same table."""
        self.calibrator: Calibrator | None = None  # the last that any cards gave, game or no game
        self._exact: Calibrator | None = None  # and the last from a card that showed both ends
        self.survey: Survey | None = None  # of the last frame, if it had one
        self._surveyed_at, self._rests_until, self._sweep = -inf, -inf, Sweep(self._reader)
        self._owed, self._began_at, self._legible_at = len(SCALES), inf, -inf

    def place(self, stock: complex, north: complex) -> None:
        self._placed, self._owed, self._rests_until = (stock, north), 1, -inf

    def advance(
        self,
        view: View,
        occlusion: Occlusion,
        piles: PileWatcher | None,
        stacks: Sequence[Stack],
        given: Circumstances,
    ) -> CardMap | None:
        """The cards to follow from now on: those of `piles`, those of a new layout, or none."""
        known, t, self.survey = piles.cards if piles else None, view.t, None
        if piles and piles.looked and not (piles.shaken or piles.schedule.stale) and len(piles.cards.occupied) >= 3:
            self.landmarks = piles.cards.landmarks
        if given.haste and piles and not piles.shaken:
            self._owed |= piles.strays and not piles.stands
            return known
        seeking, leads = given.lost or piles is None, None
        due = self._due(t, occlusion, piles, seeking=seeking, arms=given.arms)
        if t < self._rests_until + IDLY * (piles is None and given.haste >= Haste.MORE):
            return known
        if not due:
            leads = self._sweep.advance(view, colourless=given.colourless) if seeking and not self._owed else None
            if leads is None:
                return known
        self._surveyed_at, self._owed, before = t, max(self._owed - 1, 0), self._reader.work
        survey = self.survey = self._detector.survey(
            view, occlusion, leads, stacks, colourless=given.colourless, widely=seeking
        )
        self._rests_until = t + min((self._reader.work - before) / SURVEY_WORK, IDLY)
        self._exact, self._began_at = survey.calibrator or self._exact, min(self._began_at, t)
        self.calibrator = self._exact or survey.rough or self.calibrator
        if any(card.reading.certainty >= BEYOND_DOUBT and card.whole for card in survey.cards):
            self._legible_at = t
        adrift = piles is not None and not (given.arms and survey.cards) and _is_adrift(piles, survey)
        if found := self._as_placed(view, survey) or self._as_known(view, survey, piles):
            self._owed *= found is known
        elif found := self._as_found(view, survey, piles):
            self._owed = 0
        elif piles and (self._by_hand or not ((piles.cards.cleared and not given.arms) or adrift)):
            found = known
        elif survey.rank_height or piles or not self._owed or not self.advice:
            legible, searched = t - self._legible_at < LEGIBLE_FOR, t - self._began_at >= SEARCHES
            self.advice = advice.without_layout(view.pixels, survey, legible=legible, searched=searched)
        if piles:
            piles.shaken = adrift  # which outlasts this frame only where the host has placed the spots
        return found

    def _due(self, t: float, occlusion: Occlusion, piles: PileWatcher | None, *, seeking: bool, arms: bool) -> bool:
        if piles is None:
            self._owed = len(SCALES) if cv2.countNonZero(occlusion.changed) else self._owed
        elif piles.shaken:
            return t - self._surveyed_at >= SOON
        elif not piles.stands:
            cards = piles.cards
            # Once four sides have been seen, few piles are only a game in which some have been joined.
            few = len(cards.occupied) < 3 and not cards.layout.known >= set(SIDES)
            vague = cv2.countNonZero(occlusion.changed) and (few or not cards.layout.complete)
            if vague or piles.strays or (piles.looked and cards.cleared and not self._by_hand):
                self._owed = 1
        if self.calibrator is None and overlap(occlusion.changed, occlusion.faces) >= A_CARD:
            return t - self._surveyed_at >= AT_ONCE  # no card can be read until one has given the scale
        if self._owed:  # an arm hides piles, and carries cards about
            return t - self._surveyed_at >= (IDLY if arms else SOON)
        return seeking and t - self._surveyed_at >= IDLY

    def _as_placed(self, view: View, survey: Survey) -> CardMap | None:
        if self._placed is None:
            return None
        (stock, north), self._placed, self._by_hand = self._placed, None, True
        plane = Plane(complex(*view.pixels.shape[1::-1]) / 2, stock, False, max(abs(north - stock), 50) / SIDE_CARD)
        calibrator = survey.calibrator or Calibrator(view, plane, DeckShape())
        stock, north = calibrator.projection(view).from_frame(np.array([stock, north])).tolist()
        cards = CardMap(view, calibrator, Layout.around(stock, {Spot.N: north}), survey.tracks)
        cards.stock.confirmed, cards.up = True, self.landmarks.up if self.landmarks else cards.up
        return cards

    def _as_known(self, view: View, survey: Survey, piles: PileWatcher | None) -> CardMap | None:
        """The piles that were last seen, wherever they are now, under the names that they had."""
        known = self.landmarks
        if not (known and known.layout.known >= set(SIDES) and survey.calibrator):
            return None
        if (jump := known.jump_to(survey.cards)) is None:
            return None
        layout = known.layout.mapped(jump)
        if piles and (followed := _layout_in(survey, view, piles.cards)):
            off = max(abs(followed.anchors[spot] - layout.anchors[spot]) for spot in SIDES)
            if off < SAME_PLACE and piles.cards.calibrator.plane.mirrored == survey.calibrator.plane.mirrored:
                return piles.cards
        lying = {spot: [card.mapped(jump) for card in pile] for spot, pile in known.piles.items()}
        cards = CardMap(view, survey.calibrator, layout, survey.tracks, lying)
        cards.up = known.up * jump.turn / abs(jump.turn)
        if known.stock is not None:
            cards.stock.place, cards.stock.confirmed = jump(known.stock), True
        return cards

    def _as_found(self, view: View, survey: Survey, piles: PileWatcher | None) -> CardMap | None:
        if survey.layout is None or survey.calibrator is None or (piles and not _is_better(survey, view, piles)):
            return None
        old = piles.cards.landmarks if piles and not piles.cards.cleared else self.landmarks
        # Half a cross with a King in its corner can pass for three sides, whose north is not worth keeping.
        had_sides = piles and piles.cards.layout.known >= set(SIDES) and not piles.cards.cleared
        goes_on = had_sides or sum(card.reading.kind.rank != KING for card in survey.cards) > len(SIDES)
        if not (old and goes_on):
            return CardMap(view, survey.calibrator, survey.layout, survey.tracks)
        cards = CardMap(view, survey.calibrator, survey.layout.facing(old.layout.outward(Spot.N)), survey.tracks)
        cards.up = old.up
        return cards


def _layout_in(survey: Survey, view: View, cards: CardMap) -> Layout | None:
    """The layout that is being followed, in the survey's millimetres."""
    if survey.calibrator is None:
        return None
    projection = survey.calibrator.projection(view)
    return cards.layout.mapped(lambda points: projection.from_frame(cards.projection.to_frame(points)))


def _is_adrift(piles: PileWatcher, survey: Survey) -> bool:
    """Whether all its piles have changed at once, and next to none is left on a spot, legible or not."""
    cards = piles.cards
    if not piles.shaken:
        return False
    if len(survey.cards) < FEWEST:
        areas = [cards.areas.piles[spot] for spot in cards.occupied]
        if 2 * sum(2 * overlap(area, cards.faces) > cv2.countNonZero(area) for area in areas) > len(areas):
            return False
    layout = _layout_in(survey, cards.projection.view, cards)
    return not (layout and fit_of(layout, survey.cards) >= SOME_LEFT)


def _is_better(survey: Survey, view: View, piles: PileWatcher) -> bool:
    old, found, known = piles.cards, survey.layout, _layout_in(survey, view, piles.cards)
    assert found
    assert known
    assert survey.calibrator
    if old.calibrator.plane.mirrored != survey.calibrator.plane.mirrored:
        return True
    known_fit = fit_of(known, survey.cards) + len(old.occupied & piles.hidden)
    if known.known >= set(SIDES) and known_fit >= STILL_THERE:
        return False
    lead = fit_of(found, survey.cards) - known_fit
    return lead >= (FAR_BETTER if known.complete and abs(known.middle - found.middle) < SAME_MIDDLE else BETTER)
