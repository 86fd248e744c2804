"""Refereeing a recording with nobody to ask and no button, through the same watcher and game as a live table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.game.core import Game
from engine.game.words import move_words
from engine.match import Match
from engine.referee import Call, Question, Referee, Sighting, Verdict
from engine.rules import STANDARD, Rules
from engine.summary import summarise
from firmware.game.announcing import calls_with_tables
from vision.frames import Frame
from vision.reader import CardReader
from vision.table.watcher import TableWatcher


@dataclass(frozen=True)
class Announcement:
    t: float
    call: Call
    match: Match  # as it stood then

    @property
    def words(self) -> str:
        [(call, table)] = calls_with_tables(self.match, [self.call])
        text = f"{self.match.players[call.player] if call.named else 'Somebody'}: {move_words(table, call.move)}"
        return f"{text}. FOUL ({call.foul.reason}). {call.foul.sentence}" if call.foul else text


class Log:
    """What a live table would have announced and asked."""

    def __init__(self) -> None:
        self.announcements: list[Announcement] = []
        self.questions: list[tuple[float, Question]] = []
        self._open: set[str] = set()  # asked since there was last no question

    def note(self, t: float, verdict: Verdict) -> None:
        for call in (call for call in verdict.withdrawn if not call.foul):  # an accusation was made, right or wrong
            said = [each for each in self.announcements if each.call.gist == call.gist]
            self.announcements = [each for each in self.announcements if not said or each is not said[-1]]
        for call in verdict.calls:
            same = [n for n, each in enumerate(self.announcements) if each.call.gist[1:] == call.gist[1:]]
            # A name is for the last foul of those cards. In place of another name, it is a second accusation.
            if call.naming and same and (old := self.announcements[same[-1]]).call.gist[0] in (None, call.player):
                self.announcements[same[-1]] = replace(old, call=call, match=verdict.match)
            else:
                self.announcements.append(Announcement(t, call, verdict.match))
        if verdict.question and verdict.question.subject not in self._open:
            self.questions.append((t, verdict.question))
        self._open = self._open | {verdict.question.subject} if verdict.question else set()

    def summary(self, match: Match) -> dict[str, Any]:
        events = [
            {
                "t": round(each.t, 2),
                "player": match.players[each.call.player],
                "move": str(each.call.move),
                "illegal": each.call.foul.reason.value if each.call.foul else None,
                "round": each.match.round_number,
            }
            | ({} if each.call.named else {"named": False})
            for each in self.announcements
        ]
        said: dict[str, list[object]] = {"questions": [], "notices": []}
        for t, asked in self.questions:
            said["notices" if asked.notice else "questions"].append(
                {"t": round(t, 2), "text": asked.text, "choices": asked.choices}
                | ({"spots": asked.spots} if asked.spots else {})
                | ({"rule": asked.rule} if asked.rule else {})
            )
        return summarise(match) | {"events": events, **said}


class Rerun:
    """From sightings on, as saved observations allow."""

    def __init__(self, players: Sequence[str], rules: Rules = STANDARD) -> None:
        self.referee = Referee(can_ask=False)
        self.game = Game(Match(tuple(players), rules), self.referee)
        self.log = Log()

    @property
    def advice(self) -> tuple[str, ...]:
        return ()

    def see(self, sighting: Sighting) -> Verdict:
        verdict = self.game.see(sighting)
        self.log.note(sighting.t, verdict)
        return verdict

    def summary(self) -> dict[str, Any]:
        return self.log.summary(self.game.match) | {"advice": self.advice}


class Replay(Rerun):
    """From pixels on."""

    def __init__(self, players: Sequence[str], rules: Rules = STANDARD, reader: CardReader | None = None) -> None:
        super().__init__(players, rules)
        self.watcher = TableWatcher(reader or CardReader())
        self.onlooker: Callable[[Sighting], object] | None = None

    @property
    def advice(self) -> tuple[str, ...]:
        return self.watcher.status.advice

    def show(self, frame: Frame) -> Verdict | None:
        return self.follow(self.watcher.watch(frame))

    def follow(self, sighting: Sighting | None) -> Verdict | None:
        if sighting is None:
            return None
        if self.onlooker:
            self.onlooker(sighting)
        verdict = self.see(sighting)
        self.watcher.look_again(set(verdict.look_again))
        return verdict
