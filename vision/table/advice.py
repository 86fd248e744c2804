"""Why the table cannot be followed, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterator, Set
from math import degrees
from statistics import median

import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.quality import ADVICE, PictureFault, faults_of, is_out_of_focus
from vision.table.calibration.calibrator import Calibrator
from vision.table.cards.seen import BEYOND_DOUBT
from vision.table.piles.card_map import CardMap
from vision.table.piles.layout_detector import Survey
from vision.table.piles.pile_watcher import PileWatcher
from vision.table.piles.surface import Surface

SMALLEST_RANK = 10.0  # pixels
FEWEST_LINES = 600  # of a picture in which ranks of that height leave room for a game
STEEPEST = 41.0  # degrees off the vertical, with room for the error of its estimate
BLURRED = 0.8  # the cards' median certainty
CLOCKWISE = ("top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left")

TOO_SMALL = "The cards are too small in the picture. Lower the camera."
COARSE = "The picture is too coarse to hold long piles and still read them. Use 1080p or more, or fan them tightly."
TILTED = "The camera is tilted too far. Move it over the table, so that it looks down."
NO_TABLE = "No cards in view. Point the camera down at the table, and turn up four cards around the stock."
NO_CROSS = "I see cards, but not a game. Turn up one card on each side of the stock, all in the picture."
COVERED = "I cannot see the piles. Move whatever covers them, or is in front of the camera."
FROZEN = "The camera shows the same picture again and again. Restart its app, or plug it in again."
LOST = "I have lost the table, and am looking for it. Keep the piles in the picture, and the camera still."


def of_picture(faults: Set[PictureFault], *, has_cards: bool = True) -> tuple[str, ...]:
    """With no cards in it, a grey picture may be a bare table, or an app's own notice."""
    faults = faults if has_cards else faults - {PictureFault.NO_COLOUR}
    return tuple(sentence for fault, sentence in ADVICE.items() if fault in faults)


def without_layout(pixels: Pixels, survey: Survey, *, legible: bool, searched: bool) -> tuple[str, ...]:
    """While cards are `legible`, the picture is good however it looks. Until it is `searched`, white may be a table."""
    if sum(card.whole for card in survey.cards) >= 3 and (mount := tuple(_of_mount(survey.calibrator, pixels))):
        return mount
    if legible:
        return (NO_CROSS,)
    faults = faults_of(pixels) if searched else faults_of(pixels) - {PictureFault.OVER_EXPOSED}
    if named := of_picture(faults, has_cards=bool(survey.rank_height)) or tuple(_of_mount(survey.calibrator, pixels)):
        return named
    if survey.rank_height is None:
        return (NO_TABLE,)
    return (_too_small(pixels) if survey.rank_height < SMALLEST_RANK else NO_CROSS,)


def with_layout(piles: PileWatcher, surface: Surface, *, arms: bool) -> Iterator[str]:
    cards = piles.cards
    certainties = [card.reading.certainty for pile in cards.piles.values() for card in pile if card.whole]
    if mount := list(_of_mount(cards.calibrator, cards.projection.view.pixels)):
        yield from mount
    elif len(certainties) >= 3 and not piles.faults and _is_blurred(median(certainties), cards):
        yield ADVICE[PictureFault.BLURRED]
    blotted = frozenset() if arms else piles.hidden  # a patch of glare can pass for a head
    for spot in (spot for spot in SPOTS if spot in blotted or not any(card.whole for card in cards.piles[spot])):
        unreadable = spot in piles.views and piles.views[spot].unreadable and spot not in piles.hidden
        if cards.areas.share_in_picture(spot) < 1:
            yield f"The pile {_named(cards, spot)} runs out of the picture. Raise the camera, or move the cards in."
        elif (unreadable or cards.piles[spot]) and surface.glares(spot):
            yield f"There is glare on the pile {_named(cards, spot)}. Move or dim the lamp."
        elif unreadable:
            yield f"I cannot read the card {_in_the_picture(spot)}. Is it a joker, or face down?"


def _is_blurred(certainty: float, cards: CardMap) -> bool:
    """Where the cards are only a little unsure, the picture's edges must say so too."""
    return certainty < BLURRED or (certainty < BEYOND_DOUBT and is_out_of_focus(cards.projection.view.pixels))


def _named(cards: CardMap, spot: Spot) -> str:
    """By a card, if one can be read, since a table has no compass."""
    plain = [card.reading.kind for card in cards.piles[spot] if card.reading.certainty >= BEYOND_DOUBT]
    return f"with the {plain[0].name}" if plain else _in_the_picture(spot)


def _in_the_picture(spot: Spot) -> str:
    return f"at the {CLOCKWISE[spot.bearing // 45]} as the camera sees it"


def _of_mount(calibrator: Calibrator | None, pixels: Pixels) -> Iterator[str]:
    if calibrator and degrees(np.abs(calibrator.plane.tilt)) > STEEPEST:
        yield TILTED
    elif calibrator and calibrator.deck.rank_height * calibrator.plane.px_per_mm < SMALLEST_RANK:
        yield _too_small(pixels)


def _too_small(pixels: Pixels) -> str:
    return TOO_SMALL if min(pixels.shape[:2]) >= FEWEST_LINES else COARSE
