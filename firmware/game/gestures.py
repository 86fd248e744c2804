"""What the button's gestures do to the game."""

from engine.game.commands import MakeMove, NewMatch, Request, Undo
from engine.match import Match
from engine.moves import EndTurn
from firmware.game.writer import Writer
from firmware.panel import Gesture, Hold, HostProof, Start, Tap


def carry_out(gesture: Gesture, writer: Writer) -> None:
    match gesture:
        case Tap():
            writer.handle(Request(MakeMove(EndTurn())))
        case Hold():
            writer.handle(Request(Undo()))
        case HostProof():
            writer.session.vouch()
        case Start(players):
            last = writer.session.match
            sides = writer.session.choices.sides if last and len(last.players) == players else ()
            writer.handle(Request(NewMatch(_like_the_last(last, _names(last, players)), sides)))


def _like_the_last(last: Match | None, players: tuple[str, ...]) -> Match:
    """A new match with the rules and scoring that this table played by last."""
    return Match(players, last.rules_now, last.scoring, last.target, last.rounds) if last else Match(players)


def _names(last: Match | None, count: int) -> tuple[str, ...]:
    """The last group's names if the number is the same. With another number, nobody knows who has left."""
    return last.players if last and len(last.players) == count else tuple(f"Seat {n + 1}" for n in range(count))
