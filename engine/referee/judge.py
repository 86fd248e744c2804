"""When to act on an explanation. It takes little evidence for a legal move, and a great deal for a foul."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, replace

from engine.fouls import Reason
from engine.match import Match
from engine.moves import Play, Shift, Spot
from engine.referee import takebacks
from engine.referee.explain import FOUL, Chances, Explanation, Search, Start, spots_of
from engine.referee.fit import SURE, Fit
from engine.referee.gathered import Gathered, round_of
from engine.referee.visits import effort
from engine.referee.votes import Tally, Votes
from engine.round import Pile, Round

FOUL_LOOKS = 3
FOUL_GRACE = 1.15  # seconds in which a wrong card may be lifted again unremarked
FOUL_LEAD = 2  # times as many votes as any other account of those piles
WIN_LOOKS = 5
OPEN = 0.5  # the share of buried cards that show, from which fans count as open
SHUFFLE = 3  # spare moves in which a pile could have been moved off and rebuilt


@dataclass(frozen=True)
class Ruling:
    start: Start
    moves: tuple[tuple[Play | Shift, float], ...] = ()  # that are settled, each with when it first showed
    fouls: tuple[Play | Shift, ...] = ()  # among them
    undecided: frozenset[Spot] = frozenset()  # the spots of the moves that are not settled
    assumed: bool = False  # some of the cards were never seen
    clearly_seen: bool = True  # enough so to call a legal move out of turn


class Judge:
    def __init__(self, gathered: Gathered) -> None:
        self.votes = Votes()
        self.floor = 0  # the events before this position have a person's word behind them
        self.weighed: tuple[Explanation, ...] = ()  # in the last search
        self._seen = gathered
        self._first_seen: dict[Play | Shift, float] = {}

    def rule(self, match: Match, visitors: Set[int], out_of_turn: Callable[[Spot], bool], t: float) -> Ruling:
        """`visitors` are the players whose arms were at the piles that have changed."""
        known, seen = round_of(match), self._seen
        hands = sum(known.hands[player] for player in visitors)
        # Where a turn ends with no draw, another player's arm means that it has ended, and its plays stand.
        passed_on = known.turn not in visitors and not (known.draws_at_end or (known.stock and known.rules.draws_first))
        best = self._explain(match, hands, len(match.events) if passed_on and self._moved(known) else self.floor)
        self._first_seen = dict.fromkeys(best.moves, t) | self._first_seen
        settled: list[Explanation] = []
        undecided: set[Spot] = set()
        clearly_seen, most_votes = True, 0
        for part in _independent_parts(best, match):
            targets = (part.start.undone | {move.to for move in part.moves}) & seen.fits.keys() or part.spots
            tally = self.votes.cast(_claim(part), part.spots, t, awaiting=targets - seen.fresh)
            jumped = [move for move in part.moves[:1] if out_of_turn(move.to)]
            if part.fouls:
                ready = self._waited(tally, t) and self._beyond_doubt(part, part.fouls, known)
            elif jumped:
                ready = self._waited(tally, t)
                clearly_seen &= not ready or self._beyond_doubt(part, tuple(jumped), known)
            else:
                ready = tally.count >= self._votes_needed(part)
            most_votes = max(most_votes, tally.count)
            if ready:
                settled.append(part)
            else:
                undecided |= part.spots
        plays = sum(isinstance(move, Play) for move in best.moves)
        # Nothing can be entered after a win, so it waits for the rest of its visit.
        if plays >= hands and most_votes < WIN_LOOKS and (undecided or seen.puzzling(best.table)):
            settled, undecided = [], set(best.spots)
        for part in settled:
            self.votes.forget(part.spots)
            self._note_cellars(part)
            self._note_guesses(part)
        start = next((part.start for part in settled if part.start.undone), Start(match))
        accepted = [move for move in best.moves if any(move in part.moves for part in settled)]
        moves = tuple((move, self._first_seen[move]) for move in accepted)
        self.agreed({move.to for move in accepted})
        return Ruling(start, moves, best.fouls, frozenset(undecided), bool(moves and best.unseen), clearly_seen)

    def agreed(self, spots: Set[Spot]) -> None:
        """These piles are as they are known to be, so no move that seemed to show on them is still to come."""
        self._first_seen = {move: since for move, since in self._first_seen.items() if move.to not in spots}

    def _explain(self, match: Match, hands: int, floor: int) -> Explanation:
        known, seen = round_of(match), self._seen
        changed = seen.misfitting(known)
        beneath = 0 if seen.habits.bottoms_show else seen.cellars_under(known, self._moved(known))
        time_for = seen.visits.time_for(changed) if self._visited_in_view(changed) else 0
        at_rest = {spot for spot, fit in seen.fits.items() if spot in seen.visits.touched and not fit.view.handled}
        starts = takebacks.starts(match, changed, at_rest, floor)
        chances = Chances(time_for + beneath, seen.visits.touches(changed), hands + beneath, seen.habits)
        search = Search(known, seen.fits, starts, chances)
        innocent = search.best(fouls=False)
        guilty = search.best(fouls=True) if innocent.score > FOUL else innocent
        self.weighed = (search.no_change(), innocent, guilty)
        return guilty if guilty.score < innocent.score else innocent

    def _moved(self, known: Round) -> list[Spot]:
        """The changed piles whose top card shows on another."""
        fits, changed = self._seen.fits, self._seen.misfitting(known)
        return [s for s in changed if (top := known.top(s)) and any(fits[o].best_glimpse(top) for o in changed - {s})]

    def _visited_in_view(self, spots: Set[Spot]) -> bool:
        return all(visit.reach.stops <= self._seen.fits.keys() for visit in self._seen.visits.at(spots))

    def _votes_needed(self, part: Explanation) -> int:
        fits = self._seen.fits
        if not part.spots <= fits.keys() or not all(fits[s].confirms(part.table.pile(s)) for s in part.start.undone):
            return 6
        if not all(_plain(fits[spot], part.table.pile(spot)) for spot in part.spots):
            return 4
        return 2 if part.spots <= self._seen.visits.touched and not part.start.plays_undone else 3

    def _waited(self, tally: Tally, t: float) -> bool:
        return tally.count >= max(FOUL_LOOKS, FOUL_LEAD * self.votes.against(tally)) and t - tally.since >= FOUL_GRACE

    def _beyond_doubt(self, part: Explanation, accused: tuple[Play | Shift, ...], known: Round) -> bool:
        """An arm was seen there, it left nothing else unexplained, and the piles were surely read before and after."""
        seen, visits = self._seen, self._seen.visits
        concerned = {spot for move in accused for spot in spots_of(move)}
        if visits.unwatched or not concerned <= visits.touched or not self._visited_in_view(concerned):
            return False
        stops = concerned.union(*(visit.reach.stops for visit in visits.at(concerned)))
        if not stops <= seen.fits.keys() or stops & seen.puzzling(part.table):
            return False
        if concerned & seen.shaky or any(seen.confirmed.get(spot) != known.pile(spot) for spot in concerned):
            return False
        hides_cards = seen.habits.fanned < OPEN
        if hides_cards and (len(part.moves) > 2 or any(self._could_be_a_run(move, known) for move in accused)):
            return False
        cards = [*(known.top(move.to) for move in accused), *(move.card for move in accused if isinstance(move, Play))]
        if not seen.guessed.isdisjoint(cards):
            return False
        if any(self._could_be_uncovered(move, known) for move in accused):
            return False
        if not all(self._surely_lifted(move, part.table, known) for move in accused if isinstance(move, Shift)):
            return False
        if not all(seen.fits[spot].confirms(part.table.pile(spot)) for spot in concerned):
            return False
        rebuilt = stops > part.spots and seen.visits.time_for(concerned) - effort(part.moves) >= SHUFFLE
        would_show = rebuilt or seen.habits.bottoms_always_show
        return all(_surely_read(move, part.table, seen.fits[move.to], known, would_show) for move in accused)

    def _could_be_a_run(self, move: Play | Shift, known: Round) -> bool:
        """Whether there was time for cards between, whatever the counts and the cards that are thought to be out."""
        seen, top = self._seen, known.top(move.to)
        lowest = move.card if isinstance(move, Play) else next(iter(known.pile(move.source)), None)
        if top is None or lowest is None or (isinstance(move, Shift) and move.from_card):
            return False
        between = top.rank - lowest.rank - 1
        cellar = isinstance(move, Shift) and not seen.habits.bottoms_show and seen.began_in_a_gap(known.pile(move.source))
        had_time = cellar or between <= seen.visits.time_for({*spots_of(move)}) - effort([move])
        return between > 0 and had_time and (top.red != lowest.red) == (between % 2 == 0)

    def _could_be_uncovered(self, move: Play | Shift, known: Round) -> bool:
        """Whether the card may have lain unseen beneath a lone one, which has now been lifted."""
        seen, alone = self._seen, len(known.pile(move.to)) == 1
        return alone and not seen.habits.bottoms_show and seen.cellars_under(known, [move.to]) > 1

    def _surely_lifted(self, shift: Shift, after: Round, known: Round) -> bool:
        """The pile was known, an arm was at it, and its cards have plainly gone."""
        seen, source = self._seen, shift.source
        visited = any(source in visit.unexplained for visit in seen.visits.all)
        whatever_it_holds = not shift.from_card and (source.is_corner or known.reason(shift) is Reason.GAP_FROM_HAND)
        known_well = whatever_it_holds or seen.knows_bottom(source, known.pile(source))
        return visited and known_well and seen.fits[source].agrees(after.pile(source))

    def _note_guesses(self, part: Explanation) -> None:
        """On squared piles, nothing bears out a buried card, or that one was lifted before the next was laid."""
        seen, targets = self._seen, {move.to for move in part.moves}
        if not seen.habits.bottoms_show:
            seen.muddled |= part.unseen > 0
            seen.guess(card for card, spot in part.start.plays_undone if spot in targets)

    def _note_cellars(self, part: Explanation) -> None:
        """Where there was time to spare, a gap's card may have had others laid before it, or a pile been rebuilt."""
        spare = self._seen.visits.time_for(part.spots) - effort(part.moves)
        if spare >= 2 * SHUFFLE and not self._seen.habits.bottoms_show:
            stops = (spot for visit in self._seen.visits.at(part.spots) for spot in visit.reach.stops)
            self._seen.guess(card for spot in stops for card in part.table.pile(spot)[:-1])
        for move in part.moves:
            in_gap = isinstance(move, Play) and not move.to.is_corner and part.table.pile(move.to)[:1] == (move.card,)
            if in_gap:
                self._seen.note_cellar(part.table.pile(move.to)[0], max(spare, 0))


def _independent_parts(whole: Explanation, match: Match) -> list[Explanation]:
    """Split by the piles concerned, so that doubt about one pile holds up no other."""
    groups = [whole.start.undone] if whole.start.undone else []
    for move in whole.moves:
        replayed = isinstance(move, Play) and round_of(match).on_table(move.card)
        spots = frozenset(spots_of(move)) | (whole.start.undone if replayed else frozenset())
        groups = [*(group for group in groups if not group & spots), spots.union(*(g for g in groups if g & spots))]
    return [
        replace(
            whole,
            start=whole.start if whole.start.undone & group else Start(match),
            moves=tuple(move for move in whole.moves if move.to in group),
            fouls=tuple(move for move in whole.fouls if move.to in group),
        )
        for group in groups
    ]


def _claim(part: Explanation) -> object:
    """What it says, by rank and colour, in whatever order."""
    moves = frozenset((move.card.kind, move.to) if isinstance(move, Play) else move for move in part.moves)
    return part.start.undone, moves, len(part.fouls)


def _plain(fit: Fit, pile: Pile) -> bool:
    """Whether one more look is unlikely to read it otherwise."""
    top = fit.pairs(pile).get(len(pile) - 1)
    clear = top and top.certainty >= 0.85 and top.suit_chance(top.likeliest_suit(top.kind.red)) >= 0.9
    return fit.agrees(pile) and bool(clear or not pile)


def _surely_read(move: Play | Shift, after: Round, fit: Fit, known: Round, old_pile_must_show: bool) -> bool:
    pile = after.pile(move.to)
    shown = fit.pairs(pile)
    if old_pile_must_show and 0 < len(known.pile(move.to)) <= min(shown):
        return False  # nothing shows that the old pile is still beneath it
    card = move.card if isinstance(move, Play) else pile[-1]
    return any(
        pile[place] == card and glimpse.presence * glimpse.chance(card) >= SURE and glimpse.looks >= FOUL_LOOKS
        for place, glimpse in shown.items()
    )
