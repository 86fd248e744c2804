"""The classroom's routes. Anybody can learn the game, read the vote and cast theirs; all else is for the host."""

import gzip
import json
from functools import cache

from flask import Blueprint, Response, current_app, jsonify, request

from engine.game.refusals import Forbidden
from engine.game.roles import check_host
from engine.moves import parse_move
from engine.record import read_record
from webui.classroom.bodies import Ballot, Hands, Motion, Numbered, Race, Take, Vote, seat_in
from webui.classroom.first_round import first_rounds
from webui.classroom.poll import Poll
from webui.classroom.ports import Heat
from webui.phones import enrol_phone, json_as, this_phone, this_role
from webui.ports import Services
from webui.routes.access import link_code


def routes(services: Services) -> Blueprint:
    blueprint, poll = Blueprint("classroom", __name__), Poll()
    blueprint.register_blueprint(_for_the_teacher(services, poll), url_prefix="/classroom")

    @blueprint.get("/vote")
    def ballot() -> Response:
        # The cookie comes before the vote, so that two quick taps cannot pass for two phones.
        return jsonify(poll.state(this_phone() or enrol_phone()))

    @blueprint.post("/vote")
    def vote() -> Response:
        cast = json_as(Vote)
        if not this_phone():
            raise Forbidden("Voting needs a cookie, to count each phone once. Allow cookies, and reload.")
        poll.vote(cast.id, this_phone(), cast.choice)
        return ballot()

    return blueprint


def how_to_play() -> Blueprint:
    """Outside /api, so that a learner takes none of the table's places, and gets in when it is full."""
    blueprint = Blueprint("how_to_play", __name__, url_prefix="/how-to-play")

    @cache
    def encoded(packed: bool) -> bytes:
        content = json.dumps(first_rounds()).encode()
        return gzip.compress(content) if packed else content

    @blueprint.get("")
    def page() -> Response:
        return current_app.send_static_file("how-to-play/how-to-play.html")

    @blueprint.get("/rounds.json")
    def rounds() -> Response:
        # Half a megabyte that repeats itself, and a whole class may ask at once.
        packed = request.accept_encodings["gzip"] > 0
        headers = {"Content-Encoding": "gzip"} if packed else {}
        return Response(encoded(packed), headers=headers, mimetype="application/json")

    return blueprint


def _for_the_teacher(services: Services, poll: Poll) -> Blueprint:
    blueprint, studio = Blueprint("teacher", __name__), services.studio

    @blueprint.before_request
    def hosts_only() -> None:
        check_host(this_role(services))

    @blueprint.get("")
    def lesson() -> Response:
        return jsonify(
            seed=studio.seed, camera=studio.has_camera, join=link_code(services, "vote"), first_rounds=first_rounds()
        )

    @blueprint.post("/takes")
    def stage() -> Response:
        return jsonify(studio.stage(json_as(Take).order()))

    @blueprint.get("/live")
    def live() -> Response:
        return jsonify(studio.follow(request.args.get("seen", 0, int)))

    @blueprint.post("/race")
    def race() -> Response:
        heat = json_as(Race)
        return jsonify(studio.race(Heat(heat.seed, tuple(heat.strategies), tuple(heat.wins), heat.played, heat.rounds)))

    @blueprint.post("/position")
    def position() -> Response:
        asked = json_as(Numbered)
        return jsonify(studio.position(asked.seed, asked.number))

    @blueprint.get("/vote")
    def ballot() -> Response:
        return jsonify(poll.state(this_phone(), for_teacher=True))

    @blueprint.post("/vote")
    def open_vote() -> Response:
        motion = json_as(Motion)
        match = read_record(motion.record)
        poll.open(match, parse_move(motion.move), seat_in(match, motion.player), motion.id)
        return ballot()

    @blueprint.post("/vote/hands")
    def count_hands() -> Response:
        hands = json_as(Hands)
        poll.count_hands(hands.id, hands.model_dump(exclude={"id"}, exclude_none=True))
        return ballot()

    @blueprint.post("/vote/result")
    def reveal() -> Response:
        poll.reveal(json_as(Ballot).id)
        return ballot()

    @blueprint.delete("/vote")
    def close_vote() -> Response:
        poll.close()
        return ballot()

    return blueprint
