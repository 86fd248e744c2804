"""The product in this process, and phones that talk to it, so that tests read as a story."""

import queue
import threading
import time
from contextlib import ExitStack, closing
from unittest.mock import patch

from firmware.appliance import Appliance, Hardware
from firmware.cameras import FrameSource, PacedFrames
from firmware.game.gestures import carry_out
from firmware.panel import mock_pins
from firmware.pipeline.pipeline import Camera
from firmware.server import listen
from firmware.settings import Settings
from firmware.store import Store
from tests.firmware.waiting import wait_for
from webui.app import create_app

DEAL = ["9S", "6H", "4D", "7C"]


class Film:
    """A camera that shows what the test has handed it so far, as fast as the product takes it."""

    def __init__(self):
        self._reels = queue.SimpleQueue()
        frames = (frame for reel in iter(self._reels.get, None) for frame in reel)
        self.camera = PacedFrames(frames, "the film", speed=1000, keep_all=True)

    def show(self, frames):
        self._reels.put(list(frames))

    def end(self):
        self._reels.put(None)


class Phone:
    def __init__(self, table):
        self.client = table.app.test_client()

    @property
    def state(self):
        return self.client.get("/api/view").json

    def post(self, path, **body):
        return self.client.post(f"/api/{path}", json=body)

    def tries(self, command, **fields):
        return self.post("commands", **{"type": command, "version": self.state["version"], **fields})

    def does(self, command, **fields):
        response = self.tries(command, **fields)
        assert response.status_code == 200, response.json
        return response.json

    def plays(self, moves):
        return [self.does("move", move=move) for move in moves.split()][-1]

    def waits_for(self, condition, seconds=180):
        wait_for(lambda: condition(self.state), seconds)
        return self.state


class Table:
    def __init__(self, folder, camera=None, recorder=None, clock=time.monotonic):
        self.pins = mock_pins()
        self._opened = ExitStack()
        self.store = self._opened.enter_context(closing(Store(folder)))
        here = isinstance(camera, FrameSource)
        if here:  # a frame at a time: what tracking has heard back from reading must not depend on the machine's load
            self._opened.enter_context(patch("firmware.pipeline.tracking.BACKLOG", 1))
        hardware = Hardware(Camera(lambda _: camera, recorder, apart=False) if here else camera, self.pins)
        self.appliance = self._opened.enter_context(closing(Appliance(folder, self.store, Settings(), hardware)))
        self.app = create_app(self.appliance.services(), clock=clock)
        self.app.config["RATE_LIMITS"] = False  # a test's phones are far quicker than a person
        listener, ready = self._opened.enter_context(listen("127.0.0.1", 0)), threading.Event()
        self.port = listener.getsockname()[1]
        loop = threading.Thread(target=self.appliance.serve, args=(listener, ready.set))
        loop.start()
        self._opened.callback(loop.join)
        self._opened.callback(self.appliance.stop)
        assert ready.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._opened.close()

    def watcher(self):
        return Phone(self)

    def host(self):
        phone = Phone(self)
        assert phone.post("host", secret=self.appliance.host_secret).json["you"]["host"]
        return phone

    def player(self, seat):
        phone = Phone(self)
        assert phone.post("seat", code=self.seat_code(seat)).json["you"]["seat"] == seat
        return phone

    def seat_code(self, seat):
        return self.host().post("invites", player=seat).json["link"].partition("#seat=")[2]

    def dealt(self, players=("Ann", "Bo"), cards=DEAL, **settings):
        host = self.host()
        host.does("new-match", players=players, **settings)
        host.does("deal", cards=cards)
        return host

    def gesture(self, gesture):
        """As the panel reports it. Holding a mock button for ten seconds is left to the panel's own tests."""
        writer = self.appliance.writer
        writer.post(lambda: carry_out(gesture, writer)).result(30)

    def welcomes_back(self, phone):
        """The same phone, with its cookie, after a restart."""
        phone.client.application = self.app
        return phone
