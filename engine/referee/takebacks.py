"""What may have been taken off the table again: a foul that was mended, or plays of this turn."""

from __future__ import annotations

from collections.abc import Iterator, Set

from engine.events import Fate
from engine.match import Entry, Match
from engine.moves import SPOTS, EndTurn, Play, Spot
from engine.referee.explanation import Start
from engine.referee.verdict import calls_between

MEND, TAKE_BACK, EACH_FURTHER = 1.0, 1.8, 0.6


def starts(match: Match, changed: Set[Spot], within_reach: Set[Spot], floor: int) -> list[Start]:
    """The match itself, and each way to take something back that alters a changed spot and none out of reach.

    Plays before position `floor` stay, because a person has vouched for them.
    """
    found = [Start(match)]
    known = match.round
    for earlier, cost in _earlier_matches(match, changed & within_reach, floor):
        if known and earlier.round:
            undone = frozenset(s for s, a, b in zip(SPOTS, known.piles, earlier.round.piles, strict=True) if a != b)
            if undone <= within_reach and all(start.match.round != earlier.round for start in found):
                lost = calls_between(match, earlier)[1]
                plays = tuple((call.move.card, call.move.to) for call in lost if isinstance(call.move, Play))
                found.append(Start(earlier, cost, undone, plays))
    return found


def _earlier_matches(match: Match, spots: Set[Spot], floor: int) -> Iterator[tuple[Match, float]]:
    if not spots:
        return
    all_mended = match
    for count, entry in enumerate(reversed(match.lying), 1):
        yield match.settled(entry.position, Fate.TAKEN_BACK), MEND
        all_mended = all_mended.settled(entry.position, Fate.TAKEN_BACK)
        yield all_mended, MEND * count
    undone, count = match, 0
    for entry in _this_turn_backwards(match, floor):
        if not isinstance(entry.move, EndTurn) and entry.move.to in spots:
            undone = undone.without(entry.position)
            yield undone, TAKE_BACK + EACH_FURTHER * count
            if count:
                yield match.without(entry.position), TAKE_BACK + EACH_FURTHER
            count += 1


def _this_turn_backwards(match: Match, floor: int) -> Iterator[Entry]:
    for entry in reversed(match.entries):
        if entry.position < floor or isinstance(entry.move, EndTurn):
            return
        if entry.foul is None:
            yield entry
