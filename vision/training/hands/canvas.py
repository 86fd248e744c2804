"""A picture that sprites are laid on, which keeps what is uppermost in each pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels

# Labels. An arm's, and that of what it carries, have the arm's number added.
NOTHING, FACE, BACK, BODY, ARM, CARRIED = 0, 1, 2, 3, 10, 20


@dataclass(frozen=True)
class Sprite:
    pixels: Pixels  # premultiplied BGRA or, with a dress, the planes of a limb
    at: complex  # px
    turn: complex  # its scale and rotation
    label: int
    origin: complex | None = None  # the pixel that lands on `at`; its middle if none
    mirrored: bool = False
    dress: Pixels | None = None  # a colour for each plane, in columns
    smear: tuple[int, int] = (1, 1)
    raised: float = 0.0  # scales how far its shadow falls


@dataclass(frozen=True)
class Lamp:
    depth: float  # of its shadows
    fall: complex  # px
    softness: float  # px


class Canvas:
    def __init__(self, pixels: Pixels, lamps: list[Lamp]) -> None:
        self.pixels, self.labels = pixels, np.zeros(pixels.shape[:2], np.uint8)
        self._lamps = lamps

    def copy(self) -> "Canvas":
        twin = Canvas(self.pixels.copy(), self._lamps)
        twin.labels[:] = self.labels
        return twin

    def lay(self, sprite: Sprite, *, shadow_only: bool = False) -> None:
        middle, limb = complex(*sprite.pixels.shape[1::-1]) / 2, sprite.origin is not None
        reach = 2 * len(self.pixels) + 999 if limb else int(abs(middle * sprite.turn)) + max(sprite.smear) + 8
        left, top = max(int(sprite.at.real) - reach, 0), max(int(sprite.at.imag) - reach, 0)
        window = np.s_[top : max(int(sprite.at.imag) + reach, 0), left : max(int(sprite.at.real) + reach, 0)]
        if min((under := self.pixels[window]).shape[:2]) < 4:
            return
        matrix = _matrix(sprite.at - complex(left, top), sprite.turn, sprite.origin or middle, sprite.mirrored)
        # A limb runs on past the edge of its sprite.
        border = cv2.BORDER_REPLICATE if limb else cv2.BORDER_CONSTANT
        laid = cv2.warpAffine(sprite.pixels, matrix, under.shape[1::-1], borderMode=border)
        if sprite.smear != (1, 1):
            laid = cv2.blur(laid, sprite.smear)
        cover = cv2.extractChannel(laid, 3)
        if sprite.raised:
            self._cast_shadows(under, cover, sprite.raised)
        if not shadow_only:
            colours = cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR)
            if sprite.dress is not None:
                colours = cv2.transform(colours, sprite.dress / 200)
            keep = cv2.cvtColor(cv2.bitwise_not(cover), cv2.COLOR_GRAY2BGR)
            under[:] = cv2.add(cv2.multiply(under, keep, scale=1 / 255), colours)
            np.putmask(self.labels[window], cover > 135, sprite.label)

    def _cast_shadows(self, under: Pixels, cover: Pixels, raised: float) -> None:
        size = cover.shape[1] // 2, len(cover) // 2
        light = np.full(size[::-1], 255, np.uint8)
        for lamp in self._lamps:
            fallen = cv2.warpAffine(cover, _matrix(lamp.fall * raised / 2, 0.5, 0), size, borderMode=1)
            box = (int(lamp.softness * raised) // 2 * 2 + 1,) * 2
            shade = cv2.convertScaleAbs(cv2.blur(cv2.blur(fallen, box), box), alpha=-lamp.depth, beta=255)
            light = cv2.multiply(light, shade, scale=1 / 255)
        full = cv2.cvtColor(cv2.resize(light, cover.shape[::-1]), cv2.COLOR_GRAY2BGR)
        under[:] = cv2.multiply(under, full, scale=1 / 255)


def _matrix(at: complex, turn: complex, origin: complex, mirrored: bool = False) -> Pixels:
    """Takes a sprite's `origin` to `at`."""
    down = turn * (-1j if mirrored else 1j)
    shift = at - turn * origin.real - down * origin.imag
    return np.array([[turn.real, down.real, shift.real], [turn.imag, down.imag, shift.imag]])
