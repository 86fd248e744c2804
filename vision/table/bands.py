"""Takes a flickering lamp's rolling bands out of the miniature, where they would pass for motion and for people."""

from __future__ import annotations

import cv2
import numpy as np

from vision.frames import Pixels

EVERY = 8  # pixels along a line
FADES = 0.08  # the share of a correction that is let go in each frame, so that no error stays for good
_LOG = np.log(np.arange(256) + 2.0).astype(np.float32)


class BandFilter:
    """Keeps each line as light as it was. A band changes the whole of a line, and an arm only a part."""

    def __init__(self) -> None:
        self._steady: Pixels | None = None  # the last picture's log brightness, without bands

    def advance(self, picture: Pixels, people: Pixels) -> Pixels:
        logs = cv2.LUT(cv2.extractChannel(picture, 1), _LOG)
        change = logs - (logs if self._steady is None else self._steady)
        # A camera on its side has them upright.
        bands = max(
            _bands(change, people)[:, None], _bands(change.T, people.T)[None], key=lambda each: abs(each).mean()
        )
        self._steady = logs - (1 - FADES) * bands
        gains = cv2.resize(cv2.merge([np.exp(-bands)] * 3), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        return cv2.multiply(picture, gains, dtype=cv2.CV_8U)


def _bands(change: Pixels, people: Pixels) -> Pixels:
    """The median of each row where it is clear, less that of all."""
    clear = people[:, ::EVERY] == 0
    clear[~clear.any(axis=1)] = True
    ordered = np.sort(np.where(clear, change[:, ::EVERY], np.inf), axis=1)
    rows = cv2.medianBlur(ordered[np.arange(len(ordered)), clear.sum(axis=1) // 2], 5).reshape(-1)
    return np.asarray(rows - rows.mean())
