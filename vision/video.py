"""Reading and writing video files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from engine.errors import KingsCornerError
from vision.frames import Frame, Pixels, Thinning

if TYPE_CHECKING:
    from vision.encoder import Encoder

RECORDED_FPS = 10
LONGEST_FREEZE = 3.0  # seconds of a recording that stand for a camera's silence, however long
_FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska", ".avi": "avi"}
# JPEGs end to end, or H.264 or H.265 with no container. An MP4 or an MPEG may start much like the latter.
_RAW_STREAM = re.compile(rb"\xff\xd8\xff|(?!.{4}(ftyp|mdat|moov))\x00{2,3}\x01[\x01-\x7f]", re.DOTALL)

# Read once, when anything in the process first opens a video.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class VideoError(KingsCornerError):
    """A video that cannot be read or written."""


class Video:
    """Its frames are upright, and timed by the file's own clock, or by `fps` in its place.

    A bad file raises at once, or where it breaks off.
    """

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self._path = path
        raw = _RAW_STREAM.match(_start_of(path))
        _silence_ffmpeg()
        # An absolute path, so that no name can be taken for a network address.
        self._capture = cv2.VideoCapture(str(path.resolve()))
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self._fps = fps or self._capture.get(cv2.CAP_PROP_FPS) or RECORDED_FPS
        self._has_clock = not fps
        if raw and not fps:
            raise VideoError(f"{path} has no clock, so its calls would be wrong. Give its frames a second with --fps")
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.seconds = count / self._fps if 0 < count < 1e9 and not raw else None
        frames = self._frames()
        self._first = [frame for _, frame in zip(range(2), frames, strict=False)]
        self._rest = frames
        if len(self._first) < 2:
            what = "is a still picture or cut off" if self._first else "is not a video, or is damaged or cut off"
            raise VideoError(f"{path} {what}; expected a video such as an MP4 or MOV file")

    def __iter__(self) -> Iterator[Frame]:
        while self._first:
            yield self._first.pop(0)
        yield from self._rest

    def _frames(self) -> Iterator[Frame]:
        t, shown, thinning = -1 / self._fps, False, Thinning()
        try:
            while self._capture.isOpened() and self._capture.grab():
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if self._has_clock and stamp > t else t + 1 / self._fps
                if thinning.takes(t) and (read := self._capture.retrieve())[0]:
                    shown = True
                    yield Frame(round(t, 3), read[1])
        finally:
            self._capture.release()
        if shown and self.seconds and _falls_short(t, self.seconds) and _falls_short(t, _stated_seconds(self._path)):
            raise VideoError(f"{self._path} is cut off or damaged: it ends after {t:.0f} of {self.seconds:.0f} seconds")


def _falls_short(t: float, seconds: float) -> bool:
    return t < 0.97 * seconds - 1


def _stated_seconds(path: Path) -> float:
    """Less than OpenCV counts if the video was trimmed, since it then keeps frames from before its start."""
    import av  # late: a second FFmpeg is memory that a whole video can spare

    with suppress(av.FFmpegError), path.open("rb") as file, av.open(file, "r") as container:
        if "mp4" in container.format.name and container.duration:
            return container.duration / av.time_base
    return inf


class VideoRecorder:
    """Writes frames at an even rate, repeating or skipping some, so that the video keeps their times.

    The file is whole after every second or so, and needs no closing to be played. One `for_viewing` plays in a
    browser instead, and must be closed.
    """

    def __init__(self, path: Path, *, for_viewing: bool = False) -> None:
        if path.suffix.lower() not in _FORMATS:
            raise VideoError(f"cannot record to {path}; expected a name that ends in {', '.join(_FORMATS)}")
        if not path.parent.is_dir() or path.is_dir() or not os.access(path.parent, os.W_OK):
            raise VideoError(f"cannot record to {path}: its folder is missing or cannot be written to")
        self._path, self._for_viewing = path, for_viewing
        self._encoder: Encoder | None = None
        self._last: Pixels | None = None
        self._next_t = 0.0
        self._failed = False

    def write(self, frame: Frame) -> None:
        with self._reporting():
            if self._encoder is None or self._last is None:
                self._encoder, self._last, self._next_t = self._open(frame.pixels), frame.pixels, frame.t
            self._next_t = max(self._next_t, frame.t - LONGEST_FREEZE)
            while (ahead := (frame.t - self._next_t) * RECORDED_FPS) > -0.5:
                self._encoder.write(frame.pixels if ahead <= 0.5 else self._last)
                self._next_t += 1 / RECORDED_FPS
            self._last = frame.pixels

    def close(self) -> None:
        """Raises only if the failure is news."""
        encoder, self._encoder = self._encoder, None
        if encoder:
            with suppress(OSError) if self._failed else self._reporting():
                encoder.close()

    def _open(self, pixels: Pixels) -> Encoder:
        from vision.encoder import Encoder  # late: a second FFmpeg is memory that only a recording needs

        container, (height, width) = _FORMATS[self._path.suffix.lower()], pixels.shape[:2]
        return Encoder(self._path, container, width, height, RECORDED_FPS, for_viewing=self._for_viewing)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failed = True
            raise VideoError(f"cannot record to {self._path}: {(error.strerror or str(error)).lower()}") from None


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        raise VideoError(f"cannot read {path}: {(error.strerror or str(error)).lower()}") from None
    if not start:
        raise VideoError(f"{path} is empty")
    # FFmpeg would draw a text as a video, or follow a playlist to other files and hosts.
    if b"\0" not in start:
        raise VideoError(f"{path} is not a video; expected one such as an MP4 or MOV file")
    return start


def _silence_ffmpeg() -> None:
    """Its complaints would bury our one line."""
    if logging := getattr(getattr(cv2, "utils", None), "logging", None):
        logging.setLogLevel(logging.LOG_LEVEL_SILENT)
    else:
        vars(cv2)["setLogLevel"](0)  # OpenCV 4.11
