"""Past matches, their records and steps, the table of wins, and the pictures and clips of fouls and questions."""

from flask import Blueprint, Response, jsonify, request

from engine.game.refusals import Forbidden, Missing
from engine.game.snapshot import PictureNote
from engine.match import Match
from engine.record import write_record
from engine.summary import summarise
from webui.log_state import picture_state
from webui.phones import this_role
from webui.ports import Services
from webui.viewer_state import steps_state, unplaced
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

    def pictures_of(match_id: str) -> list[PictureNote]:
        stored_as = services.game.snapshots.latest.match_id if match_id == "current" else match_id
        return services.archive.pictures(stored_as or "")

    @blueprint.get("/matches")
    def matches() -> Response:
        return jsonify(matches=services.archive.matches()[:MOST_LISTED])

    @blueprint.get("/wins")
    def wins() -> Response:
        return jsonify(groups=groups(services.archive.matches()))

    @blueprint.get("/matches/<match_id>")
    def summary(match_id: str) -> Response:
        match = find(match_id)
        pictures = [picture_state(note) for note in unplaced(match, pictures_of(match_id))]
        return jsonify(**summarise(match), pictures=pictures)

    @blueprint.get("/matches/<match_id>/steps")
    def steps(match_id: str) -> Response:
        match, now = find(match_id), services.game.snapshots.latest
        names = {now.match.players[seat] for seat in now.gentle} if now.match else set()
        gentle = [seat for seat, name in enumerate(match.players) if name in names]  # the choice follows the name
        return jsonify(steps_state(match, request.args.get("round", type=int), gentle, pictures_of(match_id)))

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

    @blueprint.get("/pictures/<picture_id>/clip")
    def clip(picture_id: str) -> Response:
        if not this_role(services).at_table:
            raise Forbidden("Only the host and the players can watch a replay.")
        if (content := services.archive.clip(picture_id)) is None:
            raise Missing("That replay is not kept.")
        return Response(content, mimetype="application/json")

    return blueprint
