"""The fast rulebook against the real one."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.cards import DECK, KING
from engine.fouls import Reason
from engine.hints.knowledge import outlook_of
from engine.hints.lines import Line, all_lines, way_out
from engine.hints.packed import Positions, bits, counts, is_regular
from engine.hints.search import search
from engine.hints.styles import Style
from engine.hints.value import shipped
from engine.moves import Play
from engine.round import Round
from engine.rules import HouseRule, Rules
from tests.engine.rounds import holding, position, positions_to_play

EXHAUSTIVE = 400
KINDS = list(dict.fromkeys(card.kind for card in DECK))
LANDING = Round._landing
LEFT_BEHIND = "engine/hints/packed.py does not follow this rule: see docs/dev/house-rules.md"


def small_positions(seeds, rules):
    """Those that the rulebook can search to the end."""
    for match, hand in positions_to_play(seeds, every=7, rules=Rules.parse(rules), eagerness=0.6):
        if len(hand) <= (5 if "split" in rules else 8):
            lines = list(all_lines(Line(match.round, hand), EXHAUSTIVE))
            if len(lines) < EXHAUSTIVE or not lines[-1].hand:
                yield match, hand, lines


def packed(lines):
    return list(zip(*Positions.of((line.table, line.hand) for line in lines)[:3], strict=True))


def wastes_a_gap(start, line):
    for move in line.moves:
        if isinstance(move, Play) and not start.table.pile(move.to) and not move.to.is_corner:
            tops = [pile[-1] for pile in start.table.piles if pile]
            if any(move.card.fits_on(top) for top in tops):
                return True
        start = start.then(move)
    return False


def check_single_moves(rules):
    """Every kind of card, from the hand and as a pile, to every kind of top card, a gap and a corner."""
    empty = position("N=2C", rules=rules).round
    for top, card, in_hand in product(KINDS, KINDS, (True, False)):
        piles = ((top,), (), (), () if in_hand else (card,), (), (), (), ())
        line = Line(replace(empty, piles=piles), (card,) * in_hand)
        if is_regular(line.table):
            codes = np.flatnonzero(bits(Positions.of([line[:2]]).options()))
            fast = [line.following([code]) for code in codes]
            real = [longer for longer in map(line.then, line.legal_moves()) if not wastes_a_gap(line, longer)]
            assert all(longer.moves for longer in fast), LEFT_BEHIND
            assert set(packed([line, *fast])) == set(packed([line, *real])), LEFT_BEHIND


def check_whole_turns(rules):
    ways_out = compared = 0
    for match, hand, lines in small_positions(range(8), rules):
        out, table = way_out(match.round, hand), match.round
        for move in out.moves if out else ():
            table = table.play(move)
        assert table.over == (not lines[-1].hand), LEFT_BEHIND
        ways_out += table.over
        if not is_regular(match.round):
            continue
        assert Positions.of([(match.round, hand)]).can_go_out()[0] == table.over, LEFT_BEHIND
        if not table.over:
            start, endings = Line(match.round, hand), search(outlook_of(match, hand), shipped().net, EXHAUSTIVE)
            found = list(zip(*endings.positions[:3], strict=True))
            assert packed(start.following(endings.route(node)) for node in range(len(found))) == found, LEFT_BEHIND
            needed = set(packed(line for line in lines if not wastes_a_gap(start, line)))
            assert needed <= set(found) <= set(packed(lines)), LEFT_BEHIND
            compared += len(found)
    return ways_out, compared


@pytest.mark.parametrize("rules", ["standard", *HouseRule])
def test_the_fast_rulebook_agrees_with_the_real_one_under_every_house_rule(rules):
    check_single_moves(rules)
    ways_out, compared = check_whole_turns(rules)
    assert ways_out > 3
    assert compared > 100 or not is_regular(position("N=2C", rules=rules).round)


def king_on_ace(table, card, to, source):
    wraps = card.rank == KING and table.pile(to) and table.top(to).rank == 1
    return None if wraps else LANDING(table, card, to, source)


def one_card_a_turn(table, card, to, source):
    return Reason.OUT_OF_TURN if table.played_card and source is None else LANDING(table, card, to, source)


@pytest.mark.parametrize(("rule", "check"), [(king_on_ace, check_single_moves), (one_card_a_turn, check_whole_turns)])
def test_a_rule_that_only_the_real_rulebook_knows_is_caught(rule, check, monkeypatch):
    monkeypatch.setattr(Round, "_landing", rule)
    with pytest.raises(AssertionError, match="docs/dev/house-rules"):
        check("standard")


def test_the_width_bounds_the_work():
    match, hand = holding("KS KH QD QS JC JH 9S 9H 7C 7D 5C 5D 3C 3D AC AD", "N=2C")
    narrow, wide = (len(search(outlook_of(match, hand), shipped().net, width).rows) for width in (3, 30))
    assert narrow < 3 * len(hand) ** 2 < wide


@pytest.mark.parametrize(("piles", "regular"), [("N=9S 8r NE=KS", True), ("N=9S 8C", False), ("NE=QS", False)])
def test_tables_that_the_fast_rulebook_does_not_cover(piles, regular):
    assert is_regular(position(piles).round) == regular


@pytest.mark.parametrize(("style", "share"), [(Style.GREEDY, 0), (Style.HOARDER, 1)])
def test_a_pass_suggests_that_a_player_holds_nothing_that_fits_unless_they_hoard(monkeypatch, style, share):
    monkeypatch.setattr("engine.hints.styles.PRIOR", np.eye(len(Style))[style] + 1e-9)
    match, hand = holding("2C 2D", "N=9S E=4H S=KD W=QH", then="Ann: end\nBo: end\nhands: Ann=2")
    outlook = outlook_of(match, hand)
    held = outlook.beliefs[0, :, :, 0].ravel()
    fitting = counts(outlook.start.wanted())[0] > 0
    assert held.sum() == pytest.approx(8, abs=0.1)
    assert held[fitting].max() / np.median(held[~fitting]) == pytest.approx(share, abs=0.25)
