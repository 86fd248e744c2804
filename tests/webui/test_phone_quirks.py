"""Chromium, made to behave as other browsers' sources say that they do."""

import re

from playwright.sync_api import expect

STREAMS = """
    window.streams = [];
    window.EventSource = class extends EventSource {
        constructor(path) { super(path); streams.push(this); }
    };
    window.hide = (hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    };
"""
OPEN = "streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length"
# WebKit drops speech until one utterance has been made inside a tap.
IPHONE = """
    localStorage.setItem("kings-corner", JSON.stringify({ speech: true }));
    let allowed = false;
    speechSynthesis.speak = ({ text }) => {
        allowed ||= window.event?.type === "click";
        if (allowed && text) document.title = text;
    };
"""


def watching(open_screen, table, script):
    screen = open_screen("about:blank")
    screen.page.add_init_script(script)
    screen.page.goto(f"http://127.0.0.1:{table.port}/")
    screen.sees_on_top("N", "9S")
    return screen


def test_a_hidden_page_gives_up_its_stream_and_catches_up_when_it_is_back(open_screen, table):
    host = table.dealt()
    screen = watching(open_screen, table, STREAMS)
    assert (screen.page.evaluate(OPEN), screen.page.evaluate(f"hide(true), {OPEN}")) == (1, 0)
    host.plays("8H>N")
    screen.page.evaluate("hide(false)")
    screen.sees_on_top("N", "8H")
    while not screen.page.evaluate(OPEN):
        screen.page.wait_for_timeout(20)


def test_an_iphone_speaks_again_after_a_reload_and_any_tap(open_screen, table):
    host = table.dealt()
    screen = watching(open_screen, table, IPHONE)
    screen.tap("More")
    host.plays("8H>N")
    expect(screen.page).to_have_title(re.compile("red 8"))
