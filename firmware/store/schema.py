"""The tables of the store. A released step never changes: a new version appends a step."""

import sqlite3

APPLICATION_ID = 0x4B436F72  # "KCor"

STEPS = (
    """
    CREATE TABLE matches (
        number  INTEGER PRIMARY KEY,    -- the order of play; a Pi's clock cannot be trusted for that
        id      TEXT NOT NULL UNIQUE,
        started TEXT NOT NULL,          -- ISO 8601, UTC
        header  TEXT NOT NULL,          -- the head of a game record: players, rules, scoring
        digest  TEXT NOT NULL           -- JSON, for the list of past games; follows from the events
    );
    CREATE TABLE events (
        match    TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        position INTEGER NOT NULL,
        text     TEXT NOT NULL,
        PRIMARY KEY (match, position)
    ) WITHOUT ROWID;
    CREATE TABLE pictures (
        number  INTEGER PRIMARY KEY,
        id      TEXT NOT NULL UNIQUE,
        match   TEXT NOT NULL,
        subject TEXT NOT NULL,          -- which foul or question
        caption TEXT NOT NULL,
        before  BLOB,                   -- JPEG; NULL where the piles had not been seen before
        after   BLOB NOT NULL
    );
    CREATE TABLE notes (                -- seats, hands and the host's choices
        name  TEXT PRIMARY KEY,
        value TEXT NOT NULL             -- JSON
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE edits (                -- undo and redo, for the newest match. With none, each event is a step
        number  INTEGER PRIMARY KEY,
        start   INTEGER NOT NULL,       -- the position of the first event that was changed
        removed TEXT NOT NULL,          -- events, one a line
        added   TEXT NOT NULL,
        undone  INTEGER NOT NULL        -- 1 from the step that Redo would take next
    );
    """,
    """
    CREATE TABLE practice (             -- games that the program deals, the one saved last having the highest rowid
        id     TEXT NOT NULL UNIQUE,
        record TEXT NOT NULL,
        notes  TEXT NOT NULL            -- JSON: the deck, the computers and the seats
    );
    """,
)
VERSION = len(STEPS)


def migrate(db: sqlite3.Connection) -> None:
    """Bring the file up to VERSION. Each step is one transaction, so a power cut leaves a whole version."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, step in enumerate(STEPS[version:], start=version + 1):
        db.executescript(
            f"BEGIN; {step} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; COMMIT;"
        )
