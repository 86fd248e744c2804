"""A computer with no camera of its own."""

from firmware.cameras import CameraTrouble, ChosenCamera
from firmware.settings import CameraSettings


class Laptop(ChosenCamera):
    def __init__(self, choice="auto"):
        super().__init__(choice, CameraSettings())

    def _open_first(self):
        raise CameraTrouble("No camera was found.")
