"""A family with a laptop and a phone: Chromium, with a film as its camera, and a name that it does not trust."""

import time
from contextlib import contextmanager

import cv2

from tests.webui.browsing import Screen, chromium

NAME = "table.local"
HOLD_CAMERA = """async () => {
  window.held = await navigator.mediaDevices.getUserMedia({ video: { width: 1920, height: 1080 } });
}"""


def write_camera_film(frames, path, lead_in, tail):
    """At ten frames a second. The first and the last stand for so many seconds."""
    with path.open("wb") as film:
        for number, frame in enumerate(frames):
            if not number:
                height, width = frame.pixels.shape[:2]
                film.write(f"YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\n".encode())
            written = b"FRAME\n" + cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2YUV_I420).tobytes()
            film.writelines([written] * (1 if number else 1 + 10 * lead_in))
        film.writelines([written] * 10 * tail)


@contextmanager
def browser_filming(film):
    fake = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"
    names = f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"
    with chromium(*fake, f"--use-file-for-fake-video-capture={film}", *names) as browser:
        yield browser


class Family:
    ON_THE_PHONE = 3  # taps that a headless browser skips: two on the warning, and one to allow the camera

    def __init__(self, browser, port, secret, viewport=None):
        self._browser, self.taps = browser, 0
        self.host = Screen(
            browser, f"http://{NAME}:{port}/#host={secret}", **{"viewport": viewport} if viewport else {}
        )

    def name(self, players):
        self.host.tap("Set up a match")
        for seat, name in enumerate(players):
            if seat > 1:
                self.host.tap("Add a player")
            self.host.sheet.locator(".seat input").nth(seat).fill(name)

    def tap(self, *labels):
        self.taps += len(labels)
        self.host.tap(*labels)

    def scan(self):
        """The film begins when the phone opens its camera."""
        self.link = self.host.sheet.locator(".address").inner_text()
        self.phone = Screen(self._browser, self.link, ignore_https_errors=True)
        self.taps += self.ON_THE_PHONE
        self.phone.page.wait_for_function("() => document.querySelector('video').videoWidth")
        self._began = time.monotonic()
        # A room goes on while a page is reloaded. A fake camera does so only if another tab has it open.
        other_tab = self.phone.page.context.new_page()
        other_tab.goto(self.link.partition("/camera")[0] + "/api/view")
        other_tab.evaluate(HOLD_CAMERA)
        self.phone.page.bring_to_front()

    def wait_until(self, seconds):
        """Of the camera's film."""
        self.phone.page.wait_for_timeout(1000 * max(self._began + seconds - time.monotonic(), 0))

    def cut_network(self, start, end):
        self.wait_until(start)
        self.phone.page.context.set_offline(True)
        self.wait_until(end)
        self.phone.page.context.set_offline(False)
