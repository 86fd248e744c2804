"""What the referee makes of a camera that loses frames, and of reports that had to wait."""

from dataclasses import replace

from engine.cards import Card
from engine.moves import Spot, parse_move
from engine.referee import Reach
from engine.referee.hypothesis import marginals
from tests.engine.referee.sighted_table import SightedTable


def toss_unseen(table, move, *, lapsed):
    spots = frozenset(table.carry_out(parse_move(move)))
    table.look(spots, 3, reaches=(Reach(-1, None, 0.1, spots, spots, 0.0, True, lapsed=lapsed),))


def test_a_foul_with_no_hand_is_called_only_if_lost_frames_explain_that():
    called = {}
    for lapsed in (False, True):
        table = SightedTable().deal()
        table.play("8H>N")
        toss_unseen(table, "5S>SE", lapsed=lapsed)
        called[lapsed] = [foul.split()[1] for foul in table.fouls]
    assert called == {False: [], True: ["5S>SE"]}


def test_lost_frames_make_an_unseen_draw_likelier():
    unseen = {}
    for lapse in (0.0, 1.0):
        table = SightedTable().deal()
        table.play("8H>N")
        table.lapse = lapse
        table.play("5S>E", by="Bo")
        unseen[lapse] = marginals(table.referee._follower.tracker.hypotheses, lambda each: [bool(each.assumed)])[True]
    assert unseen[1.0] > 3 * unseen[0.0] > 0


def test_a_report_that_waited_does_not_make_one_hand_into_two():
    table = SightedTable().deal()
    table.play("8H>N")
    spots = frozenset(table.carry_out(parse_move("7S>N")))
    first, second = (table.reach(spots, seconds=0.7) for _ in range(2))
    table.look(spots, 0.25, reaches=(replace(first, gone=0.5),))
    table.carry_out(parse_move("6D>N"))
    table.look(spots, 3, reaches=(second,))
    assert [list(scan.reaches) for scan in table.referee._follower.tracker.scanner.open[-2:]] == [
        [first.number],
        [second.number],
    ]


def test_the_twin_of_a_card_that_went_out_of_sight_is_not_carried_by_the_next_player():
    table = SightedTable().set_out(N="JH", E="QS", S="5D", W="7C")
    table.play("end")
    table.fan = "squared"
    table.play("10S>N end", by="Bo", pause=0.5)
    table.play("JD>E", by="Cy", pause=4)
    assert table.round.top(Spot.E) == Card.parse("JD")
    assert table.moves == "end 10S>N end JD>E"
