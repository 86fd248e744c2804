"""A frame with what the watcher made of it drawn on top."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from vision.frames import Pixels
from vision.reader import Index
from vision.table.geometry import Points, as_pairs, as_points
from vision.table.watcher import TableWatcher

LONGEST_SIDE = 1920
IN_VIEW, HIDDEN, SURE, DOUBTFUL, WHITE = (90, 220, 90), (0, 170, 255), (255, 255, 0), (255, 0, 255), (255, 255, 255)
MARK, DARK, FOUL = (0, 255, 255), (30, 30, 30), (29, 32, 200)
CAPTION_LINES = 30  # would fill the picture's shorter side


class Caption(NamedTuple):
    text: str
    is_foul: bool = False


def cards_in_view(watcher: TableWatcher) -> dict[Spot, list[Index]]:
    """One index for each card, from the stock outward."""
    if (stock := watcher.outlines().get(None)) is None:
        return {}

    def one_each(indices: list[Index]) -> list[Index]:
        outward = sorted(indices, key=lambda index: abs(complex(index.x, index.y) - stock.mean()))
        innermost = {index.card.kind: index for index in reversed(outward)}
        return [index for index in outward if index is innermost[index.card.kind]]

    return {spot: one_each(indices) for spot, indices in _indices_in_view(watcher).items()}


def is_sure(index: Index) -> bool:
    return index.chance_of(index.card.kind) > 0.9


def pile_outlines(watcher: TableWatcher) -> dict[Spot | None, Points]:
    """Round the whole of each pile, each empty spot and the stock, in pixels of the last frame."""
    outlines = dict(watcher.outlines())
    if cards := watcher.cards:
        for spot, corners in cards.areas.outlines.items():
            outlines[spot] = as_points(cv2.convexHull(as_pairs(cards.projection.to_frame(np.array(corners)))))
    return outlines


class Marks:
    """The cards that were laid and taken lately. In a single frame, nobody could read them."""

    SECONDS = 1.0

    def __init__(self) -> None:
        self._marks: list[tuple[float, str, complex]] = []

    def at(self, t: float, watcher: TableWatcher) -> list[tuple[str, complex]]:
        new = [(f"laid {card or '?'}", at) for card, at in watcher.laid] + [("taken", at) for at in watcher.taken]
        self._marks = [each for each in self._marks if t - each[0] < self.SECONDS] + [(t, *each) for each in new]
        return [(text, at) for _, text, at in self._marks]


def annotated(
    pixels: Pixels, watcher: TableWatcher, captions: Sequence[Caption], marks: Sequence[tuple[str, complex]]
) -> Pixels:
    """What is hidden is amber, spots in view green, fingertips white, sure readings cyan and doubtful ones magenta."""
    scale = min(LONGEST_SIDE / max(pixels.shape[:2]), 1.0)
    size = [round(side * scale / 2) * 2 for side in pixels.shape[1::-1]]  # codecs want even sides
    picture = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    status = watcher.status
    shade = picture.copy()
    for polygon in watcher.hidden_regions():
        cv2.fillPoly(shade, [_corners(polygon * scale)], HIDDEN)
    picture = cv2.addWeighted(picture, 0.7, shade, 0.3, 0)
    for spot, corners in watcher.outlines().items():
        colour = HIDDEN if spot in status.hidden else IN_VIEW
        cv2.polylines(picture, [_corners(corners * scale)], True, colour, 1, cv2.LINE_AA)
        _write(picture, spot or "stock", as_pairs(corners.mean() * scale), colour, 0.5)
    for x, y in _corners(np.array(watcher.fingertips(), complex) * scale).tolist():
        cv2.circle(picture, (x, y), 10, WHITE, 3, cv2.LINE_AA)
    for index in chain.from_iterable(_indices_in_view(watcher).values()):
        colour = SURE if is_sure(index) else DOUBTFUL
        _write(picture, str(index.card), (index.x * scale + 8, index.y * scale), colour, 0.45)
    for text, at in marks:
        x, y = _corners(np.array(at * scale)).tolist()
        cv2.circle(picture, (x, y), 28, MARK, 4, cv2.LINE_AA)
        _write(picture, text, (x - 40, y + 56), MARK, 0.8)
    _write_captions(picture, [*captions, *map(Caption, status.advice)])
    return picture


def _write_captions(picture: Pixels, captions: Sequence[Caption]) -> None:
    step = min(picture.shape[:2]) / CAPTION_LINES
    size, letters = step / 38, round(picture.shape[1] / step * 1.9)
    lines = [(line, each.is_foul) for each in captions for line in textwrap.wrap(each.text, letters)]
    for number, (line, is_foul) in enumerate(lines, 1):
        _write(picture, line, (step / 2, step * number), WHITE, size, FOUL if is_foul else DARK)


def _indices_in_view(watcher: TableWatcher) -> dict[Spot, list[Index]]:
    return {spot: watcher.indices(spot) for spot in SPOTS if spot not in watcher.status.hidden}


def _corners(points: Points) -> Pixels:
    return as_pairs(points).round().astype(np.int32)


def _write(
    picture: Pixels,
    text: str,
    place: Sequence[float] | Pixels,
    colour: Sequence[int],
    size: float,
    ground: Sequence[int] = DARK,
) -> None:
    x, y = round(place[0]), round(place[1])
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    cv2.rectangle(picture, (x - 1, y - height - 1), (x + width, y + below), ground, cv2.FILLED)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
