"""A part of a table at rest, and the same part a moment later with arms over it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.hands.planes import CLOSE_FINGERTIPS, CLOSE_MM, CLOSE_SIDE
from vision.training.hands import limbs
from vision.training.hands.filming import filmed
from vision.training.hands.wardrobe import PX_PER_MM, TABLE_SIDE, Wardrobe
from vision.training.printing import any_colour, pick

SIDE = 128  # px, at the scale at which the watcher looks for change
MOST_HANDS = 3
SHOWS = 260.0  # mm² of a carried back, below which it is too little to be either taught or denied
X, Y, ELBOW_X, ELBOW_Y, VISIBLE = range(5)  # of a hand; the last is 0.5 where too little shows


@dataclass(frozen=True)
class Scene:
    now: Pixels
    then: Pixels
    arms: Pixels  # a mask, at a quarter of the size
    hands: Pixels  # a row for each


@dataclass(frozen=True)
class CloseUp:
    now: Pixels
    then: Pixels
    back: Pixels  # the colour of the stock
    fingers: complex  # px
    holds_back: float  # 0.5 where too little shows


@dataclass(frozen=True)
class _Placed:
    sprite: Pixels
    at: complex  # px
    turn: complex  # its scale and rotation


def draw_scene(wardrobe: Wardrobe, rng: np.random.Generator) -> Scene:
    return _Set(wardrobe, rng, SIDE, np.exp(rng.uniform(np.log(2.2), np.log(4.9)))).scene()


def draw_close_up(wardrobe: Wardrobe, rng: np.random.Generator) -> CloseUp:
    return _Set(wardrobe, rng, CLOSE_SIDE, CLOSE_MM * rng.uniform(0.9, 1.08)).close_up()


class _Set:
    """Everything is drawn at twice the size at which it is filmed."""

    def __init__(self, wardrobe: Wardrobe, rng: np.random.Generator, side: int, mm_a_px: float) -> None:
        self._wardrobe, self._rng, self._side, self._px_per_mm = wardrobe, rng, 2 * side, 2 / mm_a_px
        self._faces, self._back = pick(rng, wardrobe.decks), pick(rng, wardrobe.backs)
        age = pick(rng, (0.0, 0.02, 0.05, 0.22)) * rng.random()
        self._paper = np.diag([*(np.array([1 - age, 1 - age * 0.45, 1 - age * 0.2]) * rng.uniform(0.9, 0.98)), 1])
        self._back_colour = np.array(cv2.mean(self._back[12:-12, 12:-12])[:3]) * self._paper.diagonal()[:3]
        top, left = rng.integers(TABLE_SIDE - self._side, size=2)
        table = pick(rng, wardrobe.tables)[top : top + self._side, left : left + self._side]
        self._then = cv2.transform(table, np.diag(rng.uniform(0.85, 1.08, 3)))
        self._table_colour = np.array(cv2.mean(self._then)[:3])
        self._owner = np.zeros(
            (self._side, self._side), np.uint8
        )  # the arm that is uppermost, from 1, or 10 more for its back
        self._shadow = rng.uniform(0, 0.55), self._heading() * rng.uniform(0, 30), rng.uniform(2, 20)

    def scene(self) -> Scene:
        rng = self._rng
        tips = [self._somewhere(-0.12) for _ in range(pick(rng, (0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, MOST_HANDS)))]
        if len(tips) > 1 and rng.random() < 0.5:
            tips[1] = tips[0] + self._heading() * rng.uniform(40, 170) * self._px_per_mm
        now = self._lay_table([*(self._somewhere(-0.1) for _ in range(rng.integers(7))), *self._beside(tips)])
        hands = np.zeros((MOST_HANDS, 5), np.float32)
        if rng.random() < 0.1:  # an arm that was taken for a part of the table, and has gone
            self._lay_arm(self._then, self._somewhere(-0.1), self._heading(), 0)
            self._owner[:] = 0
        for number, tip in enumerate(tips, 1):
            way = self._heading()
            if not (0 < tip.real < self._side and 0 < tip.imag < self._side) and rng.random() < 0.8:
                way = np.exp(1j * (np.angle(self._side * (0.5 + 0.5j) - tip) + rng.normal(0, 0.4)))
            self._lay_arm(now, tip, way, number)
            hands[number - 1, :VISIBLE] = tip.real / 2, tip.imag / 2, way.real, way.imag
        for number, hand in enumerate(hands[: len(tips)], 1):
            hand[VISIBLE] = 1 if self._shows(hand, number) else 0.5
        arms = cv2.inRange(self._owner, np.array(1), np.array(MOST_HANDS))
        now, then, _ = filmed(now, self._then, rng)
        return Scene(now, then, cv2.resize(arms, (SIDE // 4,) * 2, interpolation=cv2.INTER_AREA), hands)

    def close_up(self) -> CloseUp:
        """About as far off centre and askew as the finder leaves a hand."""
        rng = self._rng
        tip = 2 * CLOSE_FINGERTIPS + complex(*rng.normal(0, pick(rng, (7, 10, 16)), 2)) * self._px_per_mm
        now = self._lay_table(self._beside([tip] * 2))
        if rng.random() < 0.08:
            self._lay_arm(now, self._somewhere(-0.8), self._heading(), 2)
        holds_back = float(self._lay_arm(now, tip, np.exp(1j * rng.normal(0, 0.13)), 1))
        if rng.random() < 0.04:
            self._lay_arm(now, tip + self._heading() * rng.uniform(60, 140) * self._px_per_mm, self._heading(), 2)
        if holds_back and np.count_nonzero(self._owner == 11) < SHOWS * self._px_per_mm**2:
            holds_back = 0.5
        now, then, light = filmed(now, self._then, rng)
        small = cv2.resize(
            then, (int(CLOSE_SIDE * CLOSE_MM / rng.uniform(2.4, 4.5)),) * 2, interpolation=cv2.INTER_AREA
        )
        back = self._back_colour * light * rng.normal(1, 0.14) * rng.normal(1, 0.03, 3) + max(rng.normal(-10, 20), 0)
        return CloseUp(now, cv2.resize(small, now.shape[:2]), np.clip(back, 0, 255), tip / 2, holds_back)

    def _beside(self, tips: list[complex]) -> list[complex]:
        rng = self._rng
        return [tip + self._heading() * rng.uniform(0, 90) * self._px_per_mm for tip in tips if rng.random() < 0.6]

    def _lay_table(self, places: list[complex]) -> Pixels:
        """Piles and clutter. Gives the table as it is now: some of them have changed."""
        rng, changes = self._rng, []
        for at in places:
            luck = rng.random()
            if luck < 0.13:
                pieces = [self._piece(pick(rng, self._wardrobe.things), at, self._heading())]
            else:
                pieces = self._pile(at, self._heading(), face_down=luck < 0.36)
            kept = pick(rng, (0, int(rng.integers(len(pieces))), *(len(pieces),) * 3))
            if luck < 0.36 and not kept and rng.random() < 0.9:
                kept = 1  # a stock seldom comes or goes
            for piece in pieces[:kept]:
                self._lay(self._then, piece)
            changes.append((pieces[kept:], rng.random() < 0.65))
        now = self._then.copy()
        for pieces, are_new in changes:
            for piece in pieces:
                self._lay(now if are_new else self._then, piece)
        return now

    def _pile(self, at: complex, way: complex, *, face_down: bool) -> list[_Placed]:
        rng = self._rng
        count = int(rng.integers(1, 4)) if face_down else pick(rng, (1, 1, 1, 1, 2, 2, 3, 4, 7, 10, 13))
        step = 0 if face_down else pick(rng, (0, 8, 14, 22, 28, -22))
        return [
            self._piece(
                self._back if face_down else pick(rng, self._faces),
                at + (way * step * (place + 1 - count) + complex(*rng.normal(0, 1.8, 2))) * self._px_per_mm,
                way * np.exp(1j * rng.normal(0, 0.05)),
            )
            for place in range(count)
        ]

    def _piece(self, sprite: Pixels, at: complex, way: complex) -> _Placed:
        return _Placed(cv2.transform(sprite, self._paper), at, way * 1j * self._px_per_mm / PX_PER_MM)

    def _lay_arm(self, picture: Pixels, tip: complex, way: complex, number: int) -> bool:
        """With its shadow and whatever it carries. Gives whether that is a card face down."""
        rng, scale = self._rng, self._px_per_mm
        limb = pick(rng, self._wardrobe.limbs)
        turn = way * scale / limbs.PX_PER_MM * rng.uniform(0.8, 1.22)
        matrix = _matrix(tip, turn, limbs.FINGERTIPS, mirrored=rng.random() < 0.5)
        arm = cv2.warpAffine(limb, matrix, (self._side, self._side), borderMode=cv2.BORDER_REPLICATE)
        smear = _smear(rng, scale)
        arm = cv2.blur(arm, smear)
        cover, luck = cv2.extractChannel(arm, 3), rng.random()
        shadow_first = rng.random() < 0.5
        if shadow_first:
            self._cast_shadow(picture, cover)
        if luck < 0.62:
            at = tip + way * complex(rng.triangular(-50, 40, 48), rng.normal(0, 10)) * scale
            lie = way * np.exp(1j * rng.normal(0, 0.15)) if rng.random() < 0.5 else self._heading()
            for piece in self._pile(at, lie, face_down=luck < 0.36)[: 1 if luck < 0.36 else None]:
                self._lay(picture, piece, smear, owner=10 + number if luck < 0.36 else 0)
        if not shadow_first:
            self._cast_shadow(picture, cover)
        keep = cv2.cvtColor(cv2.bitwise_not(cover), cv2.COLOR_GRAY2BGR)
        dressed = cv2.transform(cv2.cvtColor(arm, cv2.COLOR_BGRA2BGR), self._dress() / 200)
        cv2.add(cv2.multiply(picture, keep, scale=1 / 255), dressed, picture)
        self._owner[cover > 127] = number
        return luck < 0.36

    def _dress(self) -> Pixels:
        """From a limb's planes to colours. Skin and sleeve are often the table's own colour, or the back's."""
        rng = self._rng
        fair = rng.random()
        skin = np.array([0.42 + 0.3 * fair, 0.62 + 0.2 * fair, 1]) * (55 + 195 * fair) * rng.normal(1, 0.06, 3)
        table = self._table_colour * rng.normal(1.04, 0.08) * rng.normal(1, 0.025, 3)
        back = self._back_colour * rng.normal(1, 0.08, 3)
        grey, other = np.full(3, pick(rng, (35, 130, 232, 240))) * rng.normal(1, 0.03, 3), np.array(any_colour(rng))
        skin = pick(rng, (skin,) * 8 + (table, other))
        sleeve = pick(rng, (table, table, back, grey, grey, other, other, other))
        return np.column_stack([skin, sleeve, pick(rng, (any_colour(rng), grey, 255 - 0.8 * sleeve))])

    def _cast_shadow(self, picture: Pixels, cover: Pixels) -> None:
        depth, fall, softness = self._shadow
        coarse = cv2.warpAffine(
            cover, _matrix(fall * self._px_per_mm / 4, 0.25, 0), (self._side // 4,) * 2, borderMode=1
        )
        soft = cv2.GaussianBlur(coarse, (0, 0), softness * self._px_per_mm / 4)
        light = cv2.resize(cv2.convertScaleAbs(soft, alpha=-depth, beta=255), (self._side, self._side))
        cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), picture, scale=1 / 255)

    def _lay(self, picture: Pixels, piece: _Placed, smear: tuple[int, int] = (1, 1), owner: int = 0) -> None:
        middle = complex(*piece.sprite.shape[1::-1]) / 2
        reach = int(abs(middle * piece.turn)) + max(smear)
        left, top = max(int(piece.at.real) - reach, 0), max(int(piece.at.imag) - reach, 0)
        window = np.s_[top : max(int(piece.at.imag) + reach, 0), left : max(int(piece.at.real) + reach, 0)]
        if (under := picture[window]).size:
            matrix = _matrix(piece.at - complex(left, top), piece.turn, middle)
            laid = cv2.blur(cv2.warpAffine(piece.sprite, matrix, under.shape[1::-1]), smear)
            cover = cv2.extractChannel(laid, 3)
            keep = cv2.cvtColor(cv2.bitwise_not(cover), cv2.COLOR_GRAY2BGR)
            under[:] = cv2.add(cv2.multiply(under, keep, scale=1 / 255), cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR))
            self._owner[window][cover > 160] = owner

    def _shows(self, hand: Pixels, number: int) -> bool:
        tip, way = complex(hand[X], hand[Y]) * 2, complex(hand[ELBOW_X], hand[ELBOW_Y]) * self._px_per_mm
        points = [tip + way * mm for mm in (0, 30, 60, 90)]
        inside = [at for at in points if 0 <= at.real < self._side and 0 <= at.imag < self._side]
        uncovered = [at for at in inside if self._owner[int(at.imag), int(at.real)] % 10 <= number]
        return points[0] in inside and len(uncovered) >= 2

    def _somewhere(self, margin: float) -> complex:
        return complex(*self._rng.uniform(margin, 1 - margin, 2)) * self._side

    def _heading(self) -> complex:
        return complex(np.exp(2j * np.pi * self._rng.random()))


def _smear(rng: np.random.Generator, px_per_mm: float) -> tuple[int, int]:
    across, down = (np.abs(rng.normal(0, pick(rng, (0, 0, 0, 5, 10, 16, 28)), 2)) * px_per_mm / 2).astype(int) * 2 + 1
    return int(across), int(down)


def _matrix(at: complex, turn: complex, origin: complex, *, mirrored: bool = False) -> Pixels:
    """Takes a sprite's `origin` to `at`."""
    down = turn * (-1j if mirrored else 1j)
    shift = at - turn * origin.real - down * origin.imag
    return np.array([[turn.real, down.real, shift.real], [turn.imag, down.imag, shift.imag]])
