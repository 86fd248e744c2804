"""What is wrong with the picture itself, whatever lies on the table, and what to do about it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import cycle
from math import inf

import cv2
import numpy as np

from vision.frames import Pixels
from vision.nets import Net
from vision.reader import Index
from vision.reader.classifier import MODELS, answer, suits_by_shape
from vision.reader.crops import cut_crops
from vision.reader.finder import shrunk
from vision.reader.ink import Ink, greyed, is_monochrome
from vision.reader.reader import as_rows


class PictureFault(StrEnum):
    DARK = "dark"
    OVER_EXPOSED = "over-exposed"
    BANDS = "bands"
    NO_COLOUR = "no-colour"
    FALSE_COLOUR = "false-colour"
    BLURRED = "blurred"


ADVICE = {
    PictureFault.DARK: "It is too dark to read the cards. Switch on a lamp.",
    PictureFault.OVER_EXPOSED: (
        "The picture is over-exposed, and the ink is washed out. Dim the lamp, or lower the camera's exposure."
    ),
    PictureFault.BANDS: (
        "Dark bands roll through the picture, because the lamp flickers. "
        "Use another lamp, or set the camera's anti-flicker to 50 or 60 Hz."
    ),
    PictureFault.NO_COLOUR: (
        "The picture has no colour, so red looks like black. Switch off night mode, or use a colour camera."
    ),
    PictureFault.FALSE_COLOUR: (
        "The colours are false: the cards do not look red and black. "
        "Use white light and a two-colour deck, and check the camera's colour settings."
    ),
    PictureFault.BLURRED: "The cards look blurred. Focus the camera, wipe its lens, or add light.",
}

_MINIATURE_HEIGHT = 216
_STEPS = (0.35, 0.45)  # least seconds between looks, in turn, so that bands cannot keep time with them
_PUT_OFF = 1.5  # seconds more, in haste
_ONSET, _RELEASE = 1.1, 2.5  # seconds for which a fault must be there, or gone
_MEMORY = 20.0  # seconds before the latest reading, within which a card's ink still counts

_DARKEST = 45  # of 255, for the lightest things in view
_SHARP = 0.5  # the share of an edge that is climbed within three pixels
_CLIPPED = 245
_WASHED_OUT = 0.38  # of the paper's light, taken by the darkest strokes of an index
_BRIGHTER = 1.15
_STRONGEST_CAST = 0.25  # the light by which red is told from black, against the lamp's strongest colour

_BLOCK = 4  # px of the miniature
_STRIPS = 12
_BANDED = 0.25  # of the lines; an arm and its shadow change fewer
_LEAST_BAND, _DEEPEST_BAND = 0.015, 0.45  # change in log brightness
_JITTER = 0.25  # blocks by which a stabilised picture may still move
_LOG = np.log(np.arange(256) + 4.0).astype(np.float32)


def faults_of(pixels: Pixels) -> frozenset[PictureFault]:
    """Why no cards may have been found in a full-size frame."""
    picture = shrunk(pixels, min(1, _MINIATURE_HEIGHT / len(pixels)))
    # Either of these also takes the edges and the colour out of a picture.
    if is_dark(picture):
        return frozenset({PictureFault.DARK})
    if _is_burnt_out(pixels):
        return frozenset({PictureFault.OVER_EXPOSED})
    found = {PictureFault.BLURRED: is_out_of_focus(pixels), PictureFault.NO_COLOUR: is_monochrome(picture)}
    return frozenset(fault for fault, there in found.items() if there)


@dataclass
class _Hysteresis:
    level: float = 0.0
    on: bool = False

    def update(self, seen: bool, seconds: float) -> None:
        change = seconds / (_RELEASE if self.on and not seen else _ONSET)
        self.level = min(max(self.level + (change if seen else -change), 0), 1)
        self.on = self.level > 0 if self.on else self.level == 1


@dataclass(frozen=True)
class _InkNote:
    t: float
    rank: int
    washed_out: bool
    false_colour: bool


@dataclass(frozen=True)
class _Lines:
    """Log brightness of each line across the picture, in a few strips. NaN where it is covered or clipped."""

    level: Pixels
    tremble: Pixels  # how much it would change if the picture trembled, as it does on a striped cloth

    @classmethod
    def of(cls, blocks: Pixels) -> "_Lines":
        width = max(blocks.shape[1] // _STRIPS, 1)
        strips = blocks[:, : blocks.shape[1] // width * width].reshape(len(blocks), -1, width)
        level = strips @ np.full(width, 1 / width, np.float32)
        steps = np.abs(level[1:] - level[:-1])
        return cls(level[1:-1], _JITTER * (steps[1:] + steps[:-1]))

    def rolled_since(self, before: "_Lines") -> bool:
        """Whether some lines grew lighter and others darker, each by as much all the way across."""
        if before.level.shape != self.level.shape:
            return False
        change, level = self.level - before.level, self.level + before.level
        change -= _middle(change)
        known = np.abs(change) < _DEEPEST_BAND
        if np.count_nonzero(known) <= known.size / 5:
            return False
        # What the exposure or a flicker of the whole picture does depends on the level alone.
        level -= level[known].mean()
        changes, levels = change[known], level[known]
        if np.count_nonzero(np.abs(changes) > _LEAST_BAND) < _BANDED * len(changes) * 0.75:
            return False  # as nearly always, and the rest costs more
        change -= level * (changes @ levels / (levels @ levels + 1e-3))
        change -= _middle(change)
        ordered = np.sort(change - np.clip(change, -self.tremble, self.tremble), axis=1)  # NaN goes last
        counts, lines = (~np.isnan(ordered)).sum(1), np.arange(len(ordered))
        low, high = ordered[lines, counts // 4], ordered[lines, counts - 1 - counts // 4]
        even = (counts >= _STRIPS // 2) & (high - low < np.abs(high + low) / 2)
        lighter, darker = np.count_nonzero(even & (low > _LEAST_BAND)), np.count_nonzero(even & (high < -_LEAST_BAND))
        return bool(min(lighter, darker) > 0.07 * len(lines) and lighter + darker > _BANDED * len(lines))


class QualityMonitor:
    """Follows the faults of a stream of pictures. It never names BLURRED, which a miniature cannot show."""

    def __init__(self) -> None:
        self._t = self._looked = -inf
        self._steps, self._step = cycle(_STEPS), 0.0
        self._faults = {fault: _Hysteresis() for fault in PictureFault}
        self._earlier: deque[tuple[_Lines, _Lines]] = deque(maxlen=3)
        self._cards: dict[tuple[int, int], _InkNote] = {}
        self._brightness = 0.0  # of the picture now
        self._legible_at = 0.0  # and when ink was last seen well
        self._burnt_from = inf  # the brightness from which the ink is taken to be gone altogether
        self._grey_suit = Net(MODELS / "grey-suit.tflite")
        self._named: frozenset[PictureFault] = frozenset()

    def advance(self, t: float, picture: Pixels, clear: Pixels, *, hurried: bool = False) -> frozenset[PictureFault]:
        """The faults now. `picture` is a stabilised miniature 216 px high, and `clear` is set where no person is."""
        self._t = t
        if 0 <= t - self._looked < self._step + _PUT_OFF * hurried:
            return self._named
        seconds, self._looked = min(abs(t - self._looked), 0.5), t
        self._step = next(self._steps)
        dark, self._brightness = is_dark(picture), float(picture[::8, ::8, 1].mean())
        # People count here: skin is often the only colour on a white table.
        no_colour = not dark and is_monochrome(_thinned(picture, 3))
        washed_out = sum(note.washed_out for note in self._cards.values()) > len(self._cards) / 3
        false_ranks = {note.rank for note in self._cards.values() if note.false_colour}
        seen = {
            PictureFault.DARK: dark,
            PictureFault.BANDS: self._sees_bands(picture, clear) and not dark,
            PictureFault.NO_COLOUR: no_colour,
            PictureFault.OVER_EXPOSED: (washed_out or self._brightness > self._burnt_from) and not dark,
            PictureFault.FALSE_COLOUR: len(false_ranks) >= max(2, len(self._cards) / 8) and not (dark or no_colour),
        }
        for fault, there in seen.items():
            self._faults[fault].update(there, seconds)
        self._named = frozenset(fault for fault, state in self._faults.items() if state.on)
        return self._named

    def note_shift(self) -> None:
        """The miniature has been cut anew, so a patterned cloth would seem to roll."""
        self._earlier.clear()

    def note_indices(self, pixels: Pixels, indices: Sequence[Index]) -> None:
        """Takes in a patch of the full-size frame with the indices read in it. A card's latest reading counts."""
        if not pixels.size:
            return
        self._cards = {
            card: note for card, note in self._cards.items() if abs(self._t - note.t) < _MEMORY or note.t == self._t
        }
        whole = [index for index in indices if index.presence > 0.8 and index.suit_hidden < 0.5]
        if not whole:
            # Blank white is only a bare white table, unless the picture has brightened since cards were read.
            if self._brightness > _BRIGHTER * self._legible_at and _is_burnt_out(pixels):
                self._burnt_from = self._brightness / _BRIGHTER
            return
        crops = cut_crops(pixels, as_rows(whole))
        ink, shapes = Ink.of(crops), suits_by_shape(answer(self._grey_suit, greyed(crops)))
        washed_out = (ink.paper.min(1) > _CLIPPED) & (ink.absorbed.max(1) < _WASHED_OUT)
        if not washed_out.all():
            self._legible_at, self._burnt_from = self._brightness or inf, inf  # unknown before the first picture
        # Without red light, red ink is black. With nothing else, it is paper.
        cast = np.minimum(ink.paper[:, 2], ink.paper[:, :2].max(1)) < _STRONGEST_CAST * ink.paper.max(1)
        for index, shape, pale, coloured in zip(whole, shapes, washed_out.tolist(), cast.tolist(), strict=True):
            drained = index.red < 0.8 and shape[1:3].sum() > 0.9  # a heart or a diamond that looks black
            false_colour = bool(index.odd_ink > 0.8 or coloured or drained)
            # By the suit's shape, which stays the same when the colours are put right.
            self._cards[index.card.rank, int(shape.argmax())] = _InkNote(self._t, index.card.rank, pale, false_colour)

    def _sees_bands(self, picture: Pixels, clear: Pixels) -> bool:
        size = picture.shape[1] // _BLOCK, picture.shape[0] // _BLOCK
        whole = np.s_[: size[1] * _BLOCK, : size[0] * _BLOCK]
        green = cv2.resize(cv2.extractChannel(picture, 1)[whole], size, interpolation=cv2.INTER_AREA)
        usable = (clear[whole][::_BLOCK, ::_BLOCK] != 0) & (green < _CLIPPED)
        level = np.where(usable, cv2.LUT(green, _LOG), np.float32("nan"))
        now = _Lines.of(level), _Lines.of(level.T)
        earlier = list(self._earlier)[::2]  # slow bands hardly move in a short time; others come round in a long one
        self._earlier.append(now)
        return any(lines.rolled_since(old) for then in earlier for lines, old in zip(now, then, strict=True))


def _middle(values: Pixels) -> float:
    """The median of what is not NaN, at a fraction of the cost of `np.nanmedian`."""
    return float(np.sort(values, axis=None)[np.count_nonzero(~np.isnan(values)) // 2]) if values.size else 0.0


def is_dark(picture: Pixels) -> bool:
    """Green decides, unless the lamp is strongly red or blue: that is false colour, and more of it would not help."""
    dark = cv2.inRange(_thinned(picture, 2), np.zeros(3), np.array([2.0, 1, 2]) * _DARKEST)
    return cv2.countNonZero(dark) > 0.995 * dark.size


def _thinned(picture: Pixels, step: int) -> Pixels:
    size = max(picture.shape[1] // step, 1), max(picture.shape[0] // step, 1)
    return cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)


def _sampled(pixels: Pixels) -> Pixels:
    step = max(min(pixels.shape[:2]) // 1000, 1)
    return np.ascontiguousarray(pixels[::step, ::step, 1])


def _is_burnt_out(pixels: Pixels) -> bool:
    """Whether there is clipped white of the size of a few cards, with hardly any dark print in it."""
    green = _sampled(pixels)
    square = np.ones((len(green) // 50 | 1,) * 2, np.uint8)
    paper = cv2.erode(cv2.morphologyEx(green, cv2.MORPH_CLOSE, square), square) > _CLIPPED
    area = np.count_nonzero(paper)
    return bool(
        area > 0.005 * green.size and np.count_nonzero(paper & (green < 110)) < min(0.02 * area, 0.002 * green.size)
    )


def is_out_of_focus(pixels: Pixels) -> bool:
    """Whether there are strong edges, and even the sharpest of them rises slowly."""
    green = _sampled(pixels)
    edges = (cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (3, 13))
    fine, coarse = (float(np.percentile(each[::3, ::3], 99.99)) for each in edges)
    return coarse > 50 and fine < _SHARP * coarse
