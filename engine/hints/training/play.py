"""The net plays against a mix of opponents, and each of its turns becomes an example."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from engine.hints.packed import Bools, Floats, Ints, Positions
from engine.hints.search import search
from engine.hints.training.games import Games, Style
from engine.hints.value import ValueNet
from engine.rules import MAX_PLAYERS

_TABLE_SIZES = {2: 0.38, 3: 0.14, 4: 0.40, 5: 0.08}
_ONE_STYLE = {
    Style.GREEDY: 0.58,
    Style.CASUAL: 0.05,
    Style.RANDOM: 0.04,
    Style.HOARDER: 0.04,
    Style.LATE_HOARDER: 0.03,
    Style.LEARNER: 0.04,
}  # at the other tables every seat has its own style
_MIXED = {
    Style.GREEDY: 0.3,
    Style.CASUAL: 0.15,
    Style.RANDOM: 0.2,
    Style.HOARDER: 0.1,
    Style.LATE_HOARDER: 0.1,
    Style.LEARNER: 0.15,
}
_HOUSE_RULE_SHARES = (0.15, 0.1, 0.08, 0.08)
_TRACE = 0.6  # the lambda of TD(lambda)


class Examples(NamedTuple):
    outlook_inputs: Floats
    beliefs: Floats
    endings: Positions
    draws: Bools
    targets: Floats


class _Turns(NamedTuple):
    who: tuple[Ints, Ints]
    examples: Examples  # with, for targets, the best chance that the search found
    explored: Bools


def mixed_games(count: int, rng: np.random.Generator) -> Games:
    """Rounds of every size and rule set, with the learner in seat 0."""
    players = rng.choice(list(_TABLE_SIZES), count, p=list(_TABLE_SIZES.values()))
    table = rng.choice([*_ONE_STYLE, -1], (count, 1), p=[*_ONE_STYLE.values(), 1 - sum(_ONE_STYLE.values())])
    styles = np.where(table < 0, rng.choice(list(_MIXED), (count, MAX_PLAYERS), p=list(_MIXED.values())), table)
    styles[:, 0] = Style.LEARNER
    return Games(players, styles, rng.random((4, count)) < np.array(_HOUSE_RULE_SHARES)[:, None], rng)


def play_out(games: Games, net: ValueNet, width: int, exploring: float = 0.0) -> Examples:
    """Play every round to its end. A share `exploring` of the learner's turns end in a way picked by chance."""
    history = []
    while len(running := games.running()):
        styles = games.styles[running, games.turn[running]]
        careless = (styles == Style.GREEDY) | (styles == Style.CASUAL) | (styles == Style.RANDOM)
        out = games.positions(running).can_go_out() & ~careless
        games.winner[running[out]] = games.turn[running[out]]
        simple, learning = ~out & (styles != Style.LEARNER), ~out & (styles == Style.LEARNER)
        if simple.any():
            games.end_turns(running[simple], games.simple_turns(running[simple], styles[simple]))
        if learning.any():
            history.append(_learners_turns(games, running[learning], net, width, exploring))
    return _examples(games, history)


def _learners_turns(games: Games, learners: Ints, net: ValueNet, width: int, exploring: float) -> _Turns:
    outlook, seats = games.outlook(learners), games.turn[learners]
    found = search(outlook, net, width)
    best = chosen = found.best()
    if exploring:
        # Mostly near misses, but sometimes a blunder: a review has to judge those too.
        spread = games.rng.choice([0.1, 1.0], len(learners)) * (games.rng.random(len(learners)) < exploring)
        noise = spread[found.rows] * games.rng.random(len(found.rows))
        chosen = found.best((found.chances + noise).astype(np.float32))
    endings = found.positions.take(chosen)
    draws = outlook.draws(np.arange(len(learners)), endings)
    games.end_turns(learners, endings)
    examples = Examples(outlook.inputs, outlook.beliefs, endings, draws, found.chances[best])
    return _Turns((learners, seats), examples, chosen != best)


def _examples(games: Games, history: list[_Turns]) -> Examples:
    returns = (games.winner[:, None] == np.arange(MAX_PLAYERS)).astype(np.float32)
    parts = []
    for who, examples, explored in reversed(history):
        targets, best = returns[who], examples.targets
        parts.append(examples._replace(targets=targets))
        returns[who] = np.where(explored, best, (1 - _TRACE) * best + _TRACE * targets)
    return joined(parts)


def joined(parts: list[Examples]) -> Examples:
    inputs, beliefs, endings, draws, targets = zip(*parts, strict=True)
    return Examples(
        np.concatenate(inputs),
        np.concatenate(beliefs),
        Positions.joined(endings),
        np.concatenate(draws),
        np.concatenate(targets),
    )
