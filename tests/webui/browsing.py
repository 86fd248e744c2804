"""Phones in a real browser, and the things that people do on them."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from engine.cards import Card

PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000  # only ends a hang; speed is the benchmarks' business
# In place of a person's pause between two taps, without which the page takes them for one.
PAUSE = "import('/static/shared/taps.js').then((it) => void Object.assign(it.tap, { at: -Infinity, ignoredUntil: 0 }))"

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(*arguments):
    """The system's Chromium or Chrome, or else Playwright's own. The headless shell opens a page most cheaply."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=arguments)


class Screen:
    def __init__(self, browser, link, viewport=PHONE, **options):
        self.page = browser.new_context(viewport=viewport, reduced_motion="reduce", **options).new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(link)
        self.sheet = self.page.locator("dialog")
        self.in_front = self.page.locator("dialog[open], body:not(:has(dialog[open]))")

    def click(self, control):
        control.wait_for()
        self.page.evaluate(PAUSE)
        control.click()

    def tap(self, *labels):
        for label in labels:
            self.click(self.in_front.get_by_role("button", name=label).first)

    def tap_spot(self, spot):
        expect(self.sheet).to_be_hidden()
        self.click(self.page.locator(f'[data-spot="{spot}"] rect').last)

    def pick(self, cards):
        for card in cards.split():
            self.click(self.sheet.get_by_role("button", name=Card.parse(card).name, exact=True).first)

    def plays(self, card, spot, by=None):
        self.tap_spot(spot)
        if by:
            self.sheet.get_by_label("Played by").select_option(label=by)
        if not self.sheet.get_by_role("button", name=Card.parse(card).name, exact=True).count():
            self.tap("Another card")
        self.pick(card)
        expect(self.sheet).to_be_hidden()

    def moves_pile(self, spot, to):
        self.tap_spot(spot)
        self.tap("Move this pile")
        self.tap(to)
        expect(self.sheet).to_be_hidden()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def sees_on_top(self, spot, card):
        expect(self.page.locator(f'[data-spot="{spot}"] .top')).to_have_attribute("data-card", card)
