"""Arms of any build, pose and dress, seen from above. They are coloured only when they are laid in a scene."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.printing import pick

PX_PER_MM = 0.6
FINGERTIPS = complex(24, 84)  # px; the elbow lies to the right of them
_ROWS, _COLUMNS = 168, 480
_SKIN, _NAIL, _CLOTH, _TRIM = range(4)

Joints = list[tuple[complex, float]]  # centres and radii, in mm from the fingertips


@dataclass(frozen=True)
class _Chain:
    joints: Joints
    stuff: int = _SKIN


def draw_limb(rng: np.random.Generator) -> Pixels:
    """Four planes: the light on skin, on cloth and on its trimmings, with 200 for full, and how much is covered."""
    wrist = complex(rng.uniform(125, 195), rng.normal(0, 15))
    chains = [*_hand(rng, wrist), *_arm(rng, wrist)]
    height, roundness, stuff = (np.zeros((_ROWS, _COLUMNS), np.float32) for _ in range(3))
    for chain in chains:
        for start, end in pairwise(chain.joints):
            window, radius, depth = _capsule(start, end)
            inside = depth > 0
            np.maximum(height[window], depth, out=height[window])
            roundness[window][inside], stuff[window][inside] = (depth / radius)[inside], chain.stuff
    cloth = stuff == _CLOTH
    light = _light(rng, height + cloth * _waves(rng, 8, 40) * rng.uniform(0, 4), roundness) * (height > 0)
    trim = cloth * _print(rng) + (stuff == _TRIM) + (stuff == _NAIL) * rng.random() ** 2
    planes = [(stuff < _CLOTH) * (1 - trim) * light, cloth * (1 - trim) * light, trim * light, (height > 0) * 1.275]
    return cv2.GaussianBlur(cv2.merge([cv2.convertScaleAbs(plane * 200.0) for plane in planes]), (3, 3), 0.55)


def _hand(rng: np.random.Generator, wrist: complex) -> list[_Chain]:
    """Built along the line to the wrist, with the longest finger ending just past the origin."""
    length, along = abs(wrist), wrist / abs(wrist)
    width, thick, splay = rng.uniform(60, 92), rng.uniform(7, 11.5), pick(rng, (0, 0.03, 0.08, 0.16, 0.24))
    knuckles = max(length - rng.uniform(80, 105), 25)
    curl = pick(rng, ((1, 1, 1, 1), (1, 1, 1, 1), (1, 1, 0.7, 0.5), (1, 0.8, 0.5, 0.4), (1, 0.2, 0.2, 0.2)))
    lengths = np.multiply(curl, (0.92, 1, 0.93, 0.75)) * rng.uniform(0.92, 1.08, 4)
    lengths *= (knuckles + rng.uniform(-6, 8)) / lengths.max()
    roots = [complex(knuckles + 2 * n * n / 3, width * (1.5 - n) / 4) for n in range(4)]
    tips = [root - lengths[n] * np.exp(1j * (splay * (n - 1.5) + rng.normal(0, 0.05))) for n, root in enumerate(roots)]
    middle = 1j * np.average([tip.imag for tip in tips], weights=lengths**4)
    heel = complex(length, 0) + middle
    thumb = complex(knuckles + rng.uniform(-40, 25), width / 2 + rng.uniform(-12, 40))
    palm = [(complex(knuckles + width * 0.33, 0), width / 2), (heel, rng.uniform(24, 32))]
    parts = [[(heel - 25 + 12j, 19.0), ((heel + thumb) / 2 + 14j, 13.0), (thumb, thick)], palm]
    if rng.random() < 0.07:  # a mitten, a fist or a blur
        parts.append([(middle + 20, rng.uniform(18, 34)), palm[0]])
    else:
        parts += [[(root + 12, thick * 1.1), (tip, thick * 0.8)] for root, tip in zip(roots, tips, strict=True)]
    chains = [_Chain(part) for part in (parts if rng.random() < 0.5 else parts[::-1])]
    if rng.random() < 0.7:
        chains += [_Chain([(tip, 4.5), (tip + 6, 4.5)], _NAIL) for tip in (*np.compress(lengths > 40, tips), thumb)]
    if rng.random() < 0.3:
        chains.append(_Chain([(roots[2] - 14 - 5j, 3.5), (roots[2] - 14 + 5j, 3.5)], _TRIM))
    return [_Chain([((at - middle) * along, radius) for at, radius in chain.joints], chain.stuff) for chain in chains]


def _arm(rng: np.random.Generator, wrist: complex) -> list[_Chain]:
    elbow, girth = complex(wrist.real + rng.uniform(220, 290), rng.normal(0, 12)), rng.uniform(0.85, 1.2)
    shoulder = complex(900, np.clip(rng.normal(0, 35), -60, 60))
    joints = [(wrist, 26 * girth), ((wrist + elbow) / 2, 35 * girth), (elbow, 41 * girth), (shoulder, 55 * girth)]
    chains = [_Chain(joints)]
    if rng.random() < 0.3:
        chains.append(_Chain([(wrist + 15 - 20j, 9), (wrist + 15 + 20j, 9)], _TRIM))
    if rng.random() < 0.8:
        first, slack = pick(rng, (0, 0, 0, 1, 2)), rng.uniform(2, 16)
        sleeve = [(at, radius + slack) for at, radius in joints[first:]]
        sleeve[0] = sleeve[0][0] + (sleeve[1][0] - sleeve[0][0]) * rng.uniform(0.1, 0.7), sleeve[0][1]
        chains.append(_Chain(sleeve, _CLOTH))
        if rng.random() < 0.6:  # a straight cuff
            at, radius = sleeve[0][0] - sleeve[0][1] + 10, sleeve[0][1] - 10
            chains += [_Chain([(at + n - radius * 1j, 10), (at + n + radius * 1j, 10)], _CLOTH) for n in (0, 14, 28)]
    return chains


def _capsule(start: tuple[complex, float], end: tuple[complex, float]) -> tuple[tuple[slice, slice], Pixels, Pixels]:
    """Its part of the picture, and there its radius and its height."""
    ends = [FINGERTIPS + at * PX_PER_MM for at, _ in (start, end)]
    reach = max(start[1], end[1]) * PX_PER_MM + 1
    left, right = max(int(min(at.real for at in ends) - reach), 0), int(max(at.real for at in ends) + reach)
    top, bottom = max(int(min(at.imag for at in ends) - reach), 0), int(max(at.imag for at in ends) + reach)
    rows, columns = np.ogrid[top : min(bottom, _ROWS), left : min(right, _COLUMNS)]
    offset, axis = ((columns + 1j * rows - ends[0]) / PX_PER_MM).astype(np.complex64), complex(end[0] - start[0])
    along = np.clip((offset / axis).real, 0, 1)
    radius = start[1] + (end[1] - start[1]) * along
    depth = np.sqrt(np.maximum(radius**2 - np.abs(offset - along * axis) ** 2, 0))
    return np.s_[top:bottom, left:right], radius, depth


def _light(rng: np.random.Generator, height: Pixels, roundness: Pixels) -> Pixels:
    """From flat to strongly modelled, either as one smooth body or with a crease at every joint."""
    smooth = cv2.GaussianBlur(height.astype(np.float32), (0, 0), rng.uniform(0.6, 2)) * rng.uniform(0.4, 1)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *axis, scale=PX_PER_MM / 8) for axis in ((1, 0), (0, 1)))
    lamp = rng.normal(0, 0.3, 2).tolist()
    facing = (1 + lamp[0] * across + lamp[1] * down) / np.sqrt(1 + across**2 + down**2)
    creased, strength = pick(rng, (0, 0, 0, 0.3, 1)), pick(rng, (0.1, 0.3, 0.45, 0.6, 0.75))
    modelled = np.maximum(facing * (1 - creased) + roundness * creased, 0)
    return np.asarray(1 - strength * (1 - modelled) + _waves(rng, 10, 10) * rng.uniform(0, 0.05))


def _print(rng: np.random.Generator) -> Pixels:
    """The share of a sleeve's second colour: none, stripes, checks or blots."""
    rows, columns = np.indices((_ROWS, _COLUMNS), np.float32) * np.float32(rng.uniform(0.15, 0.8))
    edge = rng.uniform(-0.2, 0.7)
    rings, lines = np.sin(columns + rows * rng.normal(0, 0.1)) > edge, np.sin(rows) > edge
    blots = _waves(rng, *rng.uniform(3, 20, 2)) > edge
    return np.asarray(pick(rng, (0 * rows,) * 5 + (rings, rings, lines, rings / 2 + lines / 2, blots)), np.float32)


def _waves(rng: np.random.Generator, across: float, down: float) -> Pixels:
    coarse = rng.standard_normal((int(_ROWS / down) + 2, int(_COLUMNS / across) + 2), np.float32)
    return cv2.resize(coarse, (_COLUMNS, _ROWS), interpolation=cv2.INTER_CUBIC)
