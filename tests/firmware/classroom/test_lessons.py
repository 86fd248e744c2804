"""Every command and code sample of the lesson plans, as a teacher would copy it."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from tests.firmware.processes import COMMAND, Product
from tests.vision.reader.pictures import fan

DOCS = Path(__file__).parents[3] / "docs/manual"
PLANS = sorted((DOCS / "lessons").glob("*.md"))
SAYS = {"read": ["QC", "3S"], "check": ["5H>NW", "S>SE"], "arena": ["mine.py", "95% interval"]}


def blocks(page):
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    return [shlex.split(line) for kind, _, text in blocks(page) if kind == "sh" for line in text.splitlines()]


def run(arguments, folder):
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=600)


def saved(page, folder):
    for _, name, text in blocks(page):
        if name:
            (folder / name).write_text(text)


def test_there_are_three_plans_of_a_page_each():
    assert len(PLANS) == 3
    for plan in PLANS:
        assert len(plan.read_text().split()) < 600
        assert {kind for kind, _, _ in blocks(plan)} <= {"sh", "python", "text"}


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.stem)
def test_the_samples_print_what_the_plan_says_and_the_commands_work(plan, tmp_path):
    saved(plan, tmp_path)
    cv2.imwrite(str(tmp_path / "cards.jpg"), fan("QC 10C 3S", rank_height=30)[0])
    found = blocks(plan)
    for place, (kind, name, text) in enumerate(found):
        if kind == "python" and not name:
            assert run([sys.executable, "-c", text], tmp_path).stdout == found[place + 1][2]
    for program, verb, *rest in commands(plan):
        assert program == "kings-corner"
        if verb != "demo":
            done = run([*COMMAND, verb, *rest], tmp_path)
            assert (done.returncode, done.stderr) == (int(verb == "check"), "")
            assert [words for words in SAYS[verb] if words not in done.stdout] == []


def test_the_house_rule_leaves_one_foul(tmp_path):
    plan = DOCS / "lessons/rules.md"
    saved(plan, tmp_path)
    players, rest = (tmp_path / "game.txt").read_text().split("\n", 1)
    rule = re.search(r"`(rules: .*?)`", plan.read_text())[1]
    (tmp_path / "game.txt").write_text(f"{players}\n{rule}\n{rest}")
    summary = json.loads(run([*COMMAND, "check", "game.txt", "--json"], tmp_path).stdout)
    assert [foul["move"] for foul in summary["illegal"]] == ["5H>NW"]


def test_the_demo_starts_as_the_plans_say_and_prints_the_classrooms_link():
    pages = [*PLANS, DOCS / "classroom.md"]
    for arguments in {tuple(words[1:]) for page in pages for words in commands(page) if words[1] == "demo"}:
        # Product adds --host 127.0.0.1, which wins, so that the test opens nothing to the network.
        with Product(*arguments) as demo:
            line = next(line for line in demo.process.stdout if line.startswith("To teach"))
            assert line.split()[-1] == f"{demo.link}classroom#host={demo.secret}"
