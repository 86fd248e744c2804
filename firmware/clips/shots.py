"""What is kept of each frame, in case a clip needs it. Only what lies at rest on the piles is sharp.

A shot is a cut of the miniature, which costs little. The piles seldom change, so many shots share one sharp
plate of them, each for the part that nothing has touched since the plate was taken.
"""

import zlib
from collections.abc import Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from math import inf, prod

import cv2
import numpy as np

from engine.moves import Spot
from vision.frames import Pixels
from vision.jpeg import jpeg
from vision.table.geometry import Points, as_points
from vision.table.miniature import grown
from vision.table.occlusion.detector import Occlusion
from vision.table.piles.areas import Areas
from vision.table.registration import View

# In mm on the table.
AROUND = 90.0  # the piles, for enough of an arm to tell whose it is
RIM = 8.0  # of a pile that is sharp with it, and of a hand that is not
WORTH_A_PLATE = 30.0**2

PLATE_STEP, QUIET_STEP = 0.55, 0.45  # seconds between plates, and between shots while nothing stirs
PLATE_PX_PER_MM, LARGEST_PLATE = 1.2, 720
QUALITY = 75

Box = tuple[int, int, int, int]  # left, top, width and height. Like all places here, in pixels of the miniature


class Mask:
    """In a small part of the memory."""

    def __init__(self, pixels: Pixels) -> None:
        self._shape, self.packed = pixels.shape, zlib.compress(np.packbits(pixels).tobytes(), 1)

    def pixels(self) -> Pixels:
        bits = np.unpackbits(np.frombuffer(zlib.decompress(self.packed), np.uint8), count=prod(self._shape))
        return bits.reshape(self._shape) * np.uint8(255)


@dataclass(frozen=True, eq=False)
class Plate:
    box: Box
    jpeg: Future[bytes]


@dataclass(frozen=True)
class Area:
    box: Box
    outline: Points
    piles: Mapping[Spot, Points]  # the corners of their cards
    px_per_mm: float


@dataclass(frozen=True)
class Shot:
    """Its picture and its masks are of its area's box."""

    t: float
    area: Area
    jpeg: bytes
    people: Mask
    at_rest: Mask
    sharp: Mask  # where the plate holds
    plate: Plate | None
    hidden: frozenset[Spot]


class Shooter:
    def __init__(self, encoder: Executor) -> None:
        self._encoder = encoder
        self._areas: Areas | None = None
        self._area: Area | None = None
        self._plate: Plate | None = None
        self._plate_at = self._quiet_at = -inf
        self._untouched: Pixels = np.zeros((0, 0), np.uint8)  # of the plate, as a mask of the whole miniature

    def shoot(self, view: View, occlusion: Occlusion, areas: Areas, hidden: frozenset[Spot]) -> Shot | None:
        """None if the piles are out of the picture, or the last shot will do."""
        if areas is not self._areas:
            self._areas, self._area, self._piles = areas, _area_of(areas), grown(areas.all, areas.px(RIM))
        if (area := self._area) is None:
            return None
        window = window_of(area.box)
        stirring = grown(occlusion.people[window] | occlusion.moving[window], areas.px(RIM))
        at_rest = cv2.subtract(self._piles[window], stirring)
        if view.shift is not None or self._untouched.shape != occlusion.people.shape:
            self._untouched = np.zeros_like(occlusion.people)
        before, self._untouched = self._untouched[window], np.zeros_like(self._untouched)
        self._untouched[window] = cv2.subtract(before & at_rest, occlusion.changed[window])
        to_gain = (cv2.countNonZero(at_rest) - cv2.countNonZero(self._untouched)) / areas.px_per_mm**2
        if to_gain >= WORTH_A_PLATE and self._may_take_plate(view):
            self._untouched[window] = at_rest
            self._plate, self._plate_at = self._take_plate(view, areas.px_per_mm), view.t
        quiet = not cv2.countNonZero(stirring)
        if quiet and self._plate_at != view.t and 0 <= view.t - self._quiet_at < QUIET_STEP:
            return None
        self._quiet_at = view.t if quiet else -inf
        masks = Mask(occlusion.people[window]), Mask(at_rest), Mask(self._untouched[window])
        return Shot(view.t, area, jpeg(view.picture[window], quality=QUALITY), *masks, self._plate, hidden)

    def _may_take_plate(self, view: View) -> bool:
        """At most one waits to be encoded, so a slow computer takes fewer."""
        idle = self._plate is None or self._plate.jpeg.done()
        return idle and not view.is_shed and not 0 <= view.t - self._plate_at < PLATE_STEP

    def _take_plate(self, view: View, px_per_mm: float) -> Plate:
        left, top, width, height = cv2.boundingRect(self._untouched)
        box = left, top, width, height
        scale = min(PLATE_PX_PER_MM / px_per_mm, LARGEST_PLATE / max(width, height))
        return Plate(box, self._encoder.submit(_sharp, view, box, self._untouched[window_of(box)], scale))


def window_of(box: Box) -> tuple[slice, slice]:
    left, top, width, height = box
    return slice(top, top + height), slice(left, left + width)


def _area_of(areas: Areas) -> Area | None:
    if not (contours := cv2.findContours(areas.all, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]):
        return None
    ring = areas.px(AROUND) * np.exp(2j * np.pi * np.arange(16) / 16)
    around = (as_points(cv2.convexHull(np.vstack(contours)))[:, None] + ring).ravel()
    hull = cv2.convexHull(np.column_stack([around.real, around.imag]).astype(np.int32))
    left, top, width, height = cv2.boundingRect(cv2.fillConvexPoly(np.zeros_like(areas.all), hull, (255,)))
    piles = {spot: areas.projection.to_miniature(np.array(corners)) for spot, corners in areas.outlines.items()}
    return Area((left, top, width, height), as_points(hull), piles, areas.px_per_mm)


def _sharp(view: View, box: Box, shown: Pixels, scale: float) -> bytes:
    left, top, width, height = box
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    across, down = width / size[0], height / size[1]
    to_miniature = np.array([[across, 0, left + (across - 1) / 2], [0, down, top + (down - 1) / 2], [0, 0, 1]])
    backwards = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    pixels = cv2.warpPerspective(view.pixels, view.to_frame @ to_miniature, size, flags=backwards)
    mask = cv2.resize(grown(shown, 2), size, interpolation=cv2.INTER_NEAREST)
    table = cv2.mean(view.picture[window_of(box)], ~shown)[:3]
    blank = cv2.rectangle(np.empty_like(pixels), (0, 0), size, table, cv2.FILLED)
    return jpeg(cv2.copyTo(pixels, mask, blank), quality=QUALITY)
