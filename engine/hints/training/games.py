"""Thousands of whole rounds at once, on the fast rulebook."""

from __future__ import annotations

import numpy as np

from engine.hints.beliefs import Tells
from engine.hints.features import OPPONENTS, Outlook
from engine.hints.packed import (
    KINDS,
    KINGS,
    NEXT_RANK,
    ONES,
    PLACES,
    WORD,
    Action,
    Bools,
    Floats,
    Ints,
    Positions,
    bits,
    counts,
    total,
)
from engine.hints.styles import PLAYED_ALREADY, Style, Turns
from engine.moves import CORNERS
from engine.rules import HAND_SIZE, MAX_PLAYERS

_CODES = np.arange(len(Action) * WORD)
_GREEDY_ORDER = ((len(Action) - _CODES // WORD) * 32 + _CODES % 32).astype(np.uint8)  # by Action, then highest card
_CODES_BY_KIND = _CODES.reshape(len(Action), WORD)[:, PLACES].ravel()
_LAPSE = 0.15  # how often a casual player stops short, or picks any move


class Games:
    """`draw-first` is the standard game with one more card dealt to each, so it needs no rule of its own here."""

    def __init__(self, players: Ints, styles: Ints, house: Bools, habits: Floats, rng: np.random.Generator) -> None:
        """`house` has four rows: king-piles-to-corner, draw-first, draw-only-if-stuck and forced-kings."""
        count = len(players)
        self.players, self.styles, self.rng = players, styles, rng
        self.kings_move, draw_first, self.if_stuck, self.forced = house
        self.decks = rng.permuted(np.tile(1 << np.repeat(PLACES, 2), (count, 1)), axis=1)  # drawn from the end
        self.tops = self.decks[:, -4:].sum(axis=1)
        self.bottoms, self.laid = self.tops.copy(), self.tops.copy()
        self.stock = np.full(count, self.decks.shape[1] - 4)
        self.hands = np.zeros((count, MAX_PLAYERS), dtype=np.int64)
        for card in range(HAND_SIZE + 1):
            for seat in range(MAX_PLAYERS):
                games = np.flatnonzero((seat < players) & ((card < HAND_SIZE) | (draw_first & ~self.if_stuck)))
                self._draw(games, np.full(len(games), seat))
        self.turn = rng.integers(players)
        self.tells = Tells.blank(count, MAX_PLAYERS)
        self.habits, self.tally = habits, np.zeros_like(habits)  # of this batch's turns, by manner and Style
        self.rivals = np.zeros((count, MAX_PLAYERS), dtype=bool)  # earlier nets, which never show themselves
        self.passes = np.zeros(count, dtype=np.int64)
        self.winner = np.full(count, -1)

    def running(self) -> Ints:
        return np.flatnonzero((self.winner < 0) & (self.passes < 2 * self.players))

    def positions(self, games: Ints) -> Positions:
        hands = self.hands[games, self.turn[games]]
        return Positions(hands, self.tops[games], self.bottoms[games], self.kings_move[games])

    def outlook(self, games: Ints) -> Outlook:
        start, ahead, players = self.positions(games), np.arange(1, OPPONENTS + 1), self.players[games, None]
        others = games[:, None], (self.turn[games, None] + ahead) % players
        sizes = total(self.hands[others]) * (ahead < players)
        unseen = 2 * ONES - self.laid[games] - start.hand
        silence = np.where(self.rivals, PLAYED_ALREADY, self.tells.silence())[games, self.turn[games]]
        tells = self.tells.take(*others)
        return Outlook.of(
            start, unseen, self.stock[games], sizes, tells, silence, self.forced[games], self.if_stuck[games]
        )

    def simple_turns(self, games: Ints, styles: Ints) -> Positions:
        """How players of the simple styles end their turns."""
        now = self.positions(games)
        hoards = (styles == Style.MISER) | ((styles == Style.HOARDER) & (self.stock[games] > 0))
        rows = np.arange(len(games))
        while len(rows):
            some, style = now.take(rows), styles[rows]
            ways = _ways_to_move(some).cumsum(axis=1)
            stopping = np.select([style == Style.RANDOM, style == Style.CASUAL], [1 / (ways[:, -1] + 1), _LAPSE], 0.0)
            owes_king = self.forced[games[rows]] & (some.hand & 3 * KINGS != 0)
            stop, lapse, pick = self.rng.random((3, len(rows)))
            goes = (ways[:, -1] > 0) & (some.hand != 0) & (owes_king | ~(hoards[rows] | (stop < stopping)))
            moves = np.where(
                (style == Style.RANDOM) | ((style == Style.CASUAL) & (lapse < _LAPSE)),
                _CODES_BY_KIND[(ways > pick[:, None] * ways[:, -1:]).argmax(axis=1)],
                (bits(some.options()) * _GREEDY_ORDER).argmax(axis=1),
            )
            rows = rows[goes]
            now.hand[rows], now.tops[rows], now.bottoms[rows], _ = some.take(goes).after(moves[goes])
        return now

    def end_turns(self, games: Ints, endings: Positions) -> None:
        seats = self.turn[games]
        played = self.hands[games, seats] - endings.hand
        turns = Turns(self.positions(games), endings, played, total(endings.hand), self.stock[games])
        manners = self.tells.note_turn((games, seats), turns, self.habits)
        np.add.at(self.tally, (manners, self.styles[games, seats]), ~self.rivals[games, seats])
        passed = (played == 0) & (endings.bottoms == self.bottoms[games]) & (self.stock[games] == 0)
        self.passes[games] = (self.passes[games] + 1) * passed
        self.hands[games, seats], self.tops[games], self.bottoms[games] = endings[:3]
        self.laid[games] += played
        self.winner[games] = np.where(endings.hand == 0, seats, -1)
        draws = (self.stock[games] > 0) & (endings.hand != 0) & ~(self.if_stuck[games] & (played != 0))
        self._draw(games[draws], seats[draws])
        self.turn[games] = (seats + 1) % self.players[games]

    def _draw(self, games: Ints, seats: Ints) -> None:
        self.stock[games] -= 1
        self.hands[games, seats] += self.decks[games, self.stock[games]]


def _ways_to_move(now: Positions) -> Ints:
    """How many moves of the real rulebook each Action and kind stands for, since a random player picks among those."""
    held, on_piles = counts(now.hand), counts(now.tops >> NEXT_RANK & 3 * ONES)
    in_corners = counts(np.array(KINGS)) * (len(CORNERS) - total(now.tops) + total(now.bottoms))[:, None]
    ways = (
        held * in_corners,
        counts(now.movable()) * (on_piles + in_corners),
        held * on_piles,
        held * now.gaps()[:, None],
    )
    return np.stack(ways, axis=1).reshape(len(held), len(Action) * KINDS)
