"""The search for the cheapest sequence of moves that turns the known round into the table now seen.

Every table can be reached by building each pile in its final place, from the bottom up. So one step of the search
builds one pile as far as the view suggests, and a small beam finds the order in which the piles were built.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.cards import KING, Card, Suit
from engine.fouls import Reason
from engine.match import Match
from engine.moves import Play, Shift, Spot
from engine.referee.fit import AGREES, PLAUSIBLE, Fit
from engine.referee.sighting import Glimpse
from engine.round import Round

MOVE, FOUL = 1.2, 6.0
UNSEEN = 0.4  # a card that was buried before it could be read
UNSEEN_IN_A_FAN = 3.0  # more, at a table whose fans show every card
NO_CHANCE = 8.0  # more again, where the arm had no time to lay it
BEAM, MOST_STEPS, MOST_FOULS = 5, 14, 2
NEVER_EMPTY = 99  # a hand count for the search, so that a miscount cannot stop it


@dataclass(frozen=True, eq=False)
class Start:
    """A match to search from: the known one, or that one with something taken back."""

    match: Match
    cost: float = 0.0
    undone: frozenset[Spot] = frozenset()


@dataclass(frozen=True)
class Chances:
    """What there was a chance to do without being seen."""

    moves: int  # for which the arms had time
    cards: int  # in the hand that played
    fanned: float  # the share of buried cards that show at this table


@dataclass(frozen=True)
class Explanation:
    start: Start
    table: Round
    moves: tuple[Play | Shift, ...] = ()
    fouls: tuple[Play | Shift, ...] = ()
    unseen: int = 0
    cost: float = 0.0  # of its moves and assumptions
    misfit: float = 0.0  # that remains

    @property
    def score(self) -> float:
        return self.cost + self.misfit

    @property
    def spots(self) -> frozenset[Spot]:
        return self.start.undone.union(*map(spots_of, self.moves))


def spots_of(move: Play | Shift) -> tuple[Spot, ...]:
    return (move.source, move.to) if isinstance(move, Shift) else (move.to,)


class Search:
    def __init__(self, known: Round, fits: Mapping[Spot, Fit], starts: Sequence[Start], chances: Chances) -> None:
        self._starts, self._chances = starts, chances
        undone = frozenset[Spot]().union(*(start.undone for start in starts))
        self._fits = {
            spot: fit for spot, fit in fits.items() if spot in undone or fit.misfit(known.pile(spot)) >= AGREES
        }
        self._sources = [spot for spot in Spot if spot in self._fits or spot not in fits]
        self._kinds = {spot: _plausible_kinds(fit.view.glimpses) for spot, fit in self._fits.items()}
        # A card that lies somewhere wrongly leaves by being taken back, not by a further move.
        self._pinned = {start: _lying_cards(start.match) for start in starts}

    def best(self, *, fouls: bool) -> Explanation:
        beam = [self._scored(Explanation(start, _bottomless(start.match))) for start in self._starts]
        best = min(beam, key=_rank)
        idle = 0
        for _ in range(MOST_STEPS):
            steps = (
                self._scored(step) for old in beam if old.cost + MOVE < best.score for step in self._steps(old, fouls)
            )
            distinct = {step.table.piles: step for step in sorted(steps, key=_rank, reverse=True)}
            beam = sorted(distinct.values(), key=_rank)[:BEAM]
            idle = 0 if beam and beam[0].score < best.score else idle + 1
            if not beam or idle == 2:
                break
            best = min(best, beam[0], key=_rank)
        return best

    def _steps(self, old: Explanation, fouls: bool) -> Iterator[Explanation]:
        for spot, fit in self._fits.items():
            if fit.misfit(old.table.pile(spot)) < AGREES:
                continue
            yield from self._builds(old, spot)
            if fouls and len(old.fouls) < MOST_FOULS:
                yield from self._fouls(old, spot)

    def _builds(self, old: Explanation, to: Spot) -> Iterator[Explanation]:
        """Every legal way to add to one pile that ends on a card that shows, or on another pile."""
        top, kinds = old.table.top(to), self._kinds[to]
        if top is not None:
            wanted = [top.takes] if top.takes else []
        else:
            wanted = [Card(KING, True), Card(KING, False)] if to.is_corner else kinds
        lowest = min((kind.rank for kind in kinds), default=KING + 1)
        for kind in wanted:
            if kind.rank < lowest:
                continue
            glimpse = self._fits[to].best_glimpse(kind)
            play = Play(_free_card(old.table, kind, glimpse), to)
            if old.table.reason(play) is None:
                new = _after(old, play, unseen=glimpse is None)
                if glimpse:
                    yield new
                yield from self._builds(new, to)
            for shift in self._shifts(old, to, kind):
                if old.table.reason(shift) is None:
                    new = _after(old, shift)
                    yield new
                    yield from self._builds(new, to)

    def _fouls(self, old: Explanation, to: Spot) -> Iterator[Explanation]:
        strays = self._fits[to].strays(old.table.pile(to))
        plays = [Play(_free_card(old.table, glimpse.kind, glimpse), to) for glimpse in strays]
        moves: list[Play | Shift] = [*plays, *(self._shifts(old, to, None) if strays else ())]
        for move in moves:
            # A card that seems to be in two places was misread in one of them.
            if old.table.reason(move) not in (None, Reason.CARD_ON_TABLE):
                yield replace(_after(old, move), fouls=(*old.fouls, move))

    def _shifts(self, old: Explanation, to: Spot, lowest: Card | None) -> Iterator[Shift]:
        for source in self._sources:
            for place, card in enumerate(old.table.pile(source) if source is not to else ()):
                if (lowest is None or card.could_be(lowest)) and card not in self._pinned[old.start]:
                    yield Shift(source, to, card if place else None)

    def _scored(self, new: Explanation) -> Explanation:
        plays = sum(isinstance(move, Play) for move in new.moves)
        too_many = max(len(new.moves) - self._chances.moves, plays - self._chances.cards, 0)
        cost = (
            new.start.cost
            + MOVE * (len(new.moves) - new.unseen - len(new.fouls))
            + FOUL * len(new.fouls)
            + (UNSEEN + UNSEEN_IN_A_FAN * self._chances.fanned) * new.unseen
            + NO_CHANCE * min(too_many, new.unseen)
        )
        misfit = sum(fit.misfit(new.table.pile(spot)) for spot, fit in self._fits.items())
        return Explanation(new.start, new.table, new.moves, new.fouls, new.unseen, cost, misfit)


def _rank(explanation: Explanation) -> tuple[float, int]:
    return round(explanation.score, 3), len(explanation.moves)


def _after(old: Explanation, move: Play | Shift, *, unseen: bool = False) -> Explanation:
    return Explanation(old.start, old.table.force(move), (*old.moves, move), old.fouls, old.unseen + unseen)


def _bottomless(match: Match) -> Round:
    assert match.round is not None
    return replace(match.round, hands=(NEVER_EMPTY,) * len(match.players))


def _plausible_kinds(glimpses: Sequence[Glimpse]) -> list[Card]:
    kinds = {
        Card(rank, red): None
        for glimpse in glimpses
        for rank, chance in enumerate(glimpse.ranks, 1)
        if chance >= PLAUSIBLE
        for red in (True, False)
        if glimpse.chance(Card(rank, red)) >= PLAUSIBLE
    }
    return list(kinds)


def _free_card(table: Round, kind: Card, glimpse: Glimpse | None) -> Card:
    """The card of this kind that came from a hand: the suit that was read, unless that one is out already."""
    free = [card for suit in Suit if suit.red == kind.red and not table.on_table(card := Card.of(kind.rank, suit))]
    if len(free) == 1:
        return free[0]
    if glimpse is None:
        return kind
    suit = glimpse.likeliest_suit(kind.red)
    return Card.of(kind.rank, suit) if glimpse.whole or glimpse.suit_chance(suit) > 0.8 else kind


def _lying_cards(match: Match) -> set[Card]:
    cards = set()
    for entry in match.lying:
        before = match.steps[entry.position].round
        if isinstance(entry.move, Play):
            cards.add(entry.move.card)
        elif isinstance(entry.move, Shift) and before:
            cards.update(before.carried(entry.move)[:1])
    return cards
