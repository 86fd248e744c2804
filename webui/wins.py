"""Who has won how often, for each group that has played together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from engine.players import name_key

LATEST = 10

Listed = Mapping[str, Any]  # a match, as the archive lists it

_key = lru_cache(name_key)  # a few names come thousands of times


@dataclass(frozen=True)
class Standing:
    name: str  # as it was last typed
    wins: int  # a shared win counts for each
    latest: list[bool]  # whether they won each of the group's last matches, oldest first


@dataclass(frozen=True)
class Group:
    matches: int
    since: str
    standings: list[Standing]  # most wins first


def groups(matches: Iterable[Listed]) -> list[Group]:
    """Of matches that come newest first, the finished ones count. The group that finished one last comes first."""
    played: dict[frozenset[str], list[Listed]] = defaultdict(list)
    for match in matches:
        if match.get("match_winners"):
            played[frozenset(map(_key, match["players"]))].append(match)
    return [_group(theirs) for theirs in played.values()]


def _group(matches: Sequence[Listed]) -> Group:
    standings = []
    for name in matches[0]["players"]:
        won = [_key(name) in map(_key, match["match_winners"]) for match in matches]
        standings.append(Standing(name, sum(won), won[:LATEST][::-1]))
    return Group(len(matches), matches[-1]["started"], sorted(standings, key=lambda standing: -standing.wins))
