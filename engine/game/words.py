"""Moves and events in plain words, for the move list and for speech."""

from engine import events as e
from engine.match import Match
from engine.moves import Move, Play, Shift


def move_words(move: Move) -> str:
    if isinstance(move, Play):
        return f"{move.card.name} to the {move.to.label}"
    if isinstance(move, Shift):
        return f"{move.source.label} pile to the {move.to.label}"
    return "end of turn"


def event_words(match: Match, event: e.Event) -> str:
    names = match.players
    match event:
        case e.Moved(player, move):
            return f"{names[player]}: {move_words(move)}"
        case e.Deal():
            return "The cards were dealt"
        case e.Position():
            return "The referee joined the round here"
        case e.Drew(player):
            return f"{names[player]} drew a card that had been missed"
        case e.SetTurn(player):
            return f"The turn went to {names[player]}"
        case e.SetHand(player, count):
            return f"{names[player]}'s hand was set to {count}"
        case e.SetStock(count):
            return f"The stock was set to {count}"
        case e.SetPile(spot):
            return f"The {spot.label} pile was corrected"
        case e.Identify(_, card):
            return f"The {card.kind.name} turned out to be the {card.name}"
        case e.AdoptRule(rule):
            return f"New house rule: {rule.description}"
        case e.DropRule(rule):
            return f"House rule dropped: {rule.description}"
        case e.EndRound():
            return "The round was ended with no winner"
        case e.Leftovers(player):
            return f"{names[player]}'s left-over cards were scored"
        case e.SetPoints(player, points):
            return f"{names[player]}'s points were set to {points}"


def sentence(message: object) -> str:
    """The engine's messages are written to follow a line number; on a phone they stand alone."""
    text = str(message).strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
