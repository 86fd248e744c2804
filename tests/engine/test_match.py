import pickle

import pytest

from engine.events import Fate, Moved
from engine.fouls import ImpossibleError
from engine.match import Match
from engine.moves import Spot, parse_move
from engine.record import read_record
from engine.rules import HouseRule
from engine.summary import summarise
from tests.engine.rounds import EXAMPLE, position

DEAL = "deal: N=9S E=6H S=KD W=7C\n"
WON = "position: N=9S hands=1 3 turn=Ann\nAnn: 8H>N\n"


def played(lines, settings=""):
    return read_record(f"players: Ann, Bo\n{settings}\n{DEAL}{lines}")


def pile(match, spot):
    return " ".join(summarise(match)["piles"][spot])


def test_the_summary_of_the_example():
    expected = {
        "piles": {"N": ["9S", "8H", "7C", "6H", "5C"], "E": ["2C"], "S": ["KD"], "W": []}
        | {"NE": ["KS", "QD"], "SE": [], "SW": [], "NW": []},
        "turn": "Cy",
        "hands": {"Ann": 5, "Bo": 7, "Cy": 6},
        "stock": 25,
        "winner": None,
        "moves": ["8H>N", "W>N", "E>N", "2C>E", "KS>NE", "end", "5C>N", "end", "QD>NE"],
        "illegal": [{"player": "Bo", "move": "5H>NW", "reason": "corner-needs-king"}],
    }
    assert summarise(read_record(EXAMPLE)).items() >= expected.items()


def test_the_summary_before_a_deal():
    summary = summarise(Match(("Ann", "Bo")))
    assert (summary["turn"], summary["moves"], any(summary["piles"].values())) == (None, [], False)


def test_a_shift_from_the_bottom_card_is_a_whole_pile():
    assert summarise(played("Ann: E:6H>W"))["moves"] == ["E>W"]


@pytest.mark.parametrize(("mark", "north", "held"), [("", "9S", 7), ("(lying)", "9S 8C", 6), ("(allowed)", "9S 8C", 6)])
def test_the_three_fates_of_a_foul(mark, north, held):
    match = played(f"Ann: 8C>N {mark}")
    assert (pile(match, "N"), match.round.hands[0], len(match.fouls), match.moves) == (north, held, 1, ())
    assert bool(match.lying) == (mark == "(lying)")


def test_a_lying_foul_wins_nothing_until_it_is_allowed():
    match = position("N=9S", hands="2 7", then="Ann: 8C>N (lying) 7H>N")
    assert match.round.winner is None
    assert match.settled(match.lying[0].position, Fate.ALLOWED).round.winner == 0


def test_taking_a_foul_back_takes_the_plays_on_it_back_and_accuses_nobody():
    match = played("Ann: 8C>N (lying) 7H>N 5C>E end\nBo: KS>NE")
    mended = match.settled(match.lying[0].position, Fate.TAKEN_BACK)
    assert summarise(mended)["moves"] == ["5C>E", "end", "KS>NE"]
    assert [str(entry.move) for entry in mended.fouls] == ["8C>N"]
    assert mended.round.hands == (7, 6)


def test_only_a_foul_can_be_settled():
    with pytest.raises(ImpossibleError):
        played("Ann: 8H>N").settled(1, Fate.ALLOWED)


def test_adopting_a_rule_excuses_the_foul_that_is_lying():
    match = played("Ann: S>NE (lying) 2C>S").adopting(HouseRule.KING_PILES_TO_CORNER)
    assert (summarise(match)["moves"], match.fouls) == (["S>NE", "2C>S"], ())
    assert HouseRule.KING_PILES_TO_CORNER in match.rules_now


def test_a_rewrite_is_a_replay_that_leaves_out_the_impossible():
    match = played("Ann: 8r>N 5C>E\nidentify: N=8H")
    assert pile(match, "N") == "9S 8H"
    rewritten = match.rewritten(match.events[:1] + match.events[2:])
    assert rewritten == played("Ann: 5C>E") == match.without(1)
    assert rewritten.round == played("Ann: 5C>E").round
    assert rewritten.steps[1] is match.steps[1]


def test_corrections():
    match = played("turn: Bo\nhands: Ann=3, Bo=9\nstock: 12\npile: N=9C 8r, E=")
    assert (match.round.turn, match.round.hands, match.round.stock) == (1, (3, 9), 12)
    assert (pile(match, "N"), pile(match, "E")) == ("9C 8r", "")


def test_a_win_can_be_taken_back_or_given_by_the_count():
    not_yet = played(WON + "hands: Ann=1")
    assert (not_yet.round.winner, not_yet.round.turn, not_yet.scores) == (None, 0, (0, 0))
    assert played("hands: Bo=0").round.winner == 1


def test_the_first_turn_moves_on_each_round_but_not_for_a_misdeal():
    assert played(DEAL).round.turn == 0
    assert played(f"Ann: end\n{DEAL}").round.turn == 1
    assert played(f"Ann: end\n{DEAL}Bo: end\n{DEAL}").round.turn == 0


def test_only_finished_rounds_are_scored():
    match = played(f"Ann: end\n{WON}{DEAL}winner: none")
    assert (match.round_scores, match.scores, match.round_number) == (((0, 3), (7, 7)), (7, 10), 3)


@pytest.mark.parametrize(("scoring", "points"), [("cards", 3), ("kings-ten", 12), ("pips", 18)])
def test_left_over_cards_are_scored(scoring, points):
    assert played(WON, f"scoring: {scoring}").undeclared == (() if scoring == "cards" else (1,))
    match = played(WON + "left: Bo=KS 4D AC", f"scoring: {scoring}")
    assert (match.scores, match.undeclared) == ((0, points), ())


@pytest.mark.parametrize(
    ("settings", "points", "over"),
    [
        ("", 24, False),
        ("", 25, True),
        ("scoring: pips", 99, False),
        ("scoring: pips", 100, True),
        ("target: 5", 5, True),
        ("rounds: 1", 1, True),
        ("rounds: 2", 30, False),
    ],
)
def test_when_a_match_ends(settings, points, over):
    assert played(f"{WON}points: Bo={points}", settings).winners == ((0,) if over else ())


def test_an_event_for_nobody_is_refused():
    with pytest.raises(ImpossibleError):
        played("").apply(Moved(2, parse_move("end")))


def test_a_match_can_be_hashed_and_sent_to_another_process():
    match = read_record(EXAMPLE)
    copy = pickle.loads(pickle.dumps(match))
    assert (hash(copy), copy.round, copy.fouls) == (hash(match), match.round, match.fouls)


def test_a_foul_that_was_taken_back_does_not_come_back_when_the_card_beneath_it_goes():
    match = read_record("players: Ann, Bo\ndeal: N=9S E=8H S=KD W=7C\nAnn: E>N 8D>E 5H>E")
    assert match.without(match.moves[-1].position).round.pile(Spot.E) == ()


def test_it_can_be_pickled_while_another_thread_reads_it():
    class Reader:
        def __reduce__(self):
            return len, (match.entries,)

    match = Match(("Ann", "Bo"))
    vars(match).update(reader=Reader(), after_it=None)
    assert pickle.loads(pickle.dumps(match)) == match
