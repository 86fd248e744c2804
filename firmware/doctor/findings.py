"""What a check found."""

from dataclasses import dataclass
from enum import StrEnum

LEAST_RATE = 8  # frames a second. At 5, a third of lively rounds go wrong


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"  # play can go on
    PROBLEM = "problem"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    part: str
    state: State
    detail: str  # what was seen and, unless all is well, how to mend it
