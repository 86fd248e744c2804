"""From the steady plate that the table is drawn on to the camera's picture: wobble and barrel in one warp."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.simulator.camera import Camera

_CELL = 16  # the warp is smooth, so it is worked out on every sixteenth pixel


class Lens:
    """Its buffers are kept, since fresh ones of this size cost as much as the work on them."""

    def __init__(self) -> None:
        self._camera: Camera | None = None
        self._map: Pixels = np.empty((1, 1))
        self._padded: Pixels = np.empty((1, 1))
        self._warped: Pixels = np.empty((1, 1))
        self._picture: Pixels = np.empty((1, 1))

    def view(self, plate: Pixels, camera: Camera) -> Pixels:
        """The picture, valid until the next call."""
        width, height = camera.size
        if plate.shape[:2] == (height, width):
            return plate
        if self._warped.shape[:2] != (height, width):
            self._warped = np.empty((height, width, 4), np.uint8)
        if camera != self._camera:
            self._map = cv2.resize(_coarse_map(camera), None, self._map, _CELL, _CELL)
            self._camera = camera
        # OpenCV warps four channels faster than three.
        self._padded = cv2.cvtColor(plate, cv2.COLOR_BGR2BGRA, self._padded)
        sources = self._map[_CELL : _CELL + height, _CELL : _CELL + width]
        cv2.remap(self._padded, sources, None, cv2.INTER_LINEAR, self._warped)
        self._picture = cv2.cvtColor(self._warped, cv2.COLOR_BGRA2BGR, self._picture)
        return self._picture


def _coarse_map(camera: Camera) -> Pixels:
    """Where on the plate the middle of each cell lies, with a rim of cells all round."""
    columns, rows = ((np.arange(side // _CELL + 3, dtype=np.float32) - 0.5) * _CELL - 0.5 for side in camera.size)
    straight = camera.undistorted(cv2.merge(np.meshgrid(columns, rows)))
    return cv2.perspectiveTransform(straight, camera.plate.matrix @ np.linalg.inv(camera.matrix))
