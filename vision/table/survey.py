"""Looking over the whole picture for a layout, at a scale that is not known yet."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median

from vision.frames import Pixels
from vision.reader import CardReader
from vision.table.cards import CLEAR, DeckShape, Mark, cards_of
from vision.table.layout import Layout, find_layout

USUAL_RANK = 1 / 80  # of the picture's short side, when the table fills it
SCALES = (1.0, 1.65, 0.7, 2.7)
SMALLEST_RANK = 8.0  # pixels


@dataclass(frozen=True)
class Survey:
    marks: list[Mark]
    layout: Layout | None
    rank_height: float | None  # of the cards that were found, if any


class Surveyor:
    """Tries one scale a time, so that no frame is held up for long, and keeps to one that finds cards."""

    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._tries = 0
        self._rank_height: float | None = None

    def survey(self, pixels: Pixels) -> Survey:
        height = self._rank_height or min(pixels.shape[:2]) * USUAL_RANK * SCALES[self._tries % len(SCALES)]
        marks, found = self._read(pixels, height)
        if found and not 0.8 < found / height < 1.25:
            marks, found = self._read(pixels, found)
        deck = DeckShape.measure(marks)
        layout = find_layout(cards_of(marks, deck), deck) if deck else None
        self._tries = 0 if layout else self._tries + (self._rank_height is None)
        self._rank_height = layout.deck.rank_height if layout else None
        return Survey(marks, layout, found)

    def _read(self, pixels: Pixels, height: float) -> tuple[list[Mark], float | None]:
        indices = self._reader.read_region(pixels, max(height, SMALLEST_RANK))
        sizes = [index.size for index in indices if index.presence >= CLEAR]
        return [Mark(index) for index in indices], median(sizes) if len(sizes) >= 2 else None
