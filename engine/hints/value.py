"""The value net: the chance of winning the round after ending a turn in a given way."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import IO, NamedTuple

import numpy as np

from engine.hints.features import Outlook, ending_inputs
from engine.hints.packed import Floats, Ints, Positions

_CHUNK = 512  # endings at a time, so that the work stays in the processor's cache


class ValueNet(NamedTuple):
    """Two layers read each chain with the same weights, since the colours can be swapped; two more join them."""

    outlook: Floats
    ending: Floats
    bias1: Floats
    chain: Floats
    bias2: Floats
    joint: Floats
    bias3: Floats
    out: Floats
    bias4: Floats

    def primed(self, outlook_inputs: Floats) -> Floats:
        """The first layer's share that all endings of a turn have in common."""
        flat = outlook_inputs.reshape(-1, len(self.outlook))
        return (flat @ self.outlook + self.bias1).reshape(len(outlook_inputs), 2, -1)

    def layers(self, primed: Floats, inputs: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """Every layer's output, as training needs them. The last is the chance of winning."""
        first = inputs.reshape(-1, len(self.ending)) @ self.ending
        first += primed.reshape(first.shape)
        np.maximum(first, 0, out=first)
        second = np.maximum(first @ self.chain + self.bias2, 0)
        both = second[0::2] + second[1::2]
        third = np.maximum(both @ self.joint + self.bias3, 0)
        return first, second, both, third, 1 / (1 + np.exp(-np.clip(third @ self.out + self.bias4, -30, 30)))

    def chances(self, outlook: Outlook, primed: Floats, rows: Ints, endings: Positions) -> Floats:
        """`rows` says which turn of the outlook each ending belongs to."""
        chances = np.empty(len(rows), dtype=np.float32)
        for start in range(0, len(rows), _CHUNK):
            part = slice(start, start + _CHUNK)
            turns, some = rows[part], endings.take(part)
            inputs = ending_inputs(some, outlook.beliefs[turns], outlook.guesses[turns], outlook.draws(turns, some))
            chances[part] = self.layers(primed[turns], inputs)[-1]
        return chances

    def stated_chances(self, outlook: Outlook, rows: Ints, endings: Positions) -> Floats:
        """Against the opponents as they most likely are, whatever the search was wary of."""
        return self.chances(outlook, self.primed(outlook.inputs), rows, endings)


class Model(NamedTuple):
    """All that training learns."""

    net: ValueNet
    habits: Floats  # the log-likelihood of each manner of turn, by Style

    @classmethod
    def load(cls, file: IO[bytes]) -> Model:
        with np.load(file) as stored:
            arrays = {name: array.astype(np.float32) for name, array in stored.items()}
        habits = arrays.pop("habits")
        return cls(ValueNet(**arrays), habits)

    def save(self, file: IO[bytes]) -> None:
        arrays = {**self.net._asdict(), "habits": self.habits}
        np.savez_compressed(file, **{name: array.astype(np.float16) for name, array in arrays.items()})


@cache
def shipped() -> Model:
    with (files("engine.hints") / "value_net.npz").open("rb") as file:
        return Model.load(file)
