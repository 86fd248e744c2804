import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from firmware.cli import main
from tests.engine.rounds import EXAMPLE

OUT = "JC 10D 4H KH 3S 3D"


def hint(*words, stdin=EXAMPLE):
    return CliRunner().invoke(main, ["hint", *words], input=stdin)


def test_a_hint_for_a_person_and_for_a_script(tmp_path):
    (tmp_path / "game.txt").write_text(EXAMPLE, "utf-16")
    answer = json.loads(hint(str(tmp_path / "game.txt"), "--hand", "jc, js, 4♥, 9d, 9h, 7s", "--json").stdout)
    assert (answer["moves"][-1], len(answer["reasons"])) == ("end", len(answer["moves"]))
    assert hint("-", "--hand", OUT).stdout.endswith("it is your last card.\nThis wins the round.\n")


@pytest.mark.parametrize(
    ("words", "cause"), [(["game.txt"], "--hand"), (["-", "--hand", "JC"], "holds 6"), (["-", "--hand", "JX"], "'JX'")]
)
def test_bad_input(words, cause):
    result = hint(*words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_bad_request_is_answered_too_and_does_not_stop_the_rest():
    good = json.dumps({"record": EXAMPLE, "hand": OUT.split()})
    bad = ["{", "[]", '{"record": 1, "hand": []}', json.dumps({"record": EXAMPLE, "hand": [3]}), "x" * 2**23]
    result = hint("-", "--json", stdin="\n".join([*bad, "", good]))
    assert [next(iter(json.loads(line))) for line in result.stdout.splitlines()] == ["error"] * len(bad) + ["moves"]
    assert result.exit_code == 2


def test_each_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-c", "from firmware.cli import main; main()", "hint", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for _ in range(2):
            print(json.dumps({"record": EXAMPLE, "hand": OUT.split()}), file=process.stdin, flush=True)
            assert len(json.loads(process.stdout.readline())["moves"]) == 6
    assert process.returncode == 0
