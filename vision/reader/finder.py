"""Finds the places where an index may be, at one scale."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.nets import Net
from vision.reader.crops import Pyramid, finder_input, packed
from vision.reader.outputs import CELL, CELL_VALUES, FINDER_RANK

_STEP = 2 * CELL  # the net answers for four cells at a time
_PIXELS_A_PASS = 450_000  # which bounds memory on a whole frame or a large photo
_NARROWEST_BAND, _BAND_OVERLAP = 128, 64  # rows


def shrunk(pixels: Pixels, scale: float) -> Pixels:
    size = max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)


def find(net: Net, pixels: Pixels, least_heat: float) -> tuple[Pixels, Pixels]:
    """Poses and their heat (0 to 1), hottest first, in a picture scaled to ranks of about FINDER_RANK px."""
    rows, columns = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -rows % _STEP, 0, -columns % _STEP, cv2.BORDER_REPLICATE)
    bands, band = [], max((_PIXELS_A_PASS // columns - 2 * _BAND_OVERLAP) // _STEP * _STEP, _NARROWEST_BAND)
    for top in range(0, rows, band):
        start = max(top - _BAND_OVERLAP, 0)
        (said,) = net(packed(finder_input(padded[start : top + band + _BAND_OVERLAP])[None]))
        bands.append(said[0, (top - start) // _STEP :][: band // _STEP])
    steps = np.concatenate(bands).transpose(2, 0, 1)
    steps = steps.reshape(CELL_VALUES, 2, 2, *steps.shape[1:])
    logits = np.ascontiguousarray(steps[0].transpose(2, 0, 3, 1)).reshape(2 * steps.shape[3], -1)
    peaks = (logits > np.log(least_heat / (1 - least_heat))) & (logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8)))
    row, column = np.nonzero(peaks)
    logit, right, down, log_size, sin, cos, sin2, cos2 = steps[:, row % 2, column % 2, row // 2, column // 2]
    axis = np.arctan2(sin2, cos2) / 2
    angle = np.where(np.sin(axis) * sin + np.cos(axis) * cos < 0, axis + np.pi, axis)
    x, y = (column + 0.5 + right) * CELL - 0.5, (row + 0.5 + down) * CELL - 0.5
    order = np.argsort(-logit)
    return np.stack([x, y, angle, FINDER_RANK * np.exp(log_size)], 1)[order], 1 / (1 + np.exp(-logit[order]))


def find_at_scale(net: Net, pyramid: Pyramid, scale: float, least_heat: float) -> tuple[Pixels, Pixels]:
    """Like `find` on the picture resized by `scale`, with poses in px of the picture as given."""
    source, step = pyramid.within(1 / scale)
    small = shrunk(source, scale * step)
    poses, heat = find(net, small, least_heat)
    poses[:, :2] = (poses[:, :2] + 0.5) * np.divide(source.shape[1::-1], small.shape[1::-1]) * step - 0.5
    poses[:, 3] /= scale
    return poses, heat
