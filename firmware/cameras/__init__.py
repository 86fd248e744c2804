"""Frames from a Pi camera, a webcam, a stream, a video or any iterator, all behind `FrameSource`."""

import logging
from pathlib import Path

from firmware.cameras.chosen import ChosenCamera
from firmware.cameras.paced import PacedFrames
from firmware.cameras.source import CameraTrouble, FrameSource
from firmware.cameras.webcam import ask_for_webcams
from firmware.settings import Settings, StreamAddress, without_secrets
from vision.video import Video

__all__ = ["CameraTrouble", "ChosenCamera", "FrameSource", "PacedFrames", "open_camera"]

log = logging.getLogger(__name__)


def open_camera(spec: str, settings: Settings, fps: float | None = None) -> FrameSource | None:
    """Opens `auto`, `pi`, a webcam's number, a stream's address or a video's path; `none` gives None.

    A bad video or address raises at once. A camera never does: its trouble is in `.problem` until it works.
    Call it on the main thread. `fps` is for a video.
    """
    word = spec.strip().lower()
    if "://" in spec:
        choice: str | StreamAddress = StreamAddress.parse(spec)
    elif word in ("auto", "pi", "none") or (word.isascii() and word.isdigit()):
        choice = settings.camera.source if word == "auto" else word
    else:
        return _open_video(spec, fps)
    if fps:
        raise CameraTrouble("--fps is for a video file. A camera's rate is frames_per_second in the settings.")
    if choice == "none":
        return None
    if isinstance(choice, str):
        ask_for_webcams()
    return ChosenCamera(choice, settings.camera)


def _open_video(spec: str, fps: float | None) -> FrameSource:
    path = Path(spec)
    if not path.exists():
        raise CameraTrouble(
            f"There is no video {without_secrets(spec)!r}. "
            "The camera is auto, pi, none, a webcam's number, a video, or a stream's http:// or rtsp:// address."
        )
    video = Video(path, fps)
    if video.warning:
        log.warning("%s", video.warning)
    # Finding the table is slow, and a recording does not wait for that as players would.
    return PacedFrames(video, path.name, opening=2)
