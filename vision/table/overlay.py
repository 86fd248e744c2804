"""A frame with what the watcher made of it drawn on top."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from engine.moves import SPOTS
from vision.frames import Pixels
from vision.table.geometry import Points, as_pairs
from vision.table.watcher import TableWatcher

LONGEST_SIDE = 1920
IN_VIEW, HIDDEN, SURE, DOUBTFUL, WHITE = (90, 220, 90), (0, 170, 255), (255, 255, 0), (255, 0, 255), (255, 255, 255)


def annotated(pixels: Pixels, watcher: TableWatcher, captions: Sequence[str]) -> Pixels:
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
    for index in (index for spot in SPOTS if spot not in status.hidden for index in watcher.indices(spot)):
        colour = SURE if index.chance_of(index.card.kind) > 0.9 else DOUBTFUL
        _write(picture, str(index.card), (index.x * scale + 8, index.y * scale), colour, 0.45)
    for line, caption in enumerate([*captions, *status.advice]):
        _write(picture, caption, (16, 32 + 30 * line), WHITE, 0.7)
    return picture


def _corners(points: Points) -> Pixels:
    return as_pairs(points).round().astype(np.int32)


def _write(picture: Pixels, text: str, place: Sequence[float] | Pixels, colour: Sequence[int], size: float) -> None:
    x, y = round(place[0]), round(place[1])
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    cv2.rectangle(picture, (x - 1, y - height - 1), (x + width, y + below), (30, 30, 30), cv2.FILLED)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
