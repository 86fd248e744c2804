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


def annotated(pixels: Pixels, indices: Iterable[Index], listed: Collection[Card]) -> Pixels:
    """A copy with a labelled frame around each index: green for a listed card, amber and `?` for any other."""
    picture = pixels.copy()
    for index in indices:
        sure = index.card in listed and index.confidence >= _WORTH_SHOWING
        if index.presence < _WORTH_SHOWING:
            continue
        cos, sin = (index.size * part(math.radians(index.angle)) for part in (math.cos, math.sin))
        outline = np.array([(-0.6, -0.7), (0.6, -0.7), (0.6, 1.6), (-0.6, 1.6), (-2.0, 0.4)])
        points = (outline @ [[cos, sin], [-sin, cos]] + (index.x, index.y)).round().astype(np.int32)
        colour, line = _GREEN if sure else _AMBER, max(1, round(index.size / 14))
        cv2.polylines(picture, [points[:4]], True, colour, line, cv2.LINE_AA)
        text, scale = str(index.card) + ("" if sure else "?"), max(0.45, index.size / 40)
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, line)
        left = int(max(0, min(points[4, 0] - width // 2, picture.shape[1] - width)))
        bottom = int(max(height, min(points[4, 1] + height // 2, len(picture) - 1)))
        cv2.rectangle(picture, (left - 2, bottom - height - 2), (left + width + 2, bottom + 3), colour, -1)
        cv2.putText(picture, text, (left, bottom), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), line, cv2.LINE_AA)
    return picture
