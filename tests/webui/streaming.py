"""A family with no Pi: a fresh data folder, a phone's webcam app on loopback, and the host's page."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from firmware.cameras import CameraTrouble, ChosenCamera
from firmware.settings import CameraSettings
from tests.firmware.cameras.phone_apps import MjpegApp
from tests.firmware.running import Table
from vision.simulator import Camera, Setting, Stage

PASSWORD = "Sesame-42"
LOGIN = f"gran:{PASSWORD}"


class PatientCamera(ChosenCamera):
    """The product's own, on a computer with no webcam. It drops no frame, and its clock counts them, so a stream is
    followed alike however busy the computer is."""

    def __init__(self, choice="auto"):
        self._t = 0.0
        super().__init__(choice, CameraSettings(frames_per_second=30), lambda: self._t)
        self.waits = True

    def _open_first(self):
        raise CameraTrouble("No camera was found.")

    def _offer(self, frame):
        with self._changed:
            self._changed.wait_for(lambda: not self._unread or self._closing.is_set())
        super()._offer(frame)
        self._t += 0.1


class StreamedTable:
    """`table` is the product, `app` the phone above it, `stage` what that films, and `host` the host's screen."""

    def __init__(self, table, app, stage, host):
        self.table, self.app, self.stage, self.host = table, app, stage, host
        self.phone = table.host()

    def type_address(self, address):
        self.host.sheet.get_by_label("The stream’s address").fill(address)
        self.host.tap("Use this stream")

    def connect(self):
        """From the first page to the camera sheet with the stream on it."""
        self.host.tap("More", "Camera", "Change the camera", "Use a webcam app")
        self.type_address(self.app.address(LOGIN))
        expect(self.host.sheet.locator(".live img")).to_have_attribute("src", re.compile("^blob:"))

    def follow_round(self):
        """Ann plays and draws; Bo fouls, takes it back, and plays out. Gives the last state."""
        host, stage = self.host, self.stage
        host.tap("Close", "Set up a match")
        for seat, name in enumerate(stage.players):
            host.sheet.locator(".seat input").nth(seat).fill(name)
        host.tap("Start")
        host.sees("Deal seven cards each")
        stage.deal("9S 6H QD 7C")
        stage.play("8H>N end")
        stage.play("5H>NW")
        stage.take_back()
        stage.play("JC>S 10D>S 9C>S 8D>S")
        stage.play("5S>E 4D>E 3C>E")
        stage.wait(1)
        self.app.show(stage.frames())
        return self.phone.waits_for(lambda state: state["winner"])


@contextmanager
def streamed_table(open_screen, folder):
    stage = Stage(("Ann", "Bo"), setting=Setting(camera=Camera(size=(1024, 864), px_per_mm=1.6)))
    stage.wait(0.2)
    with MjpegApp(list(stage.frames())[-1].pixels, LOGIN) as app, Table(folder, PatientCamera()) as table:
        app.idle_seconds = 0.2
        host = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")
        yield StreamedTable(table, app, stage, host)
