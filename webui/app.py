"""The Flask application."""

import mimetypes
import time
from collections.abc import Callable

from flask import Flask, Response, jsonify
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import HTTPException

from engine.errors import KingsCornerError
from engine.game.refusals import Busy, Refusal
from engine.game.words import sentence
from webui import guards, phones
from webui.classroom import routes as classroom
from webui.ports import Services
from webui.routes import access, archive, camera, phone_camera, play, practice, upkeep
from webui.state import StateEncoder

STATUSES = {"malformed": 400, "forbidden": 403, "not-found": 404, "stale": 409, "refused": 422, "busy": 429}


class _InOwnOrder(DefaultJSONProvider):
    sort_keys = False  # pages list rules and scorings in the order in which they come


def create_app(services: Services, *, clock: Callable[[], float] = time.monotonic) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # some systems' tables say text/plain, and modules then fail
    app = Flask(__name__)
    app.json = _InOwnOrder(app)
    phones.install(app, services.host_secret)
    guards.install(app, clock, lambda: phones.this_role(services).at_table or phone_camera.is_the_camera(services))
    encoder = StateEncoder()
    for routes in (
        play.routes(services, encoder),
        access.routes(services, encoder),
        archive.routes(services),
        camera.routes(services),
        phone_camera.routes(services),
        upkeep.routes(services),
        classroom.routes(services),
        practice.routes(services, clock),
    ):
        app.register_blueprint(routes, url_prefix="/api")
    app.register_blueprint(classroom.how_to_play())

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/camera")
    def camera_page() -> Response:
        return app.send_static_file("camera/camera.html")

    @app.get("/practice")
    def practice_page() -> Response:
        return app.send_static_file("practice/practice.html")

    @app.get("/classroom")
    def projector() -> Response:
        return app.send_static_file("classroom/projector.html")

    @app.get("/vote")
    def pupil() -> Response:
        return app.send_static_file("classroom/pupil.html")

    app.register_error_handler(KingsCornerError, _refused)
    app.register_error_handler(HTTPException, _failed)
    return app


def _refused(error: KingsCornerError) -> Response:
    kind = error if isinstance(error, Refusal) else Refusal
    response = jsonify(error=kind.code, message=sentence(error))
    response.status_code = STATUSES[Busy.code if isinstance(error, Busy) else kind.code]
    if isinstance(error, Busy):
        response.headers["Retry-After"] = "1"
    return response


def _failed(error: HTTPException) -> Response:
    response = jsonify(error=error.name.lower().replace(" ", "-"), message=error.description)
    response.status_code = error.code or 500
    return response
