"""Pickling with the pictures left in shared memory, where each stays until the receiver lets go of it."""

from __future__ import annotations

import io
import pickle
import weakref
from math import prod
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import numpy as np

from vision.frames import Pixels

SIZE = 256 * 2**20  # only what is written takes up memory, and the lowest free place is always used first
SLOTS = 1024  # a byte for each picture, at the start: whether it is in use
SMALLEST = 4096  # bytes
LARGE, LARGE_FROM = 2**20, SIZE // 4  # whole frames lie apart, or masks that last would leave gaps too small for them

Memory = SharedMemory | Pixels  # the second is for threads


class Sender:
    """A picture that was also in the last message is not copied again, so none may be changed once it is sent."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._bytes = memory, _bytes_of(memory)
        self._in_use = self._bytes[:SLOTS].data
        self._places: dict[int, tuple[int, int]] = {}  # by slot
        self._last: dict[int, tuple[Pixels, int]] = {}  # by id
        self._placed = weakref.WeakValueDictionary[int, Pixels]()  # by slot

    def placed(self, picture: Pixels) -> Pixels:
        """A copy that lies in the shared memory already, so that the picture need not be kept. It is sent once."""
        return self._place(picture)[1]

    def _place(self, picture: Pixels) -> tuple[int, Pixels]:
        start = LARGE_FROM if picture.nbytes >= LARGE else SLOTS
        self._places = {slot: at for slot, at in self._places.items() if self._in_use[slot] or slot in self._placed}
        for first, last in sorted(self._places.values()):
            if first - start >= picture.nbytes:
                break
            start = max(start, last)
        slot = next((slot for slot in range(SLOTS) if slot not in self._places), None)
        if slot is None or start + picture.nbytes > SIZE:
            raise MemoryError("its frames are too large")
        copy = self._placed[slot] = self._bytes[start : start + picture.nbytes].reshape(picture.shape)
        copy[:], self._places[slot] = picture, (start, start + -(-picture.nbytes // 64) * 64)
        return slot, copy

    def dumps(self, thing: object) -> bytes:
        file, sent = io.BytesIO(), dict[int, tuple[Pixels, int]]()

        def reference(part: Any) -> object:
            if type(part) is not np.ndarray or part.dtype != np.uint8 or part.nbytes < SMALLEST:
                return None
            if not any(part.strides):  # only its shape is left
                return None, 0, part.shape
            sent[id(part)] = known = sent.get(id(part)) or self._last.get(id(part)) or (part, self._handed_over(part))
            return known[1], self._places[known[1]][0], part.shape

        pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
        pickler.persistent_id = reference  # type: ignore[method-assign]
        pickler.dump(thing)
        self._last = sent
        return file.getvalue()

    def _handed_over(self, picture: Pixels) -> int:
        slot, _ = next(((slot, it) for slot, it in self._placed.items() if it is picture), None) or self._place(picture)
        self._in_use[slot] = 1
        return slot


class Receiver:
    """It must load every message, in order."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._bytes = memory, _bytes_of(memory).data
        self._last: dict[int, Pixels] = {}

    def loads(self, message: bytes) -> Any:
        loaded: dict[int, Pixels] = {}

        def picture(reference: tuple[int | None, int, tuple[int, ...]]) -> Pixels:
            slot, start, shape = reference
            if slot is None:
                return np.broadcast_to(np.uint8(0), shape)
            if slot not in loaded and slot not in self._last:
                flat = np.frombuffer(self._bytes, np.uint8, prod(shape), start)  # every view of it keeps it alive
                weakref.finalize(flat, self._bytes.__setitem__, slot, 0)
                loaded[slot] = flat.reshape(shape)
            return loaded[slot] if slot in loaded else loaded.setdefault(slot, self._last[slot])

        unpickler = pickle.Unpickler(io.BytesIO(message))
        unpickler.persistent_load = picture  # type: ignore[method-assign]
        thing, self._last = unpickler.load(), loaded
        return thing


def _bytes_of(memory: Memory) -> Pixels:
    return (
        np.frombuffer(memory.buf, np.uint8) if isinstance(memory, SharedMemory) and memory.buf else np.asarray(memory)
    )
