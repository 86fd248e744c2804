"""The third process: the referee, and its stand-in for the game in the main one."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

from engine.match import Match
from engine.moves import Spot
from engine.referee import Explanation, Kind, Question, Referee, Seats, Sighting, Verdict
from firmware.pipeline.differences import KnownMatch, KnownViews, MatchEdit, Views
from firmware.pipeline.link import Link, StageStopped
from firmware.pipeline.worker import Stage

SHOWN = ("question", "seats", "weighed", "at_rest", "guesses_the_turn")  # what the game reads of a referee
MOST_REPEATED = 100  # sightings

Reply = tuple[MatchEdit, dict[str, Any], dict[str, Any]]  # the verdict's match, its other fields, and what is new


class RefereeStage(Stage):
    _explains_until = -inf

    def explain(self, seconds: float) -> None:
        self._explains_until = time.monotonic() + seconds

    def begin(self, seats: Seats | None) -> None:
        self._referee, self._match, self._views = Referee(can_ask=True), KnownMatch(), KnownViews()
        self._referee.earlier_seats, self._shown = seats, dict[str, object]()

    def observe(self, edit: MatchEdit, views: Views) -> Reply:
        return self.call(edit, Referee.observe, self._views.restored(views))

    def call(self, edit: MatchEdit, method: Callable[..., Verdict | None], argument: object) -> Reply:
        match, self._referee.explains = self._match.edited(edit), time.monotonic() < self._explains_until
        fields = dict(vars(method(self._referee, match, argument) or Verdict(Kind.NOTHING, match)))
        shown, self._shown = self._shown, {name: getattr(self._referee, name) for name in SHOWN}
        news = {name: value for name, value in self._shown.items() if name not in shown or value is not shown[name]}
        return self._match.edit_for(fields.pop("match")), fields, news


class RefereeLine:
    """The way to the referee's process, which serves one match at a time."""

    def __init__(self, link: Link[RefereeStage]) -> None:
        self.link = link
        self.serving: RemoteReferee | None = None


class RemoteReferee:
    """For the writer's thread, which waits for each verdict without Python's lock.

    A process that is new to the match is shown again the sightings since the last call, so that none of them is lost.
    """

    def __init__(self, line: Callable[[], RefereeLine]) -> None:
        self.question: Question | None = None
        self.earlier_seats: Seats | None = None
        self.weighed: tuple[Explanation, ...] = ()
        self.at_rest, self.guesses_the_turn = True, False
        self._line, self._seats = line, list[Seats | None]()
        self._uncalled: deque[Sighting] = deque(maxlen=MOST_REPEATED)
        self._counted: set[int] = set()  # the visits that the last call may have been about

    @property
    def seats(self) -> Seats | None:
        return self._seats[0] if self._seats else self.earlier_seats

    def observe(self, match: Match, sighting: Sighting) -> Verdict:
        try:
            verdict = self._observe(self._link(match), match, sighting)
        except StageStopped:
            verdict = Verdict(Kind.NOTHING, match)
        if verdict.match is not match:
            self._uncalled.clear()
            self._counted = {reach.number for reach in sighting.reaches if reach.left or reach.draw >= 0.5}
        self._uncalled.append(sighting)
        return verdict

    def end_turn(self, match: Match, t: float) -> Verdict:
        return self._call(match, Referee.end_turn, t)

    def answer(self, match: Match, choice: int) -> Verdict:
        return self._call(match, Referee.answer, choice)

    def overruled(self, match: Match, answered: Sequence[Spot] = ()) -> None:
        self._uncalled.clear()
        with suppress(StageStopped):  # the next one sets out from this match anyway
            self._call(match, Referee.overruled, answered)

    def _link(self, match: Match) -> Link[RefereeStage]:
        line = self._line()
        if line.serving is not self:
            line.serving, self._match, self._views, self.question = self, KnownMatch(), KnownViews(), None
            line.link.tell(RefereeStage.begin, self.seats)
            repeated, self._uncalled = self._uncalled, deque(maxlen=MOST_REPEATED)  # once, as one may be the cause
            for sighting in repeated:
                reaches = tuple(reach for reach in sighting.reaches if reach.number not in self._counted)
                self._observe(line.link, match, replace(sighting, reaches=reaches, superseded=True))
        return line.link

    def _observe(self, link: Link[RefereeStage], match: Match, sighting: Sighting) -> Verdict:
        return self._verdict(
            link.ask(RefereeStage.observe, self._match.edit_for(match), self._views.shortened(sighting))
        )

    def _call(self, match: Match, method: Callable[..., Verdict | None], argument: object) -> Verdict:
        link = self._link(match)
        self._uncalled.clear()
        return self._verdict(link.ask(RefereeStage.call, self._match.edit_for(match), method, argument))

    def _verdict(self, reply: Reply) -> Verdict:
        edit, fields, news = reply
        self._seats = [news.pop("seats")] if "seats" in news else self._seats
        vars(self).update(news)
        return Verdict(match=self._match.edited(edit), **fields)
