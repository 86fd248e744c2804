"""Private hands, hints and the review, through the HTTP API and the real worker process."""

import pytest

from engine.cards import parse_cards
from engine.record import read_record
from firmware.game.coaching import Coach
from firmware.game.hands import EnteredHands

GOES_OUT = ["8H", "5C", "3S", "2H", "AC", "9D", "10C"]


def test_played_cards_leave_the_hand_and_a_draw_asks_for_one(table):
    host, ann = table.dealt(), table.player(0)
    ann.does("enter-hand", cards=GOES_OUT)
    you = ann.plays("8H>N end")["you"]
    assert (you["hand"], you["missing"]) == (GOES_OUT[1:], 1)
    assert ann.does("enter-hand", cards=[*you["hand"], "KS"])["you"]["missing"] == 0
    host.does("undo")
    host.does("undo")
    assert sorted(ann.state["you"]["hand"]) == sorted(GOES_OUT)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [(GOES_OUT[:6], "holds 7 cards"), (["8H", *GOES_OUT[:6]], "repeated"), (["9S", *GOES_OUT[:6]], "on the table")],
)
def test_an_impossible_hand_is_refused_with_its_cause(table, cards, cause):
    table.dealt()
    assert cause in table.player(0).tries("enter-hand", cards=cards).json["message"]


def test_a_hint_goes_out_and_is_dropped_when_the_table_changes(table):
    table.dealt()
    ann = table.player(0)
    assert "whole hand" in ann.tries("ask-hint").json["message"]
    ann.does("enter-hand", cards=GOES_OUT)
    ann.does("ask-hint")
    first, *rest = ann.waits_for(lambda state: state["you"]["hint"])["you"]["hint"]["moves"]
    assert ann.plays(first)["you"]["hint"] is None
    assert ann.plays(" ".join(rest))["winner"] == "Ann"


def test_the_host_can_keep_hints_for_some_seats(table):
    host, ann = table.dealt(), table.player(0)
    ann.does("enter-hand", cards=GOES_OUT)
    assert host.state["panel"]["seats"][0] == "pulse"
    state = host.does("allow-hints", players=[1])
    assert (state["tips"], state["panel"]["seats"][0]) == (None, "on")
    assert "switched hints off" in ann.tries("ask-hint").json["message"]
    assert host.plays("end")["tips"]["shifts"]


def test_the_review_names_the_turn_that_threw_away_a_win_even_after_the_next_deal(table):
    host, ann = table.dealt(), table.player(0)
    ann.does("enter-hand", cards=GOES_OUT)
    ann.plays("end")
    assert ann.tries("ask-review").status_code == 422
    host.plays("8D>N W>N E>N 5S>N S>N 3C>N 2D>N AS>N 9H>E 10S>W")
    host.does("deal", cards=["2S", "4S", "6S", "8S"])
    ann.does("ask-review")
    (lesson,) = ann.waits_for(lambda state: state["you"]["review"])["you"]["review"]
    assert (lesson["turn"], [step["move"] for step in lesson["played"]], lesson["chance_better"]) == (1, ["end"], 1)


def test_a_hint_that_arrives_after_the_table_changed_is_never_shown():
    class SlowThinker:
        def submit(self, key, job, callback, urgent):
            self.finish = lambda: callback(job.run())

        def drop(self, key):
            pass

    thinker, dealt = SlowThinker(), "players: Ann, Bo\ndeal: N=9S E=6H S=4D W=7C\n"
    before, after = read_record(dealt), read_record(dealt + "Ann: E>W")
    coach = Coach(thinker, later=lambda work: work())
    (hands := EnteredHands({})).enter(before, 0, parse_cards(" ".join(GOES_OUT)))
    coach.ask_hint(hands, before, 0)
    coach.follow(hands, after, frozenset({0}))
    thinker.finish()
    assert coach.private(hands, after)[0].hint is None
    coach.ask_hint(hands, after, 0)
    thinker.finish()
    assert coach.private(hands, after)[0].hint


@pytest.mark.parametrize(("kind", "status"), [("image/jpeg", 422), ("text/plain", 415)])
def test_something_that_is_not_a_photo_is_refused(table, kind, status):
    table.dealt()
    assert table.player(0).client.post("/api/hand/photo", data=b"my hand", content_type=kind).status_code == status
