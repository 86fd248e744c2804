"""Pictures for the pages."""

import cv2

from vision.frames import Pixels

QUALITY = 85


def jpeg(pixels: Pixels, widest: int | None = None, *, quality: int = QUALITY) -> bytes:
    if widest and (scale := widest / pixels.shape[1]) < 1:
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()
