"""Why the table cannot be followed, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterator, Set
from math import degrees
from statistics import median

import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.quality import ADVICE, PictureFault, faults_of
from vision.table.calibration.calibrator import Calibrator
from vision.table.observations.observer import Observer
from vision.table.piles.card_map import CardMap
from vision.table.piles.cards import BEYOND_DOUBT
from vision.table.piles.layout_detector import Survey
from vision.table.piles.surface import Surface

SMALLEST_RANK = 10.0  # pixels
STEEPEST = 41.0  # degrees off the vertical, with room for the error of its estimate
BLURRED = 0.8  # the cards' median certainty
CLOCKWISE = ("top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left")

TOO_SMALL = "The cards are too small in the picture. Lower the camera."
TILTED = "The camera is tilted too far. Move it over the table, so that it looks down."
NO_TABLE = "No cards in view. Point the camera down at the table, and turn up four cards around the stock."
NO_CROSS = "I see cards, but not a game. Turn up one card on each side of the stock, all in the picture."
COVERED = "I cannot see the piles. Move whatever covers them, or is in front of the camera."
LOST = "I have lost the table, and am looking for it. Keep the piles in the picture, and the camera still."


def of_picture(faults: Set[PictureFault]) -> tuple[str, ...]:
    return tuple(sentence for fault, sentence in ADVICE.items() if fault in faults)


def without_layout(pixels: Pixels, survey: Survey) -> tuple[str, ...]:
    if named := of_picture(faults_of(pixels)) or tuple(_of_mount(survey.calibrator)):
        return named
    if survey.rank_height is None:
        return (NO_TABLE,)
    return (TOO_SMALL if survey.rank_height < SMALLEST_RANK else NO_CROSS,)


def with_layout(observer: Observer, surface: Surface) -> Iterator[str]:
    cards = observer.cards
    certainties = [card.glimpse.certainty for pile in cards.piles.values() for card in pile if card.whole]
    if mount := list(_of_mount(cards.calibrator)):
        yield from mount
    elif len(certainties) >= 3 and median(certainties) < BLURRED and not observer.faults:
        yield ADVICE[PictureFault.BLURRED]
    blotted = frozenset() if observer.reaches else observer.hidden  # a patch of glare can pass for a head
    for spot in (spot for spot in SPOTS if spot in blotted or not any(card.whole for card in cards.piles[spot])):
        unreadable = spot in observer.views and observer.views[spot].unreadable and spot not in observer.hidden
        if cards.areas.share_in_picture(spot) < 1:
            yield f"The pile {_named(cards, spot)} runs out of the picture. Raise the camera, or move the cards in."
        elif (unreadable or cards.piles[spot]) and surface.glares(spot):
            yield f"There is glare on the pile {_named(cards, spot)}. Move or dim the lamp."
        elif unreadable:
            yield f"I cannot read the card {_in_the_picture(spot)}. Is it a joker, or face down?"


def _named(cards: CardMap, spot: Spot) -> str:
    """By a card, if one can be read, since a table has no compass."""
    plain = [card.glimpse.kind for card in cards.piles[spot] if card.glimpse.certainty >= BEYOND_DOUBT]
    return f"with the {plain[0].name}" if plain else _in_the_picture(spot)


def _in_the_picture(spot: Spot) -> str:
    return f"at the {CLOCKWISE[spot.bearing // 45]} as the camera sees it"


def _of_mount(calibrator: Calibrator | None) -> Iterator[str]:
    if calibrator and degrees(np.abs(calibrator.plane.tilt)) > STEEPEST:
        yield TILTED
    elif calibrator and calibrator.deck.rank_height * calibrator.plane.px_per_mm < SMALLEST_RANK:
        yield TOO_SMALL
