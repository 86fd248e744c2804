"""Looking after the device, fault reports, and videos to referee. All of it is for the host only."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from flask import Blueprint, Response, jsonify, request, send_file
from pydantic import Field
from werkzeug.exceptions import UnsupportedMediaType

from engine.game.refusals import Malformed, Missing
from engine.game.roles import check_host
from engine.match import Match
from engine.rules import Rules
from webui.bodies import Body, as_malformed
from webui.limits import MOST_FILM_BYTES, MOST_PIECE_BYTES
from webui.phones import body, json_as, this_role
from webui.ports import Services

Word = Annotated[str, Field(max_length=200)]
Value = bool | int | float | Word | list[int | Word | None] | None


class Changes(Body):
    changes: dict[Word, dict[Word, Value]]


class Part(Body):
    part: Word | None


class Uploaded(Body):
    id: Word
    size: int


class Film(Uploaded):
    players: list[Word]
    rules: list[Word]


class WifiRequest(Body):
    action: Literal["scan", "join", "forget"]
    name: Word = ""
    password: Word = ""


class Power(Body):
    action: Literal["restart", "reboot", "poweroff"]


class Switch(Body):
    on: bool


def routes(services: Services) -> Blueprint:
    blueprint = Blueprint("upkeep", __name__)
    blueprint.before_request(lambda: check_host(this_role(services)))
    device, panel = services.upkeep.device, services.upkeep.panel
    backups, reporter, films = services.upkeep.backups, services.upkeep.reporter, services.upkeep.films

    @blueprint.get("/upkeep")
    def overview() -> Response:
        return jsonify(device.overview())

    @blueprint.get("/upkeep/settings")
    def settings() -> Response:
        return jsonify(device.settings())

    @blueprint.post("/upkeep/settings")
    def change_settings() -> Response:
        device.change_settings(json_as(Changes).changes)
        return overview()

    @blueprint.get("/upkeep/checks")
    def checks() -> Response:
        return jsonify(findings=device.findings(_port()), parts=panel.parts())

    @blueprint.route("/upkeep/panel", methods=["GET", "POST"])
    def try_part() -> Response:
        if request.method == "POST":
            panel.start(json_as(Part).part)
        return jsonify(pressed=panel.pressed)

    @blueprint.get("/upkeep/log")
    def log() -> Response:
        return jsonify(text=device.log())

    @blueprint.get("/upkeep/card.html")
    def card() -> Response:
        return _attachment(Response(device.card(_port()), mimetype="text/html"), "card", "html")

    @blueprint.get("/upkeep/backup.zip")
    def backup() -> Response:
        response = send_file(backups.make(), "application/zip")
        response.headers["Cache-Control"] = "no-store"
        return _attachment(response, "backup", "zip")

    @blueprint.post("/upkeep/upload")
    def upload() -> Response:
        backups.receive(*_piece())
        return jsonify({})

    @blueprint.route("/upkeep/film", methods=["GET", "POST", "DELETE"])
    def film() -> Response:
        if request.method == "POST":
            new = json_as(Film)
            with as_malformed():
                match = Match(tuple(new.players), Rules.parse(",".join(new.rules)))
            films.begin(new.id, new.size, match)
        elif request.method == "DELETE":
            films.close()
        return jsonify(progress=films.progress(), most_bytes=MOST_FILM_BYTES)

    @blueprint.post("/upkeep/film/piece")
    def film_piece() -> Response:
        films.receive(*_piece())
        return jsonify({})

    @blueprint.post("/upkeep/restore")
    def restore() -> Response:
        uploaded = json_as(Uploaded)
        backups.restore(uploaded.id, uploaded.size)
        return overview()

    @blueprint.route("/upkeep/wifi", methods=["GET", "POST"])
    def wifi() -> Response:
        status = device.wifi(**json_as(WifiRequest).model_dump()) if request.method == "POST" else device.wifi("status")
        # A cookie belongs to one address, so on another network the host needs the link again.
        place = device.overview()["name"] + ("" if _port() == 80 else f":{_port()}")
        return jsonify(status | {"link": f"http://{place}/#host={services.host_secret}"})

    @blueprint.post("/upkeep/power")
    def power() -> Response:
        device.power(json_as(Power).action)
        return jsonify({})

    @blueprint.route("/upkeep/report", methods=["GET", "POST"])
    def report() -> Response:
        if request.method == "POST":
            reporter.keep(json_as(Switch).on)
        return jsonify(keeping=reporter.keeping, **reporter.report().contents())

    @blueprint.get("/upkeep/report.jpg")
    def report_picture() -> Response:
        if (jpeg := reporter.report().last_picture()) is None:
            raise Missing("The report has no picture.")
        return Response(jpeg, mimetype="image/jpeg")

    @blueprint.get("/upkeep/report.zip")
    def report_file() -> Response:
        return _attachment(Response(reporter.report().file(), mimetype="application/zip"), "report", "zip")

    return blueprint


def _piece() -> tuple[str, int, bytes]:
    upload_id, offset = request.args.get("id"), request.args.get("offset", type=int)
    if not upload_id or offset is None:
        raise Malformed("A piece of a file needs 'id' and 'offset'.")
    if request.mimetype != "application/octet-stream":
        raise UnsupportedMediaType("Send each piece as application/octet-stream.")
    return upload_id, offset, body(MOST_PIECE_BYTES)


def _port() -> int:
    return urlsplit(request.host_url).port or 80


def _attachment(response: Response, what: str, ending: str) -> Response:
    response.headers.set("Content-Disposition", "attachment", filename=f"kings-corner-{what}.{ending}")
    return response
