"""The lines of a journal, other than sightings: a game as it stood, a command, and the calls that followed."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from pydantic import TypeAdapter

from engine.cards import Card
from engine.events import Event
from engine.game.commands import FoulAnswer, TableCommand
from engine.game.core import Game
from engine.game.history import Edit, History
from engine.match import Match
from engine.moves import Spot, parse_move
from engine.record import event_from_text, event_to_text, read_record, write_record
from engine.referee import Referee, Seats
from engine.referee.verdict import calls_between
from engine.rules import HouseRule
from firmware.observation_format import Json

COMMANDS = {kind.__name__: kind for kind in get_args(TableCommand)}
# The fields that are written as in a record. All others are whole numbers or switches.
READERS: dict[str, Callable[[Any], object]] = {
    "answer": FoulAnswer,
    "card": lambda text: None if text is None else Card.parse(text),
    "event": event_from_text,
    "move": parse_move,
    "rule": HouseRule.parse,
    "spot": Spot.parse,
}
_number = TypeAdapter[int | bool](int | bool).validate_python
_seats = TypeAdapter[Seats | None](Seats | None)


def game_json(game: Game) -> Json:
    def edits(steps: Iterable[Edit]) -> list[object]:
        return [[edit.start, _texts(edit.removed), _texts(edit.added)] for edit in steps]

    return {
        "header": write_record(game.match.rewound(0)),
        "events": _texts(game.match.events),
        "done": edits(game.history.done),
        "undone": edits(game.history.undone),
        "paused": game.paused,
        "camera": game.referee is not None,
        "seats": _seats.dump_python(game.referee.seats if game.referee else None),
    }


def game_from(content: Json) -> Game:
    def edits(rows: Iterable[Any]) -> tuple[Edit, ...]:
        return tuple(Edit(int(start), _events(removed), _events(added)) for start, removed, added in rows)

    match = read_record(content["header"]).extended(_events(content["events"]))
    history = History(edits(content["done"]), edits(content["undone"]))
    history.check(match)
    game = Game(match, Referee(can_ask=True) if content["camera"] else None, history)
    if game.referee:
        game.referee.earlier_seats = _seats.validate_python(content.get("seats"))
    game.paused = bool(content["paused"])
    return game


def command_json(command: TableCommand, t: float) -> Json:
    fields = {
        name: value and (event_to_text if name == "event" else str)(value) if name in READERS else value
        for name, value in vars(command).items()
        if value is not None or name == "card"
    }
    return {"t": t, "command": type(command).__name__, **fields}


def command_from(content: Json) -> TableCommand:
    fields = {
        name: READERS.get(name, _number)(value) for name, value in content.items() if name not in ("t", "command")
    }
    command: TableCommand = COMMANDS[content["command"]](**fields)
    return command


def calls_json(before: Match, after: Match) -> list[list[object]]:
    calls = calls_between(before, after)[0]
    return [[call.player, str(call.move), call.foul.reason.value if call.foul else None] for call in calls]


def _texts(events: Iterable[Event]) -> list[str]:
    return [event_to_text(event) for event in events]


def _events(texts: Iterable[str]) -> tuple[Event, ...]:
    return tuple(map(event_from_text, texts))
