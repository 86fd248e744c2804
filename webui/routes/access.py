"""Becoming the host, and taking a seat."""

import hmac
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, jsonify, request

from engine.game.commands import AccessCommand, AdmitHost, AskToHost, Invite, Request, TakeSeat
from engine.game.refusals import Forbidden
from engine.game.roles import check_host
from webui.phones import enrol_phone, json_body, json_text, this_phone, this_role
from webui.ports import Services
from webui.state import StateEncoder
from webui.tokens import digest, new_token


def link_code(services: Services, ending: str = "") -> dict[str, object]:
    """A link for other devices, with its QR code."""
    loopback = urlsplit(request.host_url).hostname in ("localhost", "127.0.0.1", "::1")
    page = services.public_link() if loopback else request.host_url
    link = (page or request.host_url) + ending
    rows = ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]
    return {"link": link, "qr": rows, "reachable": page is not None}


def routes(services: Services, encoder: StateEncoder) -> Blueprint:
    blueprint = Blueprint("access", __name__)

    def enrolled(command: AccessCommand) -> Response:
        phone = enrol_phone()
        return json_text(encoder.for_phone(services.game.submit(Request(command, phone)), phone))

    @blueprint.post("/host")
    def host() -> Response:
        if not hmac.compare_digest(digest(json_body().get("secret", str)), digest(services.host_secret)):
            raise Forbidden("That is not this referee's host link.")
        return enrolled(AdmitHost())

    @blueprint.post("/host/ask")
    def ask() -> Response:
        json_body()
        return enrolled(AskToHost())

    @blueprint.post("/seat")
    def seat() -> Response:
        return enrolled(TakeSeat(digest(json_body().get("code", str))))

    @blueprint.post("/invites")
    def invite() -> Response:
        check_host(this_role(services))
        token = new_token()
        services.game.submit(Request(Invite(json_body().player(), digest(token)), this_phone()))
        # The part after # stays in the browser, so a link preview cannot use up a seat's code.
        return jsonify(link_code(services, f"#seat={token}"))

    @blueprint.get("/link")
    def link() -> Response:
        return jsonify(link_code(services))

    return blueprint
