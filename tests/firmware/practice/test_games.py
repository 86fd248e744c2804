"""Playing a practice game, through the routes."""

import pytest

from engine.record import read_record
from engine.rules import HouseRule, Scoring

SIDES = "9S 6H 4D 7C"
ANN, BO = "8H KS 2C 2D JD JH 10C", "5S 3S QS QC AS AC 10S"
DEAL = f"{SIDES} {ANN} {BO}"


def test_set_up_gets_the_rules_and_scorings_in_the_real_tables_order(club):
    state = club.phone().state
    assert (list(state["house_rules"]), list(state["scorings"])) == (list(HouseRule), list(Scoring))


def test_the_table_is_read_to_its_listener(club):
    ann, bo = club.starts(None, None, cards=DEAL)
    assert {"It is your turn.", "You have 7 cards, Bo has 7 cards."} < set(ann.state["reading"])
    assert {"It is Ann's turn.", "Ann has 7 cards, You have 7 cards."} < set(bo.state["reading"])


def test_a_turn_is_played_and_its_draw_is_named(club):
    ann = club.starts(None, "easy", cards=f"{DEAL} 9D")
    assert ann.state["you"]["hand"] == ANN.split()
    state = ann.plays("8H>N W>N KS>NE end")
    assert (state["piles"]["N"], state["turn"], state["you"]["hand"][-1]) == (["9S", "8H", "7C"], "Bo", "9D")
    assert state["call"]["words"] == "You drew the 9 of diamonds. Bo's turn."


@pytest.mark.parametrize(
    ("move", "why"),
    [("2C>N", "Only a red 8"), ("JD>NE", "Only a King"), ("5S>E", "does not hold"), ("NE>N", "no pile")],
)
def test_a_wrong_try_gets_a_sentence_and_leaves_no_mark(club, move, why):
    ann = club.starts(None, "easy", cards=DEAL)
    assert why in ann.is_refused("move", move=move)
    assert (ann.state["illegal"], ann.state["foul"], ann.state["moves"]) == ([], None, [])


def test_a_computer_makes_one_move_at_a_time_and_only_while_somebody_looks(club):
    ann = club.starts(None, "medium", cards=DEAL, pace="slow")
    assert ann.plays("end")["practice"]["wait"] == 3
    assert "Bo's go" in ann.is_refused("move", move="8H>N")
    club.now += 2.9
    assert len(ann.state["moves"]) == 1
    club.now += 200
    assert [len(ann.state["moves"]) for _ in range(3)] == [2, 2, 2]
    assert ann.state["call"]["words"].startswith("Bo moved")
    assert ann.does("pace", pace="quick")["practice"]["wait"] == 0.5


def test_a_play_can_be_taken_back_until_the_draw(club):
    ann = club.starts(None, "easy", cards=DEAL)
    before = ann.state
    ann.plays("8H>N W>N")
    ann.does("undo")
    after = ann.does("undo")
    assert (after["piles"], after["you"]["hand"], after["can_undo"]) == (before["piles"], ANN.split(), False)
    assert after["version"] != before["version"]
    ann.plays("8H>N end")
    assert "your own turn" in ann.is_refused("undo")


def test_a_double_tap_and_a_lost_answer_act_once(club):
    ann = club.phone()
    for _ in range(2):
        started = ann.starts(None, None, version="none", id="one")
    assert len(club.games()) == 1
    assert ann.tries("new-match", players=["A", "B"], levels=[None, "easy"], version="none").status_code == 409
    seen = ann.does("hand-over", player=1, version=started["version"])["version"]
    for _ in range(2):
        assert ann.does("move", move="end", version=seen, id="two")["moves"] == ["end"]
        club.restart()
    assert ann.tries("move", move="end", version=seen, id="three").status_code == 409


def test_forced_kings_is_enforced(club):
    ann = club.starts(None, "easy", cards=DEAL, rules=["forced-kings"])
    assert "end" not in ann.state["practice"]["moves"]
    assert "King must be played" in ann.is_refused("move", move="end")
    assert ann.plays("KS>NE end")["turn"] == "Bo"


def test_kings_in_the_deal_are_replaced_and_draw_first_deals_eight(club):
    state = club.starts(None, "easy", cards="KD 6H 4D 7C 9S", rules=["kings-replaced", "draw-first"]).state
    assert (state["piles"]["N"], state["piles"]["NE"], len(state["you"]["hand"])) == (["9S"], ["KD"], 8)


def test_part_of_a_pile_moves_under_split_piles(club):
    ann = club.starts(None, "easy", cards="9S 9C 4D 2C 8H", rules=["split-piles"])
    assert "N:8H>E" in ann.plays("8H>N")["practice"]["moves"]
    assert ann.plays("N:8H>E")["piles"]["E"] == ["9C", "8H"]


@pytest.mark.parametrize(("answer", "fields", "corner"), [("move", {"move": "KD>SE"}, ["KD"]), ("no-king", {}, [])])
def test_the_game_waits_for_a_person_who_may_lay_a_king(club, answer, fields, corner):
    ann = club.starts(None, "medium", cards=f"{DEAL} KD", rules=["drawn-king-at-once"])
    ann.plays("KS>NE end")
    club.now += 100
    club.restart()
    assert (ann.state["practice"]["deciding"], ann.state["moves"]) == (0, ["KS>NE", "end"])
    assert "only a King" in ann.is_refused("move", move="8H>N")
    state = ann.does(answer, **fields)
    assert (state["piles"]["SE"], state["turn"], state["practice"]["deciding"]) == (corner, "Bo", None)


def test_only_friends_wait_for_a_person_who_has_no_king(club):
    alone = club.starts(None, "easy", cards=f"{DEAL} 9D", rules=["drawn-king-at-once"])
    assert alone.plays("KS>NE end")["practice"]["deciding"] is None
    ann, bo = club.starts(None, None, rules=["drawn-king-at-once"])
    ann.plays("KS>NE end")
    assert "Ann's go" in bo.is_refused("move", move="5S>E")
    ann.does("no-king")
    bo.plays("5S>E")


def test_the_easy_computer_lays_the_king_that_it_draws(club):
    ann = club.starts("easy", None, cards=f"{SIDES} {BO} {ANN} KD", rules=["drawn-king-at-once"])
    state = ann.waits()
    assert (state["moves"][-2:], state["turn"]) == (["end", "KD>NE"], "Bo")


@pytest.mark.parametrize(
    ("rules", "scoring"),
    [([], "pips"), (["forced-kings", "drawn-king-at-once"], "chips"), (list(HouseRule), "kings-ten")],
)
def test_a_match_is_hinted_scored_and_reviewed(club, rules, scoring):
    ann = club.starts("easy", None, "medium", rules=rules, scoring=scoring, rounds=2)
    for number in (1, 2):
        assert "not over" in ann.is_refused("deal-again")
        state = ann.follows_hints()
        points = list(state["round_scores"][-1].values())
        if scoring == "chips":
            assert state["round_scores"][-1][state["winner"]] == sum(points) == state["pot"]
        else:
            assert points == [Scoring(scoring).penalty(hand) for hand in club.dealer().hands]
        own = ann.reviews()
        turns = sum(line.get("player") == "Bo" and line["move"] == "end" for line in state["log"])
        assert (own["review"], len(own["chances"]["turns"])) == ([], turns + (state["winner"] == "Bo"))
        assert (all(own["chances"]["turns"]), own["chances"]["won"]) == (True, state["winner"] == "Bo")
        assert bool(state["match_winners"]) == (number == 2)
        record = read_record(ann.client.get("/api/practice/record").text)
        assert list(record.scores) == list(state["scores"].values())
        ann.does("deal-again")
    assert (ann.state["round"], ann.state["round_scores"], ann.state["you"]["can_review"]) == (1, [], True)


def test_the_review_of_a_later_round_finds_wasted_turns_after_the_next_deal(club):
    ann = club.starts(None, "easy", "easy", rounds=3)
    ann.follows_hints()
    ann.does("deal-again")
    held = []
    while not (state := ann.waits())["round_over"]:
        held.append(set(state["you"]["hand"]))
        ann.plays("end")
    ann.does("deal-again")
    lessons = ann.reviews()["review"]
    assert lessons
    assert all(set(lesson["hand"]) == held[lesson["turn"] - 1] for lesson in lessons)


def test_a_round_that_nobody_plays_in_ends(club):
    people = club.starts(*[None] * 5)
    for turn in range(13 + 2 * 5):
        state = people[turn % 5].plays("end")
    assert (state["round_over"], state["winner"], state["call"]["words"]) == (
        True,
        None,
        "The round is over, with no winner.",
    )


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"levels": ["easy", "hard"]}, "must be a person's"),
        ({"levels": [None]}, "for each player"),
        ({"levels": [None, "silly"]}, "'easy', 'medium' or 'hard'"),
        ({"players": ["Ann", "ann"]}, "Two players are called"),
        ({"rules": ["jokers"]}, "not a house rule"),
        ({"rounds": 31}, "at most 30"),
    ],
)
def test_a_bad_set_up_is_named_and_the_old_game_goes_on(club, fields, why):
    ann = club.starts(None, "easy")
    assert why in ann.is_refused("new-match", **{"players": ["Ann", "Bo"], "levels": [None, "easy"], **fields})
