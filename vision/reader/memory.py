"""What has been learned of the user's own deck, kept as `deck.json` in the data folder.

It holds pictures, not a net's answers, so it stays good when a release brings new nets.
"""

import base64
import json
import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel

from engine.cards import Card, Suit
from engine.errors import KingsCornerError, NewerFormatError
from vision.frames import Pixels
from vision.reader.index import Index, Pose

VERSION = 1
PATCH_POSE = Pose(35.5, 35.5, 0, 24)  # where the rank lies in an example's picture; part of the stored format
_PATCH_SHAPE = (104, 72, 3)
_CORRECTIONS_OF_A_RANK = 6  # older ones are dropped, so a slip of the finger does not last for ever


class DeckError(KingsCornerError):
    """A deck could not be learned, or its memory could not be read or written."""


class NewerDeckError(DeckError, NewerFormatError):
    pass


@dataclass(frozen=True)
class Example:
    card: Card
    jpeg: bytes
    laid_out: bool  # from a suit laid out in order, and not from a correction in play

    @classmethod
    def cut(cls, pixels: Pixels, pose: Pose | Index, card: Card, *, laid_out: bool) -> "Example":
        finer = max(1, round(pose.size / PATCH_POSE.size))  # cut large, then averaged down
        matrix = cv2.getRotationMatrix2D((pose.x, pose.y), pose.angle, finer * PATCH_POSE.size / pose.size)
        matrix[:, 2] = matrix[:, 2] + np.add(PATCH_POSE[:2], 0.5) * finer - 0.5 - (pose.x, pose.y)
        height, width = _PATCH_SHAPE[:2]
        patch = cv2.warpAffine(pixels, matrix, (width * finer, height * finer), borderMode=cv2.BORDER_REPLICATE)
        patch = cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA)
        return cls(card, cv2.imencode(".jpg", patch, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes(), laid_out)

    def pixels(self) -> Pixels:
        patch = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR) if self.jpeg else None
        if patch is None or patch.shape != _PATCH_SHAPE:
            raise ValueError(f"the picture of {self.card} is unreadable")
        return patch


class DeckMemory:
    """The examples of one deck. With no folder they last only as long as the object."""

    def __init__(self, data_dir: Path | None = None) -> None:
        self.path = data_dir / "deck.json" if data_dir else None
        self._examples: tuple[Example, ...] = ()
        self._stamp: tuple[int, int] | None = None
        self._fault: str | None = None  # of the file with that stamp, so that it is not parsed again for every frame
        self._lock = threading.RLock()

    @property
    def examples(self) -> tuple[Example, ...]:
        """What reading goes by. A damaged file must not stop a game, so this keeps what was last read well."""
        try:
            return self.load()
        except DeckError:
            return self._examples

    @property
    def problem(self) -> str | None:
        """A sentence for as long as the file is unusable. Cheap enough to ask often."""
        try:
            self.load()
        except DeckError as error:
            return f"The learned deck cannot be loaded: {error}."
        return None

    @property
    def suits(self) -> tuple[Suit, ...]:
        """The suits that have been laid out."""
        learned = {example.card.suit for example in self.examples if example.laid_out}
        return tuple(suit for suit in Suit if suit in learned)

    def load(self) -> tuple[Example, ...]:
        """The examples, read afresh if another program changed the file. Raises DeckError if it is unusable."""
        with self._lock:
            if self.path is None:
                return self._examples
            try:
                status = self.path.stat()
                if (stamp := (status.st_mtime_ns, status.st_size)) != self._stamp:
                    self._take(self.path.read_bytes(), self.path)
                    self._stamp = stamp
            except FileNotFoundError:
                self._examples, self._stamp, self._fault = (), None, None
            except OSError as error:
                raise DeckError(f"cannot read {self.path}: {error.strerror}") from error
            if self._fault:
                raise DeckError(self._fault)
            return self._examples

    def add(self, new: Iterable[Example]) -> None:
        """A card that is laid out again replaces its older picture."""
        with self._lock:
            examples = list(self.load())
            for example in new:
                if example.laid_out:
                    stale = [old for old in examples if old.laid_out and old.card == example.card]
                else:
                    alike = [old for old in examples if not old.laid_out and old.card.rank == example.card.rank]
                    stale = alike[: 1 - _CORRECTIONS_OF_A_RANK]
                examples = [old for old in examples if old not in stale] + [example]
            self._store(tuple(examples))

    def drop(self, wrong: Iterable[Example]) -> None:
        with self._lock:
            unwanted = set(wrong)
            self._store(tuple(example for example in self.load() if example not in unwanted))

    def forget(self) -> None:
        with self._lock:
            try:
                if self.path:
                    self.path.unlink(missing_ok=True)
            except OSError as error:
                raise DeckError(f"cannot remove {self.path}: {error.strerror}") from error
            self._examples = ()

    def _take(self, content: bytes, path: Path) -> None:
        try:
            self._examples, self._fault = _parsed(content, path), None
        except DeckError as error:
            self._fault = str(error)

    def _store(self, examples: tuple[Example, ...]) -> None:
        if self.path:
            entries = [
                {"card": str(one.card), "laid_out": one.laid_out, "jpeg": base64.b64encode(one.jpeg).decode()}
                for one in examples
            ]
            unfinished = self.path.with_suffix(".part")
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with unfinished.open("w", encoding="utf-8") as file:
                    json.dump({"version": VERSION, "examples": entries}, file)
                    file.flush()
                    os.fsync(file.fileno())  # a Pi is switched off at the wall
                unfinished.replace(self.path)
            except OSError as error:
                raise DeckError(f"cannot write {self.path}: {error.strerror}") from error
        self._examples, self._stamp = examples, None


class _Versioned(BaseModel):
    version: int


class _Entry(BaseModel):
    card: str
    laid_out: bool
    jpeg: str


class _Stored(_Versioned):
    examples: list[_Entry]


def _parsed(content: bytes, path: Path) -> tuple[Example, ...]:
    try:
        document = json.loads(content)  # which knows UTF-16 and byte-order marks
        if _Versioned.model_validate(document).version > VERSION:
            cure = "upgrade, or run 'kings-corner learn --forget'"
            raise NewerDeckError(f"{path} was written by a newer release; {cure}")
        examples = tuple(
            Example(Card.parse(entry.card), base64.b64decode(entry.jpeg), entry.laid_out)
            for entry in _Stored.model_validate(document).examples
        )
        for example in examples:
            example.pixels()
    except (ValueError, RecursionError, cv2.error) as error:
        raise DeckError(f"{path} is damaged; put a copy back, or 'kings-corner learn --forget' deletes it") from error
    return examples
