"""Fitting the observation model: the tracker is held to what really happened, and what it then sees is counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from engine.match import Match
from engine.moves import parse_move
from engine.referee.hypothesis import Account, Claim, claim_of, numbered
from engine.referee.observation.model import VARIABLES, Factor, Model, Parameters
from engine.referee.referee import Referee
from engine.referee.scans.scan import Scan
from engine.referee.sighting import Sighting
from engine.referee.tracker import Starts, Tracker
from engine.rules import Rules

UNTRUE = 12.0  # the cost of each claim that departs from the truth
ANOTHER_ROUTE = 2  # such claims, which can come of making the same table in another way under one arm
GUESSED, UNSEEN = 150, 0.2  # outcomes that the guess counts for, and that one which never occurred does
SCALE_OF_A_MEDIAN = 0.741  # the median deviation of the model's Student's t, in scales

Outcomes = Mapping[str, Sequence[str | float]]


class Truth:
    """The claims that hold in a simulated round, each with the seconds in which its arm was over the table."""

    def __init__(self, summary: Mapping[str, Any]) -> None:
        self.match = Match(tuple(summary["players"]), Rules.parse(summary.get("rules", "")))
        self.windows: dict[Claim, tuple[float, float]] = {}
        for event in summary["events"]:
            player, move = self.match.players.index(event["player"]), parse_move(event["move"])
            claim = claim_of(player, move, foul=bool(event["illegal"]))
            self.windows[numbered(claim, self.windows)] = event["start"], event["clear"]

    def allows(self, claim: Claim, t: float) -> bool:
        return claim in self.windows and self.windows[claim][0] <= t

    def departures(self, account: Account, t: float) -> int:
        mended = {claim.detail for claim in account.claims if claim.what == "mend"}  # a slip is not in the truth
        said = (claim for claim in account.claims - mended if claim.what in ("play", "end", "foul", "pile"))
        due = (claim for claim, (_, clear) in self.windows.items() if clear < t)
        return sum(not self.allows(claim, t) for claim in said) + sum(claim not in account.claims for claim in due)


@dataclass(frozen=True)
class Lesson:
    truth: Truth
    sightings: Sequence[Sighting]


class _GuidedTracker(Tracker):
    def __init__(self, starts: Starts, first: Sighting | None, model: Model, truth: Truth, seen: list[Factor]) -> None:
        super().__init__(starts, first, model)
        self._truth, self._seen = truth, seen
        self._untrue = 0

    def rank(self, account: Account, scan: Scan) -> float:
        return UNTRUE * self._truth.departures(account, scan.t)

    def learn(self, factors: Sequence[Factor], account: Account, scan: Scan) -> None:
        """Only where the account keeps up with the truth, since anything else would blame the camera for the search."""
        untrue, self._untrue = self._untrue, self._truth.departures(account, scan.t)
        self._seen += factors if self._untrue <= min(untrue, ANOTHER_ROUTE) else ()
        super().learn(factors, account, scan)


def guessed_parameters() -> Parameters:
    return {name: variable.guess for name, variable in VARIABLES.items()}


def counted(parameters: Parameters, lessons: Iterable[Lesson]) -> Outcomes:
    """What was seen, as the true accounts explain it under these parameters."""
    seen: list[Factor] = []
    for lesson in lessons:
        _follow(lesson, parameters, seen)
    return {name: [factor.outcome for factor in seen if factor.variable == name] for name in VARIABLES}


def estimated(outcomes: Outcomes) -> Parameters:
    parameters = {}
    for name, variable in VARIABLES.items():
        estimate = (_spread if "mean" in variable.guess else _chances)(variable.guess, outcomes[name])
        parameters[name] = {key: float(f"{value:.3g}") for key, value in estimate.items()}
    return parameters


def _follow(lesson: Lesson, parameters: Parameters, seen: list[Factor]) -> None:
    def new_tracker(starts: Starts, first: Sighting | None) -> Tracker:
        return _GuidedTracker(starts, first, Model(parameters), lesson.truth, seen)

    match, referee = lesson.truth.match, Referee(can_ask=False, new_tracker=new_tracker)
    for sighting in lesson.sightings:
        match = referee.observe(match, sighting).match


def _chances(guess: Mapping[str, float], outcomes: Sequence[str | float]) -> dict[str, float]:
    counts = Counter(outcomes)
    weights = {
        name: counts[name] + GUESSED * chance + UNSEEN * (len(outcomes) > GUESSED) for name, chance in guess.items()
    }
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _spread(guess: Mapping[str, float], outcomes: Sequence[str | float]) -> dict[str, float]:
    values, own = [float(each) for each in outcomes] or [0.0], len(outcomes) / (len(outcomes) + GUESSED)
    mean = median(values)
    fitted = {"mean": mean, "scale": median(abs(value - mean) for value in values) / SCALE_OF_A_MEDIAN}
    return {name: own * fitted[name] + (1 - own) * guess[name] for name in guess}
