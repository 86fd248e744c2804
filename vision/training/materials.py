"""Everything that scenes are made of: glyphs, suit shapes, card art and photographs."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from vision.frames import Pixels
from vision.reader.outputs import GLYPHS
from vision.training import sources
from vision.training.decks import HELD_OUT_DECKS, TRAINING_DECKS, ArtCard, ArtDeck, Box, ink_of, load_deck
from vision.training.strokes import stroke_font, suit_shape

OTHER_LETTERS = "CEFLMNPSTUWXYZΦΛЖ"
_TEXT = "OGI0aeghknrst$&"  # too like a rank to stand as an index, but wanted in lettering
_SUITS = "♣♦♥♠"
GLYPH_HEIGHT, GLYPH_MARGIN = 48, 14  # px; the margin leaves room for a tail and for bolding
_ODD_FONTS = ("italic", "oblique", "hairline", "thin", "outline", "initials", "keyboard", "math", "cd", "_i", "_k")
_PHOTOS = {"astronaut", "brick", "camera", "chelsea", "coffee", "coins", "grass", "gravel", "ihc", "motorcycle_left"}

Glyphs = dict[str, list[Pixels]]  # each as a field of distances to its outline, in eighths of a px, positive inside


@dataclass(frozen=True)
class Materials:
    glyph_sets: list[tuple[Glyphs, float]]  # with the share of cards printed from each; the first holds the fonts
    suits: list[list[Pixels]]
    decks: list[ArtDeck]
    photos: list[Pixels]


def load_materials(*, held_out: bool) -> Materials:
    """Either what training may use, or what it never sees: other fonts and other decks."""
    decks = [load_deck(name) for name in (HELD_OUT_DECKS if held_out else TRAINING_DECKS)]
    fonts, font_suits = _font_glyphs(held_out)
    cut_glyphs: Glyphs = defaultdict(list)
    suits: list[list[Pixels]] = [[], [], [], []]
    for deck in decks:
        for (rank, suit), card in deck.cards.items():
            if suit == 3 or (suit == 0 and rank > 10):
                cut_glyphs[card.glyph] += _cut_glyph(card)
            if rank == 3:
                suits[suit] += [_trimmed(_ink_within(card, card.suit_box))] * 6
    if held_out:
        return Materials([(fonts, 1.0)], suits, decks, _photos())
    rng = np.random.default_rng(0)
    drawn: Glyphs = defaultdict(list)
    for _ in range(900):
        for glyph, (picture, height) in stroke_font(rng).items():
            drawn[glyph].append(_distance_field(picture, height))
    for suit in range(4):
        suits[suit] += font_suits[suit][::2] + [_trimmed(suit_shape(suit, rng)) for _ in range(150)]
    return Materials([(fonts, 0.42), (drawn, 0.43), (cut_glyphs, 0.15)], suits, decks, _photos())


@cache
def load_pictures() -> Materials:
    """Only the card art and the photographs that training may use, which spares fetching the fonts."""
    return Materials([], [], [load_deck(name) for name in TRAINING_DECKS], _photos() + _scenery())


def _trimmed(mask: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect((mask > 100).astype(np.uint8))
    return mask[y : y + height, x : x + width]


def _distance_field(mask: Pixels, height: int | None = None) -> Pixels:
    mask = _trimmed(mask)
    scale = 2 * GLYPH_HEIGHT / (height or len(mask))
    fine = cv2.resize(mask, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)
    fine = fine[: 2 * (GLYPH_HEIGHT + GLYPH_MARGIN)]
    below = 2 * (GLYPH_HEIGHT + GLYPH_MARGIN) - len(fine)
    inside = np.pad(fine > 127, ((2 * GLYPH_MARGIN, below), (8, 8))).astype(np.uint8)
    field = cv2.distanceTransform(inside, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - inside, cv2.DIST_L2, 3)
    return np.clip(cv2.resize(field, None, fx=0.5, fy=0.5) * 4, -127, 127).astype(np.int8)


def _ink_within(card: ArtCard, box: Box) -> Pixels:
    return ink_of(card.pixels[box[1] : box[3], box[0] : box[2]])


def _cut_glyph(card: ArtCard) -> list[Pixels]:
    left, top, right, bottom = card.rank_box
    tail = min(card.suit_box[1] - 1, bottom + 12) if card.glyph == "Q" else bottom
    mask = _ink_within(card, (left, top, right, tail))
    return [_distance_field(mask, bottom - top)] if mask.any() else []


def _font_glyphs(held_out: bool) -> tuple[Glyphs, list[list[Pixels]]]:
    kept = sources.cache_dir() / f"glyphs-{'held-out' if held_out else 'training'}.pickle"
    if not kept.exists():
        glyphs: Glyphs = defaultdict(list)
        suits: list[list[Pixels]] = [[], [], [], []]
        for file in _font_files(held_out):
            _add_font(file, glyphs, suits)
        kept.write_bytes(pickle.dumps((glyphs, suits)))
    return pickle.loads(kept.read_bytes())  # type: ignore[no-any-return]


def _font_files(held_out: bool) -> Iterator[Path]:
    """Upright fonts, and only a few of each family, so that a large family does not outweigh the rest."""

    def some(files: Iterable[Path], most: int) -> list[Path]:
        plain = [file for file in files if not any(word in file.stem.lower() for word in _ODD_FONTS)]
        return plain[:: len(plain) // most + 1]

    for package in sources.HELD_OUT_FONTS if held_out else sources.TRAINING_FONTS:
        yield from some(sources.package_files([package], ".ttf", ".otf"), 14)
    if not held_out:
        collection = sources.package_files([sources.FONT_COLLECTION], ".ttf", ".otf")
        for family in sources.COLLECTED_FAMILIES:
            yield from some((file for file in collection if file.parent.name == family), 4)
        yield from some((file for file in collection if file.stem.startswith(sources.COLLECTED_QUALITYPE)), 99)


def _add_font(file: Path, glyphs: Glyphs, suits: list[list[Pixels]]) -> None:
    with TTFont(file, lazy=True) as tables:
        known = {chr(code) for code in tables.getBestCmap() or ()}
        slanted = abs(tables["post"].italicAngle) > 3
    if slanted or not known.issuperset("AJQKO0123456789"):
        return
    font = ImageFont.truetype(str(file), 120)

    def drawn(text: str) -> Pixels:
        picture = Image.new("L", (240, 240))
        with suppress(OSError):  # FreeType cannot draw a few glyphs of the oldest fonts; they are left out
            ImageDraw.Draw(picture).text((30, 20), text, 255, font)
        return _trimmed(np.asarray(picture))

    for glyph in (*GLYPHS, *OTHER_LETTERS, *_TEXT):
        if not known.issuperset(glyph) or not (mask := drawn(glyph)).size:
            continue
        if glyph == "10":  # cards set the two figures close, and of one height
            one, zero = (cv2.resize(part, (part.shape[1], 86)) for part in (drawn("1"), drawn("0")))
            glyphs[glyph].append(_distance_field(np.hstack([one, np.zeros((86, 7), np.uint8), zero])))
            if known.issuperset("l") and drawn("l").shape[1] < 25:
                bar = cv2.resize(drawn("l"), (drawn("l").shape[1], 86))
                glyphs[glyph].append(_distance_field(np.hstack([bar, np.zeros((86, 11), np.uint8), zero])))
        else:
            glyphs[glyph].append(_distance_field(mask, len(drawn("O")) if glyph == "Q" else None))
    for suit, symbol in enumerate(_SUITS):
        if symbol in known and (mask := drawn(symbol)).size and mask.mean() > 100:
            suits[suit].append(mask)


def _photos() -> list[Pixels]:
    files = sources.package_files(sources.PHOTOS, ".jpg", ".png")
    return [_photo(file) for file in files if file.parent.name == "nature" or file.stem in {*_PHOTOS, "Elephants"}]


def _scenery() -> list[Pixels]:
    return [_photo(file) for file in sources.package_files(sources.SCENERY, ".jpg")]


def _photo(file: Path) -> Pixels:
    photo = np.asarray(cv2.imread(str(file)))
    scale = min(1.0, 1100 / len(photo))
    return cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
