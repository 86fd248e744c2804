"""Fitting the net to its own games, batch after batch."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from engine.hints.features import ENDING_WIDTH, OUTLOOK_WIDTH, ending_inputs
from engine.hints.packed import Floats
from engine.hints.styles import CIRCUMSTANCES, CONDUCT, Style, habits_from
from engine.hints.training.play import Examples, joined, mixed_games, play_out
from engine.hints.value import Model, ValueNet

GAMES_A_BATCH = 2000
_WIDTHS = 128, 64, 64
_SEARCH_WIDTH = 6
_EXPLORING = 0.15
_REMEMBERED_BATCHES = 16
_PASSES = 4  # how often an example is learned from, on average
_STEP_SIZE = 512
_DECAY = 0.03
_JOINS_THE_LEAGUE = 25  # batches between the copies of the net that it later meets as rivals
_FORGETTING = 0.02  # of the tally of turns, a batch: the net's own habits change as it learns


def untrained(rng: np.random.Generator) -> Model:
    def weights(inputs: int, *outputs: int, gain: float = 1.0) -> Floats:
        return rng.normal(0, gain * (2 / inputs) ** 0.5, (inputs, *outputs)).astype(np.float32)

    first, second, third = _WIDTHS
    bias1, bias2, bias3, bias4 = (np.zeros(width, dtype=np.float32) for width in (*_WIDTHS, 1))
    outlook, ending = weights(OUTLOOK_WIDTH, first, gain=0.3), weights(ENDING_WIDTH, first, gain=0.3)
    chain, joint, out = weights(first, second), weights(second, third), weights(third, gain=0.1)
    habits = habits_from(np.zeros((np.prod([*CIRCUMSTANCES, *CONDUCT]), len(Style)), dtype=np.float32))
    return Model(ValueNet(outlook, ending, bias1, chain, bias2, joint, bias3, out, bias4), habits)


def gradients(net: ValueNet, examples: Examples) -> ValueNet:
    """Of the mean cross-entropy."""
    outlook = examples.outlook_inputs
    inputs = ending_inputs(examples.endings, examples.beliefs, examples.guesses, examples.draws)
    first, second, both, third, chances = net.layers(net.primed(outlook), inputs)
    error4 = (chances - examples.targets) / len(chances)
    error3 = np.outer(error4, net.out) * (third > 0)
    error2 = np.repeat(error3 @ net.joint.T, 2, axis=0) * (second > 0)
    error1 = (error2 @ net.chain.T) * (first > 0)
    return ValueNet(
        outlook.reshape(len(first), -1).T @ error1,
        inputs.reshape(len(first), -1).T @ error1,
        error1.sum(axis=0),
        first.T @ error2,
        error2.sum(axis=0),
        both.T @ error3,
        error3.sum(axis=0),
        third.T @ error4,
        error4.sum(keepdims=True),
    )


class AdamW:
    def __init__(self, net: ValueNet) -> None:
        self.net, self.steps = net, 0
        self.means, self.squares = ([np.zeros_like(weights) for weights in net] for _ in range(2))

    def step(self, slopes: ValueNet, rate: float) -> None:
        self.steps += 1
        unbiased = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for weights, slope, mean, square in zip(self.net, slopes, self.means, self.squares, strict=True):
            # The tiny terms keep idle weights out of subnormal numbers, which are very slow.
            mean += 0.1 * (slope - mean + 1e-20)
            square += 0.01 * (slope * slope - square + 1e-20)
            weights -= unbiased * mean / (np.sqrt(square) + 1e-8) + rate * _DECAY * weights


def train(
    model: Model, batches: int, rate: float, rng: np.random.Generator, games_a_batch: int = GAMES_A_BATCH
) -> Iterator[float]:
    """Improve `model` in place, with a learning rate that falls to nothing. Yields each batch's share of wins."""
    net, habits = model
    optimiser, tally = AdamW(net), np.zeros_like(habits)
    league: list[ValueNet] = []
    recent: list[Examples] = []
    for batch in range(batches):
        if batch % _JOINS_THE_LEAGUE == 0:
            league.append(ValueNet._make(weights.copy() for weights in net))
        games, rival = mixed_games(games_a_batch, habits, rng), league[rng.integers(len(league))]
        recent = [play_out(games, net, rival, _SEARCH_WIDTH, _EXPLORING), *recent][:_REMEMBERED_BATCHES]
        tally += games.tally - _FORGETTING * tally
        habits[:] = habits_from(tally)
        examples = joined(recent)
        for _ in range(1 + _PASSES * len(recent[0].targets) // _STEP_SIZE):
            some = examples.take(rng.integers(len(examples.targets), size=_STEP_SIZE))
            optimiser.step(gradients(net, some), rate * (1 - batch / batches))
        yield float((games.winner == 0).mean())
