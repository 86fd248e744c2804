import json
import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from firmware.cli import main


@pytest.fixture
def arena(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(words, code=""):
        Path("[b]mine.py").write_text(code)
        return CliRunner().invoke(main, ["arena", *words.replace("MINE", "[b]mine.py").split()])

    return run


def test_win_rates_with_intervals(arena):
    results = json.loads(arena("hoarder greedy --players 3 --rounds 9 --json").stdout)["results"]
    assert [result["strategy"] for result in results] == ["hoarder", "greedy", "greedy (2)"]
    assert sum(result["wins"] for result in results) == 9
    assert all(result["interval"][0] <= result["win_rate"] <= result["interval"][1] for result in results)


def test_the_manuals_strategy_plays(arena):
    page = Path(__file__).parents[3] / "docs/reference/arena.md"
    (code,) = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)
    result = arena("MINE greedy --rounds 4 --rules forced-kings,split-piles", code)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "[b]mine.py" in result.stdout


def test_what_the_view_shows(arena):
    code = """
def any_name(view):
    print("stays out of the results")
    assert len(view.hand) == view.hands[0] and view.rules == ["draw-first"]
    assert sum(view.hands) + view.stock + sum(map(len, view.piles.values())) == 52
    assert all(seat == 2 for seat, move in view.history[-1:] if move == "end")
    view.hand.clear()
    return [view.random.choice(view.legal_moves)]
"""
    results = json.loads(arena("MINE greedy greedy --rounds 3 --rules draw-first --json", code).stdout)["results"]
    assert results[0]["forfeits"] == []


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("return 1 / 0", "ZeroDivisionError on line 2"),
        ("raise SystemExit(3)", "SystemExit"),
        ("while True: pass", "took more than 0.3 s"),
        ("pass", "returned 'None'"),
        ("return 'dance'", "is not a move"),
        ("return 'NE -> N'", "NE>N is illegal"),
        ("return view.piles['N'][0] + '>NE'", "does not hold"),
    ],
)
def test_a_failing_strategy_forfeits_and_is_told_why(arena, body, why):
    result = arena("MINE greedy --rounds 1 --time-limit 0.3 --json", f"def choose_move(view):\n    {body}")
    mine, other = json.loads(result.stdout)["results"]
    assert (result.exit_code, mine["wins"], other["wins"], len(mine["forfeits"])) == (0, 0, 1, 1)
    assert why in result.stderr


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("greedy", "", "2 to 5 players, not 1"),
        ("greedy clever", "", "'clever' is not a strategy"),
        ("greedy gone.py", "", "no such file"),
        ("greedy MINE", "def (", "SyntaxError"),
        ("greedy MINE", "x = 1", "no function choose_move"),
        ("greedy hint random --players 2", "", "do not fit"),
    ],
)
def test_bad_input(arena, words, code, cause):
    result = arena(words, code)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
