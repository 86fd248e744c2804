"""The pictures of a move's frames: as filmed, held still, and with the people marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from firmware.classroom.tracing import Moment
from vision.frames import Pixels
from vision.table.geometry import as_pairs, transformed

PERSON, CHANGED = (255, 170, 60, 150), (160, 70, 255, 200)  # BGRA, as in the page's key
FINGERTIPS, RIM = (40, 225, 255, 255), (0, 0, 0, 255)


@dataclass(frozen=True)
class FilmFrame:
    moment: Moment
    steadied: Pixels  # as the camera would have seen it from where it was in the first frame
    moved: float  # the furthest that a corner of the frame has gone since then, in its pixels
    overlay: Pixels


def developed(film: Sequence[Moment]) -> Iterator[FilmFrame]:
    if not film:
        return
    first = film[0]
    height, width = first.picture.shape[:2]
    corners = np.array([0, width, width + 1j * height, 1j * height])
    # The watcher reports a change in one frame only, which is too brief to see. So changes add up, held still.
    changed: Pixels = np.zeros((height, width), np.uint8)
    for moment in film:
        to_first, size = first.from_reference @ np.linalg.inv(moment.from_reference), moment.picture.shape[1::-1]
        changed = changed | cv2.warpPerspective(moment.changed, to_first @ moment.from_miniature, (width, height))
        yield FilmFrame(
            moment,
            cv2.warpPerspective(moment.picture, to_first, (width, height)),
            float(np.abs(transformed(to_first, corners) - corners).max()) / moment.scale,
            _overlay(moment, cv2.warpPerspective(changed, np.linalg.inv(to_first), size)),
        )


def _overlay(moment: Moment, changed: Pixels) -> Pixels:
    people = cv2.warpPerspective(
        moment.people, moment.from_miniature, changed.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    overlay = np.zeros((*changed.shape, 4), np.uint8)
    overlay[changed > 127], overlay[people > 127] = CHANGED, PERSON
    for x, y in as_pairs(moment.fingertips).round().astype(int).tolist():
        cv2.circle(overlay, (x, y), 13, RIM, cv2.FILLED)
        cv2.circle(overlay, (x, y), 10, FINGERTIPS, cv2.FILLED, cv2.LINE_AA)
    return overlay
