"""One account of the round, and how well it has explained what was seen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from engine.events import Deal, Event, Fate, Moved, SetPile
from engine.match import Match
from engine.moves import SPOT_INDEX, EndTurn, Move, Play, Shift, Spot
from engine.referee.kinds import Stack, Stacks, kind_of, stacks_of
from engine.referee.observation.piles import Faults
from engine.referee.observation.seats import Seats
from engine.round import Round


class Claim(NamedTuple):
    """Something that an account says has happened, in a form in which two accounts can agree on it."""

    what: str  # a row of decisions.LOSSES
    player: int | None
    detail: object
    repeat: int = 0  # how often the same has happened before

    @property
    def to(self) -> Spot:
        """Of a play or a foul."""
        assert isinstance(self.detail, tuple)
        return Spot(self.detail[1])


class Undoable(NamedTuple):
    """A move that may still be taken back: a foul that lies, or a play of this turn."""

    position: int
    source: int | None  # none for a card from the hand
    to: int
    cards: Stack
    foul: Claim | None


@dataclass(frozen=True, slots=True, eq=False)
class Account:
    """Cards that the camera entered have no suit here. The rules need none, and suits.py adds them."""

    match: Match
    table: Round
    piles: Stacks
    claims: frozenset[Claim]
    undoable: tuple[Undoable, ...]
    seats: Seats
    owed: int | None = None  # the player whose draw has been counted, and not seen yet
    ended_at: float = -inf  # when a turn last ended
    assumed: frozenset[Claim] = frozenset()  # ends of turns whose draw nobody saw, and plays made in a gap

    @classmethod
    def of(cls, match: Match, seats: Seats) -> Account:
        table = match.round
        assert table is not None
        owed = table.turn if table.drawn and not table.moved else None
        return cls(match, table, (), frozenset(), (), seats, owed).retold(match)

    def retold(self, match: Match) -> Account:
        """With any other events."""
        return replace(self, claims=frozenset(), undoable=())._through(match, match.round_start)

    def followed_by(self, *events: Event) -> Account:
        return self._through(self.match.extended(events), len(self.match.events)) if events else self

    @property
    def lying(self) -> tuple[Claim, ...]:
        return tuple(each.foul for each in self.undoable if each.foul)

    @property
    def tops(self) -> Stacks:
        return tuple(pile[-1:] for pile in self.piles)

    @property
    def outcome(self) -> object:
        """Accounts that share it will fare alike from now on."""
        return self.piles, self.table.hands, self.table.turn, self.lying

    def _through(self, match: Match, start: int) -> Account:
        claims, undoable, table = set(self.claims), self.undoable, match.round
        assert table is not None
        for position in range(start, len(match.events)):
            if (claim := claim_at(match, position)) is None:
                continue
            while claim in claims:
                claim = claim._replace(repeat=claim.repeat + 1)
            claims.add(claim)
            event, before = match.events[position], match.steps[position].round
            if claim.what == "end":
                undoable = tuple(each for each in undoable if each.foul)
            elif isinstance(event, Moved) and not isinstance(event.move, EndTurn) and before:
                if claim.what != "foul" or event.fate is Fate.LYING:
                    undoable += (_undoable(position, event.move, before, claim),)
                elif event.fate is Fate.TAKEN_BACK:
                    claims.add(Claim("mend", None, claim))
        if table.winner is not None:
            claims.add(Claim("win", table.winner, None))
        unchanged = table.piles is self.table.piles and self.piles
        piles = self.piles if unchanged else stacks_of(table)
        return Account(
            match, table, piles, frozenset(claims), undoable, self.seats, self.owed, self.ended_at, self.assumed
        )


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    account: Account
    faults: tuple[Faults, ...]  # for each spot: which cards are being misread there
    cost: float = 0.0  # the negative logarithm of its weight


def claim_at(match: Match, position: int) -> Claim | None:
    event = match.events[position]
    if isinstance(event, Moved):
        what = "foul" if match.steps[position + 1].foul else "end" if isinstance(event.move, EndTurn) else "play"
        return Claim(what, event.player, gist_of(event.move))
    if isinstance(event, Deal):
        return Claim("deal", None, tuple((spot, kind_of(card)) for spot, card in event.by_spot.items()))
    if isinstance(event, SetPile):
        return Claim("pile", None, (event.spot, tuple(map(kind_of, event.cards))))
    return None


def gist_of(move: Move) -> object:
    if isinstance(move, Play):
        return kind_of(move.card), move.to
    return (move.source, move.to, move.from_card is None) if isinstance(move, Shift) else None


def _undoable(position: int, move: Play | Shift, before: Round, claim: Claim) -> Undoable:
    source, cards = (None, (move.card,)) if isinstance(move, Play) else (SPOT_INDEX[move.source], before.carried(move))
    foul = claim if claim.what == "foul" else None
    return Undoable(position, source, SPOT_INDEX[move.to], tuple(map(kind_of, cards)), foul)
