"""What the referee answers."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from engine.fouls import Foul
from engine.match import Entry, Match
from engine.moves import Move, Play, Spot


class Kind(StrEnum):
    NOTHING = "nothing"
    LEGAL = "legal"
    FOUL = "foul"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Call:
    """A move to announce."""

    player: int
    move: Move
    foul: Foul | None = None

    @property
    def gist(self) -> object:
        """What is left of it without the suit, which may be put right later without making it another move."""
        move = self.move
        return self.player, (move.card.kind, move.to) if isinstance(move, Play) else move, self.foul is None


@dataclass(frozen=True)
class Question:
    text: str
    choices: tuple[str, ...]
    spots: tuple[Spot, ...] = ()
    quiet: bool = False  # play goes on whatever the answer, so it needs no light or sound


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    match: Match  # mostly with events added, sometimes with its last ones rewritten
    calls: tuple[Call, ...] = ()
    question: Question | None = None  # the one that is open, new or not
    spots: tuple[Spot, ...] = ()
    withdrawn: tuple[Call, ...] = ()  # legal moves, called before, that were taken back or had been misjudged


def calls_between(before: Match, after: Match) -> tuple[tuple[Call, ...], tuple[Call, ...]]:
    """The moves that `after` has gained, and the legal ones that it has lost."""
    if after is before:
        return (), ()
    old = before.entries if before.round_start == after.round_start else ()
    return _beyond(after.entries, old), tuple(call for call in _beyond(old, after.entries) if not call.foul)


def _beyond(entries: tuple[Entry, ...], others: tuple[Entry, ...]) -> tuple[Call, ...]:
    pairs = enumerate(zip(entries, others, strict=False))
    shared = next((n for n, (a, b) in pairs if a.move is not b.move), min(len(entries), len(others)))
    known = Counter(_call(entry).gist for entry in others[shared:])
    calls = []
    for entry in entries[shared:]:
        key = _call(entry).gist
        known[key] -= 1
        if known[key] < 0:
            calls.append(_call(entry))
    return tuple(calls)


def _call(entry: Entry) -> Call:
    return Call(entry.player, entry.move, entry.foul)
