"""Whose turn it is. A draw, the button and the next seat's play are merged into one end of a turn."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from engine.events import Fate, Moved
from engine.match import Match
from engine.moves import EndTurn, Play, Shift
from engine.referee.gathered import round_of
from engine.referee.questions import QUIET_FOR, Effect, Questions, holding, unchanged
from engine.referee.seats import Seats
from engine.referee.sighting import Reach
from engine.referee.visits import Visit

LIKELY_DRAW, SURE_DRAW = 0.5, 0.9
SAME_ENDING = 6.0  # seconds within which a draw and a press of the button end one turn
SAME_DRAW = 3.0  # seconds within which one player's second reach to the stock is no new turn


class Turns:
    def __init__(self, match: Match, questions: Questions) -> None:
        self.seats = Seats(len(match.players))
        self._questions = questions
        self._draw_owed: tuple[int, float] | None = None  # by whom and since when, for a turn that has already ended
        self._press_owed_since = -inf
        self._last_draw: tuple[int, float] | None = None
        self._doubtful_end: tuple[int, int] | None = None  # the span of the `end`s that rest on an unclear draw
        self._jump: tuple[int, int] | None = None  # the span of the `end`s by which a play skipped seats
        self._turn_inferred = False  # one reach to the stock ended several turns, and no play has borne that out
        self._stock_touches = 0  # in this turn, each of which may have been a draw
        self._turns_watched = 0  # in a row, this one included, each with the stock in view and every draw seen
        table = match.round
        if table and table.turn is not None and table.drawn and not table.moved:
            self._draw_owed = (table.turn, inf)

    def lost_sight(self) -> None:
        self._turns_watched = 0

    def player_of(self, match: Match, visit: Visit | None) -> int:
        turn = round_of(match).turn or 0
        if visit is None:
            return turn
        if visit.position < len(match.events) and (then := match.steps[visit.position].round) and then.turn is not None:
            player = self.seats.whose(visit.reach.side, then.turn)
            if player in self.seats.bearings and visit.reach.side is not None:
                return player
        return self.seats.whose(visit.reach.side, turn)

    def seat_newcomer(self, match: Match, visit: Visit) -> None:
        """An arm has played, though what is not known yet. The next new arm must not be given its seat."""
        if (player := self.player_of(match, visit)) not in self.seats.bearings:
            self.seats.learn(player, visit.reach.side)

    def is_out_of_turn(self, match: Match, visit: Visit) -> bool:
        """Only where the seats between cannot have passed unseen."""
        table, player = round_of(match), self.player_of(match, visit)
        return (
            table.turn is not None
            and (player - table.turn) % len(table.players) > 1
            and table.stock > 0
            and self._turns_watched >= len(table.players) - 1
            and not self._stock_touches
            and self._doubtful_end is None
            and not self._turn_inferred
            and self.seats.certainly(visit.reach.side, player)
            and _end_since(match, visit, player) is None
        )

    def play(self, match: Match, visit: Visit | None, move: Play | Shift, t: float) -> Match:
        """Enter a move for the player whose arm made it, ending the turns before theirs."""
        table = round_of(match)
        if table.turn is None:
            return match
        player = self.player_of(match, visit)
        event = Moved(player, move, Fate.LYING if table.reason(move) else Fate.TAKEN_BACK)
        if visit and (position := _end_since(match, visit, player)) is not None:
            # It came to light only after that turn had ended. Where it will not go in there, it counts for this turn.
            if inserted := _inserted(match, position, event):
                return inserted
            return match.apply(replace(event, player=table.turn))
        if visit and self.is_out_of_turn(match, visit):
            return match.apply(replace(event, fate=Fate.LYING))
        match = self._hand_over(self._without_doubtful_end(match, player), player, t)
        self.seats.learn(player, visit.reach.side if visit else None)
        self._draw_owed, self._doubtful_end, self._turn_inferred = None, None, False
        self._stock_touches = 0  # whatever they were, they did not end this turn
        if player == table.turn and not table.rules.draws_first:
            self._press_owed_since = -inf
        return match.apply(event)

    def after_take_back(self, match: Match) -> Match:
        """If the play that skipped seats is gone, it was out of turn after all, and they were not skipped."""
        if self._jump is None or self._jump[1] != len(match.events):
            return match
        for player in range(len(match.players)):
            self._questions.drop(f"draw {player}")
        match, self._jump = match.rewound(self._jump[0]), None
        return match

    def reach_to_stock(self, match: Match, reach: Reach, t: float) -> Match:
        table = match.round
        if table is None or table.turn is None or not reach.draw:
            return match
        if reach.draw >= LIKELY_DRAW and self._was_owed(reach, t):
            return match
        # Under draw-first, and after a turn that has no draw, the one who draws is the next player.
        expected = (table.turn + 1) % len(table.players) if table.stock and not table.draws_at_end else table.turn
        player = self.seats.whose(reach.side, expected)
        if reach.draw < (LIKELY_DRAW if player == expected and table.stock else SURE_DRAW):
            self._stock_touches += 1
            return match
        again = self._last_draw is not None and self._last_draw[0] == player and t - self._last_draw[1] < SAME_DRAW
        if again or (table.rules.draws_first and player == table.turn):
            return match
        self.seats.learn(player, reach.side)
        self._last_draw = (player, t)
        if not table.rules.draws_first:  # there, a second draw begins a new turn
            match = self._without_doubtful_end(match, player)
        before = len(match.events)
        match = self._hand_over(match, player, t, draws_seen=int(table.rules.draws_first))
        if not table.rules.draws_first:
            match = self._end(match, player)
        self._draw_owed, self._press_owed_since = None, t
        self._turn_inferred = player != table.turn and not table.rules.draws_first
        self._doubtful_end = (before, len(match.events)) if reach.draw < SURE_DRAW else None
        return match

    def press(self, match: Match, t: float) -> Match:
        """The button, or End turn on a phone."""
        table = match.round
        if table is None or table.turn is None:
            return match
        already_ended = t - self._press_owed_since < SAME_ENDING
        self._press_owed_since, self._doubtful_end = -inf, None
        if already_ended:
            return match
        ended = self._end(match, table.turn)
        if ended.round and ended.round.turn is not None and ended.round.stock < table.stock:
            self._draw_owed = (ended.round.turn, inf) if table.rules.draws_first else (table.turn, t)
        return ended

    def overruled(self) -> None:
        self._draw_owed, self._press_owed_since, self._doubtful_end = None, -inf, None
        self._turns_watched, self._jump = 0, None

    def _was_owed(self, reach: Reach, t: float) -> bool:
        """Whether this draw belongs to a turn end that has been counted."""
        if self._draw_owed is None:
            return False
        player, since = self._draw_owed
        self._draw_owed = None
        seat_known = reach.side is not None and player in self.seats.bearings
        if self.seats.whose(reach.side, player) != player or (not seat_known and t - since > SAME_ENDING):
            return False
        self.seats.learn(player, reach.side)
        self._last_draw = (player, t)
        return True

    def _without_doubtful_end(self, match: Match, player: int) -> Match:
        """If the player whose turn it ended goes on, the stock was only touched."""
        if self._doubtful_end and self._doubtful_end[1] == len(match.events) and round_of(match).turn != player:
            for position in range(*self._doubtful_end):
                if round_of(earlier := match.rewound(position)).turn == player:
                    self._doubtful_end = None
                    return earlier
        return match

    def _hand_over(self, match: Match, player: int, t: float, draws_seen: int = 0) -> Match:
        if match.round is None or match.round.turn == player:
            return match
        touches, before, stock = self._stock_touches, len(match.events), match.round.stock
        while (table := match.round) and table.turn is not None and table.turn != player:
            if table.draws_at_end and (touches := touches - 1) < 0:
                choices = {"Yes": unchanged, "No": _without_draw(table.turn)}
                text = f"Did {table.players[table.turn]} draw?"
                self._questions.ask(f"draw {table.turn}", text, choices, until=t + QUIET_FOR)
            match = self._end(match, table.turn)
        if stock - round_of(match).stock > draws_seen:
            self.lost_sight()  # an unseen draw is no ground to accuse
        self._jump = (before, len(match.events)) if len(match.events) > before + 1 else None
        self._press_owed_since = t - SAME_ENDING / 2
        return match

    def _end(self, match: Match, player: int) -> Match:
        self._stock_touches, self._turns_watched, self._doubtful_end = 0, self._turns_watched + 1, None
        return match.apply(Moved(player, EndTurn()))


def _end_since(match: Match, visit: Visit, player: int) -> int | None:
    """The position at which the player's turn has ended since this visit began, if it has."""
    ending = Moved(player, EndTurn())
    return next((n for n in range(visit.position, len(match.events)) if match.events[n] == ending), None)


def _inserted(match: Match, position: int, event: Moved) -> Match | None:
    """The match with a move put in earlier, if that makes the same table and no other foul."""
    inserted = match.rewritten((*match.events[:position], event, *match.events[position:]))
    if round_of(inserted).piles != round_of(match).force(event.move).piles:
        return None
    if round_of(until_then := inserted.rewound(position + 1)).over:
        return until_then  # it was the winning card
    return inserted if len(inserted.fouls) == len(match.fouls) + (event.fate is Fate.LYING) else None


def _without_draw(player: int) -> Effect:
    def effect(match: Match) -> Match:
        held = match.round.hands[player] if match.round else 0
        return holding(player, held - 1)(match) if held else match

    return effect
