"""The net plays against a league, and each of its turns becomes an example."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.hints.packed import Bools, Floats, Ints, Positions
from engine.hints.search import search
from engine.hints.styles import ALL_ALIKE, PRIOR, Style
from engine.hints.training.games import Games
from engine.hints.value import ValueNet
from engine.rules import MAX_PLAYERS

_TABLE_SIZES = {2: 0.22, 3: 0.27, 4: 0.33, 5: 0.18}
# Extra practice, by players and style. There the net is told the style, so that these do not bend its prior.
# The shrewd opponents in these are the league's.
_DRILLS = {
    (4, Style.GREEDY): 0.27,
    (2, Style.GREEDY): 0.05,
    (2, Style.SHREWD): 0.07,
    (3, Style.SHREWD): 0.02,
    (4, Style.SHREWD): 0.02,
    (2, Style.MISER): 0.003,
}
_TOLD = 100.0  # as a log-likelihood
_HOUSE_RULE_SHARES = (0.12, 0.1, 0.07, 0.07)
_WITH_EXPLORING = 0.5  # a share of the rounds
_TRACE = 0.8  # the lambda of TD(lambda)


class Examples(NamedTuple):
    outlook_inputs: Floats
    beliefs: Floats
    guesses: Ints
    endings: Positions
    draws: Bools
    targets: Floats

    def take(self, rows: Ints) -> Examples:
        return Examples._make(column.take(rows) if isinstance(column, Positions) else column[rows] for column in self)


class _Turns(NamedTuple):
    who: tuple[Ints, Ints]
    examples: Examples  # with, for targets, the chance of the turn that a hint would give
    explored: Bools


def mixed_games(count: int, habits: Floats, rng: np.random.Generator) -> Games:
    """Rounds of every size and rule set, with the learner in seat 0."""
    players = rng.choice(list(_TABLE_SIZES), count, p=list(_TABLE_SIZES.values()))
    styles = rng.choice(len(Style), (count, MAX_PLAYERS), p=PRIOR)
    styles = np.where(rng.random((count, 1)) < ALL_ALIKE, styles[:, :1], styles)
    drills = rng.choice(len(_DRILLS) + 1, count, p=[*_DRILLS.values(), 1 - sum(_DRILLS.values())])
    for number, (size, style) in enumerate(_DRILLS):
        players[drills == number], styles[drills == number] = size, style
    styles[:, 0] = Style.SHREWD
    games = Games(players, styles, rng.random((4, count)) < np.array(_HOUSE_RULE_SHARES)[:, None], habits, rng)
    drilled = (drills < len(_DRILLS))[:, None]
    games.tells.evidence[:] = _TOLD * np.eye(len(Style))[styles] * drilled[:, :, None]
    games.rivals[:, 1:] = drilled & (styles[:, 1:] == Style.SHREWD)
    return games


def play_out(games: Games, net: ValueNet, rival: ValueNet, width: int, exploring: float = 0.0) -> Examples:
    """Play every round to its end. In some, a share `exploring` of seat 0's turns end in a way picked by chance."""
    explores, history = games.rng.random(len(games.players)) < _WITH_EXPLORING, []
    while len(running := games.running()):
        seats = games.turn[running]
        styles = games.styles[running, seats]
        careless = np.isin(styles, (Style.GREEDY, Style.CASUAL, Style.RANDOM))
        out = games.positions(running).can_go_out() & ~careless
        games.winner[running[out]] = seats[out]
        simple, shrewd = ~out & (styles != Style.SHREWD), ~out & (styles == Style.SHREWD)
        rivals = shrewd & games.rivals[running, seats]
        if simple.any():
            games.end_turns(running[simple], games.simple_turns(running[simple], styles[simple]))
        if rivals.any():
            _searched_turns(games, running[rivals], rival, width, np.zeros(rivals.sum()))
        if (own := shrewd & ~rivals).any():
            history.append(
                _searched_turns(games, running[own], net, width, (exploring * explores[running] * (seats == 0))[own])
            )
    return _examples(games, history, explores)


def _searched_turns(games: Games, turns: Ints, net: ValueNet, width: int, exploring: NDArray[np.float64]) -> _Turns:
    outlook, seats = games.outlook(turns), games.turn[turns]
    found = search(outlook, net, width)
    # Mostly near misses, but sometimes a blunder: a review has to judge those too.
    spread = games.rng.choice([0.1, 1.0], len(turns)) * (games.rng.random(len(turns)) < exploring)
    noise = spread[found.rows] * games.rng.random(len(found.rows))
    best, chosen = found.best(), found.best((found.chances + noise).astype(np.float32))
    endings = found.positions.take(chosen)
    draws = outlook.draws(np.arange(len(turns)), endings)
    games.end_turns(turns, endings)
    stated = net.stated_chances(outlook, found.rows[best], found.positions.take(best))
    examples = Examples(outlook.inputs, outlook.beliefs, outlook.guesses, endings, draws, stated)
    return _Turns((turns, seats), examples, chosen != best)


def _examples(games: Games, history: list[_Turns], explores: Bools) -> Examples:
    returns = (games.winner[:, None] == np.arange(MAX_PLAYERS)).astype(np.float32)
    parts = []
    for (rounds, seats), examples, explored in reversed(history):
        targets, best = returns[rounds, seats], examples.targets
        # Whoever plays against an explorer wins too often to learn true chances from it.
        parts.append(examples._replace(targets=targets).take(np.flatnonzero((seats == 0) | ~explores[rounds])))
        returns[rounds, seats] = np.where(explored, best, (1 - _TRACE) * best + _TRACE * targets)
    return joined(parts)


def joined(parts: list[Examples]) -> Examples:
    columns = zip(*parts, strict=True)
    return Examples._make(
        (Positions.joined if isinstance(part[0], Positions) else np.concatenate)(part) for part in columns
    )
