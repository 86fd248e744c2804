"""How much evidence it takes to act on an explanation: little for a legal move, a great deal for a foul."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass

from engine.moves import Play, Shift, Spot
from engine.referee.explain import Explanation, spots_of
from engine.referee.fit import AGREES, SURE, Fit
from engine.round import Pile, Round

FOUL_MARGIN = 2.0  # by which a foul must beat every innocent explanation
FOUL_LEFTOVER = 3.0  # the most that it may leave unexplained on a pile concerned
FOUL_LOOKS = 3
FOUL_GRACE = 1.15  # seconds in which a wrong card may be lifted again unremarked


@dataclass
class Tally:
    """How often, and since when, the sightings have said one thing."""

    since: float
    spots: frozenset[Spot]
    count: int = 0


class Votes:
    def __init__(self) -> None:
        self._tallies: dict[Hashable, Tally] = {}

    def cast(self, claim: Hashable, spots: Set[Spot], t: float) -> Tally:
        tally = self._tallies.setdefault(claim, Tally(t, frozenset(spots)))
        tally.count += 1
        return tally

    def forget(self, spots: Set[Spot]) -> None:
        """Drop what was said about these spots, since they have changed or turned out to agree."""
        if spots and self._tallies:
            self._tallies = {claim: tally for claim, tally in self._tallies.items() if not tally.spots & spots}


def claim_of(explanation: Explanation) -> Hashable:
    """What it says, by rank and colour, in whatever order."""
    moves = frozenset((move.card.kind, move.to) if isinstance(move, Play) else move for move in explanation.moves)
    return explanation.start.undone, moves, len(explanation.fouls)


def votes_needed(explanation: Explanation, fits: Mapping[Spot, Fit], touched: Set[Spot]) -> int:
    """For an innocent explanation."""
    if not explanation.spots <= fits.keys():
        return 6
    clean = all(fits[spot].misfit(explanation.table.pile(spot)) < AGREES for spot in explanation.spots)
    return 2 if clean and explanation.spots <= touched and not explanation.start.undone else 3 if clean else 4


def beyond_doubt(
    explanation: Explanation,
    accused: tuple[Play | Shift, ...],
    known: Round,
    fits: Mapping[Spot, Fit],
    confirmed: Set[tuple[Spot, Pile]],
) -> bool:
    """Whether the piles concerned were surely read both before and after the accused moves."""
    concerned = {spot for move in accused for spot in spots_of(move)}
    for spot in concerned:
        pile = explanation.table.pile(spot)
        if spot not in fits or (spot, known.pile(spot)) not in confirmed or fits[spot].misfit(pile) > FOUL_LEFTOVER:
            return False
        if not fits[spot].confirms(pile):
            return False
    return all(_surely_read(move, explanation, fits[move.to]) for move in accused)


def _surely_read(move: Play | Shift, explanation: Explanation, fit: Fit) -> bool:
    pile = explanation.table.pile(move.to)
    card = move.card if isinstance(move, Play) else pile[-1]
    return any(
        pile[place] == card and glimpse.presence * glimpse.chance(card) >= SURE and glimpse.looks >= FOUL_LOOKS
        for place, glimpse in fit.pairs(pile).items()
    )
