"""The best whole turn for a known hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.cards import KING, Card
from engine.hints.hands import HandError, check_hand
from engine.hints.knowledge import outlook_of
from engine.hints.lines import IRREGULAR_LIMIT, Line, all_lines, way_out
from engine.hints.packed import Positions, is_regular
from engine.hints.reasons import move_reasons, nudge, turn_reason
from engine.hints.search import search
from engine.hints.value import shipped
from engine.match import Match
from engine.moves import EndTurn, Move
from engine.rules import HouseRule

SEARCH_WIDTH = 200


@dataclass(frozen=True, slots=True)
class Hint:
    """Given in three steps: the nudge; the first move and its reason; all the moves and the turn's reason."""

    moves: tuple[Move, ...]  # closes with the end of the turn, unless it empties the hand
    reasons: tuple[str, ...]  # one a move
    nudge: str
    nudge_reason: str
    reason: str
    chance: float  # of winning the round: 1 only for going out now


def advise(match: Match, hand: Iterable[Card]) -> Hint:
    """For the player whose turn it is. A match holds no hidden cards, so there is nothing here to peek at."""
    start = start_of(match, hand)
    line, chance = best_line(match, start)
    words, why = nudge(start, line)
    return Hint(whole_turn(line), move_reasons(start, line), words, why, turn_reason(start, line), chance)


def start_of(match: Match, hand: Iterable[Card]) -> Line:
    table = match.round
    if table is None:
        raise HandError("no cards have been dealt yet")
    if table.turn is None:
        won = "" if table.winner is None else f": {table.players[table.winner]} has won"
        raise HandError(f"the round is over{won}")
    if table.disputed or not table.hands[table.turn]:
        raise HandError("a foul is still on the table; take it back or allow it first")
    # Sorted, so that the order in which a hand was entered changes nothing.
    return Line(table, tuple(sorted(check_hand(table, table.turn, hand), key=lambda card: (-card.rank, str(card)))))


def whole_turn(line: Line) -> tuple[Move, ...]:
    return (*line.moves, EndTurn()) if line.hand else line.moves


def best_line(match: Match, start: Line) -> tuple[Line, float]:
    if out := way_out(start.table, start.hand):
        return out, 1.0
    if is_regular(start.table):
        outlook, net = outlook_of(match, start.hand), shipped().net
        endings = search(outlook, net, SEARCH_WIDTH)
        best = endings.best()
        line = start.following(endings.route(int(best[0])))
        chance = _uncertain(net.stated_chances(outlook, endings.rows[best], endings.positions.take(best))[0])
    else:
        lines = list(all_lines(start, IRREGULAR_LIMIT))
        lines = [line for line in lines if not owes_king(line)] or lines
        lines = [line for line in lines if line.table.played_card or start.table.stock] or lines
        line, chance = max(zip(lines, chances_after(match, start, lines), strict=True), key=lambda pair: pair[1])
    if not (line.table.moved or line.table.stock) and line.legal_moves():
        line = line.then(line.legal_moves()[0])  # a split pile changes nothing, but it is a play, so it is no pass
    return line, chance


def chances_after(match: Match, start: Line, lines: Sequence[Line]) -> list[float]:
    """The chance of winning if the turn ends after each of these lines."""
    net, outlook = shipped().net, outlook_of(match, start.hand)
    endings = Positions.of((line.table, line.hand) for line in lines)
    chances = net.stated_chances(outlook, np.zeros(len(lines), dtype=np.int64), endings)
    return [_uncertain(chance) if line.hand else 1.0 for line, chance in zip(lines, chances, strict=True)]


def owes_king(line: Line) -> bool:
    """Whether `forced-kings` forbids ending the turn here."""
    if HouseRule.FORCED_KINGS not in line.table.rules:
        return False
    return bool(line.table.legal_plays([card for card in line.hand if card.rank == KING]))


def _uncertain(chance: float) -> float:
    return min(max(float(chance), 0.01), 0.99)
