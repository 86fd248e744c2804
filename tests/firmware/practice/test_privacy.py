"""No route gives away a card that the asking phone may not see, the stock's order or the seed."""

import gzip
import io
import pickle
import re
import sqlite3
import zipfile
from contextlib import closing

from engine.cards import DECK
from firmware import links
from firmware.practice.computers import TurnJob
from firmware.upkeep.log_file import keeping_log
from tests.firmware.practice.practising import SEED, Club
from tests.firmware.running import Table

CODE = re.compile(r"(?<![\w-])(?:10|[2-9AJQK])[CDHS](?![\w-])")
COMMANDS = ("ask-hint", "ask-review", "undo", "no-king", "join", "hand-over", "move")


def unpacked(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "\n".join(unpacked(archive.read(name)) for name in archive.namelist())
    if content.startswith(b"SQLite"):  # a backup must have the deck, and only in its place
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(content)
            db.executescript("UPDATE practice SET notes = json_remove(notes, '$.dealer.deck'); VACUUM")
            content = db.serialize()
    return (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).decode("latin-1")


def cards_in(text):
    return set(CODE.findall(text)) | {str(card) for card in DECK if card.name in text}


def answers(client, real_match):
    """To every method of every route that is not a file of the program, and to each practice command."""
    app = client.application
    values = {"match_id": [real_match, "current"], "seat": range(3), "picture_id": ["0"], "moment": ["after"]}
    practice = client.get("/api/practice/view").json
    values["match_id"] += filter(None, [practice.get("match")])
    for rule in app.url_map.iter_rules():
        if rule.endpoint == "static":
            continue
        choices = [{}]
        for name in rule.arguments:
            choices = [choice | {name: value} for choice in choices for value in values[name]]
        for path in (rule.build(choice)[1] for choice in choices):
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                # Bad JSON spares the classroom's routes, which deal their own cards, from filming a move.
                response = client.open(path, method=method, json=[] if "classroom" in path else {})
                content = next(response.response) if response.mimetype == "text/event-stream" else response.data
                response.close()
                yield path, response.status_code, str(response.headers) + unpacked(content)
    for command in COMMANDS:
        response = client.post("/api/practice/commands", json={"type": command, "version": practice["version"]})
        yield command, response.status_code, response.text


def test_no_route_names_a_hidden_card(tmp_path, monkeypatch):
    monkeypatch.setattr(links, "_default_route_address", lambda: None)
    with keeping_log(tmp_path), Table(tmp_path) as table:
        club = Club(table, tmp_path)
        lesson = table.host().client.get("/api/classroom").text  # with cards of its own, from before any practice
        guided = table.watcher().client.get("/how-to-play/rounds.json").text
        ann, bo = club.starts(None, None, "medium", scoring="pips")
        watcher, (game,) = club.phone(), club.games()
        host = table.dealt(cards=[ann.state["piles"][side][0] for side in "NESW"])
        host.client.application = club.app
        ann.client.post("/api/host", json={"secret": table.appliance.host_secret})  # being the host shows no more
        served = set()

        def walk():
            dealer = club.dealer()
            public, hands = set(map(str, dealer.table.table_cards())), [set(map(str, hand)) for hand in dealer.hands]
            assert len(cards_in(str(table.store.practice_game(game).notes))) == len(DECK), (
                "the search finds cards where there are some"
            )
            for phone, own in ((ann, hands[0]), (bo, hands[1]), (host, set()), (watcher, set())):
                seen = set()
                for route, status, text in answers(phone.client, host.state["match"]):
                    found = cards_in(text.replace(lesson, "").replace(guided, ""))
                    assert found <= public | own, route
                    assert str(SEED) not in text, route
                    seen |= found
                    served.update([route] if status == 200 else [])
                assert own <= seen

        def play(turns):
            for _ in range(turns):
                if (state := ann.waits())["round_over"]:
                    return
                if state["turn"] == "Ann":
                    ann.plays(" ".join(ann.does("ask-hint")["you"]["hint"]["moves"]))
                else:
                    bo.plays(bo.state["practice"]["moves"][0])

        play(1)
        walk()
        play(200)
        assert bo.reviews()["review"], "a review with hands in it is among the answers"
        walk()
        downloads = {"/api/stream", "/api/upkeep/backup.zip", "/api/upkeep/report.zip", "/api/practice/record"}
        assert served >= {*downloads, "/api/upkeep/log", "/api/practice/steps", "ask-hint", "ask-review"}


def test_what_a_seat_is_told_and_a_computer_is_given_does_not_depend_on_hidden_cards(club):
    """Two deals that differ only in the last seat's hand and the stock."""
    known = "9S 6H 4D 7C  8H KS 2C 2D JD JH 10C  5S 3S QS QC AS AC 10S"
    told, given = [], []
    for hidden in ("KC KD KH 8D 5C 3C 6D 9D 9H", "2H 3H 4H 5H 7H 7D 8S 9D 8C"):
        ann = club.starts(None, "hard", "easy", cards=f"{known} {hidden}")
        tries = [ann.tries("move", move=f"{card}>N").text for card in DECK if str(card) != "8H"]
        state = ann.does("ask-hint")
        told.append((tries, {key: state[key] for key in state.keys() - {"boot", "version", "match"}}))
        ann.plays("end")
        assert isinstance(club.jobs[-1], TurnJob)
        given.append(pickle.dumps(club.jobs[-1]))
    assert told[0] == told[1]
    assert given[0] == given[1]
