"""Fanned piles as the table's camera sees them, and a reading of them marked corner by corner."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader import Index
from vision.reader.outputs import NO_INDEX
from vision.training.faces import ArtDesign, Design, RandomDesign
from vision.training.materials import Materials
from vision.training.printing import pick
from vision.training.scenes import FINER, GLYPH, RANK_SHOWN, SIZE, Canvas, placement
from vision.training.tables import draw_table


def held_out_design(materials: Materials, rng: np.random.Generator, rank_height: float) -> Design:
    """A whole deck of art or a design printed from fonts, as likely as each other."""
    if rng.random() < 0.5:
        return ArtDesign(pick(rng, materials.decks), rank_height * FINER)
    return RandomDesign(materials, rng, rank_height * FINER, odd=False)


def draw_fan(
    design: Design, materials: Materials, rng: np.random.Generator, rank_height: float, cards: Sequence[tuple[int, int]]
) -> tuple[Pixels, Pixels]:
    """One pile at any angle, fanned so that most indices show whole and some are cut; and its truth."""
    steps = np.cumsum(rng.uniform(2.0, 3.8, len(cards))) * rank_height * FINER
    side = int((steps[-1] + design.height * 1.15) / FINER)
    canvas = Canvas(draw_table(materials, rng, side, rank_height))
    pile = placement(side / 2, side / 2, rng.uniform(0, 2 * np.pi), 1 / FINER)
    shadow = (rng.uniform(0.03, 0.35), *rng.normal(0, 0.5, 2))
    for (rank, suit), down in zip(cards, steps - steps.mean(), strict=True):
        place = placement(rng.normal(0, 0.15) * rank_height, down, rng.normal(0, 0.03))
        face = design.face(rank, suit)
        canvas.lay(face, pile @ place @ placement(-design.width / 2, -design.height / 2), (0.94, 0.96, 0.97), shadow)
    return canvas.pixels, canvas.truth()


def random_cards(rng: np.random.Generator, count: int) -> list[tuple[int, int]]:
    return [(int(card % 13 + 1), int(card // 13)) for card in rng.permutation(52)[:count]]


def through_table_camera(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Blur of 0.8 px, 0.7 gain, noise of 5 grey levels, JPEG 80."""
    seen = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), 0.8) * 0.7
    seen += 5 * rng.standard_normal(seen.shape, np.float32)
    jpeg = cv2.imencode(".jpg", seen.round().clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def paired(truth: Pixels, indices: Sequence[Index]) -> Iterator[tuple[Pixels | None, Index | None]]:
    """Each true index with its reading or None, then each reading of nothing."""
    left = list(indices)
    for row in sorted(truth[truth[:, GLYPH] != NO_INDEX], key=lambda row: -row[RANK_SHOWN]):
        match = next((one for one in left if np.hypot(one.x - row[0], one.y - row[1]) < 0.5 * row[SIZE]), None)
        if match:
            left.remove(match)
        yield row, match
    for index in left:
        yield None, index
