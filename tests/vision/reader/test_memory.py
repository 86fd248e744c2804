import base64
import json

import numpy as np
import pytest

from engine.cards import Card
from vision.reader import DeckError, DeckMemory
from vision.reader.memory import PATCH_POSE, Example

QUEEN = Example.cut(np.full((104, 72, 3), 200, np.uint8), PATCH_POSE, Card.parse("QH"), laid_out=True)


def deck(**changes):
    entry = {"card": "QH", "laid_out": True, "jpeg": base64.b64encode(QUEEN.jpeg).decode()}
    return json.dumps({"version": 1, "examples": [entry | changes]})


UNUSABLE = {
    "garbage": (np.random.default_rng(0).bytes(300), "damaged"),
    "empty": (b"", "damaged"),
    "zeros": (bytes(300), "damaged"),
    "cut off": (deck()[:-40].encode(), "damaged"),
    "a list": (b"[1]", "damaged"),
    "nested without end": (b"[" * 100_000, "damaged"),
    "examples that are no list": (b'{"version": 1, "examples": {}}', "damaged"),
    "a number for a card": (deck(card=5).encode(), "damaged"),
    "no such card": (deck(card="1X").encode(), "damaged"),
    "no picture": (deck(jpeg="AAAA").encode(), "damaged"),
    "newer": (b'{"version": 2}', "newer release"),
}


@pytest.mark.parametrize(("content", "complaint"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_file_is_named_and_kept(tmp_path, content, complaint):
    (tmp_path / "deck.json").write_bytes(content)
    memory = DeckMemory(tmp_path)
    assert memory.examples == ()
    assert "deck.json" in memory.problem
    assert complaint in memory.problem
    for change in (memory.add, memory.drop):
        with pytest.raises(DeckError, match=complaint):
            change([QUEEN])
    assert (tmp_path / "deck.json").read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_however_saved_reads_the_same(tmp_path, encoding):
    (tmp_path / "deck.json").write_text(deck(), encoding)
    memory = DeckMemory(tmp_path)
    assert (memory.examples, memory.problem) == ((QUEEN,), None)


def test_the_problem_lasts_until_the_file_is_put_back_or_forgotten(tmp_path):
    memory = DeckMemory(tmp_path)
    memory.add([QUEEN])
    for mend, then in ((lambda: memory.path.write_text(deck()), (QUEEN,)), (memory.forget, ())):
        memory.path.write_text("{")
        assert "damaged" in memory.problem
        assert memory.examples == (QUEEN,), "a game goes on with what it had"
        mend()
        assert (memory.problem, memory.examples) == (None, then)
