"""Following one round: entering what the judge has settled, for the right player and in the right order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from engine.match import Match
from engine.moves import SPOTS, Play, Shift, Spot
from engine.referee import cellars, suits
from engine.referee.explanation import spots_of
from engine.referee.gathered import Gathered, round_of
from engine.referee.judge import Judge
from engine.referee.puzzles import Puzzles
from engine.referee.questions import QUIET_FOR, Effect, Questions, unchanged
from engine.referee.search import bottomless
from engine.referee.sighting import Sighting
from engine.referee.turns import SURE_DRAW, Turns
from engine.referee.visits import Visit, effort, share_out
from engine.referee.votes import Votes
from engine.round import Round

DRAW_PATIENCE = 2.5  # seconds for which a draw waits for the plays that came before it
SUIT_LOOKS = CELLAR_LOOKS = 3


class Follower:
    def __init__(self, match: Match, questions: Questions, *, watched_from_start: bool) -> None:
        self.turns = Turns(match, questions)
        self.seen = Gathered()
        self.seen.visits.unwatched = not watched_from_start
        self.puzzles = Puzzles(self.seen, questions, self.turns)
        self.doubts: set[Spot] = set()  # the spots that are not explained yet
        self.counts_in_doubt = False  # cards were assumed, or taken as seen
        self.round_number = match.round_number
        self._known = round_of(match)  # as it stood before a person could change it
        self._questions = questions
        self.judge = Judge(self.seen)
        self._suit_votes, self._cellar_votes = Votes(), Votes()
        self._odd: set[Spot] = set()  # the spots that did not agree at their last look
        self._undecided: frozenset[Spot] = frozenset()

    def follow(self, match: Match, sighting: Sighting, *, ask: bool = True) -> Match:
        seen, t = self.seen, sighting.t
        self.judge.votes.forget(seen.take_in(sighting, match))
        if sighting.after_gap or seen.guessed:
            self.turns.lost_sight()
        changed = seen.misfitting(round_of(match))
        self.judge.agreed(seen.fits.keys() - changed)
        # One odd reading of a pile that nobody has touched is not worth a search.
        if (seen.fresh | self._undecided) & changed & (self._odd | seen.visits.touched) and seen.fresh:
            match = self._enter_moves(match, t)
        elif not changed & self._undecided:
            self._undecided = frozenset()
        self.judge.votes.forget((seen.fresh & self._odd) - changed - seen.visits.touched)
        self._odd = changed
        match = self._enter_draws(match, t)
        match = self._mend_suits(self._open_cellars(match, t), t)
        table = round_of(match)
        if not seen.habits.bottoms_show:  # what was in question is now covered, and nothing has borne it out
            seen.guess(card for s in seen.shaky if table.pile(s) != self._known.pile(s) for card in table.pile(s))
        if table.turn != self._known.turn:
            seen.shaky.intersection_update(seen.streaks.contested)
        seen.learn_from(table, t)
        self.doubts = seen.puzzling(table)
        played_on = [spot for spot in self.puzzles.asked_about if table.pile(spot) != self._known.pile(spot)]
        if table.over or played_on:
            self.puzzles.clear(SPOTS if table.over else played_on)
        pondered = match if table.over or not ask else self.puzzles.ponder(match, self.doubts, t)
        self.counts_in_doubt |= pondered is not match
        self._known = round_of(pondered)
        return pondered

    def overruled(self, match: Match, answered: Sequence[Spot] = ()) -> None:
        """Only the piles that the person changed, or was asked about, are settled by it."""
        table = round_of(match)
        spots = {*answered, *(spot for spot in SPOTS if table.pile(spot) != self._known.pile(spot))}
        self._known, self.judge.floor = table, len(match.events)
        self.judge.votes.forget(spots)
        self.seen.pardon(table, spots)
        if spots:
            self.puzzles.clear()
        self.turns.overruled()
        for visit in self.seen.visits.all:
            visit.position = len(match.events)

    def _enter_moves(self, match: Match, t: float) -> Match:
        table, visits = round_of(match), self.seen.visits
        visitors: Sequence[Visit | None] = visits.at(self.seen.misfitting(table)) or [None]
        players = {self.turns.player_of(match, visit) for visit in visitors}

        def out_of_turn(spot: Spot) -> bool:
            return any(self.turns.is_out_of_turn(match, visit) for visit in visits.at([spot])[:1])

        ruling = self.judge.rule(match, players, out_of_turn, t)
        self._undecided = ruling.undecided
        self.counts_in_doubt |= ruling.assumed
        if not ruling.clearly_seen:
            self.turns.lost_sight()  # so the turn moves on, and nobody is accused
        match = ruling.start.match
        if ruling.start.undone and not ruling.moves:
            for mending in visits.at(ruling.start.undone):
                mending.draw_judged = True  # a pile that is carried back over the stock can pass for a draw
        if ruling.start.plays_undone and not ruling.moves:
            match = self.turns.after_take_back(match)
        moves = _in_order_of_visits(round_of(match), share_out(ruling.moves, visits))
        landed = {spot for _, move in moves for spot in spots_of(move)}
        for visit, move in moves:
            if move not in ruling.fouls and round_of(match).reason(move):
                break  # it rested on a move that is not settled, and must not pass for a foul
            if visit:
                visit.effort += effort([move])
                for earlier in visits.owing_before(visit, self.seen.streaks.contested - landed):
                    self.turns.seat_newcomer(match, earlier)
                for earlier in visits.all[: visits.all.index(visit) + match.rules_now.draws_first]:
                    if earlier.reach.left or earlier.reach.draw:
                        match = self._enter_draw(match, earlier, t)
            match = self.turns.play(match, visit, move, t)
        if visits.unwatched and any(visit is None for visit, _ in moves) and not round_of(match).over:
            self._questions.ask_whose_turn(match, "Cards were played while I could not see.")
        return match

    def _enter_draws(self, match: Match, t: float) -> Match:
        for visit in self.seen.visits.all:
            if visit.draw_judged or not (visit.reach.left or visit.reach.draw >= SURE_DRAW):
                continue
            waiting = self._undecided & visit.reach.covered or not visit.reach.stops <= self.seen.fits.keys()
            if waiting and t - visit.t < DRAW_PATIENCE:
                break
            match = self._enter_draw(match, visit, t)
        return match

    def _enter_draw(self, match: Match, visit: Visit, t: float) -> Match:
        judged, visit.draw_judged = visit.draw_judged, True
        return match if judged else self.turns.reach_to_stock(match, visit.reach, t)

    def _open_cellars(self, match: Match, t: float) -> Match:
        seen = self.seen
        for spot in (spot for spot in SPOTS if spot in seen.fresh):
            table = round_of(match)
            pile, depth = table.pile(spot), seen.cellars_under(table, [spot])
            card = cellars.card_beneath(pile, seen.fits[spot]) if depth and not seen.visits.owe(spot) else None
            if card is None:
                self._cellar_votes.forget({spot})
            elif self._cellar_votes.cast(card.kind, {spot}, t).count == CELLAR_LOOKS:
                match = cellars.with_card_beneath(match, pile[0], card)
                seen.note_cellar(card, depth - 1)
        return match

    def _mend_suits(self, match: Match, t: float) -> Match:
        seen = self.seen
        match = suits.with_suits_filled_in(match, seen.fits)
        table = round_of(match)
        self._suit_votes.forget(seen.fresh - self._odd)
        # Where a hand has been, the other suit may be another card.
        odd = [spot for spot in SPOTS if spot in seen.fresh and spot in self._odd and not seen.visits.owe(spot)]
        misread = suits.misread_suit(table, seen.fits, odd)
        if misread is None or self._suit_votes.cast(misread, {misread[0]}, t).count != SUIT_LOOKS:
            return match
        spot, card = misread
        other = suits.seen_at(table, seen.fits, suits.twin(card))
        if other is None:
            return match if self.judge.floor > match.round_start else suits.with_suits_swapped(match, card)
        text = (
            f"The {suits.twin(card).name} seems to be in both the {other.label} and the {spot.label} pile. "
            f"Which of them is really the {card.name}?"
        )
        swap: Effect = partial(suits.with_suits_swapped, card=card)
        choices = {spot.label: unchanged, other.label: swap}
        self._questions.ask("twice", text, choices, spots=(spot, other), until=t + QUIET_FOR)
        return match


def _in_order_of_visits(
    start: Round, moves: list[tuple[Visit | None, Play | Shift]]
) -> list[tuple[Visit | None, Play | Shift]]:
    """Earlier visits first, and a card last in case it wins, as far as that makes the same table just as legally."""
    plays = [pair for pair in moves if isinstance(pair[1], Play)]
    orders = [[*(pair for pair in moves if pair is not last), last] for last in reversed(plays)]
    candidates = [sorted(order, key=lambda pair: pair[0].reach.number if pair[0] else 0) for order in (*orders, moves)]
    for by_visit in sorted(candidates, key=lambda order: bool(order) and isinstance(order[-1][1], Shift)):
        if by_visit == moves or _outcome(start, by_visit) == _outcome(start, moves):
            return by_visit
    return moves


def _outcome(table: Round, moves: list[tuple[Visit | None, Play | Shift]]) -> object:
    table, legal = bottomless(table), set()
    for _, move in moves:
        if isinstance(move, Shift) and move.from_card and move.from_card not in table.pile(move.source):
            return None
        legal.add((move, table.reason(move) is None))
        table = table.force(move)
    return table.piles, legal
