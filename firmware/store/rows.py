"""From what the game holds to rows, and back."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from engine.errors import KingsCornerError
from engine.events import Event
from engine.game.history import Edit, History
from engine.match import Match, shared_start
from engine.record import event_from_text, event_to_text, read_record, write_record
from firmware.store.files import Damaged


@dataclass(frozen=True)
class Saved:
    """All that a restart needs. The current match is the one stored last, films apart."""

    match_id: str | None = None
    match: Match | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)
    history: History | None = None


@dataclass(frozen=True)
class Picture:
    id: str
    match_id: str
    subject: str
    caption: str
    before: bytes | None
    after: bytes  # empty for a call about no pile


def load(db: sqlite3.Connection) -> Saved:
    try:
        notes = {name: json.loads(value) for name, value in db.execute("SELECT name, value FROM notes")}
    except (ValueError, TypeError) as error:
        raise Damaged(str(error)) from None
    newest = db.execute(
        """SELECT id FROM matches WHERE digest NOT LIKE '%"film": true%' ORDER BY number DESC LIMIT 1"""
    ).fetchone()
    return Saved(newest[0], load_match(db, newest[0]), notes) if newest else Saved(notes=notes)


def with_history(db: sqlite3.Connection, saved: Saved) -> Saved:
    def events(text: str) -> tuple[Event, ...]:
        return tuple(map(event_from_text, text.splitlines()))

    edits: tuple[list[Edit], list[Edit]] = [], []
    try:
        for start, removed, added, undone in db.execute(
            "SELECT start, removed, added, undone FROM edits ORDER BY number"
        ):
            edits[bool(undone)].append(Edit(start, events(removed), events(added)))
        history = History(tuple(edits[0]), tuple(edits[1]))
        if saved.match is None or history == History():
            return saved
        history.check(saved.match)
    except (KingsCornerError, AttributeError, TypeError) as error:
        raise Damaged(str(error)) from None
    return replace(saved, history=history)


def load_match(db: sqlite3.Connection, match_id: str) -> Match | None:
    row = db.execute("SELECT header FROM matches WHERE id = ?", (match_id,)).fetchone()
    if row is None:
        return None
    texts = db.execute("SELECT text FROM events WHERE match = ? ORDER BY position", (match_id,))
    try:
        return read_record(row[0]).extended(event_from_text(text) for (text,) in texts)
    except (KingsCornerError, TypeError) as error:
        raise Damaged(str(error)) from None


def write_changes(db: sqlite3.Connection, old: Saved, new: Saved) -> None:
    if new.match and (new.match_id, new.match) != (old.match_id, old.match):
        stored = old.match.events if old.match and old.match_id == new.match_id else ()
        shared = shared_start(stored, new.match.events)
        db.execute(
            "INSERT INTO matches (id, started, header, digest) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET header = excluded.header, digest = excluded.digest",
            (new.match_id, _now(), write_record(new.match.rewound(0)), json.dumps(_digest(new.match))),
        )
        if new.match_id != old.match_id:  # a past match that is taken up becomes the newest
            db.execute(
                "UPDATE matches SET number = (SELECT max(number) + 1 FROM matches)"
                " WHERE id = ? AND number < (SELECT max(number) FROM matches)",
                (new.match_id,),
            )
        db.execute("DELETE FROM events WHERE match = ? AND position >= ?", (new.match_id, shared))
        db.executemany(
            "INSERT INTO events VALUES (?, ?, ?)",
            ((new.match_id, n, event_to_text(event)) for n, event in enumerate(new.match.events[shared:], shared)),
        )
    if new.history != old.history:
        _write_edits(db, _edit_rows(old.history), _edit_rows(new.history))
    changed = ((name, json.dumps(value)) for name, value in new.notes.items() if old.notes.get(name) != value)
    db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", changed)


def write_film(db: sqlite3.Connection, match_id: str, match: Match) -> None:
    """Taking it up writes its digest again, and so makes it a match like any other."""
    write_changes(db, Saved(), Saved(match_id, match))
    db.execute("UPDATE matches SET digest = ? WHERE id = ?", (json.dumps(_digest(match) | {"film": True}), match_id))


def write_practice(db: sqlite3.Connection, games: Mapping[str, Saved | None]) -> None:
    """None deletes a game."""
    for game_id, saved in games.items():
        db.execute("DELETE FROM practice WHERE id = ?", (game_id,))
        if saved and saved.match:
            db.execute(
                "INSERT INTO practice VALUES (?, ?, ?)", (game_id, write_record(saved.match), json.dumps(saved.notes))
            )


def load_practice(db: sqlite3.Connection, game_id: str) -> Saved | None:
    row = db.execute("SELECT record, notes FROM practice WHERE id = ?", (game_id,)).fetchone()
    return Saved(game_id, read_record(row[0]), json.loads(row[1])) if row else None


def recheck_winners(db: sqlite3.Connection) -> None:
    """Where a release that named one on uncounted cards wrote the digest."""
    query = (
        "SELECT id FROM matches WHERE (header LIKE '%scoring: pips%' OR header LIKE '%scoring: kings-ten%')"
        """ AND digest NOT LIKE '%"counted": %'"""
    )
    for (match_id,) in db.execute(query).fetchall():
        with suppress(Damaged):  # that is said when it is opened
            if match := load_match(db, match_id):
                db.execute("UPDATE matches SET digest = ? WHERE id = ?", (json.dumps(_digest(match)), match_id))


def write_picture(db: sqlite3.Connection, picture: Picture, most_bytes: int) -> None:
    """Adds a picture, and deletes the oldest ones beyond the cap."""
    db.execute(
        "INSERT INTO pictures (id, match, subject, caption, before, after) VALUES (?, ?, ?, ?, ?, ?)",
        (picture.id, picture.match_id, picture.subject, picture.caption, picture.before, picture.after),
    )
    db.execute(
        "DELETE FROM pictures WHERE number IN (SELECT number FROM ("
        " SELECT number, sum(length(subject) + length(after) + ifnull(length(before), 0))"
        " OVER (ORDER BY number DESC) AS total"
        " FROM pictures) WHERE total > ?)",
        (most_bytes,),
    )


def _digest(match: Match) -> dict[str, Any]:
    return {
        "scores": dict(zip(match.players, match.scores, strict=True)),
        "players": match.players,
        "rounds": match.round_number,
        "counted": not match.uncounted,
        "match_winners": [match.players[seat] for seat in match.winners],
    }


def _edit_rows(history: History | None) -> list[tuple[Edit, bool]]:
    return [(edit, False) for edit in history.done] + [(edit, True) for edit in history.undone] if history else []


def _write_edits(db: sqlite3.Connection, old: list[tuple[Edit, bool]], new: list[tuple[Edit, bool]]) -> None:
    def text(events: tuple[Event, ...]) -> str:
        return "\n".join(map(event_to_text, events))

    shared = shared_start(old, new)
    db.execute("DELETE FROM edits WHERE number >= ?", (shared,))
    rows = enumerate(new[shared:], shared)
    db.executemany(
        "INSERT INTO edits VALUES (?, ?, ?, ?, ?)",
        ((n, edit.start, text(edit.removed), text(edit.added), undone) for n, (edit, undone) in rows),
    )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
