import pytest

from firmware.replay import Replay
from tests.benchmarks.scoring import score_round
from tests.vision.table.watched_stage import reader
from vision.simulator import simulate_round


@pytest.mark.parametrize(("seed", "careless"), [(3, False), (9, True)])
def test_a_whole_round_is_followed_by_the_camera_alone(seed, careless):
    stage = simulate_round(seed, careless=careless)
    replay = Replay(stage.players, reader=reader())
    for frame in stage.frames():
        replay.show(frame)
    assert score_round(stage.truth(), replay.summary()).faults == []
    assert replay.summary()["winner"] in stage.players
