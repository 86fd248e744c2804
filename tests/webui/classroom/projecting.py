"""A projector and phones in a real browser, on a network that a test can spoil."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.webui.browsing import Screen

PROJECTOR = {"width": 1920, "height": 1080}
SPILLS = "[document.documentElement.scrollWidth - innerWidth, stage.scrollHeight - stage.clientHeight]"
TAKES = "**/api/classroom/takes"

_filmed = {}  # by order, which always gives the same take, so that each is filmed once for all tests


class Room:
    def __init__(self, device, browser):
        self.device, self.browser, self.screens = device, browser, []
        self.link = f"{device.link}classroom?seed=0#host={device.secret}"

    def screen(self, **options):
        self.screens.append(Screen(self.browser, "about:blank", **options))
        self.screens[-1].page.route(TAKES, self.film)
        return self.screens[-1]

    def projector(self, part):
        teacher = self.screen(viewport=PROJECTOR)
        teacher.page.goto(self.link)
        teacher.sees("Everybody gets seven cards")
        press(teacher, str(part))
        return teacher

    def phone(self):
        pupil = self.screen()
        pupil.page.goto(f"{self.device.link}vote")
        return pupil

    def film(self, route, **changes):
        order = route.request.post_data_json | changes
        if str(order) not in _filmed:
            _filmed[str(order)] = self.device.fetch("classroom/takes", order)
        route.fulfill(body=_filmed[str(order)], content_type="application/json")


def press(screen, *keys):
    for key in keys:
        screen.page.keyboard.press(key)


def has_filmed(teacher):
    expect(teacher.page.get_by_role("button", name="Legal move")).to_be_enabled()


def looks_right(screen, name):
    """With KINGS_CORNER_SHOTS set to a folder, it also keeps a screenshot there."""
    if folder := os.environ.get("KINGS_CORNER_SHOTS"):
        screen.page.screenshot(path=Path(folder) / f"{name}.png")
    results = Axe().run(screen.page)
    assert results.violations_count == 0, results.generate_report()
    if screen.page.viewport_size == PROJECTOR:
        assert screen.page.evaluate(SPILLS) == [0, 0], f"{name} does not fit the screen"


def cards_in(screen, selector):
    return [chip.get_attribute("aria-label") for chip in screen.page.locator(f"{selector} .face").all()]
