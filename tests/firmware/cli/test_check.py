import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from firmware.cli import main
from tests.engine.rounds import EXAMPLE

CLEAN = EXAMPLE.replace("5H>NW ", "")


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = {"foul": EXAMPLE, "clean": CLEAN, "bad": CLEAN + "Cy: 1H>N", "empty": "", "undealt": "players: A, B"}
    records["earlier"] = EXAMPLE + "deal: N=9S E=6H S=KD W=7C"
    for name, text in records.items():
        (tmp_path / name).write_text(text)
    return lambda *words, **options: CliRunner().invoke(main, ["check", *words], **options)


@pytest.mark.parametrize(("name", "status"), [("clean", 0), ("foul", 1), ("earlier", 1)])
def test_the_exit_status_says_whether_there_was_a_foul(check, name, status):
    result = check(name, "--json")
    assert (result.exit_code, len(json.loads(result.stdout)["match_fouls"])) == (status, status)


def test_chips_are_not_called_penalties(check):
    start = "players: Ann, Bo\nscoring: chips\nposition: N=9S hands=1 3 turn=Ann\n"
    assert "The pot holds 3 chips." in check("-", input=start + "Ann: end").stdout
    assert "Chips won: Ann 5, Bo 0." in check("-", input=start + "Ann: 8H>N").stdout


def test_a_person_is_told_the_line_and_the_reason(check):
    assert "line 6, Bo, 5H>NW: corner-needs-king (taken back)\n    Only a King" in check("-", input=EXAMPLE).stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [("bad", "line 8"), ("empty", "empty"), ("undealt", "before the deal"), ("gone", "No such"), (".", "")],
)
def test_a_bad_file_gets_one_line_and_does_not_stop_the_rest(check, name, cause):
    result = check("foul", name, "clean", "--json")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, len(result.stdout.splitlines())) == (2, 2)
    assert f"{name}: " in line
    assert cause in line


def test_a_terminal_that_cannot_show_a_name_still_gets_the_result():
    command = [sys.executable, "-c", "from firmware.cli import main; main()", "check", "-"]
    record = CLEAN.replace("Cy", "美咲").encode()
    result = subprocess.run(command, input=record, capture_output=True, env={"PYTHONIOENCODING": "latin-1"})
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"??'s turn" in result.stdout
