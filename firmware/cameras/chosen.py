"""The real camera that the options or the settings name, which the host may change during a game."""

import time
from contextlib import closing

from firmware.cameras.exposure import Boxes
from firmware.cameras.live import Device, LiveCamera
from firmware.cameras.phone import SILENT, Inbox, PhoneCamera
from firmware.cameras.ribbon import NoRibbonCamera, RibbonCamera
from firmware.cameras.source import CameraTrouble
from firmware.cameras.throttle import Clock
from firmware.cameras.webcam import Webcam, usb_webcams
from firmware.health import is_raspberry_pi
from firmware.settings import CameraSettings, StreamAddress

Choice = str | StreamAddress  # the words are "auto", "pi", "phone", "none" and a webcam's number


class ChosenCamera(LiveCamera):
    def __init__(self, choice: Choice, settings: CameraSettings, clock: Clock = time.monotonic) -> None:
        self.choice = choice
        self.cards: Boxes | None = None  # what a Pi camera meters and focuses on; None while no table is followed
        self.view_angle: float | None = None  # degrees across the long side, where the lens is known
        self.inbox = Inbox(clock)
        self._settings, self._found_ribbon = settings, False
        super().__init__(self._open, clock=clock)

    @property
    def kind(self) -> str:
        """It is "auto" only while nothing says that this camera is meant: a laptop's own looks at its owner."""
        if isinstance(self.choice, StreamAddress):
            return "stream"
        if self.choice == "auto" and self._found_ribbon:
            return "pi"
        return "webcam" if self.choice.isdigit() else self.choice

    def choose(self, choice: Choice) -> None:
        """A stream is tried first. If it gives no picture, that is raised, and the old camera stays."""
        if choice == self.choice and not self.problem:  # many apps serve one viewer only, and that is us
            return
        if isinstance(choice, StreamAddress):
            with closing(self._open_stream(choice)):
                pass
        self.choice, self.problem = choice, SILENT if choice == "phone" else self.problem
        self.reopen()

    def _open(self) -> Device:
        self.view_angle = None
        match self.choice:
            case StreamAddress() as address:
                return self._open_stream(address)
            case "auto":
                return self._open_first()
            case "pi":
                return self._open_ribbon()
            case "phone":
                return PhoneCamera(self.inbox, self._interrupted.is_set)
            case "none":
                raise CameraTrouble("No camera is in use, so moves are tapped in.")
            case number:
                return Webcam(int(number), self._settings)

    def _open_stream(self, address: StreamAddress) -> Device:
        from firmware.cameras.stream import Stream  # late: a second FFmpeg is memory that other cameras can spare

        return Stream(address, self._settings, self._clock)

    def _open_ribbon(self) -> Device:
        camera = RibbonCamera(self._settings, lambda: self.cards)
        self.view_angle, self._found_ribbon = camera.view_angle, True
        return camera

    def _open_first(self) -> Device:
        try:
            return self._open_ribbon()
        except NoRibbonCamera as absent:
            if webcams := usb_webcams():
                return Webcam(webcams[0], self._settings)
            others = "a USB webcam, or use any phone: the host's page shows how."
            missing = f"{absent} Or plug in" if is_raspberry_pi() else "No camera was found. Plug in"
            raise CameraTrouble(f"{missing} {others}") from absent
