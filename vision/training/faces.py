"""Faces and backs of cards: from a deck of art, or from a design made up on the spot."""

from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader.outputs import FOREIGN_RANKS, GLYPHS, NO_INDEX, OTHER_LETTER, RANK_GLYPHS
from vision.training.decks import ArtDeck
from vision.training.materials import OTHER_LETTERS, Materials
from vision.training.printing import Colour, any_colour, doodle, glyph_mask, letter, pick, resized, stamp, weather

_WHITE = (255.0, 255.0, 255.0)
# The rows of pips in the side columns and in the middle one, from 0 (top) to 1.
_PIP_ROWS: dict[int, tuple[tuple[float, ...], tuple[float, ...]]] = {
    2: ((), (0, 1)),
    3: ((), (0, 0.5, 1)),
    4: ((0, 1), ()),
    5: ((0, 1), (0.5,)),
    6: ((0, 0.5, 1), ()),
    7: ((0, 0.5, 1), (0.25,)),
    8: ((0, 0.5, 1), (0.25, 0.75)),
    9: ((0, 0.33, 0.67, 1), (0.5,)),
    10: ((0, 0.33, 0.67, 1), (0.17, 0.83)),
}


@dataclass(frozen=True)
class Mark:
    """An index on a face, or (with NO_INDEX) something that might be taken for one. In px of the face."""

    x: float
    y: float
    up: int  # 1, or -1 when upside down
    width: float
    height: float
    glyph: int = NO_INDEX
    suit: int = 0
    suit_drop: float = 0  # from the rank's centre to the suit's
    suit_size: float = 0


@dataclass(frozen=True)
class Face:
    pixels: Pixels
    marks: list[Mark] = field(default_factory=list)


class Design(Protocol):
    """A deck at one size."""

    width: int
    height: int

    def face(self, rank: int, suit: int) -> Face: ...


def _in_every_corner(mark: Mark, width: int, height: int, four: bool) -> list[Mark]:
    def moved(x: float, y: float, up: int) -> Mark:
        return Mark(x, y, up, mark.width, mark.height, mark.glyph, mark.suit, mark.suit_drop, mark.suit_size)

    columns = (mark.x, width - mark.x)[: 2 if four else 1]
    return [moved(x, mark.y, 1) for x in columns] + [moved(width - x, height - mark.y, -1) for x in columns]


def _glyph_class(glyph: str) -> int:
    return GLYPHS.index(glyph) if glyph in GLYPHS else OTHER_LETTER


def _on_white(pixels: Pixels) -> Pixels:
    colour = cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR)
    return cv2.max(colour, cv2.cvtColor(255 - pixels[..., 3], cv2.COLOR_GRAY2BGR))


class ArtDesign:
    """A deck of art, with ranks `rank_height` px high."""

    def __init__(self, deck: ArtDeck, rank_height: float, stretch: float = 1) -> None:
        self._deck = deck
        card = deck.cards[8, 3]
        scale = rank_height / (card.rank_box[3] - card.rank_box[1])
        self.width, self.height = round(card.pixels.shape[1] * scale * stretch), round(len(card.pixels) * scale)

    def face(self, rank: int, suit: int) -> Face:
        card = self._deck.cards[rank, suit]
        scale = (self.width / card.pixels.shape[1], self.height / len(card.pixels)) * 2
        left, top, right, bottom = np.multiply(card.rank_box, scale).tolist()
        _, suit_top, _, suit_bottom = np.multiply(card.suit_box, scale).tolist()
        drop = (suit_top + suit_bottom - top - bottom) / 2
        place = (left + right) / 2, (top + bottom) / 2, 1, right - left, bottom - top
        mark = Mark(*place, _glyph_class(card.glyph), suit, drop, suit_bottom - suit_top)
        pixels = _on_white(resized(card.pixels, self.width, self.height))
        # The drawn outline goes: between real cards there is often no line to be seen.
        cv2.rectangle(
            pixels, (0, 0), (self.width - 1, self.height - 1), pixels[len(pixels) // 40, self.width // 2].tolist(), 2
        )
        return Face(pixels, _in_every_corner(mark, self.width, self.height, self._deck.four_indices))


class RandomDesign:
    """A deck that nobody printed. Every card has its own typeface, since no net sees two cards as one deck."""

    def __init__(self, materials: Materials, rng: np.random.Generator, rank_height: float, *, odd: bool = True) -> None:
        self._materials, self._rng, self._rank, self._odd = materials, rng, rank_height, odd
        self._jumbo = rng.random() < 0.2
        self._mm = rank_height / (rng.uniform(11.5, 19) if self._jumbo else rng.uniform(5.3, 11))
        self.width, self.height = round(rng.uniform(56, 64) * self._mm), round(88 * self._mm)
        self._four = rng.random() < 0.35
        self._aspect = rng.uniform(0.42, 0.8) if rng.random() < 0.8 else rng.uniform(0.34, 1.02)
        self._x = self._aspect * rank_height * 0.6 + rng.uniform(1.2, 4) * self._mm
        self._y = rank_height / 2 + rng.uniform(2, 6) * self._mm
        self._suit = rank_height * (rng.uniform(0.5, 0.95) if rng.random() < 0.8 else rng.uniform(0.4, 1.25))
        self._drop = rank_height * (0.55 + rng.beta(1.6, 3.5) * 0.55) + self._suit / 2
        clear = self._x + max(self._aspect * rank_height, self._suit * 0.8) * 0.55
        self._inset = min(clear + rng.uniform(-0.8, 2.8) * self._mm, self.width * 0.38)
        self._pip = (rng.uniform(7, 12) if self._jumbo else rng.uniform(12, 19)) * self._mm
        self._pip_top = rng.uniform(16, 24) * self._mm if self._jumbo else rng.uniform(6, 13) * self._mm
        self._framed = rng.random() < (0.7 if self._jumbo else 0.05)
        self._black = tuple((rng.uniform(5, 55) + rng.uniform(0, (22, 14, 24))).tolist())
        self._red = (rng.uniform(10, 85), rng.uniform(10, 80), rng.uniform(135, 255))
        self._spare_suit = not self._four and rng.random() < 0.12  # a suit with no rank in the other two corners

    def face(self, rank: int, suit: int) -> Face:
        rng = self._rng
        paper = np.full((self.height, self.width, 3), 255, np.uint8)
        ink = self._red if suit in (1, 2) else self._black
        shape = pick(rng, self._materials.suits[suit])
        slim = rng.uniform(0.64, 0.88) if suit == 1 else rng.uniform(0.72, 1.02)
        if self._odd and rng.random() < 0.12:
            weather(paper, rng, self._rank)
        if self._spare_suit:
            for x, y, up in ((self.width - self._x, self._y, 1), (self._x, self.height - self._y, -1)):
                stamp(paper, resized(shape, self._suit * slim, self._suit)[::up], x, y, ink)
        if self._framed:
            self._frame(paper, pick(rng, (_WHITE, (170.0, 240.0, 252.0), (250.0, 235.0, 210.0))))
        marks = []
        if rank > 10:
            self._court(paper, rank, suit)
        elif rank == 1:
            self._ace(paper, shape, ink)
        else:
            marks = self._pips(paper, rank, resized(shape, self._pip * slim, self._pip), ink)
        glyph = self._glyph_for(rank)
        rank_mask, width = self._rank_mask(glyph)
        suit_mask = resized(shape, self._suit * slim, self._suit)
        x = max(self._x, max(width, self._suit * slim) / 2 + 0.8 * self._mm)
        mark = Mark(x, self._y, 1, width, self._rank, _glyph_class(glyph), suit, self._drop, self._suit)
        off_centre = rng.normal(0, 0.04) * self._rank
        for corner in _in_every_corner(mark, self.width, self.height, self._four):
            up = corner.up
            stamp(paper, rank_mask[::up, ::up], corner.x, corner.y, ink)
            stamp(paper, suit_mask[::up, ::up], corner.x + off_centre, corner.y + up * self._drop, ink)
            marks.append(corner)
        return Face(paper, marks)

    def _glyph_for(self, rank: int) -> str:
        if self._odd and rank in FOREIGN_RANKS.values():
            luck = self._rng.random()
            if luck < 0.05:
                return pick(self._rng, OTHER_LETTERS)
            if luck < (0.13 if rank == 1 else 0.23):
                letters = [glyph for glyph, meaning in FOREIGN_RANKS.items() if meaning == rank]
                return letters[0] if self._rng.random() < 0.4 else pick(self._rng, letters)
        return RANK_GLYPHS[rank - 1]

    def _rank_mask(self, glyph: str) -> tuple[Pixels, float]:
        rng, (sets, shares) = self._rng, zip(*self._materials.glyph_sets, strict=True)
        distances = pick(rng, sets[rng.choice(len(sets), p=shares)].get(glyph) or sets[0][glyph])
        natural = (distances.shape[1] - 8) / 48
        wanted = self._aspect * rng.uniform(0.9, 1.1) * (rng.uniform(1.1, 1.5) if glyph == "10" else 1)
        wanted *= rng.uniform(1, 1.25) if glyph in "AQKDH" else 1
        aspect = min(wanted, natural * 1.35)
        bolder = rng.uniform(-0.3 if aspect < 0.7 * natural else -0.8, 0.9)
        return glyph_mask(distances, self._rank, aspect, bolder), aspect * self._rank

    def _frame(self, paper: Pixels, fill: Colour | None) -> None:
        corner = round(self._inset), round(self._pip_top * self._rng.uniform(0.6, 0.9))
        opposite = self.width - corner[0], self.height - corner[1]
        if fill:
            cv2.rectangle(paper, corner, opposite, fill, -1)
        line = pick(self._rng, (self._black, self._black, (170.0, 90.0, 30.0), (150.0, 150.0, 150.0), self._red))
        cv2.rectangle(paper, corner, opposite, line, max(1, round(self._mm * self._rng.uniform(0.2, 0.5))))

    def _pips(self, paper: Pixels, rank: int, pip: Pixels, ink: Colour) -> list[Mark]:
        side, top = min(self._inset + pip.shape[1] / 2, self.width * 0.38), self._pip_top + self._pip / 2
        sides, middle = _PIP_ROWS[rank]
        places = [(x, row) for x in (side, self.width - side) for row in sides]
        marks = []
        for x, row in places + [(self.width / 2, row) for row in middle]:
            y, up = top + row * (self.height - 2 * top), -1 if row > 0.5 else 1
            stamp(paper, pip[::up], x, y, ink)
            marks.append(Mark(x, y, pick(self._rng, (1, -1)), pip.shape[1], self._pip))
        return marks[:: max(1, len(marks) // 2)]

    def _ace(self, paper: Pixels, shape: Pixels, ink: Colour) -> None:
        rng, centre = self._rng, (self.width / 2, self.height / 2)
        if rng.random() < 0.55:
            stamp(paper, resized(shape, self._pip * 0.9, self._pip), *centre, ink)
            return
        size = (self.width - 2 * self._inset) * rng.uniform(0.6, 1)
        for share, colour in ((1.0, ink), (0.85, _WHITE), (0.7, ink), (0.3, _WHITE))[: rng.integers(1, 5)]:
            stamp(paper, resized(shape, size * share, size * share * 1.15), *centre, colour)
        if rng.random() < 0.6:
            middle = paper[self.height // 4 : -self.height // 4, round(self._inset) : -round(self._inset)]
            doodle(middle, rng, self._rank * rng.uniform(0.4, 1.2), pick(rng, (ink, _WHITE)), 14)
        height = max(4.0, rng.uniform(1.5, 6) * self._mm)
        for line in range(rng.integers(4)):
            y = centre[1] + (size * 0.6 + (line // 2 + 0.7) * height * 1.4) * (-1) ** line
            letter(paper, self._materials, rng, at=(self._inset, y, height, self.width - self._inset), ink=ink)

    def _court(self, paper: Pixels, rank: int, suit: int) -> None:
        rng = self._rng
        decks = self._materials.decks
        card = pick(rng, decks).cards[rank, suit]
        clear = max(card.rank_box[2], card.suit_box[2]) + 8  # the art's own indices are cut away
        art = card.pixels[24:-24, clear:-clear]
        left, top = round(self._inset), round(self._pip_top * rng.uniform(0.5, 0.9))
        window = paper[top:-top, left:-left]
        art = _on_white(resized(art, window.shape[1], window.shape[0]))
        art = cv2.LUT(art, (255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 2)).astype(np.uint8))
        window[:] = cv2.min(window, cv2.flip(art, 1) if rng.random() < 0.3 else art)
        if rng.random() < 0.4:
            doodle(window, rng, self._rank * rng.uniform(0.5, 1.2), pick(rng, (self._black, (150.0, 70.0, 30.0))), 12)
        if not self._framed and rng.random() < 0.7:
            self._frame(paper, None)

    def joker(self) -> Face:
        paper = np.full((self.height, self.width, 3), 255, np.uint8)
        self._court(paper, 11, 0)
        ink, height = pick(self._rng, (self._red, self._black)), self._rank * self._rng.uniform(0.45, 0.8)
        fonts, font = self._materials.glyph_sets[0][0], self._rng.random()
        marks = []
        for place, glyph in enumerate("JOKER"):
            mask = glyph_mask(fonts[glyph][int(font * len(fonts[glyph]))], height)
            mark = Mark(self._x, self._y + place * height * 1.2, 1, height, height)
            for corner in _in_every_corner(mark, self.width, self.height, False):
                stamp(paper, mask[:: corner.up, :: corner.up], corner.x, corner.y, ink)
                marks.append(corner)
        return Face(paper, marks)


def back(materials: Materials, rng: np.random.Generator, width: int, height: int) -> Face:
    """The back of a card: from a deck of art, or printed with suit symbols and lettering."""
    if rng.random() < 0.6:
        art = _on_white(resized(pick(rng, materials.decks).back, width, height))
        return Face(np.ascontiguousarray(art[..., rng.permutation(3)]))
    paper = np.full((height, width, 3), 255, np.uint8)
    rim = 1 + round(width * rng.uniform(0, 0.08))
    paper[rim:-rim, rim:-rim] = any_colour(rng) if rng.random() < 0.7 else _WHITE
    if rng.random() < 0.5:
        sprinkle_suits(paper[rim:-rim, rim:-rim], materials, rng, width * rng.uniform(0.08, 0.25))
    else:
        doodle(paper[rim:-rim, rim:-rim], rng, width * rng.uniform(0.05, 0.15), any_colour(rng), 50)
    if rng.random() < 0.5:
        letter(paper, materials, rng, at=(rim, height / 2, width * 0.12, width * 0.85), ink=any_colour(rng))
    return Face(paper)


def sprinkle_suits(paper: Pixels, materials: Materials, rng: np.random.Generator, size: float) -> None:
    """Covers the paper with a repeating print of the four suits."""
    step = round(size * rng.uniform(1.1, 1.8)) + 1
    tile = np.ascontiguousarray(cv2.resize(paper, (2 * step, 2 * step)))
    plain = any_colour(rng) if rng.random() < 0.5 else None
    for place, suit in enumerate(rng.permutation(4)):
        ink = plain or ((30.0, 30.0, 200.0) if suit in (1, 2) else (25.0, 25.0, 25.0))
        mask = resized(pick(rng, materials.suits[suit]), size * 0.85, size)
        stamp(tile, mask, (place % 2 + 0.5) * step, (place // 2 + 0.5) * step, ink)
    rows, columns = paper.shape[:2]
    paper[:] = np.tile(tile, (rows // len(tile) + 1, columns // len(tile) + 1, 1))[:rows, :columns]
