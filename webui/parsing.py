"""JSON from a phone, checked and turned into a command."""

import json
from typing import Any, TypeVar

from engine.cards import Card
from engine.game.refusals import Malformed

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
