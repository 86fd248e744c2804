"""Pairing a phone as the camera, and the frames that it sends."""

import io
from math import ceil
from typing import Annotated
from urllib.parse import urlsplit

from flask import Blueprint, Response, jsonify, request
from PIL.JpegImagePlugin import JpegImageFile
from pydantic import Field

from engine.game.refusals import Forbidden, Malformed
from webui.bodies import Body, checked, members_of
from webui.camera_ports import NOT_PAIRED, TILE, Camera, Parcel
from webui.limits import MOST_FRAME_SIDE, MOST_PARCEL_FRAMES, MOST_PHOTO_BYTES
from webui.phones import body, enrol_phone, json_as, json_members, this_phone
from webui.ports import Services
from webui.routes.access import page_for_phones, with_qr
from webui.routes.camera import hosts_camera

SPARE_TILES = 16  # in a sheet's last row

Seconds = Annotated[float, Field(ge=0, le=1e9)]
Side = Annotated[int, Field(ge=TILE, le=MOST_FRAME_SIDE)]


class PairingCode(Body):
    code: str = ""


class Shot(Body):
    taken: Seconds
    tiles: list[Annotated[int, Field(ge=0)]]


class Label(Body):
    run: Annotated[str, Field(max_length=40)]
    number: Annotated[int, Field(ge=0)]
    sent: Seconds
    width: Side
    height: Side
    frames: Annotated[list[Shot], Field(min_length=1, max_length=MOST_PARCEL_FRAMES)]


def is_the_camera(services: Services) -> bool:
    return services.camera is not None and services.camera.is_paired(this_phone())


def routes(services: Services) -> Blueprint:
    blueprint = Blueprint("phone_camera", __name__)

    def paired_camera() -> Camera:
        if services.camera is None or not is_the_camera(services):
            raise Forbidden(NOT_PAIRED)
        return services.camera

    @blueprint.post("/camera/code")
    def new_code() -> Response:
        camera = hosts_camera(services)
        json_members()
        (code, port), (page, reachable) = camera.pairing_code(), page_for_phones(services)
        host = urlsplit(page).netloc.removesuffix(f":{urlsplit(page).port}")
        return jsonify(with_qr(f"https://{host}:{port}/camera#code={code}", reachable))

    @blueprint.post("/camera/phone")
    def pair() -> Response:
        if services.camera is None:
            raise Forbidden(NOT_PAIRED)
        return jsonify(frames_per_second=services.camera.pair(enrol_phone(), json_as(PairingCode).code), tile=TILE)

    @blueprint.get("/camera/aim")
    def aim() -> Response:
        return jsonify(paired_camera().layout())

    @blueprint.post("/camera/frames")
    def frames() -> Response:
        taker, label = paired_camera(), checked(Label, members_of(request.headers.get("Parcel", "").encode()))
        return jsonify(taken=taker.take(_parcel(label, body(MOST_PHOTO_BYTES))))

    return blueprint


def _parcel(label: Label, jpeg: bytes) -> Parcel:
    in_picture = ceil(label.width / TILE) * ceil(label.height / TILE)
    if any(len(shot.tiles) > in_picture or max(shot.tiles, default=0) >= in_picture for shot in label.frames):
        raise Malformed(f"A picture of that size has only {in_picture} tiles.")
    named, (width, height) = sum(len(shot.tiles) for shot in label.frames), _size_of(jpeg)
    if width % TILE or height % TILE or not named <= width * height // TILE**2 <= named + SPARE_TILES:
        raise Malformed(f"The JPEG does not hold {named} tiles of {TILE} pixels.")
    frames = [(min(shot.taken, label.sent), shot.tiles) for shot in label.frames]
    return Parcel(label.run, label.number, label.sent, (label.width, label.height), frames, jpeg)


def _size_of(jpeg: bytes) -> tuple[int, int]:
    try:
        return JpegImageFile(io.BytesIO(jpeg)).size if jpeg else (0, 0)
    except (SyntaxError, OSError):
        raise Malformed("The frames are not a JPEG.") from None
