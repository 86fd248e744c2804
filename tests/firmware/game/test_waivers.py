"""A rule that the camera has waived for one event never comes into force by itself."""

from engine.events import EndRound
from engine.game import commands as c
from engine.rules import STANDARD
from tests.firmware.game.test_session import Played
from webui.state import _log


def with_a_drawn_king():
    table = Played().deal()
    for move, name in ("end", "Ann"), ("end", "Bo"), ("end", "Ann"), ("KS>NE", "Ann"):
        table.play(move, name)
    assert table.moves == "end end end KS>NE"
    return table


def test_undo_takes_a_waiver_back_with_its_king():
    table = with_a_drawn_king()
    table.does(c.Undo())
    assert (table.moves, table.match.rules_now) == ("end end end", STANDARD)


def test_the_list_of_moves_has_no_line_for_a_waiver():
    table = with_a_drawn_king()
    assert len(_log(table.snapshot, table.match)) == 1 + len(table.match.moves)


def test_a_deal_with_a_king_in_a_corner_begins_another_match_under_the_same_rules():
    table = Played(rounds=1).deal()
    table.does(c.Record(EndRound()))
    table.set_out(N="2C", E="10H", S="4S", W="JD", NW="KC")
    table.look()
    assert (table.match.round_number, table.pile("NW"), table.match.rules_now) == (1, "KC", STANDARD)
    assert table.snapshot.question.rule == "kings-replaced"
