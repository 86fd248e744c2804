"""From the indices of a photo to the cards that the reader stands by."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.cards import Card
from vision.reader.index import Index

SURE = 0.8


@dataclass(frozen=True)
class SureCard:
    card: Card
    confidence: float
    index: Index  # its clearest one


def sure_cards(indices: Iterable[Index]) -> list[SureCard]:
    """Each card once, surest first. An index with its suit covered names no card."""
    best: dict[Card, Index] = {}
    for index in sorted(indices, key=lambda index: -index.confidence):
        if index.card.suit and index.confidence >= SURE:
            best.setdefault(index.card, index)
    return [SureCard(card, index.confidence, index) for card, index in best.items()]
