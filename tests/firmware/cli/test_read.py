import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from firmware.cli import main
from tests.vision.reader.pictures import fan, rows, whole_suit


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("pile.jpg", fan("9H 8S")[0])
    return lambda *words: CliRunner().invoke(main, [*words, "--data", "data"])


def cards(line):
    return {found["card"] for found in json.loads(line)["cards"]}


def test_each_card_is_listed_once_at_one_of_its_indices(run):
    result = run("read", "pile.jpg", "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["file"], len(answer["cards"])) == (0, "pile.jpg", 2)
    nine = next(found for found in answer["cards"] if found["card"] == "9H")
    assert (nine["x"], nine["y"]) == pytest.approx(tuple(fan("9H 8S")[1][0, :2]), abs=3)
    assert 0.9 < nine["confidence"] <= 1


def test_a_person_is_also_told_of_cards_whose_suit_is_covered(run):
    cv2.imwrite("[red]tight.png", fan("9H 8S", step=51)[0])
    assert run("read", "[red]tight.png").stdout == "[red]tight.png: 8S (suit not seen: red 9)\n"


def test_indices_that_name_no_card_are_told_of(run):
    cv2.imwrite("blue.png", rows("9H 8S")[..., ::-1])
    cv2.imwrite("strange.png", rows("JS", letters="AFQK"))
    assert run("read", "blue.png", "strange.png").stdout.splitlines() == [
        "blue.png: 8S (ink neither red nor black: perhaps 9H)",
        "strange.png: no cards named (1 index seen but not read)",
    ]
    lines = run("read", "blue.png", "strange.png", "pile.jpg", "--json").stdout.splitlines()
    unnamed = [[(one["rank"], one["reason"]) for one in json.loads(line)["unnamed"]] for line in lines]
    assert unnamed == [[("9", "odd-ink")], [(None, "unclear")], []]


def test_a_bad_file_does_not_stop_the_rest(run, tmp_path):
    (tmp_path / "empty.jpg").touch()
    result = run("read", "gone.jpg", "pile.jpg", "empty.jpg", "pile.jpg", "--json")
    assert result.exit_code == 2
    assert [cards(line) for line in result.stdout.splitlines()] == [{"9H", "8S"}] * 2
    assert result.stderr == "kings-corner: gone.jpg: no such file\nkings-corner: empty.jpg: the file is empty\n"


def test_annotating_marks_the_indices_and_replaces_no_picture(run, tmp_path):
    before = (tmp_path / "pile.jpg").read_bytes()
    Image.open("pile.jpg").save("pile.png")
    assert run("read", "pile.jpg", "pile.png", "--annotate", ".").exit_code == 0
    assert (tmp_path / "pile.jpg").read_bytes() == before
    for name in ("pile-2.jpg", "pile-3.jpg"):
        rows_changed, columns_changed = np.nonzero(cv2.absdiff(cv2.imread(name), cv2.imread("pile.jpg")).max(2) > 80)
        for x, y in fan("9H 8S")[1][:, :2]:
            assert np.hypot(columns_changed - x, rows_changed - y).min() < 12


def test_annotate_needs_a_folder(run):
    result = run("read", "pile.jpg", "--annotate", "pile.jpg")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--annotate needs a folder" in result.stderr


def test_a_deck_is_learned_used_and_forgotten(run):
    cv2.imwrite("hearts.png", rows(whole_suit("H"), letters="ABVH"))
    cv2.imwrite("queen.png", fan("QS", letters="ABVH")[0])
    learned = run("learn", "pile.jpg", "hearts.png")
    assert learned.exit_code == 2
    assert "pile.jpg: found 2 of the 13" in learned.stderr
    assert "learned the hearts; QH needed it" in learned.stdout
    assert cards(run("read", "queen.png", "--json").stdout) == {"QS"}
    assert "Suits learned: none" in run("learn", "--forget").stdout
    assert cards(run("read", "queen.png", "--json").stdout) == {"JS"}
