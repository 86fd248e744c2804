"""Lays cards on a table, and works out how much of each index still shows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.training.camera import photograph
from vision.training.faces import ArtDesign, Design, Face, Mark, RandomDesign, back
from vision.training.materials import Materials
from vision.training.printing import Colour, pick
from vision.training.tables import draw_table

# The columns of a scene's truth. The first four are a pose.
X, Y, ANGLE, SIZE, GLYPH, SUIT, RANK_SHOWN, SUIT_SHOWN = range(8)
FINER = 1.35  # faces are drawn this much larger than they end up
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.45, 0.45, 6)] * 2), -1).reshape(-1, 2)


@dataclass
class Scene:
    jpeg: bytes
    truth: Pixels
    rank_height: float
    proposals: Pixels | None = None  # the poses at which a finder thought it saw an index

    def pixels(self) -> Pixels:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def placement(x: float, y: float, angle: float = 0, scale: float = 1) -> Pixels:
    cos, sin = math.cos(angle) * scale, math.sin(angle) * scale
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def _mapped(matrix: Pixels, points: Pixels) -> Pixels:
    return cv2.perspectiveTransform(np.asarray(points, np.float64)[None], matrix)[0]  # type: ignore[no-any-return]


class Canvas:
    """A picture onto which cards are laid, bottom card first."""

    def __init__(self, table: Pixels) -> None:
        self.pixels = table
        self._owner = np.zeros(table.shape[:2], np.uint8)  # which card is uppermost, counted from 1
        self._laid: list[tuple[list[Mark], Pixels]] = []

    def lay(self, face: Face, matrix: Pixels, paper: Colour = (1, 1, 1), shadow: Colour = (0.25, 0.5, 0.5)) -> None:
        """`matrix` takes the face's px to the picture's. `shadow` is its darkness, and its shift right and down."""
        outline = _mapped(matrix, _rounded_outline(face.pixels.shape[1], len(face.pixels)))
        left, top = np.maximum(outline.min(0) - 4, 0).astype(int).tolist()
        right, bottom = np.minimum(outline.max(0) + 5, self.pixels.shape[1::-1]).astype(int).tolist()
        if right <= left or bottom <= top:
            return
        self._laid.append((face.marks, matrix))
        cv2.fillConvexPoly(self._owner, outline.round().astype(np.int32), (len(self._laid),))
        under = self.pixels[top:bottom, left:right]
        outline -= (left, top)
        cover, shade = np.zeros(under.shape, np.uint8), np.full(under.shape, 255, np.uint8)
        cv2.fillConvexPoly(cover, (outline * 16).astype(np.int32), (255, 255, 255), cv2.LINE_AA, 4)
        edge = ((outline + shadow[1:]) * 16).astype(np.int32)
        cv2.polylines(shade, [edge], True, (255 * (1 - shadow[0]),) * 3, 2, cv2.LINE_AA, 4)
        onto = placement(-left - 0.5, -top - 0.5) @ matrix @ placement(0.5, 0.5)
        card = cv2.warpPerspective(face.pixels, onto, under.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        card = cv2.multiply(cv2.transform(card, np.diag(paper)), cover, scale=1 / 255)
        under[:] = cv2.add(cv2.multiply(under, cv2.min(shade, 255 - cover), scale=1 / 255), card)

    def lay_finger(self, rng: np.random.Generator, rank_height: float) -> None:
        tip = rng.uniform(0, len(self.pixels), 2)
        ends = tip.astype(int).tolist(), (tip + rng.normal(0, 8, 2) * rank_height).astype(int).tolist()
        skin, width = np.array([0.6, 0.72, 1]) * rng.uniform(80, 240), rank_height * rng.uniform(1.5, 2.6)
        for share, shade in ((1, 0.7), (0.85, 0.87), (0.55, 1)):
            cv2.line(self.pixels, *ends, (skin * shade).tolist(), int(width * share), cv2.LINE_AA)
        cv2.line(self._owner, *ends, (255,), int(width))

    def truth(self) -> Pixels:
        rows = []
        for number, (marks, matrix) in enumerate(self._laid, 1):
            for mark in marks:
                half = mark.up * mark.height / 2
                top, bottom = _mapped(matrix, np.array([(mark.x, mark.y - half), (mark.x, mark.y + half)])) - 0.5
                (x, y), (dx, dy) = (top + bottom) / 2, top - bottom
                if not (0 <= x < self.pixels.shape[1] and 0 <= y < len(self.pixels)):
                    continue
                rank = self._shown(number, matrix, _GRID * (mark.width, mark.height) + (mark.x, mark.y))
                if rank:
                    centre = mark.x, mark.y + mark.up * mark.suit_drop
                    suit = self._shown(number, matrix, _GRID * (0.8, 1) * mark.suit_size + centre)
                    rows.append((x, y, math.atan2(dx, -dy), math.hypot(dx, dy), mark.glyph, mark.suit, rank, suit))
        return np.array(rows, np.float32).reshape(-1, 8)

    def _shown(self, number: int, matrix: Pixels, points: Pixels) -> float:
        x, y = np.floor(_mapped(matrix, points)).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < self._owner.shape[1]) & (y < len(self._owner))
        return int((self._owner[y[inside], x[inside]] == number).sum()) / len(points)


def _rounded_outline(width: int, height: int) -> Pixels:
    radius = width * 0.055
    turns = np.linspace(0, np.pi / 2, 4) + np.arange(4)[:, None] * np.pi / 2
    centres = np.array(
        [(width - radius, height - radius), (radius, height - radius), (radius, radius), (width - radius, radius)]
    )
    return (centres[:, None] + radius * np.stack([np.cos(turns), np.sin(turns)], -1)).reshape(-1, 2)  # type: ignore[no-any-return]


def _pile(design: Design, rng: np.random.Generator, rank: float) -> Iterator[Pixels]:
    """Where the cards of one pile go, in px of a face, with the middle card's index near the origin."""
    kind, count = rng.random(), int(rng.integers(3, 8))
    if kind < 0.14:  # dropped anyhow
        for _ in range(count // 2):
            x, y = rng.normal(0, design.width * 0.5, 2)
            yield placement(x, y, rng.uniform(0, 6.3))
        return
    if kind < 0.34:  # fanned about a point, as in a hand
        pivot = design.width * rng.uniform(0, 0.5), design.height * rng.uniform(0.8, 1.8)
        step = rank * rng.uniform(1.1, 2.6) / pivot[1]
        for place in range(count):
            turn = (place - count / 2 + rng.normal(0, 0.13)) * step
            yield placement(*pivot, turn) @ placement(-pivot[0], -pivot[1])
        return
    if kind < 0.74:  # down the card's length, as in the game
        right, down = rng.normal(0, 0.2), rng.uniform(1.5, 4.2)
    elif kind < 0.92:
        right, down = rng.uniform(1.1, 3), rng.normal(0, 0.3)
    else:
        right, down = rng.uniform(0.2, 2, 2)
    untidy = rng.uniform(0.3, 1.5)
    for place in np.arange(count) - count / 2:
        x, y = (np.array([right, down]) * place + rng.normal(0, 0.2 * untidy, 2)) * rank
        middle = design.width / 2, design.height / 2
        yield placement(x + middle[0], y + middle[1], rng.normal(0, 0.04 * untidy)) @ placement(-middle[0], -middle[1])


def _view(rng: np.random.Generator, side: int) -> Pixels:
    """From the table, centred on the origin, to the picture."""
    tilt = math.radians(pick(rng, (4, 10, 20, 32, 40, 52)) * rng.uniform(0.5, 1))
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, math.sin(tilt) / side / rng.uniform(2.5, 6), 1]])
    return placement(side / 2, side / 2, rng.uniform(0, 6.3), math.cos(tilt) ** -0.5) @ lean  # type: ignore[no-any-return]


def draw_scene(materials: Materials, rng: np.random.Generator) -> Scene:
    luck = rng.random()
    rank_height = rng.uniform(8, 12) if luck < 0.17 else rng.uniform(12, 18) if luck < 0.76 else rng.uniform(18, 26)
    side = int(max(rank_height * 19, 272)) // 8 * 8
    canvas = Canvas(draw_table(materials, rng, side, rank_height))
    view, fine = _view(rng, side), rank_height * FINER
    for _ in range(pick(rng, (0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3))):
        design: Design = RandomDesign(materials, rng, fine)
        if rng.random() < 0.17:
            design = ArtDesign(pick(rng, materials.decks), fine, rng.uniform(0.88, 1.1))
        x, y = rng.uniform(-0.3, 0.3, 2) * side
        pile = view @ placement(x, y, rng.uniform(0, 6.3), 1 / FINER)
        age = rng.uniform(0.05, 0.25) if rng.random() < 0.2 else rng.uniform(0, 0.04)
        shadow = (pick(rng, (0.02, 0.08, 0.15, 0.25, 0.35, 0.55)), *rng.normal(0, 0.6, 2))
        bow = pick(rng, (0, 0, 0.02, 0.08))  # a bent card's corner is sheared and shortened
        for place in _pile(design, rng, fine):
            paper = np.array([1 - age, 1 - age * 0.35, 1]) * rng.uniform(0.93, 0.99)
            bowed = np.eye(3)
            bowed[:2, :2] += rng.normal(0, bow, (2, 2))
            canvas.lay(_any_face(design, materials, rng), pile @ place @ bowed, tuple(paper), shadow)
    if rng.random() < 0.1:
        canvas.lay_finger(rng, rank_height)
    return Scene(photograph(canvas.pixels, rng, rank_height), canvas.truth(), rank_height)


def _any_face(design: Design, materials: Materials, rng: np.random.Generator) -> Face:
    luck = rng.random()
    if luck < 0.04:
        return back(materials, rng, design.width, design.height)
    if luck < 0.055 and isinstance(design, RandomDesign):
        return design.joker()
    rank = int(rng.integers(1, 14) if luck < 0.92 else rng.integers(11, 14))
    return design.face(rank, int(rng.integers(4)))
