"""Becoming the host, and taking a seat."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, jsonify, request

from engine.game.commands import AccessCommand, AdmitHost, AskToHost, Invite, Request, TakeSeat
from engine.game.refusals import Forbidden
from engine.game.roles import check_host
from webui.bodies import Body
from webui.command_bodies import Repeatable
from webui.phones import enrol_phone, json_as, json_members, json_text, this_phone, this_role
from webui.ports import Services
from webui.state import StateEncoder
from webui.tokens import digest, new_token


class HostLink(Body):
    secret: str


class SeatCode(Repeatable):
    code: str


class Invitation(Body):
    player: int


def page_for_phones(services: Services) -> tuple[str, bool]:
    """The page's link, and whether other devices can open it. It is numeric, since some cannot look up a name."""
    name = urlsplit(request.host_url).hostname or ""
    try:
        loopback, numeric = ip_address(name).is_loopback, True
    except ValueError:
        loopback, numeric = name == "localhost", False
    page = None if numeric and not loopback else services.public_link()
    return page or request.host_url, bool(page) or not loopback


def with_qr(link: str, reachable: bool) -> dict[str, object]:
    rows = ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]
    return {"link": link, "qr": rows, "reachable": reachable}


def link_code(services: Services, ending: str = "") -> dict[str, object]:
    page, reachable = page_for_phones(services)
    return with_qr(page + ending, reachable)


def routes(services: Services, encoder: StateEncoder) -> Blueprint:
    blueprint = Blueprint("access", __name__)

    def enrolled(command: AccessCommand, request_id: str | None = None) -> Response:
        phone = enrol_phone()
        return json_text(encoder.for_phone(services.game.submit(Request(command, phone, id=request_id)), phone))

    @blueprint.post("/host")
    def host() -> Response:
        if not hmac.compare_digest(digest(json_as(HostLink).secret), digest(services.host_secret)):
            raise Forbidden("That is not this referee's host link.")
        return enrolled(AdmitHost())

    @blueprint.post("/host/ask")
    def ask() -> Response:
        json_members()
        return enrolled(AskToHost())

    @blueprint.post("/phone")
    def phone() -> Response:
        """A page fetches its cookie first, so that a lost answer cannot take the seat with it."""
        json_members()
        return json_text(encoder.for_phone(services.game.snapshots.latest, enrol_phone()))

    @blueprint.post("/seat")
    def seat() -> Response:
        shown = json_as(SeatCode)
        return enrolled(TakeSeat(digest(shown.code)), shown.id)

    @blueprint.post("/invites")
    def invite() -> Response:
        check_host(this_role(services))
        token = new_token()
        services.game.submit(Request(Invite(json_as(Invitation).player, digest(token)), this_phone()))
        # The part after # stays in the browser, so a link preview cannot use up a seat's code.
        return jsonify(link_code(services, f"#seat={token}"))

    @blueprint.get("/link")
    def link() -> Response:
        return jsonify(link_code(services))

    return blueprint
