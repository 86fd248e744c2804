"""A USB webcam through OpenCV, at the largest size that it offers."""

import contextlib
import os
import struct
import sys
import time
from pathlib import Path

import cv2

from firmware.cameras.source import CameraTrouble
from firmware.cameras.throttle import Throttle
from firmware.settings import CameraSettings
from vision.frames import Pixels

DEVICES = Path("/dev")
VIDEO_CLASS = Path("/sys/class/video4linux")
LARGER_THAN_ANY = 10_000  # the driver answers with the nearest size that it has
BETWEEN_GRABS = 0.005  # seconds. DirectShow's grab does not wait for a frame, so a bare loop would take a core
VIDIOC_S_CTRL = 0xC008561C
V4L2_CID_POWER_LINE_FREQUENCY = 0x00980918


def usb_webcams() -> list[int]:
    """Their numbers. A Pi has a dozen video nodes that are not cameras, nor is a webcam's second node."""
    if sys.platform != "linux":
        return [0]
    numbers = []
    for node in VIDEO_CLASS.glob("video[0-9]*"):
        with contextlib.suppress(OSError):
            if "/usb" in str(node.resolve()) and (node / "index").read_text().strip() == "0":
                numbers.append(int(node.name.removeprefix("video")))
    return sorted(numbers)


def ask_for_webcams() -> None:
    """macOS asks the user's leave only when a camera is opened on the main thread, and ours has its own."""
    if sys.platform == "darwin":
        cv2.VideoCapture(0, cv2.CAP_ANY).release()


class Webcam:
    restart_may_help = False

    def __init__(self, number: int, settings: CameraSettings) -> None:
        self._number = number
        self._throttle = Throttle(settings.frames_per_second, time.monotonic)
        if sys.platform == "linux":
            _prepare_node(number, settings.mains_hz)
        self._capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        # Uncompressed frames fit through USB 2 only at small sizes or a crawl.
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        self._capture.set(cv2.CAP_PROP_FOURCC, compressed)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, LARGER_THAN_ANY)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, LARGER_THAN_ANY)
        self._capture.set(cv2.CAP_PROP_FOURCC, compressed)  # DirectShow forgets it when the size is set
        # A busy webcam often opens, and refuses only the first frame.
        if not self._capture.isOpened() or not self._capture.grab():
            self.close()
            raise CameraTrouble(_no_picture(number))
        width, height = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        self.name = f"webcam {number}, {width}x{height}"

    def capture(self) -> Pixels:
        # Every frame is taken off the driver's queue, so that none is stale; only the wanted ones are decoded.
        while self._capture.grab():
            if not self._throttle.takes():
                time.sleep(BETWEEN_GRABS)
                continue
            decoded, pixels = self._capture.retrieve()
            if not decoded:
                break
            return pixels
        raise CameraTrouble(f"Webcam {self._number} has stopped. Plug it in again.")

    def close(self) -> None:
        self._capture.release()


def _no_picture(number: int) -> str:
    busy = f"Webcam {number} is busy or gives no picture. Close any other program that uses it."
    if sys.platform == "darwin":  # where a refusal looks just the same
        return f"{busy} In System Settings, under Privacy & Security, let your terminal use the camera."
    return busy


def _prepare_node(number: int, mains_hz: int) -> None:
    """Tells missing from forbidden, which OpenCV does not, and sets the flicker filter, which OpenCV cannot."""
    import fcntl

    try:
        node = os.open(DEVICES / f"video{number}", os.O_RDWR | os.O_NONBLOCK)
    except PermissionError:
        raise CameraTrouble(f"This user may not open webcam {number}. Add the user to the group video.") from None
    except OSError:
        raise CameraTrouble(f"There is no webcam {number}. Plug it in, or choose another number.") from None
    with contextlib.suppress(OSError):  # not every webcam has the control
        fcntl.ioctl(node, VIDIOC_S_CTRL, struct.pack("Ii", V4L2_CID_POWER_LINE_FREQUENCY, 1 if mains_hz == 50 else 2))
    os.close(node)
