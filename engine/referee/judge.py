"""When to act on an explanation. It takes little evidence for a legal move, and a great deal for a foul."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, replace

from engine.match import Match
from engine.moves import Play, Shift, Spot
from engine.referee import takebacks
from engine.referee.costs import FOUL, Chances
from engine.referee.explanation import Explanation, Start, spots_of
from engine.referee.fit import Fit
from engine.referee.gathered import Gathered, round_of
from engine.referee.proof import FOUL_LOOKS, SHUFFLE, beyond_doubt, play_pending
from engine.referee.search import Search
from engine.referee.visits import effort
from engine.referee.votes import Tally, Votes
from engine.referee.witness import Witness
from engine.round import Pile, Round

FOUL_GRACE = 1.15  # seconds in which a wrong card may be lifted again unremarked
FOUL_LEAD = 2  # times as many votes as any other account of those piles
WIN_LOOKS = 5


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
            if not part.fouls:  # a pile that has lain in view for a while is seldom looked at
                targets = targets - seen.streaks.steady or targets
            tally = self.votes.cast(_claim(part), part.spots, t, awaiting=targets - seen.fresh)
            jumped = [move for move in part.moves[:1] if out_of_turn(move.to)]
            if part.fouls:
                ready = self._waited(tally, t) and beyond_doubt(seen, part, part.fouls, known)
                ready = ready and not self._innocent_on_their_own(part, match, hands)
            elif jumped:
                ready = self._waited(tally, t)
                clearly_seen &= not ready or (beyond_doubt(seen, part, jumped, known) and not play_pending(seen, part))
            else:
                ready = tally.count >= self._votes_needed(part)
            most_votes = max(most_votes, tally.count)
            if ready:
                settled.append(part)
            else:
                undecided |= part.spots
        plays = sum(isinstance(move, Play) for move in best.moves)
        # Nothing can be entered after a win, so it waits for the rest of its visit.
        may_win = max(plays, len(seen.witness(known, best.spots).brought)) >= hands
        unfinished = undecided or seen.puzzling(best.table) or not seen.visited_in_view(best.spots)
        if may_win and unfinished and most_votes < WIN_LOOKS:
            settled, undecided = [], set(best.spots)
        for part in settled:
            self.votes.forget(part.spots)
            witness = seen.witness(known, part.spots)
            self._note_cellars(part, witness)
            self._note_guesses(part, witness)
        start = next((part.start for part in settled if part.start.undone), Start(match))
        accepted = [move for move in best.moves if any(move in part.moves for part in settled)]
        route = enumerate(accepted) if best.fouls else seen.witness(known, best.spots).rerouted(accepted)
        moves = tuple((move, self._first_seen[accepted[number]]) for number, move in route)
        self.agreed({move.to for move in accepted})
        return Ruling(start, moves, best.fouls, frozenset(undecided), bool(moves and best.unseen), clearly_seen)

    def agreed(self, spots: Set[Spot]) -> None:
        """These piles are as they are known to be, so no move that seemed to show on them is still to come."""
        self._first_seen = {move: since for move, since in self._first_seen.items() if move.to not in spots}

    def _search(self, match: Match, hands: int, floor: int, ignored: Set[Spot] = frozenset()) -> Search:
        known, seen = round_of(match), self._seen
        changed = seen.misfitting(known) - ignored
        beneath = 0 if seen.habits.bottoms_show else seen.cellars_under(known, self._moved(known))
        time_for = seen.visits.time_for(changed) if seen.visited_in_view(changed) else 0
        at_rest = {spot for spot, fit in seen.fits.items() if spot in seen.visits.touched and not fit.view.handled}
        starts = takebacks.starts(match, changed, at_rest - ignored, floor)
        witness = seen.witness(known, changed)
        chances = Chances(time_for + beneath, seen.visits.touches(changed), hands + beneath, seen.habits, witness)
        return Search(known, {spot: fit for spot, fit in seen.fits.items() if spot not in ignored}, starts, chances)

    def _explain(self, match: Match, hands: int, floor: int) -> Explanation:
        search = self._search(match, hands, floor)
        innocent = search.best(fouls=False)
        guilty = search.best(fouls=True) if innocent.score > FOUL else innocent
        self.weighed = (search.no_change(), innocent, guilty)
        return guilty if guilty.score < innocent.score else innocent

    def _moved(self, known: Round) -> list[Spot]:
        """The changed piles whose top card shows on another."""
        fits, changed = self._seen.fits, self._seen.misfitting(known)
        return [s for s in changed if (top := known.top(s)) and any(fits[o].best_glimpse(top) for o in changed - {s})]

    def _votes_needed(self, part: Explanation) -> int:
        fits = self._seen.fits
        if not part.spots <= fits.keys() or not all(fits[s].confirms(part.table.pile(s)) for s in part.start.undone):
            return 6
        if not all(_plain(fits[spot], part.table.pile(spot)) for spot in part.spots):
            return 4
        return 2 if part.spots <= self._seen.visits.touched and not part.start.plays_undone else 3

    def _waited(self, tally: Tally, t: float) -> bool:
        return tally.count >= max(FOUL_LOOKS, FOUL_LEAD * self.votes.against(tally)) and t - tally.since >= FOUL_GRACE

    def _innocent_on_their_own(self, part: Explanation, match: Match, hands: int) -> bool:
        """Whether its piles need no foul, and only a misreading elsewhere used up the arm's time."""
        elsewhere = self._seen.misfitting(round_of(match)) - part.spots
        return bool(elsewhere) and self._search(match, hands, self.floor, elsewhere).best(fouls=False).score < FOUL

    def _note_guesses(self, part: Explanation, witness: Witness) -> None:
        """On squared piles, nothing bears out a buried card, or that one was lifted before the next was laid."""
        seen, targets = self._seen, {move.to for move in part.moves}
        if not seen.habits.bottoms_show:
            seen.muddled |= not all(map(witness.saw_laid, part.unseen))
            seen.guess(card for card, spot in part.start.plays_undone if spot in targets)
            piles = {spot: part.table.pile(spot) for spot in targets}
            seen.guess(card for spot, pile in piles.items() if seen.streaks.left_out(spot, pile) for card in pile)

    def _note_cellars(self, part: Explanation, witness: Witness) -> None:
        """Where there was time to spare, a gap's card may have had others laid before it, or a pile been rebuilt."""
        spare = 0 if witness.reads_cards else self._seen.visits.time_for(part.spots) - effort(part.moves)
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
