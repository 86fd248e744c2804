"""Lines of play on the real table: from the fast search's codes, or found with the rulebook itself."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.cards import Card
from engine.hints.packed import WORD, Action, Positions, bits, is_regular, place_of
from engine.moves import SIDES, Play, Shift
from engine.round import Round

IRREGULAR_LIMIT = 1200  # positions looked at, on a table that the fast rulebook does not cover
_CARDS_BEFORE_PILES = np.array([0, 3, 1, 2])  # by Action: a way out moves no pile that it need not


class Line(NamedTuple):
    """Some plays, and the table and hand after them."""

    table: Round
    hand: tuple[Card, ...]
    moves: tuple[Play | Shift, ...] = ()

    def then(self, move: Play | Shift) -> Line:
        hand = list(self.hand)
        if isinstance(move, Play):
            hand.remove(move.card)
        return Line(self.table.force(move), tuple(hand), (*self.moves, move))

    def legal_moves(self) -> tuple[Play | Shift, ...]:
        return (*self.table.legal_shifts(), *self.table.legal_plays(self.hand))

    def following(self, codes: Iterable[int]) -> Line:
        """The line with these fast moves added, as far as the rulebook agrees to them."""
        line = self
        for code in codes:
            move = next((move for move in line.legal_moves() if _code(line.table, move) == code), None)
            if move is None:
                break
            line = line.then(move)
        return line


def way_out(table: Round, hand: Sequence[Card]) -> Line | None:
    """Plays that empty the hand in this turn, if there are any."""
    start, now, codes = Line(table, tuple(hand)), Positions.of([(table, hand)]), []
    while now.hand[0] and now.can_go_out()[0]:
        moves = np.flatnonzero(bits(now.options()))
        moves = moves[np.argsort(_CARDS_BEFORE_PILES[moves // WORD], kind="stable")]
        children = now.take(np.zeros_like(moves)).after(moves)
        still_out = np.flatnonzero(children.can_go_out())[:1]
        if not len(still_out):
            break
        codes.append(int(moves[still_out[0]]))
        now = children.take(still_out)
    lines = [start.following(codes)]
    if lines[0].hand and not is_regular(table):
        lines = list(all_lines(start, IRREGULAR_LIMIT))
    return next((line for line in lines if not line.hand), None)


def all_lines(start: Line, limit: int) -> Iterator[Line]:
    """Up to `limit` lines that end differently, those with the fewest cards left first. Slow, but always right."""
    seen, queue = {_outcome(start)}, [(len(start.hand), 0, start)]
    while queue:
        line = heapq.heappop(queue)[2]
        yield line
        if not line.hand:
            return
        for move in _distinct_moves(line) if len(seen) < limit else ():
            longer = line.then(move)
            if (outcome := _outcome(longer)) not in seen:
                seen.add(outcome)
                heapq.heappush(queue, (len(longer.hand), len(seen), longer))


def _distinct_moves(line: Line) -> Iterable[Play | Shift]:
    """One empty side spot, or corner, is as good as another."""
    moves: dict[Hashable, Play | Shift] = {}
    for move in line.legal_moves():
        what = move.card.kind if isinstance(move, Play) else (move.source, move.from_card)
        moves.setdefault((what, move.to if line.table.pile(move.to) else move.to.is_corner), move)
    return moves.values()


def _outcome(line: Line) -> Hashable:
    piles = [tuple(map(place_of, pile)) for pile in line.table.piles]
    return (*sorted(piles[: len(SIDES)]), *sorted(piles[len(SIDES) :]))


def _code(table: Round, move: Play | Shift) -> int | None:
    if isinstance(move, Shift):
        return None if move.from_card else Action.SHIFT * WORD + place_of(table.pile(move.source)[0])
    action = Action.BUILD if table.pile(move.to) else Action.CORNER if move.to.is_corner else Action.GAP
    return action * WORD + place_of(move.card)
