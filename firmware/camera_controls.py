"""What the host may do with the camera."""

from math import dist
from pathlib import Path

import cv2

from engine.game.refusals import Refusal
from firmware.eye import Eye
from firmware.game.evidence import jpeg
from firmware.photos import HandPhotos
from vision.frames import Frame
from vision.reader import CardReader, DeckMemory, learn_suit
from webui.camera_ports import Point

LIVE_WIDTH = 960
NEAREST_MARKERS = 0.02  # of the picture's width


class CameraControls:
    """For the server's threads."""

    def __init__(self, eye: Eye, memory: DeckMemory, photos: HandPhotos, data_dir: Path) -> None:
        self._eye, self._memory, self._photos, self._data_dir = eye, memory, photos, data_dir

    def jpeg(self) -> bytes | None:
        if (frame := self._eye.newest) is None:
            return None
        scale = min(1.0, LIVE_WIDTH / frame.pixels.shape[1])
        return jpeg(cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))

    def outlines(self) -> dict[str, list[Point]]:
        with self._eye.watcher() as watcher:
            if watcher.view is None:
                return {}
            height, width = watcher.view.pixels.shape[:2]
            return {
                spot or "stock": [(at.real / width, at.imag / height) for at in corners.tolist()]
                for spot, corners in watcher.outlines().items()
            }

    def place(self, centre: Point, north: Point) -> None:
        height, width = self._frame().pixels.shape[:2]
        stock, card = ((x * width, y * height) for x, y in (centre, north))
        if dist(stock, card) < NEAREST_MARKERS * width:
            raise Refusal("Those two are too close together. Put one on the stock, and one on the north card.")
        with self._eye.watcher() as watcher:
            watcher.place(stock, card)

    def learn_deck(self) -> str:
        # With a reader of its own, so that the referee goes on watching meanwhile.
        lesson = learn_suit(CardReader(self._memory), self._frame().pixels)
        mended = f" {len(lesson.mended)} of them had been hard to read." if lesson.mended else ""
        return f"Learned the 13 {lesson.suit.name.lower()}.{mended} Lay out another suit to teach it more."

    def forget_deck(self) -> None:
        self._memory.forget()

    def _frame(self) -> Frame:
        frame, problem = self._eye.newest, self._eye.source.problem
        if frame is None or problem:
            raise Refusal(problem or "The camera has sent no picture yet.")
        return frame
