"""Frames from a Pi camera, a webcam, a video or any iterator, all behind `FrameSource`."""

from pathlib import Path

from firmware.cameras.live import Device, LiveCamera
from firmware.cameras.paced import PacedFrames
from firmware.cameras.ribbon import NoRibbonCamera, RibbonCamera
from firmware.cameras.source import CameraTrouble, FrameSource
from firmware.cameras.webcam import Webcam, usb_webcams
from firmware.health import is_raspberry_pi
from firmware.settings import CameraSettings, Settings
from vision.video import read_video

__all__ = ["CameraTrouble", "FrameSource", "PacedFrames", "open_camera"]


def open_camera(spec: str, settings: Settings) -> FrameSource | None:
    """Opens `auto`, `pi`, a webcam's number or a video's path; `none` gives None.

    A bad video raises at once. A camera never does: its trouble is in `.problem` until it works.
    """
    choice = spec.strip().lower()
    if choice == "auto":
        choice = str(settings.camera.source)
    if choice == "none":
        return None
    if choice == "auto":
        return LiveCamera(lambda: _first_camera(settings.camera))
    if choice == "pi":
        return LiveCamera(lambda: RibbonCamera(settings.camera))
    if choice.isascii() and choice.isdigit():
        return LiveCamera(lambda: Webcam(int(choice), settings.camera))
    video = Path(spec)
    if not video.exists():
        raise CameraTrouble(f"There is no video {spec!r}. The camera is auto, pi, none, a webcam's number or a video.")
    # Finding the table is slow, and a recording does not wait for that as players would.
    return PacedFrames(read_video(video), video.name, opening=2)


def _first_camera(settings: CameraSettings) -> Device:
    try:
        return RibbonCamera(settings)
    except NoRibbonCamera as absent:
        if webcams := usb_webcams():
            return Webcam(webcams[0], settings)
        if is_raspberry_pi():
            raise CameraTrouble(f"{absent} Or plug in a USB webcam.") from absent
        raise CameraTrouble("No camera was found. Plug in a USB webcam.") from absent
