"""From sightings of the table to verdicts. docs/dev/referee.md says how they are reached."""

from engine.referee.explanation import Explanation
from engine.referee.observation.seats import Seats
from engine.referee.referee import Referee
from engine.referee.sighting import CardReading, Colour, Halt, PileView, Reach, Shown, Sighting
from engine.referee.verdict import Call, Kind, Question, Verdict

__all__ = [
    "Call",
    "CardReading",
    "Colour",
    "Explanation",
    "Halt",
    "Kind",
    "PileView",
    "Question",
    "Reach",
    "Referee",
    "Seats",
    "Shown",
    "Sighting",
    "Verdict",
]
