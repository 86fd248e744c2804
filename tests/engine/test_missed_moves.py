from engine.game.commands import MakeMove
from engine.game.mending import mended
from engine.moves import parse_move
from engine.record import read_record


def test_a_missed_move_is_not_put_in_before_its_pile_was_stated_outright():
    match = read_record("players: Ann, Bo\ndeal: N=9C E=10D S=3D W=4H\nAnn: end\npile: N=AH 9H\nhands: Bo=5")
    after = mended(match, MakeMove(parse_move("N>E"), 0))
    assert sorted(map(str, after.round.table_cards())) == sorted(map(str, match.round.table_cards()))
