"""The docs name the page's buttons and the commands' options as the product does, and their links lead somewhere."""

import re
from pathlib import Path

import click
import pytest

from firmware.cli import main

ROOT = Path(__file__).parents[2]
PAGES = sorted([ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def links(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if not link.startswith("https://")]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def unknown(labels):
    files = [*(ROOT / "webui/static").rglob("*.js"), ROOT / "engine/rules.py"]  # which names the presets
    scripts = "".join(file.read_text("utf-8") for file in files).replace("’", "'")
    return {label for label in labels if f'"{label}"' not in scripts and f'"{label}…"' not in scripts}


def test_every_path_through_the_more_menu_names_controls_that_exist():
    manual = " ".join(" ".join(page.read_text("utf-8").split()) for page in PAGES)
    labels = {label for path in re.findall(r"\*\*More, (.+?)\*\*", manual) for label in path.split(", ")}
    assert "Past games" in labels
    assert unknown(labels) == set()


def test_whatever_the_manual_sets_in_bold_is_on_the_page():
    bold = {words for page in ROOT.glob("docs/manual/*.md") for words in re.findall(r"\*\*(.+?)\*\*", prose(page))}
    assert "Take it back" in bold
    assert unknown(words for words in bold if not words.startswith("More, ")) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_anchor_and_picture_resolves(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target), link
    assert "![]" not in prose(page)


def test_no_page_or_picture_is_left_with_no_link_to_it():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links(page)}
    assert {file.resolve() for file in (ROOT / "docs").rglob("*.*")} - linked == set()


def test_every_doc_that_the_code_names_exists():
    sources = [file for folder in ROOT.glob("[a-z]*/") for file in folder.rglob("*.py")]
    named = {path for file in sources for path in re.findall(r"docs/[\w/-]+\.\w+", file.read_text("utf-8"))}
    assert "docs/reference/record.md" in named
    assert {path for path in named if not (ROOT / path).is_file()} == set()


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_the_reference_has_every_option_of_every_command(name):
    reference = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/reference/*.md"))
    options = {option for each in main.get_command(click.Context(main), name).params for option in each.opts}
    assert f"`{name}`" in reference
    assert {option for option in options if option.startswith("--") and option not in reference} == set()
