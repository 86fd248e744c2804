"""The search for the cheapest sequence of moves that turns the known round into the table now seen.

Every table can be reached by building each pile in its final place, from the bottom up. So one step of the search
builds one pile as far as the view suggests, and a small beam finds the order in which the piles were built.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from engine.cards import DECK, KING, Card
from engine.match import Match
from engine.moves import SIDES, Play, Shift, Spot
from engine.referee.costs import MOVE, Chances, Costs
from engine.referee.explanation import Explanation, Start
from engine.referee.fit import AGREES, PLAUSIBLE, PUZZLING, Fit
from engine.referee.gathered import round_of
from engine.referee.sighting import SUITS_BY_COLOUR, Glimpse
from engine.round import Round

BEAM, WIDE_BEAM, MOST_STEPS, MOST_FOULS = 5, 20, 14, 2


class Search:
    def __init__(self, known: Round, fits: Mapping[Spot, Fit], starts: Sequence[Start], chances: Chances) -> None:
        self._starts, self._witness = starts, chances.witness
        undone = frozenset[Spot]().union(*(start.undone for start in starts))
        self._fits = {
            spot: fit for spot, fit in fits.items() if spot in undone or fit.misfit(known.pile(spot)) >= AGREES
        }
        self._costs = Costs(self._fits, chances)
        self._sources = [spot for spot in Spot if spot in self._fits or spot not in fits]
        self._kinds = {spot: _plausible_kinds(fit.view.glimpses) for spot, fit in self._fits.items()}
        # A card that lies somewhere wrongly leaves by being taken back, not by a further move.
        self._pinned = {start: _lying_cards(start.match) for start in starts}

    def no_change(self) -> Explanation:
        return self._costs.scored(Explanation(self._starts[0], round_of(self._starts[0].match)))

    def best(self, *, fouls: bool) -> Explanation:
        """Where several piles stay unexplained, the right first step may have been crowded out of a narrow beam."""
        best = self._best(BEAM, fouls)
        return self._best(WIDE_BEAM, fouls) if best.misfit >= PUZZLING and len(self._fits) > 2 and not fouls else best

    def _best(self, width: int, fouls: bool) -> Explanation:
        beam = [self._costs.scored(Explanation(start, bottomless(round_of(start.match)))) for start in self._starts]
        best = min(beam, key=_rank)
        idle = 0
        for _ in range(MOST_STEPS):
            steps = (
                self._costs.scored(step)
                for old in beam
                if old.cost + MOVE < best.score
                for step in self._steps(old, fouls)
            )
            distinct = {step.table.piles: step for step in sorted(steps, key=_rank, reverse=True)}
            beam = sorted(distinct.values(), key=_rank)[:width]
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
            yield from self._round_trips(old, spot)
            yield from self._detours(old, spot)
            if fouls and len(old.fouls) < MOST_FOULS:
                yield from self._fouls(old, spot)

    def _builds(self, old: Explanation, to: Spot) -> Iterator[Explanation]:
        """Every legal way to add to one pile that ends on a card that shows, or on another pile."""
        top, kinds = old.table.top(to), self._kinds[to]
        if top is not None:
            wanted = [top.takes] if top.takes else []
        elif to.is_corner:
            wanted = [Card(KING, True), Card(KING, False)]
        else:  # a gap takes a card that shows, or one that a moved pile has buried
            bottoms = (old.table.pile(source)[:1] for source in self._fits if not source.is_corner)
            beneath = (_beneath(card) for bottom in bottoms for card in bottom if card.rank < KING)
            wanted = [*dict.fromkeys([*kinds, *beneath, *self._witness.brought])]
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
            for shift in self._shifts(old, self._sources, to, kind):
                if old.table.reason(shift) is None:
                    new = _after(old, shift)
                    yield new
                    yield from self._builds(new, to)

    def _round_trips(self, old: Explanation, spot: Spot) -> Iterator[Explanation]:
        """Cards get beneath a side pile when it goes to a gap and comes back."""
        pile, fit = old.table.pile(spot), self._fits[spot]
        gap = next((side for side in SIDES if not old.table.pile(side)), None)
        if spot.is_corner or not pile or gap is None:
            return
        for stray in fit.strays(pile):
            run = [pile[0]]
            while run[0].rank < stray.kind.rank:
                run.insert(0, _beneath(run[0]))
            if len(run) > 2 and run[0] == stray.kind and not stray.whole:
                *stay, travels = (_free_card(old.table, kind, fit.best_glimpse(kind)) for kind in run[:-1])
                new = old
                trip: list[Play | Shift] = [Play(travels, gap), Shift(spot, gap), *(Play(card, spot) for card in stay)]
                for move in (*trip, Shift(gap, spot)):
                    if new.table.reason(move):
                        return
                    new = _after(new, move, unseen=isinstance(move, Play) and not fit.best_glimpse(move.card))
                yield new

    def _detours(self, old: Explanation, spot: Spot) -> Iterator[Explanation]:
        """A side pile also gets cards beneath it by going onto a pile that then comes to its spot."""
        pile = old.table.pile(spot)
        if not pile or spot.is_corner or not self._fits[spot].best_glimpse(pile[-1]):
            return
        for other in self._fits:
            if other is not spot and not other.is_corner and old.table.reason(away := Shift(spot, other)) is None:
                yield from self._builds(_after(old, away), spot)

    def _fouls(self, old: Explanation, to: Spot) -> Iterator[Explanation]:
        fit, pile = self._fits[to], old.table.pile(to)
        strays = fit.strays(pile)
        # Of two cards of one kind, either can have been taken for the one that is known, even for a buried one.
        kinds = {stray.kind for stray in strays}
        pairs = fit.pairs(pile).items()
        alike = [seen for place, seen in pairs if seen.kind in kinds or (seen.whole and place < len(pile) - 1)]
        alike += [seen for _, seen in pairs if seen.card == self._witness.twins.get(to)]
        # A card that seems to be in two places was misread in one of them.
        new = [glimpse for glimpse in (*strays, *alike) if not old.table.on_table(glimpse.card)]
        plays = [Play(_free_card(old.table, glimpse.kind, glimpse), to) for glimpse in new]
        # A pile that has moved brings its top card along.
        tops = {s: old.table.top(s) for s in self._fits}
        sources = [s for s, top in tops.items() if top and self._fits[to].best_glimpse(top)]
        # The bottom card of a pile that has come, read with the other suit, was not laid there as well.
        just_laid = {move.card.kind for move in old.moves if isinstance(move, Play) and move.to is to}
        shifts = self._shifts(old, sources, to, None)
        moves: list[Play | Shift] = [*plays, *(s for s in shifts if old.table.carried(s)[0].kind not in just_laid)]
        for move in moves:
            if old.table.reason(move):
                yield replace(_after(old, move), fouls=(*old.fouls, move))

    def _shifts(self, old: Explanation, sources: Sequence[Spot], to: Spot, lowest: Card | None) -> Iterator[Shift]:
        for source in sources:
            for place, card in enumerate(old.table.pile(source) if source is not to else ()):
                if (lowest is None or card.could_be(lowest)) and card not in self._pinned[old.start]:
                    yield Shift(source, to, card if place else None)


def _rank(explanation: Explanation) -> tuple[float, int]:
    return round(explanation.score, 3), len(explanation.moves)


def _after(old: Explanation, move: Play | Shift, *, unseen: bool = False) -> Explanation:
    buried = (move,) if unseen and isinstance(move, Play) else ()
    return Explanation(old.start, old.table.force(move), (*old.moves, move), old.fouls, old.unseen + buried)


def _beneath(card: Card) -> Card:
    return Card(card.rank + 1, not card.red)


def bottomless(table: Round) -> Round:
    """With hands that never empty, so that a miscount cannot stop a search."""
    return replace(table, hands=(len(DECK),) * len(table.players))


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
    alike = [card for pile in table.piles for card in pile if card.rank == kind.rank]
    free = [card for suit in SUITS_BY_COLOUR[kind.red] if not (card := Card.of(kind.rank, suit)).surely_among(alike)]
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
