import pytest

from engine.game.subjects import foul_subject, foul_subjects, question_subject, step_asked_at
from engine.record import read_record
from engine.referee import Question


def played(turns):
    return read_record(f"players: Ann, Bo\ndeal: N=9S E=6H S=4D W=7C\n{turns}")


@pytest.mark.parametrize(
    ("now", "step"),
    [
        ("Ann: 8H>N end\nBo: 5S>E 3S>S end", 3),
        ("Ann: 8H>N W>N KD>NE end\nBo: 5S>E 3S>S end", 5),
        ("Ann: 8H>N end\nBo: 3S>S W>N 5S>E end", 5),
        ("Ann: end\nBo: 5S>E 3S>S end", 2),
        ("Ann: 8H>N end\nBo: 4S>E (allowed) 3S>S end", 3),
        ("Ann: 8H>N end\nBo: 3S>S end", 2),
        ("", 0),
    ],
)
def test_a_question_stays_with_its_move_whatever_is_mended(now, step):
    subject = question_subject(played("Ann: 8H>N end\nBo: 5S>E"), Question("What lies there?", ()))
    assert step_asked_at(played(now), subject) == step


def test_a_foul_keeps_its_pictures_when_its_suit_becomes_known():
    called, now = played("Ann: 5r>NW (lying)"), played("Ann: 5H>NW (lying)")
    assert foul_subject(called, called.fouls[0]) in foul_subjects(now, now.fouls[0])
