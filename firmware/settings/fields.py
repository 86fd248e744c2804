"""The type of each setting, with its lenient spellings. A description ends the sentence "Write ..." of a refusal."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from firmware.settings.stream_address import StreamAddress

MOST_SEATS = 5
_NOT_WIRED = ("none", "false", "")
_PIN_RANGE = "from 2 to 27 (not a position on the header)"


def _word(value: object) -> str:
    return str(value).strip().lower()


def _number(value: object) -> float:
    return float(_word(value))


def _pin(value: object) -> str | None:
    return None if _word(value) in _NOT_WIRED else _word(value).removeprefix("gpio").removeprefix("bcm").strip()


def _source(value: object) -> str | StreamAddress:
    if isinstance(value, StreamAddress):
        return value
    return (
        _word(value) if re.fullmatch("auto|pi|phone|none|[0-9]{1,5}", _word(value)) else StreamAddress.parse(str(value))
    )


Pin = Annotated[
    Annotated[int, Field(ge=2, le=27)] | None,  # 0 and 1 belong to a HAT's memory
    BeforeValidator(_pin),
    Field(description=f'a GPIO number {_PIN_RANGE}, or "none"'),
]
SeatPins = Annotated[
    tuple[Pin, ...],
    Field(
        max_length=MOST_SEATS,
        description=f'a list of up to {MOST_SEATS}, such as [17, "none", 22], with each GPIO number {_PIN_RANGE}',
    ),
    BeforeValidator(lambda value: () if _word(value) in _NOT_WIRED else value),
]
Switch = Annotated[bool, BeforeValidator(_word), Field(description="true or false")]
BuzzerType = Annotated[Literal["active", "passive"], BeforeValidator(_word), Field(description='"active" or "passive"')]
Source = Annotated[
    str | StreamAddress,
    PlainValidator(_source),
    PlainSerializer(str, return_type=str),  # so no dump of the settings holds a password
    Field(
        description='"auto", "pi", "phone", "none", the number of a webcam, or a stream\'s http:// or rtsp:// address'
    ),
]
MainsHertz = Annotated[int, Field(ge=50, le=60, multiple_of=10, description="50 or 60"), BeforeValidator(_number)]
FrameRate = Annotated[float, Field(ge=2, le=30, description="a number from 2 to 30"), BeforeValidator(_number)]
Focus = Annotated[
    Annotated[float, Field(ge=10, le=300)] | None,
    BeforeValidator(lambda value: None if value is None or _word(value) == "auto" else _number(value)),
    Field(description='"auto" or a height from 10 to 300 (cm)'),
]
