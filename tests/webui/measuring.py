"""Measures what is on a screen, and names whatever a person could not read or tap."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

SMALL_PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
LONG_NAMES = ("Maximiliana", "Bartholomew", "Grandma Josephine", "Christopher", "Wilhelmina")
FLAWS = (Path(__file__).parent / "flaws.js").read_text()


def set_text_size(screen, percent):
    screen.page.evaluate("(size) => (document.documentElement.style.fontSize = size)", f"{percent}%" if percent else "")


def flaws(screen, name):
    """With KINGS_CORNER_SHOTS set to a folder, it also keeps a screenshot there."""
    if folder := os.environ.get("KINGS_CORNER_SHOTS"):
        screen.page.screenshot(path=Path(folder) / f"{name}.png")
    return [f"{name}: {flaw}" for flaw in screen.page.evaluate(FLAWS)]


def flaws_at_both_sizes(screen, name):
    """Of the layout at the usual size of text and at twice that, where axe looks too."""
    found = flaws(screen, name)
    set_text_size(screen, 200)
    found += flaws(screen, f"{name} at 200")
    if not screen.page.evaluate("'axe' in window"):
        screen.page.evaluate(Axe().axe_script)
    violations = screen.page.evaluate(
        "axe.run(document.querySelector('dialog[open]') ?? document, { resultTypes: ['violations'] })"
        ".then(({ violations }) => violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`)))"
    )
    set_text_size(screen, None)
    return found + [f"{name} at 200: {violation}" for violation in violations]
