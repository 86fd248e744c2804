"""The focus motor of a ribbon camera: set on the cards, and held until the camera is raised or lowered."""

from statistics import median
from typing import Any

from firmware.cameras.exposure import Boxes

FRAME_TIMEOUT = 3.0
FOCUS_TIMEOUT = 10.0
USUAL_HEIGHT_CM = 100
MOVED = 1.15  # the factor by which cards look larger or smaller from another height
# libcamera's enumerations, by value: older bindings lack some of the names.
AF_MANUAL = 0
AF_MIDDLE, AF_WINDOWS = 0, 1


def set_offered(camera: Any, **controls: Any) -> None:
    """Sets those that this camera has; picamera2 raises on the others."""
    camera.set_controls({name: value for name, value in controls.items() if name in camera.camera_controls})


class Focus:
    def __init__(self, camera: Any, height_cm: float | None) -> None:
        self._camera = camera
        self._searches = height_cm is None and "LensPosition" in camera.camera_controls
        self._position = 100 / (height_cm or USUAL_HEIGHT_CM)  # dioptres
        self._card_width: float | None = None  # when it last searched on cards
        self._on_cards = False  # and found them
        self._hold()

    def light_changed(self, cards: Boxes | None) -> None:
        """A dark room or a bare cloth gave nothing to focus on, and blurred cards may never be found."""
        if not self._on_cards:
            self._search(cards)

    def follow(self, cards: Boxes | None) -> None:
        if cards and not (self._card_width and 1 / MOVED < _width(cards) / self._card_width < MOVED):
            self._search(cards)

    def _search(self, cards: Boxes | None) -> None:
        if not self._searches:
            return
        self._card_width = _width(cards) if cards else None
        set_offered(self._camera, **self._metering(cards))
        try:
            found = self._camera.autofocus_cycle(wait=FOCUS_TIMEOUT)
        except TimeoutError:
            self._camera.cancel_all_and_flush()
            found = False
        if found:
            self._position = self._camera.capture_metadata(wait=FRAME_TIMEOUT)["LensPosition"]
        self._on_cards = bool(found and cards)
        self._hold()

    def _metering(self, cards: Boxes | None) -> dict[str, Any]:
        if not cards:
            return {"AfMetering": AF_MIDDLE}
        # Windows are in pixels of the whole sensor.
        _, _, sensor_width, _ = self._camera.camera_controls["ScalerCrop"][1]
        scale = sensor_width / self._camera.camera_configuration()["main"]["size"][0]
        return {"AfMetering": AF_WINDOWS, "AfWindows": [tuple(round(n * scale) for n in card) for card in cards]}

    def _hold(self) -> None:
        set_offered(self._camera, AfMode=AF_MANUAL, LensPosition=self._position)


def _width(cards: Boxes) -> float:
    return median(card.width for card in cards)
