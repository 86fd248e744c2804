"""The arena's built-in players. Each is given the public match and its own hand, and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

from engine.cards import KING, Card
from engine.hints.advice import best_line, owes_king, start_of, whole_turn
from engine.hints.lines import Line, way_out
from engine.match import Match
from engine.moves import Move, Play, Shift
from engine.round import Round

# Returns the next moves: a whole turn, or part of one, after which it is asked again.
Strategy: TypeAlias = Callable[[Match, tuple[Card, ...], Random], Sequence[Move]]

NOTICES_A_PILE = 0.3  # a beginner's chance of seeing that a pile can move
THINKS_AHEAD = 2 / 3  # the share of a fitful player's turns


def hint(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Follows the hints."""
    return whole_turn(best_line(match, start_of(match, hand))[0])


def greedy(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Kings to corners, then pile moves, then builds, then the highest card into a gap, until nothing is left."""
    line = _start(match, hand)
    while move := _greediest(line):
        line = line.then(move)
    return whole_turn(line)


def hoarder(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Holds everything until it can go out. Once the stock is empty, it plays as greedy does."""
    line = _start(match, hand)
    if out := way_out(line.table, hand):
        return out.moves
    if not line.table.stock:
        return greedy(match, hand, rng)
    while owes_king(line):
        line = line.then(_greediest(line) or line.legal_moves()[0])
    return whole_turn(line)


def beginner(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Plays every card that fits, wastes gaps on its lowest cards, and mostly overlooks piles that can move."""
    line = _start(match, hand)
    while line.hand:
        table = line.table
        plays = table.legal_plays(sorted(line.hand, key=lambda card: card.rank))
        fitting = [play for play in plays if play.to.is_corner or table.pile(play.to)]
        # With nothing to draw, overlooking the only move could end the round with no winner.
        noticed = [shift for shift in _whole_shifts(table) if rng.random() < NOTICES_A_PILE or not table.stock]
        in_order: list[Play | Shift] = [*fitting, *plays, *noticed]
        if not in_order:
            break
        line = line.then(in_order[0])
    return whole_turn(line)


def careful(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Never misses a way out. Until then it plays as greedy does, but keeps its Kings, which open piles for all."""
    line = _start(match, hand)
    if out := way_out(line.table, hand):
        return out.moves
    if not line.table.stock or owes_king(line):
        return greedy(match, hand, rng)
    while move := _greediest(Line(line.table, tuple(card for card in line.hand if card.rank != KING))):
        line = line.then(move)
    return whole_turn(line)


def fitful(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Follows the hints in two turns out of three, and plays the third as careful does."""
    return (hint if rng.random() < THINKS_AHEAD else careful)(match, hand, rng)


def random(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
    """Picks any legal move, ending the turn being one of them."""
    line = _start(match, hand)
    while line.hand and (move := rng.choice([*line.legal_moves(), *([] if owes_king(line) else [None])])):
        line = line.then(move)
    return whole_turn(line)


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (hint, fitful, careful, greedy, beginner, hoarder, random)
}
LAY_DRAWN_KINGS: tuple[Strategy, ...] = (greedy, beginner)  # under `drawn-king-at-once`; the others keep theirs


def _start(match: Match, hand: tuple[Card, ...]) -> Line:
    assert match.round is not None
    return Line(match.round, hand)


def _greediest(line: Line) -> Play | Shift | None:
    table = line.table
    plays = table.legal_plays(sorted(line.hand, key=lambda card: -card.rank))
    kings = [play for play in plays if play.card.rank == KING and play.to.is_corner]
    builds = [play for play in plays if table.pile(play.to)]
    in_order: list[Play | Shift] = [*kings, *_whole_shifts(table), *builds, *plays]
    return in_order[0] if in_order else None


def _whole_shifts(table: Round) -> list[Shift]:
    return [shift for shift in table.legal_shifts() if shift.from_card is None]  # a split could go back and forth
