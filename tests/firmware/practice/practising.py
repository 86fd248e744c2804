"""Practice games on a running table, with a clock that the test turns and thinking that takes no time."""

import itertools
import pickle
import sqlite3
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from unittest.mock import patch

from engine.cards import DECK, parse_cards
from firmware.practice.notes import DealerNote
from firmware.practice.room import PracticeRoom
from firmware.store import rows
from webui.app import create_app

SEED = 987654321987


@contextmanager
def disk_full():
    def refuse(db, games):
        if games and db.execute("PRAGMA database_list").fetchone()[2]:  # it is a file
            full = sqlite3.OperationalError("database or disk is full")
            full.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise full
        write(db, games)

    write = rows.write_practice
    with patch.object(rows, "write_practice", refuse):
        yield


class StackedDeck(Random):
    """Deals these cards first: four sides, the hands in seat order, then the draws."""

    def __init__(self, cards):
        super().__init__(0)
        self.first = parse_cards(cards)

    def sample(self, *_):
        return [*(card for card in DECK if card not in self.first), *reversed(self.first)]


class Club:
    def __init__(self, table, folder):
        self.table, self.folder = table, folder
        self.now, self.jobs, self.phones = 0.0, [], []
        self.restart()

    def restart(self, rng=None):
        self.room = PracticeRoom(self.table.store, self, rng or Random(SEED), lambda: self.now)
        services = replace(self.table.appliance.services(), practice=self.room)
        self.app = create_app(services, clock=itertools.count().__next__)
        self.app.config["RATE_LIMITS"] = False
        for phone in self.phones:
            phone.client.application = self.app

    def submit(self, key, job, callback, urgent=False):
        """As the hint worker, which gets a job by pickle."""
        assert not urgent, "a real table's hint goes first"
        self.jobs.append(job)
        while hasattr(job, "run"):
            job = pickle.loads(pickle.dumps(job)).run()
        callback(job)

    def drop(self, key):
        pass

    def phone(self):
        self.phones.append(Player(self))
        return self.phones[-1]

    def starts(self, *levels, cards=None, **settings):
        """A phone for each person, all seated."""
        if cards:
            self.restart(StackedDeck(cards))
        first = self.phone()
        free = first.starts(*levels, **settings)["practice"]["free"]
        friends = [self.phone() for _ in free]
        for friend, seat in zip(friends, free, strict=True):
            friend.does("join", code=first.code(seat))
        return [first, *friends] if friends else first

    def games(self):
        return list(self.table.store.practice_phones())

    def dealer(self):
        (saved,) = map(self.table.store.practice_game, self.games())
        return DealerNote(**saved.notes["dealer"]).game(saved.match).dealer


class Player:
    def __init__(self, club):
        self.club, self.client = club, club.app.test_client()

    @property
    def state(self):
        return self.client.get("/api/practice/view").json

    def tries(self, command, **fields):
        body = {"type": command, "version": fields.get("version") or self.state["version"], **fields}
        return self.client.post("/api/practice/commands", json=body)

    def does(self, command, **fields):
        response = self.tries(command, **fields)
        assert response.status_code == 200, response.json
        return response.json

    def is_refused(self, command, **fields):
        before = self.state["version"]
        response = self.tries(command, **fields)
        assert 400 <= response.status_code < 500
        assert self.state["version"] == before
        return response.json["message"]

    def starts(self, *levels, **settings):
        return self.does("new-match", players=["Ann", "Bo", "Cy", "Di", "Ed"][: len(levels)], levels=levels, **settings)

    def code(self, seat):
        return self.client.get(f"/api/practice/invites/{seat}").json["link"].partition("practice#join=")[2]

    def plays(self, moves):
        return [self.does("move", move=move) for move in moves.split()][-1]

    def waits(self):
        """Until it is a person's go, or the round is over."""
        while True:
            state = self.state
            levels = dict(zip(state["players"], state["practice"]["levels"], strict=True))
            if state["round_over"] or state["practice"]["deciding"] is not None or not levels[state["turn"]]:
                return state
            self.club.now += state["practice"]["wait"] + 0.001

    def reviews(self):
        own = self.does("ask-review")["you"]
        while own["thinking"]:
            own = self.state["you"]
        return own

    def follows_hints(self):
        """To the end of the round."""
        while not (state := self.waits())["round_over"]:
            if state["practice"]["deciding"] is not None:
                self.does("no-king")
            else:
                self.plays(" ".join(self.does("ask-hint")["you"]["hint"]["moves"]))
        return state
