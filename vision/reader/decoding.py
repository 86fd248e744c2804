"""From an opened picture to upright 8-bit BGR of a bounded size, with no full-size copy beside the decoder's own."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, TiffImageFile

from vision.frames import Pixels

KEPT_PIXELS = 13_000_000  # a phone's usual photo stays as it is
_ENOUGH_PIXELS = 9_000_000  # the finest level that the reader searches
_PIXELS_A_BAND = 100_000
# For each EXIF orientation: whether to swap the axes, and then the step along rows and columns.
_UPRIGHT = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}

Size = tuple[int, int]  # width, height
Rows = Callable[[int, int], Image.Image]  # from the top one, to before the bottom one


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    full_size: Size  # upright, before any reduction

    def place(self, x: float, y: float) -> tuple[int, int]:
        """Where a point of `pixels` lies in the full picture."""
        across, down = np.divide(self.full_size, self.pixels.shape[1::-1]).tolist()
        return round((x + 0.5) * across - 0.5), round((y + 0.5) * down - 0.5)


def decoded(picture: Image.Image) -> Photo:
    # Pillow would turn a TIFF at full size as it loads. A PNG's EXIF may lie after its pixels.
    orientation = _take_orientation(picture) if picture.format == "TIFF" else None
    size = picture.size
    if math.prod(size) >= 4 * _ENOUGH_PIXELS:
        picture.draft(None, (picture.width // 2, picture.height // 2))
    picture.load()
    width, height = picture.size
    if isinstance(picture, TiffImageFile):  # whose `size` may be the upright one
        size = width, height = picture.tag_v2[IMAGEWIDTH], picture.tag_v2[IMAGELENGTH]
    pixels = _reduced(lambda top, bottom: picture.crop((0, top, width, bottom)), (width, height))
    swap, down, across = _UPRIGHT.get(orientation or _take_orientation(picture), (False, 1, 1))
    picture.close()
    upright = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::across]
    return Photo(np.ascontiguousarray(upright), (size[1], size[0]) if swap else size)


def _take_orientation(picture: Image.Image) -> int:
    with suppress(Exception):  # a damaged EXIF block costs the rotation, not the picture
        return int(picture.getexif().pop(ExifTags.Base.Orientation))
    return 1


def _reduced(rows: Rows, size: Size) -> Pixels:
    scale = 1 if math.prod(size) <= KEPT_PIXELS else math.sqrt(_ENOUGH_PIXELS / math.prod(size))
    width, height = (max(1, int(side * scale)) for side in size)
    edges = [*range(0, height, max(1, _PIXELS_A_BAND // size[0])), height]
    bands = [
        (top, bottom, round(top * size[1] / height), round(bottom * size[1] / height))
        for top, bottom in pairwise(edges)
    ]
    white = 0.0
    if rows(0, 1).mode[0] in "IF":  # deep grey, which often uses only 10 or 12 of its bits
        white = max(float(_levels(rows(*band[2:])).max()) for band in bands) or 1
    pixels = np.empty((height, width, 3), np.uint8)
    for top, bottom, *source in bands:
        band = _as_bgr(rows(*source), white)
        pixels[top:bottom] = cv2.resize(band, (width, bottom - top), interpolation=cv2.INTER_AREA)
    return pixels


def _levels(band: Image.Image) -> Pixels:
    return np.asarray(np.nan_to_num(np.asarray(band, np.float32), posinf=0, neginf=0))


def _as_bgr(band: Image.Image, white: float) -> Pixels:
    if white:
        return cv2.cvtColor(cv2.convertScaleAbs(_levels(band), alpha=255 / white), cv2.COLOR_GRAY2BGR)
    if band.has_transparency_data:
        band = Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA"))
    return cv2.cvtColor(np.asarray(band.convert("RGB")), cv2.COLOR_RGB2BGR)
