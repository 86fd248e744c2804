"""Reads a photo of a fanned hand. The photo is never stored."""

from concurrent.futures import ThreadPoolExecutor

from engine.cards import Card
from firmware.heap import trim_heap
from vision.images import decode_picture, memory_for
from vision.reader import CardReader, DeckMemory, sure_cards


class HandPhotos:
    def __init__(self, memory: DeckMemory) -> None:
        self._memory = memory
        # Always the same thread: OpenCV and BLAS keep buffers for each, and the server has dozens.
        self._thread = ThreadPoolExecutor(1, "hand photos")

    def cards_in(self, photo: bytes) -> list[Card]:
        return self._thread.submit(self._read, photo).result()

    def _read(self, photo: bytes) -> list[Card]:
        # A reader of its own, let go at once: a net keeps the buffers of the largest picture that it has seen.
        try:
            with memory_for("the photo"):
                return [found.card for found in sure_cards(CardReader(self._memory).read_photo(decode_picture(photo)))]
        finally:
            trim_heap()
