"""The search for the cheapest sequence of moves that turns the known round into the table now seen.

Every table can be reached by building each pile in its final place, from the bottom up. So one step of the search
builds one pile as far as the view suggests, and a small beam finds the order in which the piles were built.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.cards import DECK, KING, Card
from engine.match import Match
from engine.moves import SIDES, Play, Shift, Spot
from engine.referee.fit import AGREES, PLAUSIBLE, PUZZLING, Fit
from engine.referee.gathered import round_of
from engine.referee.habits import Habits, Room
from engine.referee.sighting import SUITS_BY_COLOUR, Glimpse
from engine.referee.suits import shows_plainly
from engine.referee.visits import effort
from engine.referee.witness import Witness
from engine.round import Round

MOVE = 1.2
FOUL = 8.0  # more than any one index can weigh, so that no single reading makes a foul
UNSEEN = 0.4  # a card that was buried before it could be read
UNSEEN_IN_A_FAN = 3.0  # more, at a table whose fans show every card
NEVER_SHOWN = 4.0  # more, where the cards of that hand could be read as they were laid
LEFT_OUT = 1.6  # a card that showed in a hand, and is not played
TWIN = 8.0  # the same, where it now lies on top and would otherwise pass for the other suit
NO_CHANCE = 10.0  # more again, where the arm had no time to lay it or the pile has no room for it
STILL_THERE = 5.0  # more than any other stray, for a card that is said to be taken back
BEAM, WIDE_BEAM, MOST_STEPS, MOST_FOULS = 5, 20, 14, 2


@dataclass(frozen=True, eq=False)
class Start:
    """A match to search from: the known one, or that one with something taken back."""

    match: Match
    cost: float = 0.0
    undone: frozenset[Spot] = frozenset()
    plays_undone: tuple[tuple[Card, Spot], ...] = ()  # legal ones


@dataclass(frozen=True)
class Chances:
    """What there was a chance to do without being seen."""

    effort: int  # for which the arms had time
    touches: int  # that their hands halted for; none if no arm was seen
    cards: int  # in the hand that played
    habits: Habits
    witness: Witness


@dataclass(frozen=True)
class Explanation:
    start: Start
    table: Round
    moves: tuple[Play | Shift, ...] = ()
    fouls: tuple[Play | Shift, ...] = ()
    unseen: tuple[Play, ...] = ()  # whose cards do not show now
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

    def no_change(self) -> Explanation:
        return self._scored(Explanation(self._starts[0], round_of(self._starts[0].match)))

    def best(self, *, fouls: bool) -> Explanation:
        """Where several piles stay unexplained, the right first step may have been crowded out of a narrow beam."""
        best = self._best(BEAM, fouls)
        return self._best(WIDE_BEAM, fouls) if best.misfit >= PUZZLING and len(self._fits) > 2 and not fouls else best

    def _best(self, width: int, fouls: bool) -> Explanation:
        beam = [self._scored(Explanation(start, bottomless(round_of(start.match)))) for start in self._starts]
        best = min(beam, key=_rank)
        idle = 0
        for _ in range(MOST_STEPS):
            steps = (
                self._scored(step) for old in beam if old.cost + MOVE < best.score for step in self._steps(old, fouls)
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
            wanted = [*dict.fromkeys([*kinds, *beneath, *self._chances.witness.brought])]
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
        alike += [seen for _, seen in pairs if seen.card == self._chances.witness.twins.get(to)]
        # A card that seems to be in two places was misread in one of them.
        new = [glimpse for glimpse in (*strays, *alike) if not old.table.on_table(glimpse.card)]
        plays = [Play(_free_card(old.table, glimpse.kind, glimpse), to) for glimpse in new]
        # A pile that has moved brings its top card along.
        tops = {s: old.table.top(s) for s in self._fits}
        sources = [s for s, top in tops.items() if top and self._fits[to].best_glimpse(top)]
        moves: list[Play | Shift] = [*plays, *self._shifts(old, sources, to, None)]
        for move in moves:
            if old.table.reason(move):
                yield replace(_after(old, move), fouls=(*old.fouls, move))

    def _shifts(self, old: Explanation, sources: Sequence[Spot], to: Spot, lowest: Card | None) -> Iterator[Shift]:
        for source in sources:
            for place, card in enumerate(old.table.pile(source) if source is not to else ()):
                if (lowest is None or card.could_be(lowest)) and card not in self._pinned[old.start]:
                    yield Shift(source, to, card if place else None)

    def _scored(self, new: Explanation) -> Explanation:
        plays = sum(isinstance(move, Play) for move in new.moves)
        too_many = max(effort(new.moves) - self._chances.effort, plays - self._chances.cards, 0)
        habits, witness = self._chances.habits, self._chances.witness
        laid = [move for move in new.moves if isinstance(move, Play) and witness.saw_laid(move)]
        assumed = [play for play in new.unseen if play not in laid]
        rooms = self._rooms(new, assumed) if assumed else []
        in_doubt = max(len(assumed) - rooms.count(Room.PLENTY), 0)  # a gap in a fan is a card that was not read
        too_late = sum(self._covered_at_once(play, new.moves) for play in assumed)
        cost = (
            new.start.cost
            + MOVE * (len(new.moves) - len(new.unseen) - len(new.fouls))
            + FOUL * len(new.fouls)
            + UNSEEN * len(new.unseen)
            + (UNSEEN_IN_A_FAN * habits.fanned + NEVER_SHOWN * witness.reads_cards) * in_doubt
            + NO_CHANCE * max(min(too_many, in_doubt), rooms.count(Room.NONE), too_late)
        )
        misfit = sum(fit.misfit(new.table.pile(spot)) for spot, fit in self._fits.items())
        misfit += LEFT_OUT * (len(witness.brought) - len({play.card.kind for play in laid}))
        misfit += TWIN * sum(self._twin_on_top(spot, card, new.table) for spot, card in witness.twins.items())
        if habits.bottoms_show:
            cost += NO_CHANCE * sum(self._hidden_bottom(move, new) for move in new.moves if move not in laid)
        if new.start.plays_undone:
            cost += NO_CHANCE * self._swapped_in_no_time(new)
            misfit += STILL_THERE * sum(self._still_there(card, spot, new) for card, spot in new.start.plays_undone)
        return Explanation(new.start, new.table, new.moves, new.fouls, new.unseen, cost, misfit)

    def _twin_on_top(self, spot: Spot, card: Card, table: Round) -> bool:
        on_top = [seen for seen in self._fits[spot].view.glimpses if seen.whole] if spot in self._fits else []
        return not table.on_table(card) and any(shows_plainly(seen, card) for seen in on_top)

    def _covered_at_once(self, play: Play, moves: Sequence[Play | Shift]) -> bool:
        later = moves[moves.index(play) + 1 :]
        return any(move.to is play.to and self._chances.witness.came_first(move) for move in later)

    def _rooms(self, new: Explanation, plays: Sequence[Play]) -> list[Room]:
        """For each of these cards that does not show."""
        rooms: list[Room] = []
        for spot, fit in self._fits.items():
            pile = new.table.pile(spot)
            if cards := [play.card for play in plays if play.to is spot]:
                played = [move.card for move in new.moves if isinstance(move, Play) and move.to is spot]
                hidden = {place for place, card in enumerate(pile) if card in played} - fit.pairs(pile).keys()
                rooms += [
                    self._chances.habits.room(fit, pile, place, hidden) for place in hidden if pile[place] in cards
                ]
        return rooms

    def _hidden_bottom(self, move: Play | Shift, new: Explanation) -> bool:
        """Whether it starts a pile with a card that would show, and nothing else speaks for that card."""
        pile = new.table.pile(move.to)
        if not isinstance(move, Play) or pile[:1] != (move.card,) or len(pile) == 1:
            return False
        fit = self._fits.get(move.to)
        if fit is None or not fit.view.flush or 0 in (shown := fit.pairs(pile)):
            return False
        # A card and then a pile on top of it take three touches. Cards from the hand alone are judged by time.
        pile_on_it = len(new.moves) == 2 and isinstance(new.moves[1], Shift)
        return pile_on_it and (len(shown) == 1 or 0 < self._chances.touches < 3)

    def _swapped_in_no_time(self, new: Explanation) -> bool:
        """Whether one card was taken back and another laid in its place, in a visit that was long enough for one."""
        plays = [move for move in new.moves if isinstance(move, Play)]
        swapped = any(play.to is spot and play.card != card for play in plays for card, spot in new.start.plays_undone)
        return swapped and self._chances.effort == 1

    def _still_there(self, card: Card, spot: Spot, new: Explanation) -> bool:
        strays = self._fits[spot].strays(new.table.pile(spot)) if spot in self._fits else []
        return any(stray.kind == card.kind for stray in strays)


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
