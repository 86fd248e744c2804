"""The classroom's routes. Pupils can read the vote and cast theirs; all else is for the host."""

from flask import Blueprint, Response, jsonify, request

from engine.cards import quoted
from engine.fouls import Reason
from engine.game.refusals import Forbidden, Malformed
from engine.game.roles import check_host
from engine.match import Match
from engine.moves import Move, parse_move
from engine.record import read_record
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from webui.classroom.first_round import first_round
from webui.classroom.poll import CHOICES, Poll
from webui.classroom.ports import Heat, Order, Pick
from webui.parsing import Fields
from webui.phones import enrol_phone, json_body, this_phone, this_role
from webui.ports import Services
from webui.routes.access import link_code

DIALS = ("light", "blur", "noise", "resolution", "tilt", "sway")
MOST_SEED = 10**9
MOST_ROUNDS, MOST_ROUNDS_A_HEAT = 100_000, 50


def routes(services: Services) -> Blueprint:
    blueprint, poll = Blueprint("classroom", __name__), Poll()
    blueprint.register_blueprint(_for_the_teacher(services, poll), url_prefix="/classroom")

    @blueprint.get("/vote")
    def ballot() -> Response:
        # The cookie comes before the vote, so that two quick taps cannot pass for two phones.
        return jsonify(poll.state(this_phone() or enrol_phone()))

    @blueprint.post("/vote")
    def vote() -> Response:
        fields = json_body()
        if not this_phone():
            raise Forbidden("Voting needs a cookie, to count each phone once. Allow cookies, and reload.")
        poll.vote(fields.get("id", str), this_phone(), fields.get("choice", str))
        return ballot()

    return blueprint


def _for_the_teacher(services: Services, poll: Poll) -> Blueprint:
    blueprint, studio = Blueprint("teacher", __name__), services.studio

    @blueprint.before_request
    def hosts_only() -> None:
        check_host(this_role(services))

    @blueprint.get("")
    def lesson() -> Response:
        return jsonify(
            seed=studio.seed, camera=studio.has_camera, join=link_code(services, "vote"), first_round=first_round()
        )

    @blueprint.post("/takes")
    def stage() -> Response:
        fields = json_body()
        match = _match(fields) if fields.optional("record", str) else None
        dials = {name: _dial(fields, name) for name in DIALS if fields.optional(name, int) is not None}
        number = _number(fields, "number", 0, MOST_ROUNDS)
        return jsonify(studio.stage(Order(_seed(fields), number, match, _wish(fields), _player(fields, match), dials)))

    @blueprint.get("/live")
    def live() -> Response:
        return jsonify(studio.follow(request.args.get("seen", 0, int)))

    @blueprint.post("/race")
    def race() -> Response:
        fields = json_body()
        strategies, wins = fields.items("strategies", str), fields.items("wins", int)
        played, rounds = _number(fields, "played", 0, MOST_ROUNDS), _number(fields, "rounds", 1, MOST_ROUNDS_A_HEAT)
        if not MIN_PLAYERS <= len(strategies) == len(set(strategies)) <= MAX_PLAYERS:
            raise Malformed("A race needs two or more different strategies.")
        if len(wins) != len(strategies) or min(wins) < 0 or sum(wins) > played:
            raise Malformed("'wins' must have each strategy's wins in the rounds played.")
        return jsonify(studio.race(Heat(_seed(fields), strategies, wins, played, rounds)))

    @blueprint.post("/position")
    def position() -> Response:
        fields = json_body()
        return jsonify(studio.position(_seed(fields), _number(fields, "number", 0, MOST_ROUNDS)))

    @blueprint.post("/vote")
    def open_vote() -> Response:
        fields = json_body()
        match = _match(fields)
        poll.open(match, parse_move(fields.get("move", str)), _player(fields, match))
        return jsonify(poll.state(this_phone()))

    @blueprint.post("/vote/result")
    def reveal() -> Response:
        """With the show of hands, which may be sent again to put it right."""
        fields = json_body()
        poll.reveal(fields.get("id", str), {choice: fields.optional(choice, int) or 0 for choice in CHOICES})
        return jsonify(poll.state(this_phone()))

    @blueprint.delete("/vote")
    def close_vote() -> Response:
        poll.close()
        return jsonify(poll.state(this_phone()))

    return blueprint


def _match(fields: Fields) -> Match:
    return read_record(fields.get("record", str))


def _number(fields: Fields, name: str, least: int, most: int) -> int:
    number = fields.get(name, int)
    if not least <= number <= most:
        raise Malformed(f"'{name}' must be from {least} to {most}.")
    return number


def _seed(fields: Fields) -> int:
    return _number(fields, "seed", 0, MOST_SEED)


def _player(fields: Fields, match: Match | None) -> int | None:
    if match is None or fields.optional("player", int) is None:
        return None
    return _number(fields, "player", 0, len(match.players) - 1)


def _dial(fields: Fields, name: str) -> float:
    """In hundredths, since JSON does not tell 1 from 1.0."""
    return _number(fields, name, 0, 10_000) / 100


def _wish(fields: Fields) -> Move | Reason | Pick:
    if move := fields.optional("move", str):
        return parse_move(move)
    kind = fields.get("kind", str)
    if kind not in (*Pick, *Reason):
        raise Malformed(f"There is no kind of move {quoted(kind)}.")
    return Pick(kind) if kind in tuple(Pick) else Reason(kind)
