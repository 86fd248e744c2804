"""The indices that lie on the table, each averaged over the frames in which it was read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vision.frames import Pixels
from vision.reader import Index
from vision.table.cards import Mark

FAINTEST = 0.25  # presence below which a mark is forgotten
MEMORY = 6  # looks, so that a glare that has passed is forgotten too


class Marks:
    def __init__(self) -> None:
        self.all: list[Mark] = []

    def within(self, inside: Callable[[complex], bool]) -> list[Mark]:
        return [mark for mark in self.all if inside(mark.place)]

    def holds(self, new: Mark) -> bool:
        return any(abs(old.place - new.place) < 0.6 * new.index.size and old.likeness(new) > 0.1 for old in self.all)

    def forget(self, marks: Sequence[Mark]) -> None:
        gone = set(map(id, marks))
        self.all = [mark for mark in self.all if id(mark) not in gone]

    def confirm(self, marks: Sequence[Mark], readings: Sequence[Index]) -> None:
        """Average in another look at each of these marks."""
        self.forget(marks)
        averaged = (_averaged(mark, reading) for mark, reading in zip(marks, readings, strict=True))
        for mark in averaged:
            self._keep(mark)

    def add(self, readings: Sequence[Index]) -> None:
        """Note the indices that are not known yet."""
        for reading in sorted(readings, key=lambda index: -index.presence):
            self._keep(Mark(reading))

    def _keep(self, new: Mark) -> None:
        if new.index.presence < FAINTEST:
            return
        rivals = [mark for mark in self.all if abs(mark.place - new.place) < 0.6 * new.index.size]
        if all(_strength(new) > _strength(rival) + 0.2 for rival in rivals):
            self.forget(rivals)
            self.all.append(new)


def _strength(mark: Mark) -> float:
    return mark.index.presence * max(mark.index.ranks)


def _averaged(mark: Mark, new: Index) -> Mark:
    old, share = mark.index, 1 / min(mark.looks + 1, MEMORY)
    presence = old.presence + (new.presence - old.presence) * share
    if new.presence < FAINTEST:  # a look that found nothing has no opinion on what it is, or where
        return Mark(replace(old, presence=presence), mark.looks + 1)

    def mix(before: Sequence[float], after: Sequence[float]) -> tuple[float, ...]:
        return tuple((np.multiply(before, 1 - share) + np.multiply(after, share)).tolist())

    angle = old.angle + (new.angle - old.angle + 180) % 360 - 180
    x, y, angle, red = mix((old.x, old.y, old.angle, old.red), (new.x, new.y, angle, new.red))
    ranks, suits = mix(old.ranks, new.ranks), mix(old.suits, new.suits)
    return Mark(
        replace(new, x=x, y=y, angle=angle % 360, red=red, ranks=ranks, suits=suits, presence=presence), mark.looks + 1
    )


def moved(mark: Mark, transform: Pixels) -> Mark:
    """The same mark after a shift and turn of the whole picture."""
    x, y = (transform @ (mark.index.x, mark.index.y, 1)).tolist()
    angle = mark.index.angle + float(np.degrees(np.arctan2(transform[1, 0], transform[0, 0])))
    return Mark(replace(mark.index, x=x, y=y, angle=angle % 360), mark.looks)
