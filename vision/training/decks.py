"""Whole decks of card art from Aisleriot, with their indices located."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from engine.cards import Card, Suit
from vision.frames import Pixels
from vision.training.sources import CARD_ART, cache_dir, package_files, run_tool

# Each deck with its letters for ace, jack, queen and king.
TRAINING_DECKS = {
    "ancient_french": "1VDR",
    "anglo": "AJQK",
    "anglo_modern": "AJQK",
    "anglo_poker": "AJQK",
    "atlasnye": "AJQK",
    "bellot": "AJQK",
    "berlin": "ABDK",
    "dondorf": "AJQK",
    "gnomangelo": "AJQK",
    "lattmann": "ABDK",
    "paris": "AJQK",
    "rheinland": "ABDK",
    "simplistic": "AJQK",
}
HELD_OUT_DECKS = {"neoclassical": "AJQK", "orell": "AJQK", "plastic": "AJQK", "tigullio": "AJQK"}
OWN_LETTER_DECKS = {"slavic_costumes": "TBДK", "tarocco": "AFDR"}  # held out too, to measure deck learning
_LETTERS = TRAINING_DECKS | HELD_OUT_DECKS | OWN_LETTER_DECKS
_FOUR_INDICES = {"dondorf"}
_WIDTH, _HEIGHT = 360, 520

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class ArtCard:
    pixels: Pixels  # BGRA
    glyph: str
    rank_box: Box  # of the top left index
    suit_box: Box


@dataclass(frozen=True)
class ArtDeck:
    cards: Mapping[tuple[int, int], ArtCard]  # by rank, and the suit's place in Suit
    back: Pixels
    four_indices: bool


def held_out_decks() -> dict[str, Mapping[Card, Pixels]]:
    """Ordinary decks that the reader was never trained on, as BGRA pictures. The first call downloads them."""
    suits = list(Suit)
    return {
        name: {Card.of(rank, suits[suit]): card.pixels for (rank, suit), card in load_deck(name).cards.items()}
        for name in HELD_OUT_DECKS
    }


@cache
def load_deck(name: str) -> ArtDeck:
    sheet = _sheet(name)
    ace, *courts = list(_LETTERS[name])
    glyphs = [ace, *(str(number) for number in range(2, 11)), *courts]
    cards = {}
    for suit in range(4):
        faces = [_cell(sheet, suit, column) for column in range(13)]
        rank_box, suit_box = _index_of_plain_card(faces[2])
        for rank, (face, glyph) in enumerate(zip(faces, glyphs, strict=True), 1):
            cards[rank, suit] = ArtCard(face, glyph, _fitted(face, rank_box), suit_box)
    return ArtDeck(cards, _cell(sheet, 4, 2), name in _FOUR_INDICES)


def ink_of(pixels: Pixels) -> Pixels:
    """255 where a BGRA picture of a card is inked."""
    return ((pixels[..., 1] < 150) & (pixels[..., 3] > 200)).astype(np.uint8) * 255


def _sheet(name: str) -> Pixels:
    """Thirteen columns; a row for each suit, then one with the jokers and the back."""
    path = cache_dir() / f"{name}.png"
    if not path.exists():
        drawing = next(file for file in package_files(CARD_ART, ".svgz") if file.stem == name)
        unfinished = path.with_suffix(".part")
        run_tool(["rsvg-convert", "-w", str(13 * _WIDTH), "-h", str(5 * _HEIGHT), "-o", str(unfinished), str(drawing)])
        unfinished.rename(path)
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))


def _cell(sheet: Pixels, row: int, column: int) -> Pixels:
    return sheet[row * _HEIGHT : (row + 1) * _HEIGHT, column * _WIDTH : (column + 1) * _WIDTH].copy()


def _corner_blobs(face: Pixels) -> list[Box]:
    """The patches of ink in the top left corner, from the top down, without the card's own outline."""
    ink = ink_of(face[: _HEIGHT // 2, : _WIDTH // 2])
    stats = cv2.connectedComponentsWithStats(ink)[2][1:].tolist()
    blobs = [(x, y, x + w, y + h) for x, y, w, h, area in stats if area > 90 and 15 < h < 110 and w < 85]
    return sorted((box for box in blobs if 8 < (box[0] + box[2]) / 2 < 0.2 * _WIDTH), key=lambda box: box[1])


def _index_of_plain_card(face: Pixels) -> tuple[Box, Box]:
    rank_box, suit_box = _corner_blobs(face)[:2]
    return rank_box, suit_box


def _fitted(face: Pixels, usual: Box) -> Box:
    """The usual rank box, as wide as this card's own glyph. A glyph that touches the art keeps the usual box."""
    _, top, _, bottom = usual
    slack = (bottom - top) * 0.3
    parts = [box for box in _corner_blobs(face) if abs(box[1] - top) < slack and abs(box[3] - bottom) < slack]
    if not parts:
        return usual
    return min(box[0] for box in parts), top, max(box[2] for box in parts), bottom
