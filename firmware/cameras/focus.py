"""The focus motor of a ribbon camera: set on the cards, and held until the camera is raised or lowered."""

from collections.abc import Mapping
from statistics import median
from typing import Any

from firmware.cameras.exposure import Boxes

CONTROL_FRAMES = 8  # until a control shows in the picture
LONGEST_SCAN = 150  # frames. One without phase detection takes up to 108
USUAL_HEIGHT_CM = 100
MOVED = 1.15  # the factor by which cards look larger or smaller from another height
# libcamera's enumerations, by value: older bindings lack some of the names.
AF_MANUAL, AF_AUTO = 0, 1
AF_START = 0
AF_FOCUSED, AF_FAILED = 2, 3
AF_MIDDLE, AF_WINDOWS = 0, 1

Metadata = Mapping[str, Any]  # what the camera says of one frame


def set_offered(camera: Any, **controls: Any) -> None:
    """Sets those that this camera has; picamera2 raises on the others."""
    camera.set_controls({name: value for name, value in controls.items() if name in camera.camera_controls})


class Focus:
    """`follow` is given every frame's metadata, and never waits."""

    def __init__(self, camera: Any, height_cm: float | None) -> None:
        self._camera = camera
        self._searches = height_cm is None and "LensPosition" in camera.camera_controls
        self._position = 100 / (height_cm or USUAL_HEIGHT_CM)  # dioptres
        self._card_width: float | None = None  # when it last searched on cards
        self._on_cards = False  # and found them
        self._wanted = False  # a scan, as soon as none is running
        self._scanned: int | None = None  # frames since the running scan was asked for
        self._hold()

    def light_changed(self) -> None:
        """A dark room or a bare cloth gave nothing to focus on, and blurred cards may never be found."""
        self._wanted = not self._on_cards

    def follow(self, metadata: Metadata, cards: Boxes | None) -> None:
        if self._scanned is not None:
            self._scanned += 1
            self._poll(metadata, self._scanned)
        elif self._searches and (self._wanted or self._moved(cards)):
            self._trigger(cards)

    def _moved(self, cards: Boxes | None) -> bool:
        return bool(cards and not (self._card_width and 1 / MOVED < _width(cards) / self._card_width < MOVED))

    def _trigger(self, cards: Boxes | None) -> None:
        """Not picamera2's `autofocus_cycle`, which throws away every frame until the scan ends."""
        self._card_width = _width(cards) if cards else None
        self._scanned, self._wanted, self._on_cards = 0, False, False
        set_offered(self._camera, AfMode=AF_AUTO, AfTrigger=AF_START, **self._metering(cards))

    def _poll(self, metadata: Metadata, frames: int) -> None:
        state = metadata.get("AfState") if frames > CONTROL_FRAMES else None  # until then, the last scan's
        if state not in (AF_FOCUSED, AF_FAILED) and frames < LONGEST_SCAN:
            return
        if state == AF_FOCUSED:
            self._position = metadata.get("LensPosition", self._position)
        self._on_cards = state == AF_FOCUSED and self._card_width is not None
        self._scanned, self._wanted = None, self._wanted and not self._on_cards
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
