"""Ranks as pen strokes and suits as outlines, so that the built-in deck needs no font."""

import math

from engine.cards import Suit
from vision.simulator.geometry import arc
from vision.simulator.pen import Colour, Pen

Strokes = list[list[complex]]

_SIX = [arc(0.5 + 0.68j, 0.44, 0.32), [0.06 + 0.68j, *arc(0.56 + 0.42j, 0.5, 0.42, 180, 308)]]

# Each in a box from 0 to 1 + 1j.
_STROKES: dict[str, Strokes] = {
    "A": [[0.06 + 1j, 0.5, 0.94 + 1j], [0.22 + 0.68j, 0.78 + 0.68j]],
    "2": [[*arc(0.5 + 0.26j, 0.42, 0.26, 175, 395), 0.25 + 0.72j, 0.07 + 1j, 0.95 + 1j]],
    "3": [[0.1, 0.9, 0.42 + 0.38j, *arc(0.5 + 0.69j, 0.45, 0.31, -95, 160)]],
    "4": [[0.74 + 1j, 0.74, 0.7j, 1 + 0.7j]],
    "5": [[0.88, 0.17, 0.12 + 0.46j, *arc(0.5 + 0.68j, 0.45, 0.32, -135, 155)]],
    "6": _SIX,
    "7": [[0.05, 0.95, 0.62 + 0.38j, 0.45 + 0.7j, 0.38 + 1j]],
    "8": [arc(0.5 + 0.23j, 0.38, 0.23), arc(0.5 + 0.73j, 0.45, 0.27)],
    "9": [[1 + 1j - point for point in stroke] for stroke in _SIX],
    "10": [
        [-0.12, -0.12 + 1j],
        [*arc(0.75 + 0.24j, 0.35, 0.24, 180, 360), *arc(0.75 + 0.76j, 0.35, 0.24, 0, 180), 0.4 + 0.24j],
    ],
    "J": [[0.75, *arc(0.41 + 0.75j, 0.34, 0.25, 0, 185)]],
    "Q": [
        [*arc(0.48 + 0.3j, 0.43, 0.3, 180, 360), *arc(0.48 + 0.68j, 0.43, 0.3, 0, 180), 0.05 + 0.3j],
        [0.42 + 0.68j, 0.65 + 0.78j, 0.85 + 1.02j, 1.05 + 1.06j],
    ],
    "K": [[0.13, 0.13 + 1j], [0.9, 0.13 + 0.6j], [0.42 + 0.4j, 0.92 + 1j]],
    "O": [arc(0.5 + 0.5j, 0.48, 0.5)],
    "E": [[0.9, 0.1, 0.1 + 1j, 0.9 + 1j], [0.1 + 0.5j, 0.7 + 0.5j]],
    "R": [[0.1 + 1j, 0.1, *arc(0.5 + 0.26j, 0.4, 0.26, -90, 90), 0.1 + 0.52j], [0.5 + 0.52j, 0.92 + 1j]],
}

_SERIFS: dict[str, Strokes] = {
    "A": [[-0.08 + 1j, 0.26 + 1j], [0.74 + 1j, 1.08 + 1j]],
    "2": [[0.95 + 1j, 0.95 + 0.85j]],
    "3": [[0.1, 0.1 + 0.13j]],
    "4": [[0.52 + 1j, 0.96 + 1j]],
    "7": [[0.05, 0.05 + 0.15j]],
    "J": [[0.48, 1.0]],
    "K": [[-0.05, 0.33], [-0.05 + 1j, 0.33 + 1j], [0.68, 1.05], [0.68 + 1j, 1.08 + 1j]],
}


def draw_letter(
    pen: Pen, letter: str, colour: Colour, *, width: float, height: float, weight: float, serifs: bool = False
) -> None:
    """Draw a rank, or a letter of JOKER, centred on the pen. The size includes the ink."""
    for stroke in _STROKES[letter] + (_SERIFS.get(letter, []) if serifs else []):
        points = [complex((p.real - 0.5) * (width - weight), (p.imag - 0.5) * (height - weight)) for p in stroke]
        # A broad nib: uprights come out thicker than bars, as in print.
        for nudge in (-0.12, 0.12):
            pen.moved(nudge * weight).line(points, colour, weight * 0.85)


def _heart() -> list[complex]:
    lobe = [*arc(0.225 - 0.24j, 0.225, 0.26, 185, 385), 0.33 + 0.04j, 0.19 + 0.21j, 0.07 + 0.38j, 0.5j]
    return lobe + [-point.conjugate() for point in reversed(lobe)]


def _diamond() -> list[complex]:
    def pinched(value: float) -> float:
        return math.copysign(abs(value) ** 2.3, value)

    return [complex(0.41 * pinched(p.real), 0.53 * pinched(p.imag)) for p in arc(0j, 1, 1)]


_STEM = [0.02, 0.05 + 0.33j, 0.17 + 0.5j, -0.17 + 0.5j, -0.05 + 0.33j, -0.02]
_SUITS: dict[Suit, Strokes] = {
    Suit.HEARTS: [_heart()],
    Suit.DIAMONDS: [_diamond()],
    Suit.SPADES: [[complex(p.real * 0.93, -p.imag * 0.82 - 0.1) for p in _heart()], _STEM],
    Suit.CLUBS: [
        *(arc(centre, 0.205, 0.215) for centre in (-0.285j, 0.265 + 0.1j, -0.265 + 0.1j)),
        arc(0.02j, 0.1, 0.13),
        _STEM,
    ],
}


def draw_suit(pen: Pen, suit: Suit, colour: Colour, height: float) -> None:
    for outline in _SUITS[suit]:
        pen.moved(scale=height).fill(outline, colour)
