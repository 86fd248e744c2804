"""The state, its live stream, and commands."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from flask import Blueprint, Response, jsonify, request

from engine.game.commands import NewMatch, Request, TryTurn
from engine.game.refusals import Busy, Missing
from engine.game.roles import check_allowed, check_host
from engine.game.snapshot import Snapshot
from webui.bodies import Body, checked
from webui.call_feed import CallFeed
from webui.command_bodies import Envelope, command_of
from webui.limits import MOST_STREAMS, MOST_WATCHER_STREAMS
from webui.phones import json_members, json_text, this_phone, this_role
from webui.ports import Services, Snapshots
from webui.review_state import retry_state
from webui.state import StateEncoder

HAS_GONE = "kings-corner.has_gone"  # the server's way to tell that a phone has
BEAT_SECONDS = 2.0
STREAM_SECONDS = 300.0  # a sleeping phone may never close its socket; one that is awake reconnects


class PastMatch(Body):
    match: str


class StreamPlaces:
    """Each stream holds a thread of the server, so there are only so many."""

    def __init__(self) -> None:
        self._taken = 0
        self._lock = threading.Lock()

    def take(self, most: int) -> None:
        with self._lock:
            if self._taken >= most:
                raise Busy("Every live stream is taken. Poll instead.")
            self._taken += 1

    def give_back(self) -> None:
        with self._lock:
            self._taken -= 1


def routes(services: Services, encoder: StateEncoder) -> Blueprint:
    blueprint = Blueprint("play", __name__)
    snapshots, places = services.game.snapshots, StreamPlaces()

    def taking_up(members: dict[str, Any]) -> NewMatch:
        check_host(this_role(services))
        match_id = checked(PastMatch, members).match
        if (match := services.archive.match(match_id)) is None:
            raise Missing("There is no such match.")
        return NewMatch(match, stored_as=match_id)

    @blueprint.get("/state")
    def state() -> Response:
        return json_text(encoder.public(snapshots.latest))

    @blueprint.get("/view")
    def view() -> Response:
        return json_text(encoder.for_phone(snapshots.latest, this_phone()))

    @blueprint.get("/retry")
    def retry() -> Response:
        snapshot = snapshots.latest
        return jsonify(retry_state(snapshot, snapshot.roles.of(this_phone()).seat, request.args.to_dict()))

    @blueprint.get("/stream")
    def stream() -> Response:
        phone, feed = this_phone(), CallFeed(snapshots.latest, request.args.get("after"))
        gone = request.environ.get("asgi.scope", {}).get(HAS_GONE, lambda: False)
        places.take(MOST_STREAMS if this_role(services).at_table else MOST_WATCHER_STREAMS)
        events = _events(snapshots, lambda snapshot: encoder.for_phone(snapshot, phone, **feed.news(snapshot)), gone)
        response = Response(events, mimetype="text/event-stream")
        response.call_on_close(places.give_back)
        return response

    @blueprint.post("/commands")
    def commands() -> Response:
        members, role = json_members(), this_role(services)
        envelope = checked(Envelope, members)
        command = taking_up(members) if envelope.type == "take-up" else command_of(envelope.type, members)
        if not role.at_table:  # the game checks when the command's turn comes; this keeps watchers out of its queue
            check_allowed(role, command, snapshots.latest.turn)
        version = None if isinstance(command, TryTurn) else envelope.version  # it is about a round that is over
        done = services.game.submit(Request(command, this_phone(), version, envelope.id))
        return json_text(encoder.for_phone(done, this_phone()))

    return blueprint


def _events(snapshots: Snapshots, encode: Callable[[Snapshot], str], gone: Callable[[], bool]) -> Iterator[str]:
    sent, end = None, time.monotonic() + STREAM_SECONDS
    while not (snapshots.closed or gone()) and time.monotonic() < end:
        snapshot = snapshots.wait(sent, BEAT_SECONDS)
        yield "event: beat\ndata: {}\n\n" if snapshot is sent else f"data: {encode(snapshot)}\n\n"
        sent = snapshot
