"""Draws what was read on a picture."""

import math
from collections.abc import Collection, Iterable

import cv2
import numpy as np

from engine.cards import Card
from vision.frames import Pixels
from vision.reader.index import Index

_GREEN, _AMBER = (60, 210, 40), (0, 170, 255)
_WORTH_SHOWING = 0.5
# Right and down from the rank's centre, in rank heights.
_FRAME = np.array([(-0.55, -0.7), (0.55, -0.7), (0.55, 1.5), (-0.55, 1.5)])
_LABEL_PLACES = np.array([(0, -1.2), (-1.4, 0), (1.4, 0), (0, 2)])


def annotated(pixels: Pixels, indices: Iterable[Index], listed: Collection[Card]) -> Pixels:
    """A copy with a labelled frame around each index: green for a listed card, amber and `?` for any other."""
    picture, taken = pixels.copy(), np.zeros(pixels.shape[:2], np.uint8)
    shown = [index for index in indices if index.presence >= _WORTH_SHOWING]
    for index in shown:
        cv2.fillConvexPoly(taken, _placed(_FRAME, index), (1,))
    for index in shown:
        sure = index.card in listed and index.confidence >= _WORTH_SHOWING and index.odd_ink < 0.5
        colour = _GREEN if sure else _AMBER
        cv2.polylines(picture, [_placed(_FRAME, index)], True, colour, max(1, round(index.size / 16)), cv2.LINE_AA)
        _label(picture, taken, index, str(index.card) + ("" if sure else "?"), colour)
    return picture


def _placed(points: Pixels, index: Index) -> Pixels:
    cos, sin = (index.size * part(math.radians(index.angle)) for part in (math.cos, math.sin))
    return np.asarray(np.round(points @ np.array([[cos, sin], [-sin, cos]]) + (index.x, index.y)), np.int32)


def _label(picture: Pixels, taken: Pixels, index: Index, text: str, colour: tuple[int, int, int]) -> None:
    """Writes beside the frame, on the side that covers least of the other frames and labels."""
    scale, line = max(0.4, index.size / 45), max(1, round(index.size / 22))
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, line)
    size = np.array([width + 4, height + 4])
    corners = np.maximum(np.minimum(_placed(_LABEL_PLACES, index) - size // 2, picture.shape[1::-1] - size), 0)
    left, top = min(corners.tolist(), key=lambda at: taken[at[1] :, at[0] :][: size[1], : size[0]].mean() // 0.2)
    for sheet, fill in ((picture, colour), (taken, 1)):
        sheet[top : top + size[1], left : left + size[0]] = fill
    cv2.putText(
        picture, text, (left + 2, top + height + 1), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), line, cv2.LINE_AA
    )
