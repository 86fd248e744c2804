"""A round's log as JSON: a line for each event, with fouls and their pictures."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

from engine.events import Moved
from engine.game.move_mends import rightful_player
from engine.game.snapshot import PictureNote
from engine.game.subjects import foul_subjects
from engine.game.words import event_words, foul_title, table_before
from engine.match import Entry, Match
from engine.referee.verdict import spots_of
from webui.move_state import Json, move_state


@dataclass(frozen=True)
class RoundLog:
    """Of the match's last round."""

    match: Match
    gentle: Container[int]
    pictures: Mapping[str, PictureNote]  # by subject

    def lines(self) -> list[Json]:
        match, lines = self.match, list[Json]()
        entries = {entry.position: entry for entry in match.entries}
        for position, event in enumerate(match.events[match.round_start :], match.round_start):
            if isinstance(event, Moved):
                entry = entries[position]
                told = move_state(table_before(match, entry), entry.move)
                lines.append({"player": match.players[entry.player], **told, "foul": self.foul(entry)})
            else:
                lines.append({"words": event_words(match, position)})
        return lines

    def foul(self, entry: Entry) -> Json | None:
        if entry.foul is None:
            return None
        name, gentle = self.match.players[entry.player] if entry.named else None, entry.player in self.gentle
        rightful = rightful_player(self.match, entry)
        return {
            "player": name,
            "turn_of": None if rightful is None else self.match.players[rightful],
            "gentle": gentle,
            "title": foul_title(entry.foul, name, gentle=gentle),
            "move": str(entry.move),
            "reason": entry.foul.reason,
            "sentence": entry.foul.sentence,
            "fate": entry.fate,
            "rule": entry.foul.allowed_by,
            "spots": spots_of(entry.move),
            "picture": picture_state(self.note_of(entry)),
        }

    def note_of(self, foul: Entry) -> PictureNote | None:
        return next(filter(None, map(self.pictures.get, foul_subjects(self.match, foul))), None)


def picture_state(note: PictureNote | None) -> Json | None:
    if note is None:
        return None
    return {
        "caption": note.caption,
        "before": f"/api/pictures/{note.id}/before.jpg" if note.has_before else None,
        "after": f"/api/pictures/{note.id}/after.jpg" if note.has_after else None,
        "clip": f"/api/pictures/{note.id}/clip" if note.has_clip else None,
    }
