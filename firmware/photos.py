"""Reads a photo of a fanned hand. The photo is never stored."""

from engine.cards import Card
from vision.images import decode_picture, memory_for
from vision.reader import CardReader, DeckMemory, sure_cards


class HandPhotos:
    def __init__(self, memory: DeckMemory) -> None:
        self._memory = memory

    def cards_in(self, photo: bytes) -> list[Card]:
        # A reader of its own, let go at once: a net keeps the buffers of the largest picture that it has seen.
        with memory_for("the photo"):
            pixels = decode_picture(photo)
            return [found.card for found in sure_cards(CardReader(self._memory).read_photo(pixels))]
