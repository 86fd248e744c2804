"""A person's changes to a match. Each takes a match and gives another, or refuses."""

from dataclasses import dataclass, replace

from engine.cards import Card
from engine.events import DropRule, Fate, Moved, SetHand, SetPile, SetStock
from engine.fouls import Reason
from engine.game.commands import AddDraw, CorrectCard, FoulAnswer, MakeMove, Record, SetRule, SettleFoul, TableCommand
from engine.game.refusals import Refusal
from engine.match import Entry, Match
from engine.moves import EndTurn, Move, Play, Spot
from engine.round import Round

# Tapped in, these can only be slips of the thumb: there is nothing on the table to take back or allow.
SLIPS = (Reason.ROUND_OVER, Reason.CARD_ON_TABLE, Reason.EMPTY_PILE)


@dataclass(frozen=True)
class Misreading:
    spot: Spot
    read: Card
    really: Card


def misreading(match: Match, command: TableCommand) -> Misreading | None:
    """What a command that was carried out on this match says about the reading of a card."""
    if isinstance(command, CorrectCard) and command.card:
        pile = _table_of(match).pile(command.spot)
        return Misreading(command.spot, pile[command.place], command.card) if command.place < len(pile) else None
    if isinstance(command, SettleFoul) and command.answer is FoulAnswer.MISREAD and command.card:
        move = match.lying[-1].move
        return Misreading(move.to, move.card, command.card) if isinstance(move, Play) else None
    return None


def mended(match: Match, command: MakeMove | Record | AddDraw | CorrectCard | SettleFoul | SetRule) -> Match:
    match command:
        case MakeMove(move, player):
            return with_move(match, move) if player is None else _with_missed_play(match, player, move)
        case Record(event):
            return match.apply(event)
        case AddDraw(player):
            return _with_draw(match, player)
        case CorrectCard():
            return _with_card_corrected(match, command)
        case SettleFoul():
            return _with_foul_settled(match, command)
        case SetRule():
            return _with_rule(match, command)


def _table_of(match: Match) -> Round:
    if match.round is None:
        raise Refusal("No cards have been dealt yet.")
    return match.round


def check_player(match: Match, player: int) -> None:
    if not 0 <= player < len(match.players):
        raise Refusal(f"There is no player {player}; they are numbered 0 to {len(match.players) - 1}.")


def with_move(match: Match, move: Move) -> Match:
    table = _table_of(match)
    foul = table.judge(move)
    if foul and foul.reason in SLIPS:
        raise Refusal(foul.sentence)
    assert table.turn is not None
    return match.apply(Moved(table.turn, move, Fate.LYING) if foul else Moved(table.turn, move))


def _with_missed_play(match: Match, player: int, move: Move) -> Match:
    """Puts the play into that player's last turn, or else just puts the table and their count right."""
    check_player(match, player)
    table = _table_of(match)
    if isinstance(move, EndTurn):
        raise Refusal("A missed play is a card or a pile. To move the turn on, set the turn.")
    if player == table.turn:
        return with_move(match, move)
    ends = [entry.position for entry in match.moves if entry.player == player and isinstance(entry.move, EndTurn)]
    if ends:
        events = match.events
        inserted = match.rewritten((*events[: ends[-1]], Moved(player, move), *events[ends[-1] :]))
        if len(inserted.events) > len(events) and len(inserted.fouls) == len(match.fouls):
            return inserted
    if foul := replace(table, turn=player).judge(move):
        raise Refusal(foul.sentence)
    after = table.force(move, player)
    spots = (move.to,) if isinstance(move, Play) else (move.source, move.to)
    return match.apply(*(SetPile(spot, after.pile(spot)) for spot in spots), SetHand(player, after.hands[player]))


def _with_draw(match: Match, player: int) -> Match:
    check_player(match, player)
    table = _table_of(match)
    if not table.stock:
        raise Refusal("The stock is empty, so there was nothing to draw.")
    return match.apply(SetHand(player, table.hands[player] + 1), SetStock(table.stock - 1))


def _with_card_corrected(match: Match, command: CorrectCard) -> Match:
    pile = _table_of(match).pile(command.spot)
    if not 0 <= command.place <= len(pile) - (command.card is None):
        raise Refusal(f"The {command.spot.label} pile has no card in that place.")
    wrong = pile[command.place : command.place + 1]
    for entry in match.lying:
        if isinstance(entry.move, Play) and entry.move.card in wrong:
            return _misread(match, entry, command.card)
    right = (command.card,) if command.card else ()
    return match.apply(SetPile(command.spot, pile[: command.place] + right + pile[command.place + 1 :]))


def _with_foul_settled(match: Match, command: SettleFoul) -> Match:
    if not match.lying:
        raise Refusal("No foul is waiting for an answer.")
    entry = match.lying[-1]
    if command.answer is FoulAnswer.MISREAD:
        return _misread(match, entry, command.card)
    return match.settled(entry.position, Fate.ALLOWED if command.answer is FoulAnswer.ALLOW else Fate.TAKEN_BACK)


def _with_rule(match: Match, command: SetRule) -> Match:
    if command.on:
        return match.adopting(command.rule)
    return match.apply(DropRule(command.rule)) if command.rule in match.rules_now else match


def _misread(match: Match, entry: Entry, card: Card | None) -> Match:
    """The foul leaves the record altogether: nobody made it."""
    if card is None:
        return match.without(entry.position)
    if not isinstance(entry.move, Play):
        raise Refusal("That foul moved a pile. Take it off the record, then correct the pile's cards.")
    play, before = Play(card, entry.move.to), match.rewound(entry.position)
    legal = _table_of(before).judge(play, entry.player) is None
    event = Moved(entry.player, play) if legal else Moved(entry.player, play, Fate.LYING)
    return match.rewritten((*before.events, event, *match.events[entry.position + 1 :]))
