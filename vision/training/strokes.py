"""A random stroke font that knows the ways in which card makers draw each rank, and random suit shapes.

A drawing is strokes between `|`. A point is `x,y` in a box of 10 by 10, y down. `~` marks a corner that the stroke
rounds off, and a stroke that starts with `s` is a serif.
"""

import cv2
import numpy as np

from vision.frames import Pixels

_RING = "5,0 ~10,0 10,3 10,7 ~10,10 5,10 ~0,10 0,7 0,3 ~0,0 5,0"
_OVAL = "5,0 ~10,0 ~10,10 ~0,10 ~0,0 5,0"
_FEET = "|s -1.5,10 2.5,10|s 7.5,10 11.5,10"
_STEM = "1,0 1,10|s -1,0 3,0|s -1,10 3,10|"
_BOWL = "~10,4 10,6.5 10,7.3 ~10,10 5,10 ~0,10 0,7.8"
_DRAWINGS = {
    "A": [
        "0,10 5,0 10,10|1.7,7 8.3,7" + _FEET,
        "0,10 4,0 6,0 10,10|1.5,6.5 8.5,6.5" + _FEET,
        "0,10 5,0 10,10|1.3,7.7 8.7,7.7|s 2,0 6,0" + _FEET,
        "0,10 0,4 ~0,0 ~10,0 10,4 10,10|0,6 10,6",
        "0.5,10 3.5,0 6.5,0 9.5,10|1.5,7 8.5,7|1,0 7,0|-1.5,10 3,10|7,10 11.5,10",
    ],
    "2": [
        "0,2.6 ~0,0 5,0 ~10,0 10,2.6 ~10,4 7,5.7 0,10 10,10|s 10,10 10,8.2",
        "0,2.6 ~0,0 5,0 ~10,0 ~10,4.6 ~0,6.5 0,10 10,10|s 10,10 10,8",
        "0,2.8 0,2 ~0,0 3,0 7,0 ~10,0 10,2 10,3.3 0,8 0,10 10,10|s 10,10 10,8",
        "0,2.4 ~0,0 ~10,0 ~10,5 ~0,5.5 0,8 0,10 10,10",
        "2.5,3.3 ~0,3.3 ~0,0 ~10,0 ~10,4.5 ~1,7.5 0,10 ~2,8.3 ~7,10.6 ~10,10 10,8",
    ],
    "3": [
        "0,0 9.6,0 4,4 " + _BOWL + "|s 0,0 0,1.8",
        "0.5,0 9.5,0 3.5,4.2 ~10,3.6 ~10,10 ~1.5,10 0,8.3|s 0.5,0 0.5,2",
        "0.3,2.2 ~0.3,0 ~9.5,0 ~9.5,4.7 4,4.7 ~10,4.7 ~10,10 ~0,10 0,7.6",
        "0.8,1 ~3,0 ~9,0 ~9,4.6 3.5,4.6 ~10,4.6 ~10,10 ~2,10 0,9",
    ],
    "4": [
        "7.5,10 7.5,0 0,7 10,7|s 5,10 10,10",
        "7.3,10 7.3,0 6.3,0 0,6.5 0,7.2 10.5,7.2|s 4.6,10 10,10",
        "7.5,10 7.5,0 0,7.6 10,7.6|s 5,10 10,10|s 10,6.6 10,8.4",
        "5,0 0,7.3 10,7.3|7.5,3.8 7.5,10|s 5,10 10,10",
        "1.5,0 0,6.5 10,6.5|7.7,0 7.7,10",
    ],
    "5": [
        "9.5,0 0.7,0 0.5,4.8 ~2,3.6 5,3.6 ~10,3.6 10,6.2 10,7.3 ~10,10 5,10 ~0,10 0,7.9|s 9.5,0 9.5,1.3",
        "9,0 2,0 0.8,4.6 ~4,3.4 ~10,3.8 ~10,10 ~2,10 0,8.5",
        "9.5,0 0.5,0 0.5,4 5,4 ~10,4 ~10,10 4,10 0,10",
    ],
    "6": [
        "9.6,1.8 ~9,0 5,0 ~0,0 0,3 0,7 ~0,10 ~10,10 ~10,4 ~0,4 0,7",
        "8,0 ~0,0.5 0,6.5 ~0,10 ~10,10 ~10,3.8 ~0,3.8 0,7",
        "7,0 1,5.3 ~0,6.2 ~0,10 ~10,10 ~10,4 ~2.5,4 1,5.3",
        "9,0.7 ~7,0 ~0,0 ~0,10 ~10,10 ~10,4 ~2,4 0,6",
    ],
    "7": [
        "0,0 10,0 3.5,10|s 0,0 0,2",
        "0,0 10,0 ~4,5 4,10|s 0,0 0,2.2",
        "0,1.8 0,0 10,0 ~5,4.5 4,10|s 1.5,10 6.5,10",
        "0,0 10,0 10,1 3,10|s 0,0 0,1.6",
        "0,2 0.5,0 ~3,-0.3 ~7,1.2 10,0 ~4,5.5 4,10",
        "0,0 10,0 3.5,10|3,5.2 10,5.2|s 0,0 0,2",
    ],
    "8": [
        "5,4.6 ~0.6,4.6 ~0.6,0 ~9.4,0 ~9.4,4.6 5,4.6 ~0,4.6 ~0,10 ~10,10 ~10,4.6 5,4.6",
        "5,4.7 ~0.7,3.6 ~0.7,0 ~9.3,0 ~9.3,3.6 5,4.7 ~0,5.9 ~0,10 ~10,10 ~10,5.9 5,4.7",
        "5,4.2 ~1.4,4.2 ~1.4,0 ~8.6,0 ~8.6,4.2 5,4.2 ~0,4.2 ~0,10 ~10,10 ~10,4.2 5,4.2",
    ],
    "10": [
        "0,0 0,10|7,0 ~10,0 10,2.5 10,7.5 ~10,10 ~3.8,10 3.8,7.5 3.8,2.5 ~3.8,0 7,0",
        "0,0 0,10|6.7,0 ~10,0 ~10,10 ~3.4,10 ~3.4,0 6.7,0",
        "0,0 0,10|6.5,0 ~10,0 10,2 10,8 ~10,10 ~3,10 3,8 3,2 ~3,0 6.5,0",
        "-0.7,1.8 1.2,0 1.2,10|s -0.5,10 2.8,10|7.3,0 ~10,0 10,3 10,7 ~10,10 ~4.6,10 4.6,7 4.6,3 ~4.6,0 7.3,0",
        "0.6,0 0.6,10|-0.8,0 2,0|-0.8,10 2,10|7,0 ~10,0 ~10,10 ~4,10 ~4,0 7,0",
    ],
    "J": [
        "8,0 8,7.3 ~8,10 ~0,10 0,7|s 4.5,0 11,0",
        "8,0 8,7.5 ~8,10 ~0.5,10 0.5,7.6|4.5,0 11,0",
        "1,0 9,0 9,7 ~9,10 ~1,10 1,7.5",
        "7,0 7,7.5 ~7,10 2,10|s 3.5,0 10,0",
        "6,0 6,7.5 ~6,10 ~0,10 0,7.5|1,0 10.5,0|s 1,0 1,1.3|s 10.5,0 10.5,1.3",
        "7,0 7,7.3 ~7,10 ~0,10 ~0,7 2,7.5|3,0 10.5,0",
    ],
    "Q": [
        _RING + "|5,7 11,10.8",
        _OVAL + "|5.5,6.8 10.5,10.5",
        _RING + "|5,10 ~6,12 10.5,11.6",
        _RING + "|-1,7.4 ~4,5.8 ~7,10.6 11.8,10",
        _OVAL + "|1.5,8.3 ~4,6 ~7,8 ~8,11.8 11,10.8",
        _RING + "|8,9.3 ~9.5,10.5 12,10.3",
        _RING + "|0,7 ~5,6.5 ~8,9.5 11.5,9.7",
        _OVAL + "|5,7.5 5,11.8",
        _OVAL + "|4,10 12,10",
        _RING + "|-1.5,7.5 ~3,6.5 ~6,8 8,9.5 ~9.5,10.6 12,9.3",
        _RING + "|6.5,8 10.8,10.3",
        "5,0 ~10,0 ~10,8.6 ~0,8.6 ~0,0 5,0|1,10 ~3,8.6 ~7,10.4 10.5,9.8",
    ],
    "K": [
        _STEM + "9,0 1,6.3|4,4 9.5,10|s 6.5,0 11,0|s 7,10 11.5,10",
        _STEM + "9,0 1.5,5 9.5,10|s 6.5,0 11,0|s 7,10 11.5,10",
        _STEM + "9,0 1,7|4.6,4 9,10|s 6.5,0 10.6,0|s 6.5,10 11,10",
        _STEM + "9.5,0 4,4.8 10,10|1,4.8 4,4.8",
    ],
    "1": ["2,2 6,0 6,10|s 2,10 10,10", "5,0 5,10|2,0.6 5,0|2,10 8,10"],
    "B": ["1,0 1,10|s -1.5,0 1,0|s -1.5,10 1,10|1,0 5,0 ~9.3,0 ~9.3,4.7 5,4.7 1,4.7 5,4.7 ~10,4.7 ~10,10 5,10 1,10"],
    "D": ["1,0 1,10|s -1.5,0 1,0|s -1.5,10 1,10|1,0 5,0 ~10,0 10,3.5 10,6.5 ~10,10 5,10 1,10"],
    "R": [_STEM + "1,0 5,0 ~9.5,0 ~9.5,5.2 5,5.2 1,5.2|5,5.2 9.5,10|s 8,10 11.5,10"],
    "V": ["0,0 5,10 10,0|s -1.5,0 2.5,0|s 7.5,0 11.5,0"],
}
# Right halves, mirrored to make the shape. Clubs get their leaves as circles.
_HEARTS = (
    "5,2.4 ~5.6,0 ~10,0 ~10,4.5 ~6.3,7.6 5,10",
    "5,2 ~6,0 ~10,0 ~10,5 5,10",
    "5,3 ~5.2,0 ~10,0 ~10,4.4 ~5.8,7 5,10",
)
_SPADES = (
    "5,0 ~6.3,2 ~10,4.4 ~10,8.2 ~6,8.2 5.3,6.6",
    "5,0 ~10,4.4 ~10,8.4 ~6,8.4 5.2,7",
    "5,0 ~6,2.6 ~10,4.6 ~10,7.8 ~5.6,7.8 5.2,6",
)
_TALL = 96  # px, the height at which shapes are drawn


def _trace(stroke: str, squareness: float, rng: np.random.Generator, wobble: float) -> Pixels:
    words = stroke.split()
    rounded = [word[0] == "~" for word in words]
    points = np.array([[float(number) for number in word.lstrip("~").split(",")] for word in words])
    # Moved by a smooth field, not point by point, so that a closed stroke stays closed.
    points += wobble * np.sin(points[:, ::-1] * rng.uniform(0.2, 0.6, 2) + rng.uniform(0, 6.3, 2))
    t = np.linspace(0, 1, 10)[:, None]
    line = []
    for place, point in enumerate(points):
        if not rounded[place]:
            line.append(point[None])
            continue
        start, end = ((points[side] + point) / 2 if rounded[side] else points[side] for side in (place - 1, place + 1))
        weights = (1 - t) ** 2, 2 * squareness * t * (1 - t), t**2
        line.append((weights[0] * start + weights[1] * point + weights[2] * end) / sum(weights))
    return np.concatenate(line)


def stroke_font(rng: np.random.Generator) -> dict[str, tuple[Pixels, int]]:
    """One random font: each glyph's picture, and its height in px without any tail."""
    width, squareness = rng.uniform(0.38, 0.7) * _TALL, rng.choice([0.7, 0.8, 1.0, 1.4, 2.2])
    upright = int(rng.uniform(0.08, 0.25) * _TALL)
    level = max(4, int(upright * rng.choice([1, 1, 1, 0.8, 0.6, 0.4])))
    pen = cv2.getStructuringElement(int(rng.choice([cv2.MORPH_RECT, cv2.MORPH_ELLIPSE])), (upright, level))
    serifs, waist = rng.random() < 0.6, rng.uniform(-0.6, 0.6)
    font = {}
    for glyph, drawings in _DRAWINGS.items():
        picture = np.zeros((2 * _TALL, 2 * _TALL), np.uint8)
        wide = max(width * rng.uniform(1.0, 1.45), upright * 3.8) if glyph == "10" else max(width, upright * 2.3)
        for stroke in drawings[rng.integers(len(drawings))].split("|"):
            if serifs or stroke[0] != "s":
                line = _trace(stroke.lstrip("s"), squareness, rng, 0.12)
                line[:, 1] += waist * np.sin(line[:, 1] * np.pi / 10)
                line = line * (wide / 10, _TALL / 10) + _TALL / 3
                cv2.polylines(picture, [line.round().astype(np.int32)], False, (255,))
        font[glyph] = cv2.dilate(picture, pen), _TALL + level
    font["9"] = font["6"][0][::-1, ::-1], font["6"][1]
    return font


def suit_shape(suit: int, rng: np.random.Generator) -> Pixels:
    """A random club, diamond, heart or spade (0 to 3), white on black."""
    picture = np.zeros((_TALL + 20, _TALL + 20), np.uint8)

    def fill(half: str) -> None:
        line = _trace(half, rng.uniform(0.65, 1.1), rng, 0.15)
        line = np.concatenate([line, (10, 0) + line[::-1] * (-1, 1)]) * _TALL / 10 + 10
        cv2.fillPoly(picture, [line.round().astype(np.int32)], (255,))

    if suit == 0:
        radius, level = rng.uniform(2.0, 2.85), rng.uniform(5.3, 6.3)
        for x, y in ((5, radius), (radius, level), (10 - radius, level)):
            centre = round(x * _TALL / 10 + 10), round(y * _TALL / 10 + 10)
            cv2.circle(picture, centre, round(radius * _TALL / 10), (255,), -1)
        fill(f"5,3 {rng.uniform(5.4, 6)},4 7,5.8 5,6.3")
    elif suit == 1:
        bow = rng.uniform(-0.25, 1.0)
        fill(f"5,0 ~{7.5 - bow},{2.5 + bow} 10,5 ~{7.5 - bow},{7.5 - bow} 5,10")
    else:
        fill(str(rng.choice(_HEARTS if suit == 2 else _SPADES)))
    if suit in (0, 3):
        neck = rng.uniform(5.2, 5.55)
        fill(f"5,5 {neck},5 ~{neck},9 {rng.uniform(5.8, 7.6)},10 5,10")
    return picture
