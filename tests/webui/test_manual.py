"""The manual names the page's buttons as the page does."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_path_through_the_more_menu_names_controls_that_exist():
    manual = " ".join(" ".join(page.read_text("utf-8").split()) for page in (ROOT / "docs").rglob("*.md"))
    scripts = "".join(script.read_text("utf-8") for script in (ROOT / "webui/static").rglob("*.js"))
    labels = {label for path in re.findall(r"\*\*More, (.+?)\*\*", manual) for label in path.split(", ")}
    assert "Past games" in labels
    assert {label for label in labels if f'"{label}"' not in scripts.replace("’", "'")} == set()
