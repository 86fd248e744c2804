"""What the host may do with the camera."""

import threading
from math import dist
from pathlib import Path

from engine.game.refusals import Forbidden, Refusal
from firmware.cameras.chosen import Choice
from firmware.cameras.webcam import usb_webcams
from firmware.health import is_raspberry_pi
from firmware.pairing import Pairing
from firmware.photos import HandPhotos
from firmware.pipeline.pipeline import Pipeline
from firmware.pipeline.reading import ReadingStage
from firmware.pipeline.tracking import TrackingStage
from firmware.settings import CameraSettings, SettingsError, StreamAddress, change_settings
from vision.reader import CardReader, DeckMemory, learn_suit
from webui.camera_ports import NOT_PAIRED, Layout, Parcel, Point, Seen, Trial

LIVE_WIDTH = 960
NEAREST_MARKERS = 0.02  # of the picture's width


class CameraControls:
    """For the server's threads."""

    def __init__(
        self, pipeline: Pipeline, memory: DeckMemory, photos: HandPhotos, data_dir: Path, settings: CameraSettings
    ) -> None:
        self._pipeline, self._memory, self._photos, self._data_dir = pipeline, memory, photos, data_dir
        self._choosing = threading.Lock()  # so that the camera in use is the one that is saved
        self._pairing, self._settings = Pairing(data_dir), settings
        self.secure_port: int | None = None

    def jpeg(self) -> bytes | None:
        return self._pipeline.tracking.ask(TrackingStage.preview, LIVE_WIDTH)

    def layout(self) -> Layout:
        return self._pipeline.reading.ask(ReadingStage.layout, self._pipeline.bulletin.camera.view_angle)

    def seen(self) -> Seen | None:
        return self._pipeline.reading.ask(ReadingStage.seen)

    def place(self, centre: Point, north: Point) -> None:
        height, width = self._pipeline.tracking.ask(TrackingStage.picture).shape[:2]
        stock, card = ((x * width, y * height) for x, y in (centre, north))
        if dist(stock, card) < NEAREST_MARKERS * width:
            raise Refusal("Those two are too close together. Put one on the stock, and one on the north card.")
        self._pipeline.reading.ask(ReadingStage.place, stock, card)

    def learn_deck(self) -> str:
        lesson = learn_suit(CardReader(self._memory), self._pipeline.tracking.ask(TrackingStage.picture))
        mended = f" {len(lesson.mended)} of them had been hard to read." if lesson.mended else ""
        return f"Learned the 13 {lesson.suit.name.lower()}.{mended} Lay out another suit to teach it more."

    def forget_deck(self) -> None:
        self._memory.forget()

    def try_cards(self, photo: bytes | None) -> Trial:
        return self._photos.trial(self._pipeline.tracking.ask(TrackingStage.picture) if photo is None else photo)

    def stream(self) -> str | None:
        choice = self._pipeline.bulletin.camera.choice
        return str(choice) if isinstance(choice, StreamAddress) else None

    def use_stream(self, address: str | None) -> str:
        stream = None if address is None else StreamAddress.parse(address)
        done = "The stream is the camera now." if stream else "The referee looks for a camera of its own again."
        return self._use(stream or "auto", done)

    def use_webcam(self) -> str:
        if is_raspberry_pi():
            return self.use_stream(None)  # which finds a ribbon camera too
        if not (webcams := usb_webcams()):
            raise Refusal("No webcam is plugged into the computer that referees. Plug one in, or use a phone.")
        return self._use(str(webcams[0]), "The webcam is the camera now.")

    def use_none(self) -> str:
        """It is not saved, or the next start would have no camera for the host to bring back."""
        with self._choosing:
            self._pipeline.choose("none")
        return "Tap the moves in. More, Camera brings a camera back."

    def pairing_code(self) -> tuple[str, int]:
        if self.secure_port is None:
            raise Refusal("No phone can be the camera here. The table is simulated, or its page says what failed.")
        return self._pairing.new_code(), self.secure_port

    def pair(self, phone: str, code: str) -> float:
        if code:
            self._pairing.pair(phone, code)
            self._use("phone", "")
        elif not self.is_paired(phone):
            raise Forbidden(NOT_PAIRED)
        return self._settings.frames_per_second

    def is_paired(self, phone: str) -> bool:
        return self._pairing.has(phone) and self._pipeline.bulletin.camera.choice in ("phone", None)

    def take(self, parcel: Parcel) -> bool:
        return self._pipeline.tracking.ask(TrackingStage.take_parcel, parcel)

    def _use(self, choice: Choice, done: str) -> str:
        with self._choosing:
            self._pipeline.choose(choice)
            if choice != "phone":
                self._pairing.unpair()
            saved = choice.url if isinstance(choice, StreamAddress) else choice
            try:
                change_settings(self._data_dir, {"camera": {"source": saved}})
            except SettingsError as error:
                return f"{done} That lasts only until a restart, because {error}"
        return done
