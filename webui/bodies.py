"""The JSON body of a request, checked against a schema, with a plain sentence for whatever is wrong."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, ValidationError
from pydantic_core import ErrorDetails, core_schema

from engine.cards import Card
from engine.errors import KingsCornerError
from engine.game.refusals import Malformed
from engine.moves import Move, Spot, parse_move

STRICT = ConfigDict(strict=True)  # true is not a number, and nor is "7"
EXPECTED = {
    "string_type": "text",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "literal_error": "{expected}",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "too_short": "a list of at least {min_length}",
    "too_long": "a list of at most {max_length}",
    "string_too_long": "at most {max_length} characters",
}


class Body(BaseModel):
    model_config = STRICT


B = TypeVar("B", bound=Body)


def written(parse: Callable[[str], object]) -> GetPydanticSchema:
    """For a field that is sent as text, and read as in a record."""
    return GetPydanticSchema(lambda *_: core_schema.no_info_after_validator_function(parse, core_schema.str_schema()))


CardText = Annotated[Card, written(Card.parse)]
MoveText = Annotated[Move, written(parse_move)]
SpotText = Annotated[Spot, written(Spot.parse)]


def members_of(content: bytes) -> dict[str, Any]:
    try:
        members = json.loads(content)
        json.dumps(members, ensure_ascii=False).encode()  # JSON can spell half a character
    except (ValueError, RecursionError):
        raise Malformed("The request is not valid JSON.") from None
    if not isinstance(members, dict):
        raise Malformed("The request must be a JSON object.")
    return members


def checked(schema: type[B], members: dict[str, Any]) -> B:
    with as_malformed():
        return schema.model_validate(members)


@contextmanager
def as_malformed() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Malformed(_sentence(error.errors()[0])) from None
    except KingsCornerError as error:
        raise Malformed(str(error)) from None


def _sentence(error: ErrorDetails) -> str:
    kind, context, place = error["type"], error.get("ctx", {}), error["loc"]
    if kind == "value_error":
        return str(context["error"])
    if kind.startswith("missing"):
        return f"'{place[0]}' is missing."
    field = f"each of '{place[0]}'" if place[1:] else f"'{place[0]}'"
    return f"{field} must be {EXPECTED[kind].format(**context)}." if kind in EXPECTED else f"{field}: {error['msg']}."
