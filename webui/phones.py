"""Tells one phone from another by a cookie, and reads what it sends."""

import re
from typing import Any

from flask import Flask, Response, g, request
from werkzeug.exceptions import RequestEntityTooLarge, UnsupportedMediaType

from engine.game.roles import Role
from webui.bodies import B, checked, members_of
from webui.limits import MOST_JSON_BYTES
from webui.ports import Services
from webui.tokens import digest, new_token

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def install(app: Flask, host_secret: str) -> None:
    # Cookies ignore ports, so a demo and a real table on one computer each need a name of their own.
    name = f"kings-corner-{digest('cookie ' + host_secret)[:6]}"

    @app.before_request
    def recognise() -> None:
        token = request.cookies.get(name, "")
        g.salt = host_secret  # so that a new secret shuts out every phone
        g.token = token if re.fullmatch(r"[\w-]{24}", token, re.ASCII) else None

    @app.after_request
    def remember(response: Response) -> Response:
        if g.get("keep_token") and response.status_code < 400:
            response.set_cookie(name, g.token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response


def this_phone() -> str:
    """The digest of the phone's token. Without one it is nobody, who has no role."""
    return digest(g.salt + g.token) if g.token else ""


def enrol_phone() -> str:
    """As `this_phone`, for a request that may give it a role: the phone gets a token if it has none."""
    g.token, g.keep_token = g.token or new_token(), True
    return this_phone()


def this_role(services: Services) -> Role:
    return services.game.snapshots.latest.roles.of(this_phone())


def body(most_bytes: int) -> bytes:
    content = request.stream.read(most_bytes + 1) if (request.content_length or 0) <= most_bytes else None
    if content is None or len(content) > most_bytes:
        raise RequestEntityTooLarge(f"The request is over {most_bytes // 1024} KB.")
    return content


def json_as(schema: type[B]) -> B:
    return checked(schema, json_members())


def json_members() -> dict[str, Any]:
    content = body(MOST_JSON_BYTES)
    # A form on another site cannot send this type, which covers browsers that send no Origin.
    if request.mimetype != "application/json":
        raise UnsupportedMediaType("Send JSON, with Content-Type: application/json.")
    return members_of(content)


def json_text(text: str) -> Response:
    return Response(text, mimetype="application/json")
