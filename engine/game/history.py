"""Undo and redo."""

from engine.game.refusals import Refusal
from engine.match import Match


class History:
    """Undo reverses a person's change as a whole. Anything else it takes off one event at a time."""

    MOST_CHANGES = 100

    def __init__(self) -> None:
        self._changes: list[tuple[Match, Match]] = []  # before and after
        self._undone: list[tuple[Match, Match]] = []

    def changed(self, before: Match, after: Match) -> None:
        if after != before:
            self._changes = [*self._changes[1 - self.MOST_CHANGES :], (before, after)]
            self._undone.clear()

    def can_redo(self, match: Match) -> bool:
        return bool(self._undone) and self._undone[-1][0] == match

    def undo(self, match: Match) -> Match:
        if self._changes and self._changes[-1][1] == match:
            before, _ = self._changes.pop()
        elif match.events:
            before = match.rewound(len(match.events) - 1)
        else:
            raise Refusal("There is nothing to undo.")
        if not self.can_redo(match):
            self._undone.clear()
        self._undone.append((before, match))
        return before

    def redo(self, match: Match) -> Match:
        if not self.can_redo(match):
            raise Refusal("There is nothing to redo.")
        self._changes.append(self._undone.pop())
        return self._changes[-1][1]
