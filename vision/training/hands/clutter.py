"""Tables and the things on them that are neither people nor cards."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.hands.shading import waves
from vision.training.materials import Materials
from vision.training.printing import any_colour, doodle, pick, resized
from vision.training.tables import draw_bare_table

TABLE_SIDE = 480
_THING_SIDE = 200


def any_skin(rng: np.random.Generator) -> Pixels:
    fair = rng.random() ** 1.2
    skin = np.array([0.42 + 0.3 * fair, 0.58 + 0.22 * fair, 1]) * (38 + 212 * fair) * rng.normal(1, 0.06, 3)
    return np.asarray(skin + (skin.mean() - skin) * pick(rng, (0, 0, 0, -0.25, 0.35)))


def draw_surface(materials: Materials, rng: np.random.Generator) -> Pixels:
    """A table, often with its edge and the floor in view, or with a mat or a board on it."""
    surface = _material(materials, rng)
    for _ in range(pick(rng, (0, 0, 1, 1, 2, 2, 3))):
        mask = np.zeros(surface.shape[:2], np.uint8)
        middle, size = rng.uniform(0, TABLE_SIDE, 2).tolist(), rng.uniform(200, 900, 2).tolist()
        size[0] = pick(rng, (size[0], size[0], rng.uniform(20, 150)))  # a runner, or a rim
        angle = pick(rng, (rng.normal(0, 3), rng.uniform(0, 90)))
        if rng.random() < 0.15:
            cv2.circle(mask, [round(at) for at in middle], int(rng.uniform(300, 600)), (255,), -1)
        else:
            cv2.fillConvexPoly(mask, cv2.boxPoints((middle, size, angle)).astype(np.int32), (255,))
        dimmed = cv2.convertScaleAbs(surface, alpha=pick(rng, (0.3, 0.6, 1, 1)))
        surface = cv2.copyTo(_material(materials, rng), mask, dimmed)
    return surface


def _material(materials: Materials, rng: np.random.Generator) -> Pixels:
    luck, shape = rng.random(), (TABLE_SIDE, TABLE_SIDE)
    if luck < 0.55:
        return draw_bare_table(materials, rng, TABLE_SIDE, rng.uniform(5, 16))
    rows, columns = np.indices(shape) // int(rng.uniform(14, 90))
    grain = waves(rng, shape, rng.uniform(30, 200), rng.uniform(1.5, 6)) + waves(rng, shape, 200, rng.uniform(8, 40))
    if luck < 0.9:  # wood in the colours of skin, in one piece or in planks with knots
        planks = rng.normal(0, pick(rng, (0, 0.04, 0.1)), TABLE_SIDE)[rows]
        knots = np.maximum(waves(rng, shape, 16, 10) - 2.2, 0) * pick(rng, (0, 1))
        colours = (1 + planks - knots + grain * rng.uniform(0.02, 0.12))[..., None] * any_skin(rng) * (0.8, 1, 1)
    else:  # tiles
        tiles = np.array([pick(rng, (any_colour(rng), any_skin(rng), np.full(3, grey))) for grey in (235, 50)])
        colours = tiles[(rows + columns) % 2] * (1 + grain * rng.uniform(0, 0.06))[..., None]
    turn = cv2.getRotationMatrix2D((TABLE_SIDE / 2,) * 2, pick(rng, (rng.normal(0, 3), rng.uniform(0, 180))), 1)
    return cv2.warpAffine(colours.clip(0, 255).astype(np.uint8), turn, shape, borderMode=cv2.BORDER_REFLECT)


def draw_thing(materials: Materials, rng: np.random.Generator) -> Pixels:
    """A mug, a plate, a phone, a pen, a toy, a snack or a heap of pieces, as premultiplied BGRA."""
    side, kind = _THING_SIDE, pick(rng, ("round", "round", "box", "box", "shards", "shards", "lump", "counters"))
    thing, middle = np.zeros((side, side, 4), np.uint8), np.full(2, side // 2)
    extent = rng.uniform(4, 80, 2)

    def colour() -> tuple[float, ...]:
        dark, light = np.full(3, rng.uniform(10, 50)), np.full(3, rng.uniform(200, 250))
        chosen = pick(rng, (any_colour(rng), any_colour(rng), dark, dark, light, any_skin(rng)))
        return (*np.array(chosen).clip(0, 255).tolist(), 255)

    if kind in ("round", "box"):
        for share in (1, rng.uniform(0.7, 0.95), rng.uniform(0.2, 0.8))[: rng.integers(1, 4)]:
            half = (extent * share).astype(int)
            if kind == "round":
                cv2.circle(thing, middle.tolist(), int(half[0] * pick(rng, (0.5, 0.5, 1))) + 8, colour(), -1)
            else:
                cv2.rectangle(thing, (middle - half).tolist(), (middle + half).tolist(), colour(), -1)
    elif kind == "lump":
        rows, columns = np.indices((side, side)) - side / 2
        inside = np.hypot(rows / (extent[0] / 2 + 6), columns / (extent[1] / 1.3 + 6))
        thing[inside + 0.2 * waves(rng, (side, side), 30, 30) < 1] = colour()
    else:
        ink, size = colour(), rng.uniform(8, 36)
        for at in middle + rng.normal(0, rng.uniform(10, 40), (rng.integers(1, 9), 2)).clip(-60, 60):
            ink = colour() if rng.random() < 0.15 else ink
            if kind == "counters":
                cv2.circle(thing, at.astype(int).tolist(), int(size / 3) + 3, ink, -1)
            else:
                corners = cv2.convexHull(
                    (at + rng.uniform(-size, size, (rng.integers(3, 6), 2)) * 1.1).astype(np.int32)
                )
                cv2.fillConvexPoly(thing, corners, ink)
    cover, face = thing[..., 3:] > 127, np.ascontiguousarray(thing[..., :3])
    if (luck := rng.random()) < 0.2:
        face = resized(pick(rng, materials.photos), side, side)
    elif luck < 0.3:
        doodle(face, rng, rng.uniform(4, 14), any_colour(rng), 40)
    relief = 1 + waves(rng, (side, side), *rng.uniform(5, 40, 2)) * pick(rng, (0, 0, 0.05, 0.2))
    thing[..., :3] = np.clip(face * relief[..., None] * cover, 0, 255)
    return cv2.GaussianBlur(thing, (3, 3), 0.6)
