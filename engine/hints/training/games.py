"""Thousands of whole rounds at once, on the fast rulebook."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from engine.hints.beliefs import Tells
from engine.hints.features import OPPONENTS, Outlook
from engine.hints.packed import KINGS, ONES, PLACES, WORD, Action, Bools, Ints, Positions, bits, total
from engine.rules import HAND_SIZE, MAX_PLAYERS

_CODES = np.arange(len(Action) * WORD)
_GREEDY_ORDER = ((len(Action) - _CODES // WORD) * 32 + _CODES % 32).astype(np.uint8)  # by Action, then highest card
_LAPSE = 0.15  # how often a casual player stops short, or picks any move


class Style(IntEnum):
    LEARNER = 0
    GREEDY = 1
    CASUAL = 2
    RANDOM = 3
    HOARDER = 4
    LATE_HOARDER = 5  # turns greedy once the stock is empty


class Games:
    """`draw-first` is the standard game with one more card dealt to each, so it needs no rule of its own here."""

    def __init__(self, players: Ints, styles: Ints, house: Bools, rng: np.random.Generator) -> None:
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
        tells = self.tells.take(*others)
        return Outlook.of(start, unseen, self.stock[games], sizes, tells, self.forced[games], self.if_stuck[games])

    def simple_turns(self, games: Ints, styles: Ints) -> Positions:
        """How players of the simple styles end their turns."""
        now = self.positions(games)
        hoards = (styles == Style.HOARDER) | ((styles == Style.LATE_HOARDER) & (self.stock[games] > 0))
        rows = np.arange(len(games))
        while len(rows):
            some, style = now.take(rows), styles[rows]
            options = some.options()
            choices = total(options).sum(axis=1)
            stopping = np.select([style == Style.RANDOM, style == Style.CASUAL], [1 / (choices + 1), _LAPSE], 0.0)
            owes_king = self.forced[games[rows]] & (some.hand & 3 * KINGS != 0)
            stops = hoards[rows] | (self.rng.random(len(rows)) < stopping)
            goes = (choices > 0) & (some.hand != 0) & (owes_king | ~stops)
            rows, style, legal = rows[goes], style[goes], bits(options[goes])
            merit = legal * _GREEDY_ORDER
            any_move = (style == Style.RANDOM) | ((style == Style.CASUAL) & (self.rng.random(len(rows)) < _LAPSE))
            merit[any_move] = legal[any_move] * self.rng.integers(1, 256, legal[any_move].shape, dtype=np.uint8)
            now.hand[rows], now.tops[rows], now.bottoms[rows], _ = now.take(rows).after(merit.argmax(axis=1))
        return now

    def end_turns(self, games: Ints, endings: Positions) -> None:
        seats = self.turn[games]
        played = self.hands[games, seats] - endings.hand
        self.tells.note_turn((games, seats), self.bottoms[games], endings, played, total(endings.hand))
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
