"""A Raspberry Pi camera module through picamera2, which comes from apt and is imported only here."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from firmware.cameras.exposure import Boxes
from firmware.cameras.source import CameraTrouble
from firmware.cameras.tuning import Tuning
from firmware.settings import CameraSettings
from vision.frames import Pixels

FRAME_TIMEOUT = 3.0
BUFFERS = 4  # about 13 MB each, from the Pi 4's scarce contiguous memory
ENOUGH_WIDTH = 1600  # pixels across the table at which a rank can be read
NO_RIBBON_CAMERA = "No Pi camera was found. Switch the Pi off, press the ribbon cable home at both ends, and switch on."


class NoRibbonCamera(CameraTrouble):
    """None is attached, or this computer cannot have one."""


@dataclass(frozen=True)
class SensorMode:
    size: tuple[int, int]
    bit_depth: int


@dataclass(frozen=True)
class Module:
    name: str
    mode: SensorMode  # the smaller one that sees the whole sensor; asked for a size alone, picamera2 may crop
    view_angle: float | None = None  # degrees across the long side


MODULES = {
    "imx219": Module("Camera Module 2", SensorMode((1640, 1232), 10), 62.2),
    "imx708": Module("Camera Module 3", SensorMode((2304, 1296), 10), 66),
    "imx708_wide": Module("Camera Module 3 Wide", SensorMode((2304, 1296), 10), 102),
    "imx477": Module("HQ Camera", SensorMode((2028, 1520), 12), 55),  # with the 6 mm lens
}


class RibbonCamera:
    restart_may_help = True

    def __init__(self, settings: CameraSettings, cards: Callable[[], Boxes | None] = lambda: None) -> None:
        self._cards = cards
        self._camera, model = _open_first()
        try:
            module = MODULES.get(model.removesuffix("_noir"))
            self._configure(module.mode if module else _full_view_mode(self._camera.sensor_modes))
            width, height = self._camera.camera_configuration()["main"]["size"]
            self.name = f"{module.name if module else model}, {width}x{height}"
            self.view_angle = module.view_angle if module else None
            self._tuning = Tuning(self._camera, settings)
            self._camera.start()
        except BaseException:
            with contextlib.suppress(Exception):
                self.close()
            raise

    def capture(self) -> Pixels:
        try:
            # With the cable out, a capture that has no timeout waits for ever.
            arrays, metadata = self._camera.capture_arrays(["main"], wait=FRAME_TIMEOUT)
        except TimeoutError:
            raise CameraTrouble(
                "The Pi camera has stopped. If it stays so, switch the Pi off and check the ribbon cable."
            ) from None
        pixels: Pixels = arrays[0]
        self._tuning.follow(pixels, metadata, self._cards())
        return pixels

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # or stopping waits behind a capture that will never end
        self._camera.close()

    def _configure(self, mode: SensorMode) -> None:
        configuration = self._camera.create_video_configuration(
            main={"size": mode.size, "format": "RGB888"},  # picamera2's name for blue first, OpenCV's order
            sensor={"output_size": mode.size, "bit_depth": mode.bit_depth},
            buffer_count=BUFFERS,
        )
        self._camera.configure(configuration)


def _open_first() -> tuple[Any, str]:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")  # or every retry adds lines to the SD card's journal
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: a NumPy that apt's packages were not built for
        raise NoRibbonCamera(
            f"The Pi camera's library does not load ({error}). On a Pi, run systemd/install.sh."
        ) from error
    for position, info in enumerate(Picamera2.global_camera_info()):
        if "usb" in info["Id"].lower():
            continue  # picamera2 lists webcams too, but cannot steer them
        try:
            return _construct(Picamera2, position), str(info.get("Model", "Pi camera"))
        except (IndexError, RuntimeError) as error:
            if error.__cause__ is None:
                break
            if "busy" in str(error.__cause__).lower():
                raise CameraTrouble("The Pi camera is busy. Close the other program that is using it.") from error
            raise CameraTrouble(f"The Pi camera did not start: {error.__cause__}.") from error
    raise NoRibbonCamera(NO_RIBBON_CAMERA)


def _construct(camera_class: Any, position: int) -> Any:
    """A failed `Picamera2()` leaks a pipe, so retrying a busy camera would use up the process's files in an hour."""
    camera = camera_class.__new__(camera_class)
    try:
        camera.__init__(position)
    except Exception:
        with contextlib.suppress(Exception):
            camera.close()
        if hasattr(camera, "notifymeread") and not camera.notifymeread.closed:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


def _full_view_mode(modes: list[dict[str, Any]]) -> SensorMode:
    """For a module that is not in the table: of the modes that see most, the smallest that is sharp enough."""

    def seen(mode: dict[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    modes = [mode for mode in modes if "crop_limits" in mode]
    if not modes:
        raise CameraTrouble("This Pi camera lists no sensor modes. Use a Camera Module 2, 3 or HQ, or a webcam.")
    widest = max(map(seen, modes))
    full = sorted((mode for mode in modes if seen(mode) >= 0.97 * widest), key=lambda mode: mode["size"])
    best = next((mode for mode in full if mode["size"][0] >= ENOUGH_WIDTH), full[-1])
    return SensorMode(best["size"], best["bit_depth"])
