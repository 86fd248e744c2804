"""Pictures of cards that need no download. The ranks are in Pillow's own typeface, which the reader never saw."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from engine.cards import RANK_LETTERS, Suit, parse_cards
from vision.training.faces import Face, Mark
from vision.training.printing import resized, stamp
from vision.training.scenes import Canvas, placement
from vision.training.strokes import suit_shape

WIDTH, HEIGHT, RANK = 232, 332, 30  # px of a face


@cache
def face(card, letters="AJQK", four=False):
    suit = list(Suit).index(card.suit)
    text = dict(zip((1, 11, 12, 13), letters, strict=True)).get(card.rank, RANK_LETTERS[card.rank - 1])
    drawn = Image.new("L", (200, 200))
    ImageDraw.Draw(drawn).text((20, 20), text, 255, ImageFont.load_default(120), stroke_width=2)
    glyph = resized(np.asarray(drawn.crop(drawn.getbbox())), 28 if text == "10" else 21, RANK)
    shape, ink = suit_shape(suit, np.random.default_rng(3)), (40, 30, 200) if card.red else (25, 25, 25)
    paper = np.full((HEIGHT, WIDTH, 3), 250, np.uint8)
    for _ in range(2):
        for x in (24, WIDTH - 24)[: 1 + four]:
            stamp(paper, glyph, x, 30, ink)
            stamp(paper, resized(shape, 25, 29), x, 64, ink)
        for x in (75, WIDTH - 75):
            stamp(paper, resized(shape, 58, 66), x, 70, ink)
        paper = cv2.rotate(paper, cv2.ROTATE_180)
    return Face(cv2.GaussianBlur(paper, (0, 0), 0.7), [Mark(24, 30, 1, 21, RANK, card.rank - 1, suit, 34, 24)])


def _laid(faces_and_places, size, whole):
    canvas = Canvas(np.full((size[1], size[0], 3), (50, 105, 35), np.uint8))
    for one, place in faces_and_places:
        canvas.lay(one, whole @ place)
    return canvas.pixels, canvas.truth()


def fan(cards, *, rank_height=15, degrees=0, step=90, **design):
    """A pile fanned `step` px of a face apart, and the truth of each card's top left index."""
    faces = [face(card, **design) for card in parse_cards(cards)]
    length, scale = HEIGHT + step * (len(faces) - 1), rank_height / RANK
    side = int((length + 140) * scale)
    places = [placement(-WIDTH / 2, place * step - length / 2) for place in range(len(faces))]
    return _laid(
        zip(faces, places, strict=True), (side, side), placement(side / 2, side / 2, np.radians(degrees), scale)
    )


def rows(cards, *, across=7, **design):
    """The cards side by side."""
    faces = [face(card, **design) for card in parse_cards(cards)]
    places = [placement(20 + n % across * 250, 20 + n // across * 350) for n in range(len(faces))]
    size = min(across, len(faces)) * 125 + 20, -(-len(faces) // across) * 175 + 20
    return _laid(zip(faces, places, strict=True), size, placement(0, 0, 0, 0.5))[0]


def whole_suit(suit, order=RANK_LETTERS):
    return " ".join(rank + suit for rank in order)


def at(indices, row):
    """The one reading at a true index."""
    (index,) = [one for one in indices if np.hypot(one.x - row[0], one.y - row[1]) < row[3] / 2]
    return index
