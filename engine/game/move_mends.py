"""Moves that are tapped in, and plays and draws that were missed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from engine.events import Drew, Fate, Moved
from engine.fouls import ImpossibleError
from engine.game.refusals import Refusal, check_player, table_of
from engine.match import Match
from engine.moves import EndTurn, Move, Play
from engine.rejudging import UNREAL, cards_astray
from engine.round import Round


def with_move(match: Match, move: Move) -> Match:
    """By the player whose turn it is."""
    table = table_of(match)
    return match.apply(judged(table, table.turn or 0, move))


def judged(table: Round, player: int, move: Move) -> Moved:
    """An illegal move is a foul that lies on the table, unless it can only be a slip of the thumb."""
    foul = table.judge(move, player)
    if foul and not table.over:  # a slip is one whoever makes it
        slip = table.judge(move)
        foul = slip if slip and slip.reason in UNREAL else foul
    if foul and foul.reason in UNREAL:
        raise Refusal(foul.sentence)
    if isinstance(move, Play) and not table.hands[player]:
        raise Refusal(f"{table.players[player]} has no card left to play. Put the last move right first.")
    return Moved(player, move, Fate.LYING) if foul else Moved(player, move)


def with_missed_play(match: Match, player: int, move: Move) -> Match:
    """At the latest moment of that player's turns that leaves the fewest fouls. Failing that, now, out of turn."""
    check_player(match, player)
    table = table_of(match)
    if isinstance(move, EndTurn):
        raise Refusal("A missed play is a card or a pile. To move the turn on, set the turn.")
    if isinstance(move, Play) and table.on_table(move.card):
        raise Refusal(table.already_there(move.card))
    ways = list(_placings(match, player, move))
    if not ways and table.over:
        name = match.players[player]
        raise Refusal(f"That fits into none of {name}'s turns. If {name} had one card more, add a missed draw first.")
    return min(ways, key=_blemishes) if ways else match.apply(judged(table, player, move))


def with_missed_draw(match: Match, player: int) -> Match:
    """After that player's last turn, so that whatever they have played since can have been the card."""
    check_player(match, player)
    if not table_of(match).stock:
        raise Refusal("The stock is empty, so there was nothing to draw.")
    ends = [entry.position for entry in match.moves if entry.player == player and isinstance(entry.move, EndTurn)]
    for position in (max(ends, default=match.round_start) + 1, len(match.events)):
        # Where the stock had run out, and has been raised since, it would take the card of a later draw.
        if all(step.round and step.round.stock for step in match.steps[position:]):
            with suppress(ImpossibleError):
                return match.mended(position, position, Drew(player))
    raise Refusal("The round is over. Take the win back first.")


def _placings(match: Match, player: int, move: Move) -> Iterator[Match]:
    """Each way of putting the move in that loses no other play, and that no pile stated since then overrides."""
    cards = Counter([*table_of(match).table_cards(), *([move.card] if isinstance(move, Play) else [])])
    now, plays = len(match.events), _plays(match)
    tables = {position: match.steps[position].round for position in range(now, match.round_start, -1)}
    in_turn = [position for position, table in tables.items() if table and table.in_turn(move, player)]
    for position in dict.fromkeys([*in_turn, now]):
        with suppress(Refusal, ImpossibleError):
            placed = match.mended(position, position, judged(table_of(match.rewound(position)), player, move))
            if _plays(placed) > plays and Counter(table_of(placed).table_cards()) == cards:
                yield placed


def _plays(match: Match) -> int:
    return sum(entry.stands and not isinstance(entry.move, EndTurn) for entry in match.entries)


def _blemishes(match: Match) -> tuple[int, int]:
    return abs(cards_astray(match.round)), sum(entry.stands for entry in match.fouls)
