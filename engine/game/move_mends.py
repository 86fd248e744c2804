"""Moves that are tapped in, and plays and draws that were missed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from engine.events import Drew, Fate, Moved, SetHand
from engine.fouls import ImpossibleError, Reason
from engine.game.refusals import Refusal, check_player, table_of
from engine.game.words import table_before
from engine.match import Entry, Match
from engine.moves import EndTurn, Move, Play, Shift, Spot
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


def check_own_moment(match: Match, player: int, move: Move) -> None:
    table = table_of(match)
    if table.turn is not None and not table.in_turn(move, player):
        whose = match.players[table.turn]
        raise Refusal(f"Not just yet: it is {whose}'s turn. To add a card that was missed, choose who played it.")


def with_play(match: Match, player: int, move: Move) -> Match:
    """A move of this moment, one that was missed, or another try in place of a foul: whichever explains most."""
    check_player(match, player)
    table = table_of(match)
    if isinstance(move, EndTurn) or not table.in_turn(move, player):
        return with_missed_play(match, player, move)
    ways = list(_another_try(match, player, move))
    if ways and isinstance(move, Play) and table.on_table(move.card):  # the card of the foul, on another pile
        return ways[0]
    now = match.apply(judged(table, player, move))
    # A count that has just been lowered may have had this card taken off already. An older one has not.
    last, (astray, fouls, _) = match.events[-1], _blemishes(now)
    recounted = isinstance(last, SetHand) and last.player == player and not table_of(now).over
    if not (fouls or (astray and recounted)):
        return now
    placed = (way for way in _placings(match, player, move) if _lies_there(way, move))
    earlier = (way for way in placed if recounted or _blemishes(way)[0] == astray)
    return min([now, *ways, *earlier], key=_blemishes)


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


def rightful_player(match: Match, foul: Entry) -> int | None:
    """Whose turn it was, if that is what is wrong with the move."""
    return table_before(match, foul).turn if foul.foul and foul.foul.reason is Reason.OUT_OF_TURN else None


def with_foul_in_turn(match: Match, foul: Entry) -> Match:
    """A neighbour helped, or the camera took one arm for another. The move is judged again, as the other player's."""
    if (player := rightful_player(match, foul)) is None:
        raise Refusal("That foul is not a play out of turn.")
    return match.mended(foul.position, foul.position + 1, judged(table_before(match, foul), player, foul.move))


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


def _placings(match: Match, player: int, move: Play | Shift) -> Iterator[Match]:
    """Each way of putting the move in that loses no other play, and that no pile stated since then overrides."""
    cards = Counter([*table_of(match).table_cards(), *([move.card] if isinstance(move, Play) else [])])
    now, plays = len(match.events), _plays(match)
    tables = {position: match.steps[position].round for position in range(now, match.round_start, -1)}
    in_turn = [position for position, table in tables.items() if table and table.in_turn(move, player)]
    for position in dict.fromkeys([*in_turn, now]):
        for spot in _moved_since(match, position, move.to) if isinstance(move, Play) else [move.to]:
            with suppress(Refusal, ImpossibleError):
                then = judged(table_of(match.rewound(position)), player, replace(move, to=spot))
                placed = match.mended(position, position, then)
                whole = _plays(placed) > plays and Counter(table_of(placed).table_cards()) == cards
                if whole and (spot is move.to or _lies_there(placed, move)):
                    yield placed


def _moved_since(match: Match, position: int, spot: Spot) -> list[Spot]:
    """The spot itself, and those whose cards have come to it since."""
    spots = [spot]
    for entry in reversed(match.entries):
        if entry.position >= position and entry.stands and isinstance(entry.move, Shift) and entry.move.to in spots:
            spots.append(entry.move.source)
    return list(dict.fromkeys(spots))


def _lies_there(match: Match, move: Play | Shift) -> bool:
    return isinstance(move, Shift) or move.card in table_of(match).pile(move.to)


def _another_try(match: Match, player: int, move: Move) -> Iterator[Match]:
    """If the last thing to happen was this player's foul with the same card, or on the same pile."""
    foul = match.lying[-1] if match.lying else None
    if foul and (foul.player, foul.position) == (player, len(match.events) - 1):
        tried = foul.move
        if isinstance(tried, Play) and isinstance(move, Play) and (tried.card == move.card) != (tried.to is move.to):
            lifted = match.settled(foul.position, Fate.TAKEN_BACK)
            with suppress(Refusal):
                yield lifted.apply(judged(table_of(lifted), player, move))


def _plays(match: Match) -> int:
    return sum(entry.stands and not isinstance(entry.move, EndTurn) for entry in match.entries)


def _blemishes(match: Match) -> tuple[int, int, int]:
    return abs(cards_astray(match.round)), sum(entry.stands for entry in match.fouls), len(match.fouls)
