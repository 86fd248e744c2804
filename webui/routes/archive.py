"""Past matches, their records, the table of wins, and the pictures of fouls and questions."""

from flask import Blueprint, Response, jsonify

from engine.game.refusals import Missing
from engine.match import Match
from engine.record import write_record
from engine.summary import summarise
from webui.ports import Services
from webui.state import picture_state
from webui.wins import groups

MOST_LISTED = 200


def routes(services: Services) -> Blueprint:
    blueprint = Blueprint("archive", __name__)

    def find(match_id: str) -> Match:
        now = services.game.snapshots.latest  # ahead of the store while the disk is full
        match = now.match if match_id in (now.match_id, "current") else services.archive.match(match_id)
        if match is None:
            raise Missing("There is no such match.")
        return match

    @blueprint.get("/matches")
    def matches() -> Response:
        return jsonify(matches=services.archive.matches()[:MOST_LISTED])

    @blueprint.get("/wins")
    def wins() -> Response:
        return jsonify(groups=groups(services.archive.matches()))

    @blueprint.get("/matches/<match_id>")
    def summary(match_id: str) -> Response:
        match = find(match_id)
        stored_as = services.game.snapshots.latest.match_id if match_id == "current" else match_id
        pictures = [picture_state(note) for note in services.archive.pictures(stored_as or "")]
        return jsonify(**summarise(match), pictures=pictures)

    @blueprint.get("/matches/<match_id>/record")
    def record(match_id: str) -> Response:
        response = Response(write_record(find(match_id)), mimetype="text/plain")
        response.headers.set("Content-Disposition", "attachment", filename=f"kings-corner-{match_id}.txt")
        return response

    @blueprint.get("/pictures/<picture_id>/<any(before, after):moment>.jpg")
    def picture(picture_id: str, moment: str) -> Response:
        jpeg = services.archive.picture(picture_id, before=moment == "before")
        if jpeg is None:
            raise Missing("That picture is no longer kept.")
        return Response(jpeg, mimetype="image/jpeg")

    return blueprint
