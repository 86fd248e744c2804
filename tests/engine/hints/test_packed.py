"""The fast rulebook against the real one."""

import numpy as np
import pytest

from engine.hints.knowledge import outlook_of
from engine.hints.lines import Line, all_lines, way_out
from engine.hints.packed import Positions, counts, is_regular
from engine.hints.search import search
from engine.hints.value import shipped_net
from engine.moves import Play
from engine.rules import Rules
from tests.engine.rounds import holding, position, positions_to_play

EXHAUSTIVE = 400


def small_positions(seeds, rules):
    """Those that the rulebook can search to the end."""
    for match, hand in positions_to_play(seeds, every=7, rules=Rules.parse(rules), eagerness=0.6):
        if len(hand) <= (5 if "split" in rules else 8):
            lines = list(all_lines(Line(match.round, hand), EXHAUSTIVE))
            if len(lines) < EXHAUSTIVE or not lines[-1].hand:
                yield match, hand, lines


def packed(lines):
    return list(zip(*Positions.of((line.table, line.hand) for line in lines)[:3], strict=True))


@pytest.mark.parametrize("rules", ["standard", "king-piles-to-corner", "split-piles"])
def test_a_way_out_is_found_exactly_when_there_is_one(rules):
    answers = []
    for match, hand, lines in small_positions(range(14), rules):
        answers.append(not lines[-1].hand)
        assert Positions.of([(match.round, hand)]).can_go_out()[0] == answers[-1]
        out, table = way_out(match.round, hand), match.round
        for move in out.moves if out else ():
            table = table.play(move)
        assert table.over == answers[-1]
    assert 5 < sum(answers) < len(answers) - 5


def wastes_a_gap(start, line):
    for move in line.moves:
        if isinstance(move, Play) and not start.table.pile(move.to) and not move.to.is_corner:
            tops = [pile[-1] for pile in start.table.piles if pile]
            if any(move.card.fits_on(top) for top in tops):
                return True
        start = start.then(move)
    return False


@pytest.mark.parametrize("rules", ["standard", "king-piles-to-corner"])
def test_the_search_ends_turns_in_just_the_ways_that_the_rulebook_does(rules):
    compared = 0
    for match, hand, lines in small_positions(range(20, 26), rules):
        if lines[-1].hand:
            start, endings = Line(match.round, hand), search(outlook_of(match, hand), shipped_net(), EXHAUSTIVE)
            found = list(zip(*endings.positions[:3], strict=True))
            assert packed(start.following(endings.route(node)) for node in range(len(found))) == found
            assert (
                set(packed(line for line in lines if not wastes_a_gap(start, line))) <= set(found) <= set(packed(lines))
            )
            compared += len(found)
    assert compared > 200


def test_the_width_bounds_the_work():
    match, hand = holding("KS KH QD QS JC JH 9S 9H 7C 7D 5C 5D 3C 3D AC AD", "N=2C")
    narrow, wide = (len(search(outlook_of(match, hand), shipped_net(), width).rows) for width in (3, 30))
    assert narrow < 3 * len(hand) ** 2 < wide


@pytest.mark.parametrize(("piles", "regular"), [("N=9S 8r NE=KS", True), ("N=9S 8C", False), ("NE=QS", False)])
def test_tables_that_the_fast_rulebook_does_not_cover(piles, regular):
    assert is_regular(position(piles).round) == regular


def test_a_pass_suggests_that_a_player_holds_nothing_that_fits():
    match, hand = holding("2C 2D", "N=9S E=4H S=KD W=QH", then="Ann: end\nBo: end\nhands: Ann=2")
    outlook = outlook_of(match, hand)
    held = outlook.beliefs[0, :, :, 0].ravel()
    fitting = counts(outlook.start.wanted())[0] > 0
    assert held.sum() == pytest.approx(8, abs=0.1)
    assert held[fitting].max() < np.median(held[~fitting]) / 3
