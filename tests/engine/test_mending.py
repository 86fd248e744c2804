from engine.cards import Card
from engine.game.commands import CorrectCard, MakeMove
from engine.game.mending import mended
from engine.moves import Spot, parse_move
from engine.record import read_record, write_record


def test_a_missed_move_is_not_put_in_before_its_pile_was_stated_outright():
    match = read_record("players: Ann, Bo\ndeal: N=9C E=10D S=3D W=4H\nAnn: end\npile: N=AH 9H\nhands: Bo=5")
    after = mended(match, MakeMove(parse_move("N>E"), 0))
    assert sorted(map(str, after.round.table_cards())) == sorted(map(str, match.round.table_cards()))


def test_a_card_is_corrected_wherever_it_was_stated_or_moved_by_name():
    record = "players: Ann, Bo\nrules: standard\nposition: N=8S, hands=2 9, turn=Ann\npile: N=8S\n"
    record += "Ann: N:8S>SE (lying)\npile: SE=8S 4H\n"
    after = mended(read_record(record), CorrectCard(Spot.SE, 0, Card.parse("6S")))
    assert write_record(after) == record.replace("8S", "6S")
