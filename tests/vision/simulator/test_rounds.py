from functools import cache
from itertools import combinations, islice

import numpy as np
import pytest

from engine.fouls import Reason
from engine.moves import SPOTS
from engine.rules import HouseRule, Rules
from vision.simulator import Camera, LiveTable, Setting, simulate_round
from vision.simulator.geometry import touch

RULES = [Rules(), *(Rules.of(rule) for rule in HouseRule), Rules.of(*HouseRule)]
SMALL = Setting(camera=Camera(size=(320, 240), px_per_mm=0.33))


@cache
def careless(seed):
    return simulate_round(seed, careless=True, rules=RULES[seed % len(RULES)])


@pytest.mark.parametrize("seed", range(21))
def test_a_careless_round_is_won_and_its_cards_lie_as_the_truth_says(seed):
    stage = careless(seed)
    truth = stage.truth()
    assert truth["winner"]
    assert truth["piles"] == {spot: [str(piece.face) for piece in stage.spread.piles[spot]] for spot in SPOTS}
    assert truth["stock"] == len(stage.spread.stock)
    assert truth["stock"] + sum(truth["hands"].values()) + sum(map(len, truth["piles"].values())) == 52


@pytest.mark.parametrize("seed", range(21))
def test_piles_stay_in_the_picture_and_off_each_other(seed):
    stage = careless(seed)
    outlines = [(spot, piece.pose.outline()) for spot, pile in stage.spread.piles.items() for piece in pile]
    assert all(stage.camera.sees(outline) for _, outline in outlines)
    assert not any(one is not other and touch(a, b) for (one, a), (other, b) in combinations(outlines, 2))


@pytest.mark.parametrize("seed", range(7))
def test_the_truth_is_fair(seed):
    stage = simulate_round(seed, careless=True, rules=RULES[seed])
    events = stage.truth()["events"]
    arms = {scene.t: {hand.arm for hand in scene.hands} for scene in stage.scenes()}
    for event in events:
        during = set().union(*(seen for t, seen in arms.items() if event["start"] <= t <= event["clear"]))
        assert stage.arms[stage.players.index(event["player"])] in during or (event["move"] == "end" and during)
        if event["illegal"]:  # only an arm that leans at the edge, which is a player's other one, may be in view
            assert not any(seen & {*stage.arms} for t, seen in arms.items() if 0.01 < t - event["clear"] < 2.99)
    ends = [event["clear"] for event in events if event["move"] == "end"]
    assert max(map(ends.count, ends)) <= len(stage.players)


def test_careless_rounds_have_every_visible_foul_and_empty_stocks():
    truths = [careless(seed).truth() for seed in range(21)] + [simulate_round(2, careless=True).truth()]
    invisible = {Reason.ROUND_OVER, Reason.CARD_ON_TABLE, Reason.EMPTY_PILE}
    assert {foul["reason"] for truth in truths for foul in truth["illegal"]} == set(Reason) - invisible
    assert {len(truth["players"]) for truth in truths} == {2, 3, 4, 5}
    assert {truth["stock"] == 0 for truth in truths} == {True, False}


def test_a_tidy_round_has_one_move_to_an_arm():
    events = simulate_round(0).truth()["events"]
    assert len({event["clear"] for event in events}) == len(events)


def test_a_seed_gives_the_same_round_and_pixels():
    one, again, other = (simulate_round(seed, careless=True, size=(320, 240)) for seed in (3, 3, 4))
    assert one.truth() == again.truth() != other.truth()
    for a, b in islice(zip(one.frames(), again.frames(), strict=True), 60):
        assert a.t == b.t
        assert np.array_equal(a.pixels, b.pixels)


@pytest.mark.parametrize("seed", range(3))
def test_the_live_table_shows_a_play_a_draw_and_a_foul_within_half_a_minute(seed):
    table = LiveTable(setting=SMALL, seed=seed, fps=2)
    assert [frame.t for frame in islice(table.frames(), 60)] == [n / 2 for n in range(60)]
    events = [event for event in table.stage.truth()["events"] if event["clear"] < 27]
    assert {"foul" if e["illegal"] else "end" if e["move"] == "end" else "play" for e in events} == {
        "foul",
        "end",
        "play",
    }


def test_the_live_table_deals_again_with_the_next_first_player():
    table, firsts, was_over = LiveTable(("Ann", "Bo"), setting=SMALL, fps=0.5), [], True
    for _ in table.frames():
        if was_over and not table.stage.round.over:
            firsts.append(table.stage.match.steps[table.stage.match.round_start + 1].round.turn)
        was_over = table.stage.round.over
        if len(firsts) == 4:
            break
    assert firsts == [0, 1, 0, 1]


def test_a_teacher_moves_on_the_live_table_and_the_players_carry_on():
    table = LiveTable(setting=SMALL, fps=1)
    table.autoplay, frames = False, table.frames()
    somebody_elses = table.act(lambda stage, director: next(c for c in director.hand(1) if c.rank < 13))
    table.act(lambda stage, director: stage.play(f"{somebody_elses}>NE"))
    table.act(lambda stage, director: stage.allow())
    assert table.act(lambda stage, director: director.foul(Reason.WRONG_RANK))
    list(islice(frames, 40))
    assert [entry.foul.reason for entry in table.stage.match.entries] == [Reason.CORNER_NEEDS_KING, Reason.WRONG_RANK]
    assert somebody_elses not in table.director.hand(1)
    table.autoplay = True
    list(islice(frames, 40))
    assert table.stage.match.moves
    assert table.stage.match.entries[1] not in table.stage.match.lying
