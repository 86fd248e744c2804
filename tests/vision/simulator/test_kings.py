import pytest

from engine.errors import KingsCornerError
from engine.moves import SPOTS
from tests.benchmarks.habits import occasions
from vision.simulator import Stage, simulate_round

BOTH = "kings-replaced, drawn-king-at-once"


def lying(stage):
    piles = {spot: [str(piece.face) for piece in stage.spread.piles[spot]] for spot in SPOTS}
    return piles, len(stage.spread.stock)


def test_a_king_is_replaced_alike_during_the_deal_and_after_it():
    during, after = Stage(rules=BOTH), Stage(rules=BOTH)
    during.deal("9S>N KD>E E>SE KS>NW 6H>E 2C>S 7C>W", by_hand=True)
    after.deal("9S KD 2C 7C")
    after.replace_kings("E>SE")
    after.replace_kings("KS>NW 6H>E", by="Bo")
    assert during.match == after.match
    truth = after.truth()
    assert lying(during) == lying(after) == (truth["piles"], 25)
    assert (truth["piles"]["SE"], truth["stock"], truth["events"]) == (["KD"], 25, [])


def test_a_drawn_king_goes_from_the_stock_to_a_corner_under_one_arm():
    stage = Stage(rules=BOTH)
    stage.deal("9S 6H QD 7C")
    stage.play("end KS>NE")
    end, king = stage.truth()["events"]
    assert (king["player"], king["illegal"], king["start"], stage.truth()["turn"]) == ("Ann", None, end["start"], "Bo")
    assert lying(stage) == (stage.truth()["piles"], 26)


@pytest.mark.parametrize(
    ("rules", "script", "message"),
    [
        ("", lambda stage: stage.replace_kings("S>SE 2D>S"), "kings-replaced"),
        (BOTH, lambda stage: stage.replace_kings("2D>S"), "one card goes to an empty spot"),
        (BOTH, lambda stage: stage.replace_kings("S>SE end"), "ends no turn"),
        (BOTH, lambda stage: stage.deal("9S>N KD>E E>SE 2C>S 7C>W"), "a card on each of"),
        ("draw-first", lambda stage: stage.play("end KS>NE"), "no drawn card"),
    ],
)
def test_what_no_dealer_or_drawer_could_do_is_refused_and_changes_nothing(rules, script, message):
    stage = Stage(rules=rules)
    stage.deal("9S 6H KD 7C")
    before = stage.truth(), lying(stage)
    with pytest.raises(KingsCornerError, match=message):
        script(stage)
    assert (stage.truth(), lying(stage)) == before


def test_seeded_players_keep_to_both_rules():
    stages = [simulate_round(seed, careless=True, rules=BOTH) for seed in range(8)]
    for stage in stages:
        assert all(card.rank != 13 for card in stage.match.events[0].cards)
        assert lying(stage) == (stage.truth()["piles"], stage.truth()["stock"])
    assert all(any(occasions(stage.match, habit) for stage in stages) for habit in BOTH.split(", "))
