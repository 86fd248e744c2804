"""What is kept of each foul and question, to settle disputes: the order for its clip, and before-and-after crops.

The crops are sharper than a clip. They are cut from settled piles, so no arm or hand is in them.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.cards import Card
from engine.game.snapshot import PictureNote
from engine.game.subjects import foul_subject, question_subject
from engine.match import Match
from engine.moves import Play, Spot
from engine.referee import Question
from engine.referee.verdict import Call, spots_of
from engine.round import Pile
from firmware.store import Picture
from vision.frames import Pixels
from vision.jpeg import jpeg

Crops = Mapping[Spot, Pixels]

HEIGHT = 320
GAP = 6
MOST_SPOTS = 4


@dataclass(frozen=True)
class ClipOrder:
    t: float  # of the call, by the camera's clock
    spots: tuple[Spot, ...]
    card: Card | None = None  # that was laid


@dataclass(frozen=True)
class Exhibit:
    picture: Picture
    order: ClipOrder


class Evidence:
    """Of one match."""

    def __init__(self, match_id: str, stored: Iterable[PictureNote] = ()) -> None:
        self.notes = {note.subject: note for note in stored}  # a new question's goes by the question's own subject
        self._match_id = match_id
        self._newest: dict[Spot, Pixels] = {}
        self._agreed: dict[Spot, tuple[Pile, Pixels]] = {}
        self._asked: str | None = None

    def saw(
        self, crops: Crops, match: Match, calls: Sequence[Call], question: Question | None, t: float
    ) -> list[Exhibit]:
        """After each verdict."""
        self._newest.update(crops)
        exhibits = [*self._of_fouls(match, calls, t), *self.asked(match, question, t)]
        for spot, crop in crops.items():  # `before` is the first crop since the game last changed its mind on a pile
            if match.round and (spot not in self._agreed or self._agreed[spot][0] != match.round.pile(spot)):
                self._agreed[spot] = match.round.pile(spot), crop
        return exhibits

    def asked(self, match: Match, question: Question | None, t: float) -> list[Exhibit]:
        """Nothing, if that question was open already, or is only about the table's customs."""
        last, self._asked = self._asked, question.subject if question else None
        if question is None or question.subject == last or (question.notice and not question.spots):
            return []
        order = ClipOrder(t, question.spots)
        return [self._exhibit(question.subject, question_subject(match, question), question.text, order)]

    def _of_fouls(self, match: Match, calls: Sequence[Call], t: float) -> Iterable[Exhibit]:
        for call in calls:
            if call.foul and not call.naming:
                subject = foul_subject(match, {entry.move: entry for entry in match.fouls}[call.move])
                whose = f", {match.players[call.player]}" if call.named else ""
                order = ClipOrder(t, spots_of(call.move), call.move.card if isinstance(call.move, Play) else None)
                yield self._exhibit(subject, subject, f"Round {match.round_number}{whose}: {call.foul.sentence}", order)

    def _exhibit(self, key: str, subject: str, caption: str, order: ClipOrder) -> Exhibit:
        seen = [spot for spot in order.spots if spot in self._newest][:MOST_SPOTS]
        known = seen and all(spot in self._agreed for spot in seen)
        before = _side_by_side(self._agreed[spot][1] for spot in seen) if known else None
        after = _side_by_side(self._newest[spot] for spot in seen) if seen else b""
        picture = Picture(secrets.token_hex(8), self._match_id, subject, caption, before, after)
        self.notes[key] = PictureNote(picture.id, subject, caption, bool(before), bool(after), has_clip=True)
        return Exhibit(picture, order)


def _side_by_side(crops: Iterable[Pixels]) -> bytes:
    parts: list[Pixels] = []
    for crop in crops:
        width = max(1, round(crop.shape[1] * HEIGHT / crop.shape[0]))
        parts += [cv2.resize(crop, (width, HEIGHT), interpolation=cv2.INTER_AREA), np.zeros((HEIGHT, GAP, 3), np.uint8)]
    return jpeg(np.hstack(parts[:-1]))
