"""What is wrong with the view, and what to do about it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from statistics import median

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.table.spread import Spread
from vision.table.surface import Surface

DARKEST = 45  # of 255, for the lightest things in view
SMALLEST_RANK = 10.0  # pixels
BLURRED = 0.8  # the cards' median certainty
SHARP = 0.5  # the share of an edge that is climbed within three pixels

TOO_DARK = "It is too dark to read the cards. Switch on a lamp."
TOO_SMALL = "The cards are too small in the picture. Lower the camera."
NO_TABLE = "No cards in view. Point the camera down at the table, and turn up four cards around the stock."
NO_CROSS = "I see cards, but not a game. Turn up one card on each side of the stock, all in the picture."
UNCLEAR = "The cards look blurred. Focus the camera, wipe its lens, or add light."


def without_layout(pixels: Pixels, picture: Pixels, rank_height: float | None) -> tuple[str, ...]:
    if _dark(picture):
        return (TOO_DARK,)
    if _out_of_focus(pixels):
        return (UNCLEAR,)
    if rank_height is None:
        return (NO_TABLE,)
    return (TOO_SMALL if rank_height < SMALLEST_RANK else NO_CROSS,)


def with_layout(picture: Pixels, spread: Spread, surface: Surface, unreadable: Collection[Spot]) -> tuple[str, ...]:
    return (TOO_DARK,) if _dark(picture) else tuple(_faults(spread, surface, unreadable))


def _faults(spread: Spread, surface: Surface, unreadable: Collection[Spot]) -> Iterator[str]:
    certainties = [card.glimpse.certainty for pile in spread.piles.values() for card in pile if card.whole]
    if spread.layout.deck.rank_height < SMALLEST_RANK:
        yield TOO_SMALL
    elif len(certainties) >= 3 and median(certainties) < BLURRED:
        yield UNCLEAR
    for spot in SPOTS:
        area = spread.areas.piles[spot]
        top_read = any(card.whole for card in spread.piles[spot])
        if top_read:
            continue
        if area[0].any() or area[-1].any() or area[:, 0].any() or area[:, -1].any() or not area.any():
            yield f"The {spot.label} pile is partly out of the picture. Raise the camera, or move the cards in."
        elif (spot in unreadable or spread.piles[spot]) and surface.glares(spot):
            yield f"There is glare on the {spot.label} pile. Move or dim the lamp."
        elif spot in unreadable:
            yield f"I cannot read the card on the {spot.label} spot. Is it a joker, or face down?"


def _out_of_focus(pixels: Pixels) -> bool:
    """Whether there are strong edges, and even the sharpest of them rises slowly."""
    step = max(min(pixels.shape[:2]) // 1000, 1)
    grey = np.ascontiguousarray(pixels[::step, ::step, 1])
    edges = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (3, 13))
    fine, coarse = (float(np.percentile(each[::3, ::3], 99.9)) for each in edges)
    return coarse > 50 and fine < SHARP * coarse


def _dark(picture: Pixels) -> bool:
    return float(np.percentile(picture[::2, ::2, 1], 99.5)) < DARKEST
