"""Cuts the part of a picture that the finder has to search."""

import math

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader.finder import find, shrunk

Box = tuple[int, int, int, int]  # left, top, right, bottom
_MARGIN = 8  # px at the finder's scale, so that an index at the region's rim is seen with its surroundings


def find_in_region(
    net: cv2.dnn.Net, pixels: Pixels, scale: float, box: Box | None, mask: Pixels | None, least_heat: float
) -> tuple[Pixels, Pixels]:
    """Poses and heat, as `find` gives them, of the ranks whose centre is in the box and on the mask."""
    rows, columns = pixels.shape[:2]
    left, top, right, bottom = np.clip(box or (0, 0, columns, rows), 0, (columns, rows) * 2).astype(int).tolist()
    outline = _outline((left, top, right, bottom), mask)
    if outline is None:
        return np.empty((0, 4)), np.empty(0)
    # Turned to lie along the outline: a diagonal pile fills only a third of its upright box.
    corner, along, _, across = cv2.boxPoints(cv2.minAreaRect(outline)).astype(float)
    turn = (math.atan2(*(along - corner)[::-1]) + math.pi / 4) % (math.pi / 2) - math.pi / 4
    rotation = scale * np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    corners = np.array([corner, along, across, along + across - corner]) @ rotation.T
    origin = corners.min(0) - _MARGIN
    size = (np.ceil((corners.max(0) + _MARGIN - origin) / 8) * 8).astype(int)
    poses, heat = find(net, _warped(pixels, outline, rotation, origin, (size[0], size[1])), least_heat)
    poses[:, :2] = (poses[:, :2] + origin) @ np.linalg.inv(rotation).T
    poses[:, 2] += turn
    poses[:, 3] /= scale
    x, y = poses[:, :2].round().astype(int).T
    inside = (x >= left) & (x < right) & (y >= top) & (y < bottom)
    if mask is not None:
        inside[inside] = mask[y[inside], x[inside]] != 0
    return poses[inside], heat[inside]


def _outline(box: Box, mask: Pixels | None) -> Pixels | None:
    left, top, right, bottom = box
    if right <= left or bottom <= top:
        return None
    if mask is None:
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.int32)
    within = mask[top:bottom, left:right].astype(np.uint8, copy=False)
    contours = cv2.findContours(within, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top))[0]
    return np.concatenate(contours).reshape(-1, 2) if contours else None


def _warped(pixels: Pixels, outline: Pixels, rotation: Pixels, origin: Pixels, size: tuple[int, int]) -> Pixels:
    scale = math.hypot(*rotation[0])
    if scale < 0.5:  # a warp alone would skip thin strokes
        left, top = np.maximum(outline.min(0) - 2 * _MARGIN / scale, 0).astype(int)
        right, bottom = (outline.max(0) + 2 * _MARGIN / scale).astype(int)
        part = pixels[top:bottom, left:right]
        pixels = shrunk(part, scale)
        step = np.divide(part.shape[1::-1], pixels.shape[1::-1])
        rotation, origin = rotation * step, origin - rotation @ ((left, top) + step / 2 - 0.5)
    return cv2.warpAffine(pixels, np.column_stack([rotation, -origin]), size, borderMode=cv2.BORDER_REPLICATE)
