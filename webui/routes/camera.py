"""The live picture and the table's set-up, for the host; a photo of a hand, for its player."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from flask import Blueprint, Response, jsonify, request
from pydantic import Field
from werkzeug.exceptions import UnsupportedMediaType

from engine.game.commands import EnterHand
from engine.game.refusals import Busy, Missing
from engine.game.roles import check_allowed, check_host
from webui.bodies import Body
from webui.camera_ports import Camera
from webui.limits import MOST_PHOTO_BYTES
from webui.phones import body, json_as, json_members, this_role
from webui.ports import Services

NO_PICTURE = "The camera has sent no picture yet."

Shares = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]  # of the picture


class Placing(Body):
    centre: Shares
    north: Shares


class StreamChoice(Body):
    address: str


def hosts_camera(services: Services) -> Camera:
    check_host(this_role(services))
    if services.camera is None:
        raise Missing("This table has no camera.")
    return services.camera


def routes(services: Services) -> Blueprint:
    blueprint = Blueprint("camera", __name__)
    reading = threading.Lock()

    @contextmanager
    def one_photo_at_a_time() -> Iterator[None]:
        """That leaves a core for the referee."""
        if not reading.acquire(blocking=False):
            raise Busy("Another photo is being read. Try again in a moment.")
        try:
            yield
        finally:
            reading.release()

    @blueprint.get("/camera/picture.jpg")
    def picture() -> Response:
        jpeg = hosts_camera(services).jpeg()
        if jpeg is None:
            raise Missing(NO_PICTURE)
        return Response(jpeg, mimetype="image/jpeg")

    @blueprint.get("/camera/seen")
    def seen() -> Response:
        last = hosts_camera(services).seen()
        if last is None:
            raise Missing(NO_PICTURE)
        return jsonify(last)

    @blueprint.get("/camera/layout")
    def layout() -> Response:
        return jsonify(hosts_camera(services).layout())

    @blueprint.post("/camera/layout")
    def place() -> Response:
        camera, spots = hosts_camera(services), json_as(Placing)
        camera.place((spots.centre[0], spots.centre[1]), (spots.north[0], spots.north[1]))
        return jsonify(message="The spots will be laid out once the table is still.")

    @blueprint.post("/camera/deck")
    def learn_deck() -> Response:
        camera = hosts_camera(services)
        json_members()
        return jsonify(message=camera.learn_deck())

    @blueprint.delete("/camera/deck")
    def forget_deck() -> Response:
        hosts_camera(services).forget_deck()
        return jsonify(message="The deck has been forgotten.")

    @blueprint.post("/camera/trial")
    def try_cards() -> Response:
        camera = hosts_camera(services)
        if not (is_photo := request.mimetype.startswith("image/")):
            json_members()
        photo = body(MOST_PHOTO_BYTES) if is_photo else None
        with one_photo_at_a_time():
            return jsonify(camera.try_cards(photo))

    @blueprint.get("/camera/stream")
    def stream() -> Response:
        return jsonify(address=hosts_camera(services).stream())

    @blueprint.post("/camera/stream")
    def use_stream() -> Response:
        return jsonify(message=hosts_camera(services).use_stream(json_as(StreamChoice).address))

    @blueprint.delete("/camera/stream")
    def drop_stream() -> Response:
        return jsonify(message=hosts_camera(services).use_stream(None))

    @blueprint.post("/camera/webcam")
    def use_webcam() -> Response:
        camera = hosts_camera(services)
        json_members()
        return jsonify(message=camera.use_webcam())

    @blueprint.delete("/camera")
    def use_none() -> Response:
        return jsonify(message=hosts_camera(services).use_none())

    @blueprint.post("/hand/photo")
    def photo() -> Response:
        check_allowed(this_role(services), EnterHand(()), None)
        if not request.mimetype.startswith("image/"):
            raise UnsupportedMediaType("Send the photo itself, with its image/ type.")
        content = body(MOST_PHOTO_BYTES)
        with one_photo_at_a_time():
            return jsonify(cards=[str(card) for card in services.photos.cards_in(content)])

    return blueprint
