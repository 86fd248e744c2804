"""Tracking, reading and the referee in one stage, for a video that the host has sent."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2

from engine.errors import KingsCornerError
from engine.game.refusals import Refusal
from engine.game.words import sentence
from engine.match import Match
from firmware.clips.recorder import ClipRecorder
from firmware.game.evidence import Evidence
from firmware.pipeline.link import Job, Link
from firmware.pipeline.worker import Stage
from firmware.replay import Replay
from firmware.store import Picture
from vision.reader import CardReader, DeckMemory
from vision.video import Video

MOST_CALLS = 40  # whose pictures and clips are kept. They wait in memory until the video ends


@dataclass
class Progress:
    share: float = 0.0

    def note(self, share: float) -> None:
        self.share = share


@dataclass(frozen=True)
class Refereed:
    match: Match
    calls: list[tuple[Picture, bytes | None]]  # each with its clip


class FilmStage(Stage):
    def __init__(self, main: Link[Progress], dispatch: Callable[[Job], object]) -> None:
        super().__init__(main, dispatch)
        cv2.setNumThreads(1)
        self._steps: Iterator[float] | None = None

    def referee(self, path: Path, match_id: str, match: Match) -> Future[Refereed]:
        self._steps = self._watch(path, match_id, match, outcome := Future[Refereed]())
        return outcome

    @property
    def has_work(self) -> bool:
        return self._steps is not None

    def work(self) -> None:
        if self._steps and (share := next(self._steps, None)) is not None:
            self.main.tell(Progress.note, share)
        else:
            self._steps = None

    def _watch(self, path: Path, match_id: str, match: Match, outcome: Future[Refereed]) -> Iterator[float]:
        """Gives the share that it has watched, after each frame."""
        replay, evidence = Replay(match.players, match.rules, CardReader(DeckMemory(path.parent))), Evidence(match_id)
        watcher, game, kept = replay.watcher, replay.game, deque[tuple[Picture, Future[bytes | None]]]((), MOST_CALLS)
        try:
            with closing(ClipRecorder()) as recorder:
                for frame in (video := Video(path)):
                    recorder.look(watcher, sighting := watcher.watch(frame))
                    if sighting and (verdict := replay.follow(sighting)):
                        for each in evidence.saw(
                            watcher.crops(sighting), game.match, verdict.calls, game.question, frame.t
                        ):
                            kept.append((each.picture, recorder.clip(each.order)))
                    yield min(frame.t / video.seconds, 1.0) if video.seconds else 0.0
            if not game.match.round:
                raise Refusal(" ".join(("No round was seen.", *replay.advice)))
        except KingsCornerError as error:
            outcome.set_exception(Refusal(sentence(str(error).replace(str(path), "that file"))))
        else:
            outcome.set_result(Refereed(game.match, [(picture, clip.result()) for picture, clip in kept]))
