"""What the host may do with the camera."""

import threading
from functools import partial
from math import dist
from pathlib import Path

import cv2

from engine.game.refusals import Refusal
from firmware.cameras import ChosenCamera
from firmware.cameras.metering import meter_on_cards
from firmware.eye import Eye
from firmware.game.evidence import jpeg
from firmware.photos import HandPhotos
from firmware.settings import SettingsError, StreamAddress, change_settings
from vision.frames import Frame
from vision.reader import CardReader, DeckMemory, learn_suit
from vision.table.aiming import aim_of
from vision.table.geometry import Points
from webui.camera_ports import Layout, Point, Trial

LIVE_WIDTH = 960
NEAREST_MARKERS = 0.02  # of the picture's width


class CameraControls:
    """For the server's threads."""

    def __init__(self, eye: Eye, memory: DeckMemory, photos: HandPhotos, data_dir: Path) -> None:
        self._eye, self._memory, self._photos, self._data_dir = eye, memory, photos, data_dir
        self._chosen = eye.source if isinstance(eye.source, ChosenCamera) else None
        self._choosing = threading.Lock()  # so that the camera in use is the one that is saved
        if self._chosen:
            eye.onlookers.append(partial(meter_on_cards, self._chosen))

    def jpeg(self) -> bytes | None:
        if (frame := self._eye.newest) is None:
            return None
        scale = min(1.0, LIVE_WIDTH / frame.pixels.shape[1])
        return jpeg(cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))

    def layout(self) -> Layout:
        with self._eye.watcher() as watcher:
            aim = aim_of(watcher, self._chosen.view_angle if self._chosen else None)
            outlines = watcher.outlines()
            height, width = watcher.view.pixels.shape[:2] if watcher.view else (1, 1)

        def shares(points: Points) -> list[Point]:
            return [(at.real / width, at.imag / height) for at in points.tolist()]

        return Layout(
            {spot or "stock": shares(corners) for spot, corners in outlines.items()},
            {spot: shares(lane) for spot, lane in aim.lanes.items()},
            sorted(aim.cut),
            None if aim.arrow is None else shares(aim.arrow),
            aim.advice,
        )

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

    def try_cards(self, photo: bytes | None) -> Trial:
        return self._photos.trial(self._frame().pixels if photo is None else photo)

    def stream(self) -> str | None:
        choice = self._chosen.choice if self._chosen else None
        return str(choice) if isinstance(choice, StreamAddress) else None

    def use_stream(self, address: str | None) -> str:
        stream = None if address is None else StreamAddress.parse(address)
        if self._chosen is None:
            raise Refusal("This table plays a video or a simulation. For a stream, start it with kings-corner run.")
        done = "The stream is the camera now." if stream else "The referee looks for a camera of its own again."
        with self._choosing:
            self._chosen.choose(stream or "auto")
            try:
                change_settings(self._data_dir, {"camera": {"source": stream.url if stream else "auto"}})
            except SettingsError as error:
                return f"{done} That lasts only until a restart, because {error}"
        return done

    def _frame(self) -> Frame:
        frame, problem = self._eye.newest, self._eye.source.problem
        if frame is None or problem:
            raise Refusal(problem or "The camera has sent no picture yet.")
        return frame
