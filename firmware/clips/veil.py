"""No shot leaves memory as it was taken: all but what lies at rest on the piles is blurred past reading."""

import cv2
import numpy as np

from firmware.clips.shots import Shot
from vision.frames import Pixels
from vision.table.geometry import as_pairs

# In mm on the table.
PRINT = 10.0  # half the width of the pips, ranks and eyes that are wiped out
HEAD = 75.0  # half the width of what is too broad for an arm


def veiled(shot: Shot) -> Pixels:
    """Arms keep their shapes and colours, cards turn blank, and a head is one flat colour."""
    picture, people = cv2.imdecode(np.frombuffer(shot.jpeg, np.uint8), cv2.IMREAD_COLOR), shot.people.pixels()
    assert picture is not None
    scale = shot.area.px_per_mm
    blurred = cv2.blur(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, _square(PRINT * scale)), (3, 3))
    if (broad := cv2.distanceTransform(people, cv2.DIST_L2, 3) > HEAD * scale).any():
        head = cv2.dilate(broad.astype(np.uint8), _square(1.5 * HEAD * scale)) & people
        blurred[head > 0] = cv2.mean(blurred, head)[:3]
    outline = as_pairs(shot.area.outline - complex(*shot.area.box[:2])).astype(np.int32)
    inside = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), outline, (255,))
    return cv2.copyTo(cv2.copyTo(picture, shot.at_rest.pixels(), blurred), inside, np.zeros_like(picture))


def _square(radius: float) -> Pixels:
    return np.ones((2 * max(round(radius), 1) + 1,) * 2, np.uint8)
