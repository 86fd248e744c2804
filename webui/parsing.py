"""JSON from a phone, checked and turned into a command."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from engine.cards import Card, quoted
from engine.errors import KingsCornerError
from engine.events import Deal, EndRound, Leftovers, SetHand, SetPoints, SetStock, SetTurn
from engine.game import commands as c
from engine.game.refusals import Malformed
from engine.match import Match
from engine.moves import Spot, parse_move
from engine.rules import HouseRule, Rules, Scoring

T = TypeVar("T")
KIND_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


class Fields:
    """The members of a JSON object, each fetched with the type that it must have."""

    def __init__(self, body: bytes) -> None:
        try:
            self._values = json.loads(body)
            json.dumps(self._values, ensure_ascii=False).encode()  # JSON can spell half a character
        except (ValueError, RecursionError):
            raise Malformed("The request is not valid JSON.") from None
        if not isinstance(self._values, dict):
            raise Malformed("The request must be a JSON object.")

    def get(self, name: str, kind: type[T]) -> T:
        return _checked(self._values.get(name), kind, f"'{name}'")

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self._values.get(name) is None else self.get(name, kind)

    def items(self, name: str, kind: type[T]) -> tuple[T, ...]:
        return tuple(_checked(item, kind, f"each of '{name}'") for item in self.get(name, list))

    def cards(self) -> tuple[Card, ...]:
        return tuple(map(Card.parse, self.items("cards", str)))

    def card(self) -> Card | None:
        text = self.optional("card", str)
        return None if text is None else Card.parse(text)

    def player(self) -> int:
        return self.get("player", int)


def _checked(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:  # not isinstance: true is not a number
        raise Malformed(f"{what} must be {KIND_NAMES[kind]}.")
    return value


def _new_match(fields: Fields) -> c.NewMatch:
    rules = fields.items("rules", str) if fields.optional("rules", list) else ()
    match = Match(
        fields.items("players", str),
        Rules.parse(",".join(rules)),
        Scoring.parse(fields.optional("scoring", str) or Scoring.CARDS),
        fields.optional("target", int),
        fields.optional("rounds", int),
    )
    given = fields.optional("sides", list) or [None] * len(match.players)
    sides = tuple(None if side is None else Spot.parse(_checked(side, str, "each of 'sides'")) for side in given)
    if len(sides) != len(match.players) or any(side and side.is_corner for side in sides):
        raise Malformed("'sides' must have N, E, S, W or null for each player.")
    return c.NewMatch(match, sides)


def _settle_foul(fields: Fields) -> c.SettleFoul:
    answer = fields.get("answer", str)
    if answer not in tuple(c.FoulAnswer):
        raise Malformed(f"'answer' must be one of {', '.join(c.FoulAnswer)}.")
    return c.SettleFoul(c.FoulAnswer(answer), fields.card())


PARSERS: dict[str, Callable[[Fields], c.Command]] = {
    "move": lambda f: c.MakeMove(parse_move(f.get("move", str))),
    "missed-play": lambda f: c.MakeMove(parse_move(f.get("move", str)), f.player()),
    "missed-draw": lambda f: c.AddDraw(f.player()),
    "deal": lambda f: c.Record(Deal(f.cards())),
    "correct-card": lambda f: c.CorrectCard(Spot.parse(f.get("spot", str)), f.get("place", int), f.card()),
    "set-turn": lambda f: c.Record(SetTurn(f.player())),
    "set-count": lambda f: c.Record(SetHand(f.player(), f.get("count", int))),
    "set-stock": lambda f: c.Record(SetStock(f.get("count", int))),
    "end-round": lambda f: c.Record(EndRound()),
    "leftovers": lambda f: c.Record(Leftovers(f.player(), f.cards())),
    "set-points": lambda f: c.Record(SetPoints(f.player(), f.get("points", int))),
    "settle-foul": _settle_foul,
    "set-rule": lambda f: c.SetRule(HouseRule.parse(f.get("rule", str)), f.get("on", bool)),
    "answer": lambda f: c.Answer(f.get("choice", int)),
    "decline": lambda f: c.Decline(f.get("offer", str)),
    "undo": lambda f: c.Undo(),
    "redo": lambda f: c.Redo(),
    "pause": lambda f: c.Pause(f.get("on", bool)),
    "new-match": _new_match,
    "allow-hints": lambda f: c.AllowHints(frozenset(f.items("players", int))),
    "mute": lambda f: c.Mute(f.get("on", bool)),
    "free-seat": lambda f: c.FreeSeat(f.player()),
    "wipe": lambda f: c.Wipe(),
    "enter-hand": lambda f: c.EnterHand(f.cards()),
    "ask-hint": lambda f: c.AskHint(),
    "ask-review": lambda f: c.AskReview(),
}


def parse_command(fields: Fields) -> c.Command:
    name = fields.get("type", str)
    if name not in PARSERS:
        raise Malformed(f"There is no command {quoted(name)}.")
    try:
        return PARSERS[name](fields)
    except KingsCornerError as error:
        raise Malformed(str(error)) from None
