"""Frames from a Pi camera, a webcam, a phone, a stream, a video or any iterator, all behind `FrameSource`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from firmware.cameras.chosen import Choice, ChosenCamera
from firmware.cameras.paced import PacedFrames
from firmware.cameras.source import CameraTrouble, FrameSource
from firmware.cameras.webcam import ask_for_webcams
from firmware.settings import CameraSettings, Settings, StreamAddress, without_secrets
from vision.video import Video

__all__ = [
    "CameraTrouble",
    "ChosenCamera",
    "FrameSource",
    "Opener",
    "PacedFrames",
    "RealCamera",
    "camera_opener",
    "open_camera",
]

# For the main thread of any process. It is given the camera's time so far, at which a recording goes on.
Opener = Callable[[float], FrameSource]


@dataclass(frozen=True)
class RealCamera:
    choice: Choice
    settings: CameraSettings

    def __call__(self, _: float) -> FrameSource:
        if isinstance(self.choice, str) and self.choice != "phone":
            ask_for_webcams()
        return ChosenCamera(self.choice, self.settings)


@dataclass(frozen=True)
class _Recording:
    path: Path
    fps: float | None

    def __call__(self, start: float) -> FrameSource:
        frames = dropwhile(lambda frame: frame.t < start, Video(self.path, self.fps))
        # Finding the table is slow, and a recording does not wait for that as players would.
        return PacedFrames(frames, self.path.name, opening=2)


def camera_opener(spec: str, settings: Settings, fps: float | None = None) -> Opener | None:
    """For `auto`, `pi`, `phone`, a webcam's number, a stream's address or a video's path; `none` gives None.

    A bad video or address raises at once. A camera never does: its trouble is in `.problem` until it works.
    `fps` is for a video.
    """
    word = spec.strip().lower()
    if "://" in spec:
        choice: Choice = StreamAddress.parse(spec)
    elif word in ("auto", "pi", "phone", "none") or (word.isascii() and word.isdigit()):
        choice = settings.camera.source if word == "auto" else word
    else:
        return _recording(spec, fps)
    if fps:
        raise CameraTrouble("--fps is for a video file. A camera's rate is frames_per_second in the settings.")
    return None if choice == "none" else RealCamera(choice, settings.camera)


def open_camera(spec: str, settings: Settings, fps: float | None = None) -> FrameSource | None:
    opener = camera_opener(spec, settings, fps)
    return opener(0.0) if opener else None


def _recording(spec: str, fps: float | None) -> _Recording:
    path = Path(spec)
    if not path.exists():
        raise CameraTrouble(
            f"There is no video {without_secrets(spec)!r}. "
            "The camera is auto, pi, phone, none, a webcam's number, a video, or a stream's http:// or rtsp:// address."
        )
    Video(path, fps)  # to refuse a bad one now
    return _Recording(path, fps)
