"""Reads the corner indices of playing cards."""

from vision.reader.index import Index, Pose
from vision.reader.learning import HOW_TO_LAY_OUT, Lesson, learn_correction, learn_suit
from vision.reader.memory import DeckError, DeckMemory
from vision.reader.reader import CardReader
from vision.reader.sure import Doubt, SureCard, Unnamed, sure_cards, unnamed_indices

__all__ = [
    "HOW_TO_LAY_OUT",
    "CardReader",
    "DeckError",
    "DeckMemory",
    "Doubt",
    "Index",
    "Lesson",
    "Pose",
    "SureCard",
    "Unnamed",
    "learn_correction",
    "learn_suit",
    "sure_cards",
    "unnamed_indices",
]
