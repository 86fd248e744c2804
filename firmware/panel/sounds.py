"""The buzzer's tunes. Each has a rhythm of its own, since an active buzzer has only one pitch."""

from enum import StrEnum
from typing import NamedTuple


class Cue(StrEnum):
    PLAY = "play"
    TURN = "turn"
    FOUL = "foul"
    GENTLE = "gentle"  # a foul by a gentle seat
    WIN = "win"
    UNSURE = "unsure"
    UNDO = "undo"
    READY = "ready"  # the referee has started, or has let a host in
    CLICK = "click"  # the button has been held long enough for the next thing


class Note(NamedTuple):
    hertz: float | None  # None is a rest; a float, because gpiozero takes a small integer for a MIDI note
    seconds: float


def _tune(*notes: tuple[float, float]) -> tuple[Note, ...]:
    """The notes with a breath between them, and a longer one that parts this tune from the next."""
    spaced = [part for hertz, seconds in notes for part in (Note(float(hertz), seconds), Note(None, 0.06))]
    return (*spaced[:-1], Note(None, 0.2))


TUNES = {
    Cue.PLAY: _tune((2093, 0.02)),
    Cue.TURN: _tune((1319, 0.06), (1760, 0.06)),
    Cue.FOUL: _tune((466, 0.7)),
    Cue.GENTLE: _tune((659, 0.04), (587, 0.04), (523, 0.04), (587, 0.04)),  # a buzzer has no volume: low and short
    Cue.WIN: _tune((1047, 0.1), (1319, 0.1), (1568, 0.1), (2093, 0.25), (1568, 0.1), (2093, 0.5)),
    Cue.UNSURE: _tune((988, 0.06), (1480, 0.25)),
    Cue.UNDO: _tune((1568, 0.25), (1047, 0.06)),
    Cue.READY: _tune((1047, 0.06), (1319, 0.06), (1568, 0.06)),
    Cue.CLICK: _tune((2637, 0.1)),
}
