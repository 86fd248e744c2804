"""Practice games. A phone is only ever answered about its own seat."""

import hmac
import time
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, jsonify, request

from engine.game.commands import Request, TakeSeat
from engine.game.refusals import Forbidden, Missing
from engine.game.roles import Role
from engine.game.words import table_words
from engine.match import Match
from engine.practice.view import PracticeView, seat_token
from engine.record import write_record
from webui.bodies import Body, checked
from webui.command_bodies import Envelope, command_of
from webui.cpu_share import CpuShare
from webui.phones import enrol_phone, json_members, this_phone
from webui.ports import Services
from webui.review_state import retry_state
from webui.routes.access import link_code
from webui.state import own_state, public_state
from webui.viewer_state import steps_state

# Of a core. These requests share Python's lock with the referee, so they get less while a camera follows a round.
USUAL_SHARE, SHARE_BESIDE_A_ROUND = 0.3, 0.04
MOST_SLOWING = 20


class Joining(Body):
    code: str


def routes(services: Services, clock: Callable[[], float]) -> Blueprint:
    blueprint, share = Blueprint("practice", __name__), CpuShare(clock)

    def answer(work: Callable[[], PracticeView]) -> Response:
        """Beyond its share, practice has phones ask less often, and so its computers play more slowly."""
        began = time.thread_time()
        state = practice_state(work())
        real = services.game.snapshots.latest
        fair = SHARE_BESIDE_A_ROUND if real.device.camera and real.turn is not None else USUAL_SHARE
        excess = share.adding(time.thread_time() - began) / fair
        state["practice"]["wait"] *= min(max(excess**3, 1), MOST_SLOWING)
        return jsonify(state)

    def signed(token: str) -> str:
        """A friend's code is not stored. It is good for as long as the seat is free."""
        signature = hmac.new(services.host_secret.encode(), f"practice {token}".encode(), "sha256").hexdigest()
        return f"{token}.{signature[:24]}"

    def joining(members: dict[str, Any]) -> TakeSeat:
        code = checked(Joining, members).code
        if not hmac.compare_digest(code.encode(), signed(token := code.rpartition(".")[0]).encode()):
            raise Forbidden("That is not the code of a practice seat.")
        return TakeSeat(token)

    def own_match() -> Match:
        match = services.practice.view(this_phone()).snapshot.match
        if match is None:
            raise Missing("This phone has no practice game.")
        return match

    @blueprint.get("/practice/view")
    def view() -> Response:
        return answer(lambda: services.practice.view(this_phone()))

    @blueprint.post("/practice/commands")
    def commands() -> Response:
        members = json_members()
        envelope = checked(Envelope, members)
        command = joining(members) if envelope.type == "join" else command_of(envelope.type, members)
        asked = Request(command, enrol_phone(), envelope.version, envelope.id)
        return answer(lambda: services.practice.submit(asked))

    @blueprint.get("/practice/invites/<int:seat>")
    def invite(seat: int) -> Response:
        own = services.practice.view(this_phone())
        if seat not in own.free or own.snapshot.match_id is None:
            raise Missing("That seat is not waiting for anybody.")
        return jsonify(link_code(services, f"practice#join={signed(seat_token(own.snapshot.match_id, seat))}"))

    @blueprint.get("/practice/steps")
    def steps() -> Response:
        began = time.thread_time()
        state = steps_state(own_match(), request.args.get("round", type=int))
        share.adding(time.thread_time() - began)
        return jsonify(state)

    @blueprint.get("/practice/retry")
    def retry() -> Response:
        own = services.practice.view(this_phone())
        return jsonify(retry_state(own.snapshot, own.seat, request.args.to_dict()))

    @blueprint.get("/practice/record")
    def record() -> Response:
        response = Response(write_record(own_match()), mimetype="text/plain")
        response.headers.set("Content-Disposition", "attachment", filename="kings-corner-practice.txt")
        return response

    return blueprint


def practice_state(view: PracticeView) -> dict[str, Any]:
    """A real table's state, so that the pages' parts fit both, and what only practice has."""
    table = view.snapshot.match and view.snapshot.match.round
    return {
        **public_state(view.snapshot),
        "reading": table_words(table, view.seat) if table else [],
        "you": own_state(view.snapshot, Role(seat=view.seat)),
        "practice": {
            "levels": view.levels,
            "free": view.free,
            "deciding": view.deciding,
            "moves": [str(move) for move in view.moves],
            "pace": view.pace,
            "wait": round(view.wait, 3),
        },
    }
