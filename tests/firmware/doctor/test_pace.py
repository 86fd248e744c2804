import pytest

from firmware.doctor import pace
from firmware.doctor.findings import State


def test_the_sample_is_a_game_that_must_be_followed(monkeypatch):
    load, followed = pace.busy_sample()
    assert (load > 0, followed) == (True, pace.MOVES)
    monkeypatch.setattr(pace, "busy_sample", lambda: (0.1, followed[:1]))
    assert pace.check_pace(10).state is State.PROBLEM


@pytest.mark.parametrize(
    ("load", "rate", "state", "words"),
    [
        (0.2, 10, State.OK, "It will keep up."),
        (0.8, 30, State.OK, "It will keep up."),
        (0.95, 10, State.WARNING, "Set frames_per_second = 8"),
        (0.95, 8, State.OK, "It will keep up."),
        (0.2, 7, State.WARNING, "Set frames_per_second = 10"),
        (1.1, 10, State.WARNING, "use a faster computer"),
    ],
)
def test_it_names_the_setting_where_that_would_help(load, rate, state, words):
    found = pace.verdict(load, rate)
    assert (found.state, words in found.detail) == (state, True)
