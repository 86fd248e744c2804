import json

import pytest

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.moves import Spot
from vision.simulator import Fan, Setting, Stage
from vision.simulator.scene import Other


def dealt(rules="standard", **setting):
    stage = Stage(("Ann", "Bo", "Cy"), rules, Setting(**setting))
    stage.deal("9S 6H KD 7C")
    return stage


def lying(stage):
    """The piles as they physically lie."""
    piles = stage.spread.piles.items()
    return {spot.value: " ".join(str(piece.face) for piece in pile) for spot, pile in piles if pile}


def moves(stage):
    return [(event["player"], event["move"], event["illegal"]) for event in stage.truth()["events"]]


def windows(stage):
    return [(event["start"], event["clear"]) for event in stage.truth()["events"]]


def test_moves_under_one_arm_share_a_window_and_reach_the_table():
    stage = dealt()
    stage.play("8H>N W>N E>N 2C>E KS>NE end")
    truth = json.loads(json.dumps(stage.truth()))
    assert lying(stage) == {"N": "9S 8H 7C 6H", "E": "2C", "S": "KD", "NE": "KS"}
    assert truth["moves"] == ["8H>N", "W>N", "E>N", "2C>E", "KS>NE", "end"]
    assert (truth["turn"], truth["hands"]["Ann"], truth["stock"], len(stage.spread.stock)) == ("Bo", 5, 26, 26)
    [(start, clear)] = set(windows(stage))
    assert all(bool(scene.hands) == (start <= scene.t < clear) for scene in stage.scenes() if scene.t != clear)


def test_a_foul_lies_in_view_and_stays_in_the_truth_once_taken_back():
    stage = dealt()
    stage.play("5H>NW")
    assert lying(stage)["NW"] == "5H"
    stage.take_back()
    [(_, clear)] = windows(stage)
    five = Card.parse("5H")
    in_view = [s for s in stage.scenes() if s.t >= clear and not s.hands and five in [p.face for p in s.pieces]]
    assert len(in_view) >= 29
    assert "NW" not in lying(stage)
    assert moves(stage) == [("Ann", "5H>NW", "corner-needs-king")]
    assert stage.truth()["hands"]["Ann"] == 7


def test_part_of_a_pile_moves_and_goes_back():
    stage = Stage()
    stage.join({"N": "9S 8H 7C 6D", "E": "8D"}, hands=(3, 4, 5), turn="Bo")
    stage.play("N:7C>E")
    assert lying(stage) == {"N": "9S 8H", "E": "8D 7C 6D"}
    stage.take_back()
    assert lying(stage) == {"N": "9S 8H 7C 6D", "E": "8D"}
    assert moves(stage) == [("Bo", "N:7C>E", "partial-pile")]


def test_play_goes_on_over_an_allowed_foul():
    stage = dealt()
    stage.play("8C>N")
    stage.play("7H>N")
    stage.allow()
    assert stage.truth()["piles"]["N"] == ["9S", "8C", "7H"]
    assert not stage.match.lying


def test_a_legal_play_taken_back_leaves_the_truth():
    stage = dealt()
    stage.play("8H>N")
    stage.play("W>N")
    stage.take_back()
    assert moves(stage) == [("Ann", "8H>N", None)]
    assert lying(stage)["W"] == "7C"


@pytest.mark.parametrize(
    "fidget",
    [
        lambda stage: stage.point("N"),
        lambda stage: stage.hover("N", "E", card="8H"),
        lambda stage: stage.rest("S", 3),
        lambda stage: stage.lean(3, cards="2C 3D"),
        lambda stage: stage.tidy("N", Fan.SQUARED),
        lambda stage: stage.straighten_stock(),
        lambda stage: stage.cross_stock(),
        lambda stage: stage.blunder("2C>N"),
        lambda stage: stage.blunder("W>E", leave=True),
        lambda stage: (stage.lay_stray("N", "joker"), stage.lift_stray("N")),
    ],
)
def test_a_fidget_shows_an_arm_and_changes_nothing(fidget):
    stage = dealt()
    before = lying(stage)
    fidget(stage)
    assert any(scene.hands for scene in stage.scenes())
    assert (lying(stage), moves(stage), len(stage.spread.stock)) == (before, [], 27)


def test_a_draw_carries_a_face_down_card_out_of_the_picture():
    stage = dealt()
    stage.draw()
    carried = [hand.cards[0] for scene in stage.scenes() for hand in scene.hands if hand.cards]
    assert {piece.face for piece in carried} == {Other.BACK}
    assert abs(carried[0].pose.at) < 40
    assert carried[-1].pose.at.imag > 350  # Ann sits in the south


def test_a_held_pile_is_on_neither_spot():
    stage = dealt()
    stage.play("E>W", hold=3)
    held = [scene for scene in stage.scenes() if scene.hands and scene.hands[0].cards]
    assert len(held) > 30
    assert all(Card.parse("6H") not in [piece.face for piece in scene.pieces] for scene in held)


def test_ends_with_no_gesture_take_the_window_of_the_next_play():
    stage = Stage()
    stage.join({"N": "9S"}, hands=(3, 3, 3), stock=0)
    stage.draw()
    stage.draw()
    assert not any(scene.hands for scene in stage.scenes())
    stage.play("8H>N")
    assert moves(stage) == [("Ann", "end", None), ("Bo", "end", None), ("Cy", "8H>N", None)]
    assert len(set(windows(stage))) == 1


def test_a_forgotten_draw_leaves_the_stock_alone():
    stage = dealt()
    stage.forget_draw()
    stage.play("8H>N")
    assert moves(stage) == [("Ann", "end", None), ("Bo", "8H>N", None)]
    assert len(stage.spread.stock) == 27


def test_under_draw_first_the_next_players_draw_ends_the_turn():
    stage = dealt("draw-first")
    assert len(stage.spread.stock) == stage.round.stock == 26
    stage.draw()
    [(start, _)] = windows(stage)
    assert {hand.arm for scene in stage.scenes() if scene.t >= start for hand in scene.hands} == {stage.arms[1]}
    assert len(stage.spread.stock) == stage.round.stock == 25


def test_overlapping_arms_leave_no_still_frame_between_them():
    stage = dealt()
    stage.draw()
    stage.overlap()
    stage.play("8H>N")
    [(start, clear)] = set(windows(stage))
    assert {len(scene.hands) for scene in stage.scenes() if start <= scene.t < clear - 0.01} == {1, 2}


def test_an_arm_can_rest_while_another_plays():
    stage = dealt()
    stage.rest("S", 30, meanwhile=True, by="Bo")
    stage.play("8H>N")
    assert stage.now < 10
    assert max(len(scene.hands) for scene in stage.scenes()) == 2


def test_unseen_moves_have_no_frames():
    stage = dealt()
    with stage.unseen():
        stage.play("8H>N")
    stage.wait(1)
    scenes = list(stage.scenes())
    assert not any(scene.hands for scene in scenes)
    assert Card.parse("8H") in [piece.face for piece in scenes[-1].pieces]


def test_dealing_by_hand_clears_the_table_first():
    stage = dealt()
    stage.play("KS>NE")
    stage.deal("2C 3C 4C 5C", by_hand=True, joker="E")
    assert any(not scene.pieces for scene in stage.scenes())
    assert lying(stage) == {"N": "2C", "E": str(Other.JOKER), "S": "4C", "W": "5C"}
    assert (stage.truth()["turn"], moves(stage), stage.spread.loose) == ("Bo", [], ())


@pytest.mark.parametrize(
    ("fan", "least", "most"),
    [("outward", 65, 80), ("inward", -80, -65), ("squeezed", 38, 48), ("ends", 20, 28), ("squared", -2, 2)],
)
def test_fans(fan, least, most):
    stage = dealt(fans=(Fan(fan),))
    stage.play("5C>E 4H>E 3C>E")
    bottom, *_, top = stage.spread.piles[Spot.E]
    assert least < (top.pose.at - bottom.pose.at).real < most


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (lambda stage: stage.play("8H>N NE>N"), "no pile on the north-east"),
        (lambda stage: stage.play("8H>N N:2C>E"), "has no 2C"),
        (lambda stage: stage.play("8r>N"), "has a suit"),
        (lambda stage: stage.play("end 8H>N"), "only be the last"),
        (lambda stage: stage.play("8H>N", by="Zed"), "not at the table"),
        (lambda stage: stage.take_back(), "no play"),
        (lambda stage: stage.tidy("NE"), "no pile"),
        (lambda stage: Stage().draw(), "no cards have been dealt"),
        (lambda stage: Setting(surface="glass"), "expected one of felt"),
    ],
)
def test_what_cannot_be_staged_is_refused_and_changes_nothing(script, message):
    stage = dealt()
    before = (stage.truth(), lying(stage))
    with pytest.raises(KingsCornerError, match=message):
        script(stage)
    assert (stage.truth(), lying(stage)) == before
