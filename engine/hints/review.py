"""After a round: a player's chance through it, the turns that cost most, and what was better."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.events import Moved
from engine.hints.advice import best_line, chances_after, start_of
from engine.hints.comparison import why_better
from engine.hints.lines import Line
from engine.match import Match
from engine.moves import EndTurn, Play, Shift

MAX_LESSONS = 3
WORTH_A_MENTION = 0.03  # smaller differences are within the net's own error

Turns = tuple[tuple[int, tuple[Card, ...]], ...]  # of one player: how many events came before each, and the hand then


@dataclass(frozen=True, slots=True)
class RatedTurn:
    turn: int  # the player's own, from 1
    position: int  # how many of the match's events came before it
    start: Line
    played: Line
    better: Line
    chance_played: float
    chance_better: float
    reason: str

    @property
    def cost(self) -> float:
        return self.chance_better - self.chance_played

    @property
    def costly(self) -> bool:
        return self.cost >= WORTH_A_MENTION or bool(self.played.hand and not self.better.hand)


@dataclass(frozen=True, slots=True)
class Review:
    rated: tuple[RatedTurn, ...] = ()  # a turn with a foul, or with a hand that was not known in full, is left out

    @property
    def lessons(self) -> tuple[RatedTurn, ...]:
        """The costliest first."""
        return tuple(sorted((turn for turn in self.rated if turn.costly), key=lambda turn: -turn.cost))[:MAX_LESSONS]


def review(turns: Iterable[tuple[Match, Sequence[Card]]], final: Match, so_far: Review | None = None) -> Review:
    """Each turn is the match as it began, and the hand then. It is judged on what the player knew at the time."""
    fresh = (rated for match, hand in turns if (rated := _rated(match, hand, final)))
    # A turn that was handed back to its player begins twice, and the later start stands.
    return Review(tuple({rated.turn: rated for rated in (*(so_far.rated if so_far else ()), *fresh)}.values()))


def turns_taken(match: Match, seat: int) -> int:
    """In the match's last round, with the one in which the player went out."""
    return _turns_ended(match, seat) + bool(match.round and match.round.winner == seat)


def _turns_ended(match: Match, seat: int | None) -> int:
    return sum(entry.player == seat and isinstance(entry.move, EndTurn) for entry in match.moves)


def _rated(match: Match, hand: Sequence[Card], final: Match) -> RatedTurn | None:
    match = _past_drawn_king(match, final)
    try:
        start = start_of(match, hand)
        played = _as_played(match, start, final)
    except KingsCornerError:
        return None  # the hand was entered wrongly, or the turn has since been undone
    if played is None:
        return None
    better, chance_better = best_line(match, start)
    (chance_played,) = chances_after(match, start, [played])
    turn, reason = _turns_ended(match, start.table.turn) + 1, why_better(start, played, better)
    return RatedTurn(turn, len(match.events), start, played, better, chance_played, chance_better, reason)


def _past_drawn_king(match: Match, final: Match) -> Match:
    """A turn begins with the table that the player before has finished with."""
    position, table = len(match.events), match.round
    following = final.events[position] if position < len(final.events) else None
    if table and isinstance(following, Moved) and following.player != table.turn:
        return match.apply(following) if table.in_turn(following.move, following.player) else match
    return match


def _as_played(match: Match, start: Line, final: Match) -> Line | None:
    """The turn as it went, or None if it was not a whole, legal turn with this hand."""
    position = len(match.events)
    then = final.steps[position].round if position < len(final.steps) else None
    if then is None or (then.turn, then.hands) != (start.table.turn, start.table.hands):
        return None
    line = start
    for entry in final.rewound(_round_end(final, position)).entries:
        if entry.position < position or not entry.stands:
            continue
        if entry.foul or entry.player != start.table.turn:
            return None
        if isinstance(entry.move, EndTurn):
            return line
        move = entry.move if isinstance(entry.move, Shift) else _from_hand(entry.move, line.hand)
        if move is None or line.table.reason(move):
            return None
        line = line.then(move)
    return None if line.hand else line


def _round_end(final: Match, position: int) -> int:
    number = final.steps[position].number
    return next(
        (n - 1 for n in range(position, len(final.steps)) if final.steps[n].number != number), len(final.events)
    )


def _from_hand(play: Play, hand: Sequence[Card]) -> Play | None:
    """The camera may have seen only the card's rank and colour."""
    card = play.card if play.card in hand else next((card for card in hand if card.kind == play.card.kind), None)
    return Play(card, play.to) if card else None
