"""Holds the guides to the defaults."""

import re
import tomllib
from pathlib import Path

from firmware.cameras.ribbon import MODULES
from firmware.settings import Pins, default_settings_text
from tests.systemd import wiring_diagram
from tests.systemd.wiring_diagram import HEADER

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "manual/build.md").read_text(encoding="utf-8")


def test_the_pin_table_gives_the_default_pins_and_their_true_places():
    rows = re.findall(r"^\| ([\w ]+) \| (\d+) \| (\d+) \|", GUIDE, re.MULTILINE)
    assert {part: int(gpio) for part, gpio, _ in rows} == Pins().wired()
    assert [HEADER[int(place)].name for _, _, place in rows] == [f"GPIO{gpio}" for _, gpio, _ in rows]
    grounds = re.search(r"Header pins (\d+) and (\d+) are ground", GUIDE).groups()
    assert tuple(map(int, grounds)) == wiring_diagram.GROUNDS
    assert {HEADER[place].name for place in wiring_diagram.GROUNDS} == {"GND"}


def test_the_diagram_shows_the_default_pins():
    drawn = wiring_diagram.DIAGRAM.read_text(encoding="utf-8")
    assert drawn == wiring_diagram.draw(), "run: python -m tests.systemd.wiring_diagram"


def test_each_camera_module_is_listed_with_its_picture_size():
    for module in MODULES.values():
        name = module.name.replace("Camera", "").strip()
        assert re.search(rf"^\| {name}\b.* \| {'{}x{}'.format(*module.mode.size)} \|", GUIDE, re.MULTILINE), name


def test_the_settings_page_lists_every_default():
    page = (DOCS / "reference/settings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?:`\[(\w+)\]` )?\| `(\w+)` \| `(.+?)` \|", page, re.MULTILINE)
    listed = "\n".join(f"{section}.{key} = {value}".lstrip(".") for section, key, value in rows)
    assert tomllib.loads(listed) == tomllib.loads(default_settings_text())
