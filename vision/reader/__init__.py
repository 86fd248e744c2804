"""Reads the corner indices of playing cards."""

from vision.reader.index import Index, Pose
from vision.reader.learning import HOW_TO_LAY_OUT, Lesson, learn_correction, learn_suit
from vision.reader.memory import DeckError, DeckMemory
from vision.reader.reader import CardReader
from vision.reader.sure import SureCard, sure_cards

__all__ = [
    "HOW_TO_LAY_OUT",
    "CardReader",
    "DeckError",
    "DeckMemory",
    "Index",
    "Lesson",
    "Pose",
    "SureCard",
    "learn_correction",
    "learn_suit",
    "sure_cards",
]
