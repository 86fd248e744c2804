"""What differs between a page that the browser trusts, as it does localhost, and the plain http that phones get."""

import pytest
from playwright.sync_api import expect

from tests.webui.browsing import chromium
from tests.webui.measuring import flaws

UNTRUSTED, TRUSTED = "table.local", "localhost"
# A stand-in whose locks can be counted. It takes them from a hidden page, as a real browser does.
WAKE_LOCK = """
    window.locks = [];
    if (navigator.wakeLock) navigator.wakeLock.request = async () => {
        if (window.refusing) throw new DOMException("Not without a tap", "NotAllowedError");
        locks.push({ released: false, async release() { this.released = true; } });
        return locks.at(-1);
    };
    window.hide = (hidden) => {
        if (hidden) locks.forEach((lock) => lock.release());
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    };
"""
HELD = "new Promise((resume) => setTimeout(() => resume(locks.filter((lock) => !lock.released).length)))"


@pytest.fixture(scope="module")
def browser():
    """The usual one, with a name for this machine that it does not trust."""
    with chromium(f"--host-resolver-rules=MAP {UNTRUSTED} 127.0.0.1", "--no-proxy-server") as running:
        yield running


@pytest.fixture
def visit(open_screen, table):
    def open_at(name, script=""):
        screen = open_screen("about:blank")
        screen.page.add_init_script(script)
        screen.page.goto(f"http://{name}:{table.port}/#host={table.appliance.host_secret}")
        screen.sees("Set up a match")
        return screen

    return open_at


def switch(screen, label):
    screen.click(screen.sheet.get_by_label(label))


def test_the_screen_is_kept_on_for_as_long_as_calls_are_spoken(visit):
    screen = visit(TRUSTED, WAKE_LOCK)
    screen.tap("More", "Sound and text")
    assert screen.page.evaluate(HELD) == 0
    switch(screen, "Spoken calls")
    screen.sees("This page keeps the screen on")
    expect(screen.sheet).not_to_contain_text("Auto-Lock")
    assert [screen.page.evaluate(step + HELD) for step in ("", "hide(true), ", "hide(false), ")] == [1, 0, 1]
    assert screen.page.evaluate(f"hide(true), refusing = true, hide(false), {HELD}") == 0
    screen.page.evaluate("refusing = false")
    screen.tap("Close")
    assert screen.page.evaluate(HELD) == 1
    screen.page.reload()
    screen.sees("Set up a match")
    assert screen.page.evaluate(HELD) == 1
    screen.tap("More", "Sound and text")
    switch(screen, "Spoken calls")
    assert [screen.page.evaluate(step + HELD) for step in ("", "hide(true), hide(false), ")] == [0, 0]


def test_on_plain_http_spoken_calls_come_with_how_to_keep_the_screen_on(visit):
    screen = visit(UNTRUSTED)
    screen.tap("More", "Sound and text")
    advice = screen.sheet.get_by_role("note")
    expect(advice).to_have_count(0)
    switch(screen, "Spoken calls")
    expect(advice.locator("p")).to_contain_text(["cannot keep it on", "Auto-Lock", "Screen timeout"])
    expect(screen.sheet.get_by_label("Spoken calls")).to_be_focused()
    assert flaws(screen, "keep-the-screen-on") == []


def test_tones_count_as_playback_on_an_iphone_but_only_while_they_are_on(visit):
    screen = visit(UNTRUSTED, "Object.defineProperty(navigator, 'audioSession', { value: { type: 'auto' } })")
    screen.tap("More", "Sound and text")
    kinds = [screen.page.evaluate("navigator.audioSession.type")]
    for _ in range(2):
        switch(screen, "Sounds")
        kinds.append(screen.page.evaluate("navigator.audioSession.type"))
    assert kinds == ["auto", "playback", "auto"]


@pytest.mark.parametrize("name", [UNTRUSTED, TRUSTED])
def test_a_zip_that_chrome_may_hold_back_is_explained_only_on_plain_http(visit, name):
    screen = visit(name)
    for *way, download in (("Upkeep", "Backup", "Download a backup"), ("Report a fault", "Download the report")):
        screen.tap("More", *way, download)
        told = screen.page.locator(".toast", has_text="among your downloads")
        assert ("choose Keep" in told.inner_text()) == (name == UNTRUSTED)
        expect(screen.sheet.get_by_role("note").filter(has_text="choose Keep")).to_have_count(int(name == UNTRUSTED))
        assert flaws(screen, f"{download} at {name}") == []
        screen.tap("Close")
