"""What the host may do with the camera."""

import threading
from base64 import b64encode
from collections.abc import Iterable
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
from vision.frames import Frame, Pixels
from vision.reader import CardReader, DeckMemory, Index, learn_suit
from vision.table.aiming import aim_of
from vision.table.overlay import cards_in_view, is_sure, pile_outlines
from webui.camera_ports import Layout, Point, Reading, Seen, Trial

LIVE_WIDTH, SEEN_WIDTH = 960, 1280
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
        frame = self._eye.newest
        return _jpeg(frame.pixels, LIVE_WIDTH) if frame else None

    def layout(self) -> Layout:
        with self._eye.watcher() as watcher:
            aim = aim_of(watcher, self._chosen.view_angle if self._chosen else None)
            outlines = watcher.outlines()
            shares = partial(_shares, watcher.view.pixels.shape if watcher.view else (1, 1))
        return Layout(
            {spot or "stock": shares(corners) for spot, corners in outlines.items()},
            {spot: shares(lane) for spot, lane in aim.lanes.items()},
            sorted(aim.cut),
            None if aim.arrow is None else shares(aim.arrow),
            aim.advice,
        )

    def seen(self) -> Seen | None:
        with self._eye.watcher() as watcher:
            view, newest = watcher.view, self._eye.newest
            if view is None or newest is None:
                return None
            piles, indices = pile_outlines(watcher), cards_in_view(watcher)
            hands, hidden = watcher.fingertips(), watcher.hidden_regions()
        shares = partial(_shares, view.pixels.shape)

        def reading(index: Index) -> Reading:
            return Reading(shares([complex(index.x, index.y)])[0], str(index.card), is_sure(index))

        shed = not any(view.pixels.strides)  # a watcher that is far behind keeps only the shape of its frame
        return Seen(
            b64encode(_jpeg(newest.pixels if shed else view.pixels, SEEN_WIDTH)).decode(),
            {spot or "stock": shares(outline) for spot, outline in piles.items()},
            {spot: list(map(reading, read)) for spot, read in indices.items()},
            shares(hands),
            list(map(shares, hidden)),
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


def _jpeg(pixels: Pixels, widest: int) -> bytes:
    scale = min(1.0, widest / pixels.shape[1])
    return jpeg(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def _shares(shape: tuple[int, ...], points: Iterable[complex]) -> list[Point]:
    return [(float(at.real) / shape[1], float(at.imag) / shape[0]) for at in points]
