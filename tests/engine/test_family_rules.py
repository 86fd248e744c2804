"""kings-replaced, drawn-king-at-once and chips."""

from random import Random

import pytest

from engine.cards import DECK, KING, Card, parse_cards
from engine.dealing import turned_up
from engine.events import Moved
from engine.game.commands import CorrectCard, MakeMove
from engine.game.mending import mended
from engine.moves import CORNERS, SIDES, EndTurn, Spot, parse_move
from engine.record import RecordError, read_record, write_record
from engine.rules import PRESETS, STANDARD, HouseRule, Rules
from engine.summary import summarise
from tests.engine.rounds import random_round

DEAL = "deal: N=QS E=6H S=2D W=9C"
REPLACED = Rules.of(HouseRule.KINGS_REPLACED)


def match_of(text, rules="standard", players="Ann, Bo, Cy"):
    return read_record(f"players: {players}\nrules: {rules}\n{text}")


def test_a_replaced_king_comes_out_of_the_stock_and_reads_back():
    match = match_of(f"{DEAL} SE=KD\nAnn: N>SE", "kings-replaced")
    summary = summarise(match)
    assert (summary["piles"]["SE"], summary["stock"], summary["illegal"]) == (["KD", "QS"], 52 - 21 - 5, [])
    assert f"{DEAL} SE=KD\n" in write_record(match)


@pytest.mark.parametrize(
    ("corner", "rules", "message"),
    [
        ("SE=KD", "standard", "line 3: .* corner 'SE'; .* kings-replaced"),
        ("SE=QD", "kings-replaced", "line 3: .*Queen of diamonds .* expected a King"),
        ("SE=KD NW=KD", "kings-replaced", "line 3: .* once too often"),
    ],
)
def test_only_that_rule_and_only_kings_put_cards_in_the_corners(corner, rules, message):
    with pytest.raises(RecordError, match=message):
        match_of(f"{DEAL} {corner}", rules)


def test_a_king_that_replaces_a_king_is_replaced_too():
    stock = list(reversed(parse_cards("KS 6H KD 9C KH 2D QS 3C")))
    deal = turned_up(stock, REPLACED)
    assert " ".join(f"{spot}={card}" for spot, card in deal.by_spot.items()) == "N=2D E=6H S=QS W=9C NE=KS SE=KH SW=KD"
    assert stock == [Card.parse("3C")]
    assert turned_up(list(parse_cards("KS 6H KD 9C")), STANDARD).corners == ()


def test_a_dealt_king_can_be_corrected():
    match = match_of(f"{DEAL} SE=KD\nAnn: N>SE", "kings-replaced")
    assert f"{DEAL} SE=KH\n" in write_record(mended(match, CorrectCard(Spot.SE, 0, Card.parse("KH"))))


def test_the_drawer_lays_a_king_and_the_turn_stays():
    match = match_of(f"{DEAL}\nAnn: end KS>NE\nBo: QH>NE", "drawn-king-at-once")
    summary = summarise(match)
    assert (summary["turn"], summary["hands"]) == ("Bo", {"Ann": 7, "Bo": 6, "Cy": 7})
    assert (summary["moves"], summary["illegal"]) == (["end", "KS>NE", "QH>NE"], [])
    assert "Ann: end KS>NE\n" in write_record(match)


@pytest.mark.parametrize(
    ("moves", "more_rules"),
    [
        ("Ann: end KS>NE KH>NW", ""),
        ("Ann: end\nBo: 5C>E\nAnn: KS>NE", ""),
        ("Ann: end\nBo: end\nAnn: KS>NE", ""),
        ("Ann: end\nCy: KS>NE", ""),
        ("Ann: end 5C>E", ""),
        ("Ann: KH>NE end KS>NE", ""),
        ("pile: W=\nAnn: end KS>W", ""),
        ("stock: 0\nAnn: end KS>NE", ""),
        ("Ann: end KS>NE", "draw-first"),
        ("Ann: 5C>E end KS>NE", "draw-only-if-stuck"),
    ],
)
def test_it_is_one_king_in_an_empty_corner_straight_after_a_draw(moves, more_rules):
    fouls = match_of(f"{DEAL}\n{moves}", f"drawn-king-at-once, {more_rules}").fouls
    assert [(entry.foul.reason, entry.foul.allowed_by) for entry in fouls] == [("out-of-turn", None)]


def test_a_foul_that_was_taken_back_leaves_the_king_its_moment():
    match = match_of(f"{DEAL}\nAnn: end\nBo: 2C>N\nAnn: KS>NE", "drawn-king-at-once")
    assert [str(entry.move) for entry in match.moves] == ["end", "KS>NE"]


def test_taking_the_rule_up_clears_the_king_that_lies_there():
    match = match_of(f"{DEAL}\nAnn: end KS>NE (lying)\nBo: QH>NE")
    assert match.lying[0].foul.allowed_by is HouseRule.DRAWN_KING_AT_ONCE
    adopted = match.adopting(HouseRule.DRAWN_KING_AT_ONCE)
    assert (adopted.fouls, adopted.round.piles, adopted.round.turn) == ((), match.round.piles, 1)


def test_a_missed_king_goes_in_after_the_draw():
    match = match_of(f"{DEAL}\nAnn: end\nBo: 5C>E", "drawn-king-at-once")
    assert "Ann: end KS>NE\nBo: 5C>E" in write_record(mended(match, MakeMove(parse_move("KS>NE"), 0)))


CHIPS = "scoring: chips\n"
WON_BY_BO = "position: N=9S hands=3 1 4 turn=Ann\nAnn: end\nBo: 8H>N\n"  # 3 to play, 1 idle turn, 4 + 4 cards left


def test_the_winner_scores_the_pot():
    assert match_of(f"{CHIPS}{DEAL}\nAnn: end\nBo: 5C>E end\nCy: 2C>N end").pot == 3 + 2
    match = match_of(CHIPS + WON_BY_BO)
    assert (match.round_scores, match.undeclared, match.target_points) == (((0, 12, 0),), (), 100)
    assert match_of(WON_BY_BO).pot is None


def test_a_pile_move_is_a_play():
    assert match_of(f"{CHIPS}deal: N=7S E=6H S=2D W=9C\nAnn: E>N end").pot == 3


def test_a_pot_that_nobody_wins_is_carried_and_one_that_is_given_up_is_not():
    drawn, given_up = f"{DEAL}\nAnn: end\nwinner: none\n", f"{DEAL}\nBo: end\n"
    match = match_of(CHIPS + drawn + given_up + WON_BY_BO + WON_BY_BO)
    assert match.round_scores == ((0, 0, 0), (0, 3 + 1 + 22 + 12, 0), (0, 12, 0))


def test_the_highest_total_wins():
    summary = summarise(match_of(f"{CHIPS}target: 20\n{WON_BY_BO}{WON_BY_BO}"))
    assert (summary["scores"]["Bo"], summary["match_winners"]) == (24, ["Bo"])


def test_the_standard_rules_are_the_first_preset():
    assert next(iter(PRESETS.values())).rules == STANDARD


@pytest.mark.parametrize("others", ["", "draw-only-if-stuck", "draw-first", "split-piles, king-piles-to-corner"])
def test_they_hold_in_random_rounds(others):
    rules, replaced, laid = Rules.parse(f"kings-replaced, drawn-king-at-once, {others}"), 0, 0
    for seed in range(25):
        for match, hands, stock in random_round(seed, rules, eagerness=Random(seed).uniform(0.4, 0.9)):
            table = match.round
            assert sorted(map(str, [*table.table_cards(), *sum(hands, ()), *stock])) == sorted(map(str, DECK))
            assert (tuple(map(len, hands)), len(stock)) == (table.hands, table.stock)
        dealt = match.steps[1].round
        assert KING not in [dealt.top(side).rank for side in SIDES]
        assert not match.fouls
        replaced += any(map(dealt.pile, CORNERS))
        idle, played = 0, False
        for event, before in zip(match.events, match.steps, strict=False):
            if isinstance(event, Moved) and event.player != before.round.turn:
                laid += 1
            elif isinstance(event, Moved):
                idle, played = idle + (event.move == EndTurn() and not played), event.move != EndTurn()
        for_chips = read_record(CHIPS + write_record(match))
        assert for_chips.events == match.events
        assert sum(for_chips.scores) == for_chips.scores[table.winner] == len(hands) + idle + sum(table.hands)
    assert replaced > 3
    assert (laid > 3) != rules.draws_first
