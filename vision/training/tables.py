"""What lies under and beside the cards: cloth, wood, print, photographs and chips."""

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.faces import sprinkle_suits
from vision.training.materials import Materials
from vision.training.printing import any_colour, doodle, glyph_mask, letter, pick, resized, stamp

_PLAIN = (
    (50, 105, 35),
    (225, 230, 235),
    (245, 245, 245),
    (25, 25, 25),
    (60, 100, 150),
    (120, 160, 195),
    (140, 140, 140),
)


def draw_table(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    kind = pick(
        rng, (_plain, _plain, _plain, _grain, _grain, _photo, _photo, _pattern, _print, _print, _close_up, _close_up)
    )
    table = kind(materials, rng, side, rank_height)
    if rng.random() < 0.3:
        scratch = tuple(np.multiply(cv2.mean(table)[:3], rng.uniform(0.3, 1.3)).tolist())
        doodle(table, rng, rank_height * rng.uniform(0.3, 1.2), scratch, int(rng.integers(4, 50)))
    if rng.random() < 0.15:
        for _ in range(rng.integers(1, 6)):
            _chip(table, materials, rng, rank_height * rng.uniform(1.3, 3))
    return _turned(table, rng)


def draw_bare_table(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    """With no print on it, so it needs no fonts."""
    kind = pick(rng, (_plain, _plain, _plain, _grain, _grain, _grain, _photo, _woven, _woven))
    return _turned(kind(materials, rng, side, rank_height), rng)


def _turned(table: Pixels, rng: np.random.Generator) -> Pixels:
    side = len(table)
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(table, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)


def _noise(rng: np.random.Generator, side: int, across: float, down: float) -> Pixels:
    coarse = rng.standard_normal((int(side / down) + 2, int(side / across) + 2), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _dyed(rng: np.random.Generator, shade: Pixels) -> Pixels:
    colour = np.add(pick(rng, _PLAIN), rng.normal(0, 8, 3)) if rng.random() < 0.7 else any_colour(rng)
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=float(channel)) for channel in colour])


def _plain(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    return _dyed(rng, 1 + _noise(rng, side, 2.5, 2.5) * pick(rng, (0.005, 0.02, 0.06)))


def _grain(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    """Wood when the grain is long, carpet or stone when it is not."""
    fine, length = rng.uniform(2, 7), pick(rng, (1, 1, 4, 10, 25))
    grain = _noise(rng, side, fine * length, fine) + _noise(rng, side, fine * length * 3, fine * 3)
    return _dyed(rng, 1 + grain * rng.uniform(0.04, 0.3))


def _photo(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    photo = pick(rng, materials.photos)
    reach = int(min(*photo.shape[:2], side * rng.uniform(0.5, 2.5)))
    top, left = (int(rng.integers(length - reach + 1)) for length in photo.shape[:2])
    part = resized(photo[top : top + reach, left : left + reach], side, side)
    part = cv2.addWeighted(part, rng.uniform(0.8, 1.6), part, 0, rng.uniform(-40, 30))
    return np.ascontiguousarray(part[..., rng.permutation(3)]) if rng.random() < 0.5 else part


def _close_up(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    """Court art or a back, far larger than the scene's cards, as the fine levels of a photo's pyramid show them."""
    deck = pick(rng, materials.decks)
    art = deck.back if rng.random() < 0.2 else deck.cards[int(rng.integers(11, 14)), int(rng.integers(4))].pixels
    reach = int(rng.uniform(90, 200))
    top, left = rng.integers((25, 80), (len(art) - 25 - reach, art.shape[1] - 79 - reach))
    return cv2.resize(art[top : top + reach, left : left + reach, :3], (side, side), interpolation=cv2.INTER_CUBIC)


def _pattern(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    table = _plain(materials, rng, side, rank_height)
    luck = rng.random()
    if luck < 0.25:
        sprinkle_suits(table, materials, rng, rank_height * rng.uniform(0.6, 2))
    elif luck < 0.5:
        step, colour = int(rank_height * rng.uniform(0.5, 3)), any_colour(rng)
        for offset in range(0, side, step):
            for band in (table[offset : offset + step // 3 + 1], table[:, offset : offset + step // 3 + 1]):
                band[:] = band // 2 + np.array(colour, np.uint8) // 2
    else:
        for _ in range(rng.integers(1, 4)):
            blot = rank_height * rng.uniform(0.4, 2)
            field = _noise(rng, side, blot, blot)
            table[field > 0.7 if rng.random() < 0.5 else np.abs(field) < 0.15] = any_colour(rng)
    return table


def _woven(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    """Gingham, tartan or stripes."""
    table = _plain(materials, rng, side, rank_height)
    if rng.random() < 0.6:
        table = cv2.addWeighted(table, 0.1, table, 0, rng.uniform(190, 220))
    for _ in range(pick(rng, (1, 1, 1, 2))):
        threads = np.sin(np.arange(side) * rng.uniform(1.2, 5) / rank_height) > pick(rng, (0, 0, 0.6))
        dyed = (threads[:, None] * pick(rng, (0, 1, 1, 1)) + threads * 1.0)[..., None] / 2
        table = (table * (1 - dyed) + dyed * any_colour(rng, 30, 220)).astype(np.uint8)
    return table


def _print(materials: Materials, rng: np.random.Generator, side: int, rank_height: float) -> Pixels:
    """A page, a score sheet or a keyboard."""
    on_paper = rng.random() < 0.65
    table = np.full((side, side, 3), any_colour(rng, 215, 255) if on_paper else any_colour(rng, 0, 140), np.uint8)
    y = 0.0
    while y < side / 2:
        height = rank_height * rng.uniform(0.5, 1.6)
        ink = pick(rng, ((20.0, 20.0, 20.0), (30.0, 30.0, 200.0))) if on_paper else any_colour(rng, 170, 255)
        y += height * rng.uniform(1.2, 2.6)
        letter(table, materials, rng, at=(rng.uniform(0, side / 3), y, height, rng.uniform(0.5, 1) * side), ink=ink)
    table[-(side // 2) :] = table[: side // 2, ::-1][::-1]
    return table


def _chip(table: Pixels, materials: Materials, rng: np.random.Generator, radius: float) -> None:
    x, y = rng.integers(len(table), size=2).tolist()
    colour, white, size = any_colour(rng, 0, 220), (240.0, 240.0, 240.0), round(radius)
    cv2.circle(table, (x, y), size, colour, -1, cv2.LINE_AA)
    for angle in range(int(rng.integers(60)), 360, pick(rng, (45, 60))):
        cv2.ellipse(table, (x, y), (size * 7 // 8,) * 2, 0, angle, angle + 16, white, size // 5 + 1)
    cv2.circle(table, (x, y), size * 3 // 5, white, pick(rng, (-1, -1, 1)), cv2.LINE_AA)
    figures = pick(rng, (("1",), ("5",), ("10",), ("2", "5"), ("5", "0"), ("10", "0")))
    for place, figure in enumerate(figures):
        mask = glyph_mask(pick(rng, materials.glyph_sets[0][0][figure]), radius * 0.5, 0.65)
        stamp(table, mask, x + (place - (len(figures) - 1) / 2) * radius * 0.38, y, colour)
