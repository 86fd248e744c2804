"""Who may be the camera, and what it may send."""

import json
import ssl
import stat
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from engine.game.refusals import Forbidden
from firmware.certificate import FILE_NAME, kept_certificate
from firmware.pairing import CODE_SECONDS, Pairing
from firmware.pipeline.tracking import TrackingStage
from tests.firmware.cameras.phones import Laptop
from tests.firmware.running import Table
from webui.app import create_app
from webui.camera_ports import TILE


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, Laptop()) as running:
        yield running


def new_code(table):
    return table.host().post("camera/code").json["link"].partition("#code=")[2]


def paired(table):
    phone = table.watcher()
    assert phone.post("camera/phone", code=new_code(table)).status_code == 200
    return phone


def sheet(*greys):
    return cv2.imencode(".jpg", np.hstack([np.full((TILE, TILE, 3), grey, np.uint8) for grey in greys]))[1].tobytes()


def sends(phone, jpeg=None, tiles=(0, 1), **changes):
    label = {"run": "a", "number": 0, "sent": 1, "width": 2 * TILE, "height": TILE} | changes
    label = json.dumps({"frames": [{"taken": 1, "tiles": tiles}]} | label)
    jpeg = sheet(50, 200) if jpeg is None else jpeg
    return phone.client.post("/api/camera/frames", data=jpeg, content_type="image/jpeg", headers={"Parcel": label})


def test_only_the_host_makes_a_code_and_only_the_host_sees_the_picture(table):
    table.dealt()
    camera = paired(table)
    assert sends(camera).json == {"taken": True}
    table.host().waits_for(lambda state: not state["camera"]["problem"])
    assert table.host().client.get("/api/camera/picture.jpg").status_code == 200
    assert camera.client.get("/api/camera/aim").status_code == 200
    for other in (table.watcher(), table.player(0), camera):
        answers = [other.post("camera/code"), other.post("camera/webcam"), other.client.delete("/api/camera")]
        answers += [other.client.get(f"/api/camera/{path}") for path in ("picture.jpg", "seen")]
        answers += [other.post("camera/phone", code="guess"), other.post("camera/trial")]
        if other is not camera:
            answers += [other.post("camera/phone"), sends(other), other.client.get("/api/camera/aim")]
        assert {answer.status_code for answer in answers} == {403}


def test_a_code_pairs_one_phone_and_the_next_code_replaces_that_phone(table):
    code, first, second = new_code(table), table.watcher(), table.watcher()
    assert [phone.post("camera/phone", code=code).status_code for phone in (first, first, second)] == [200, 200, 403]
    second = paired(table)
    assert (sends(first).status_code, sends(second).status_code) == (403, 200)


def test_a_code_runs_out(tmp_path):
    now = [0]
    pairing = Pairing(tmp_path, lambda: now[0])
    code, now[0] = pairing.new_code(), CODE_SECONDS + 1
    with pytest.raises(Forbidden, match="too old"):
        pairing.pair("phone", code)


def test_the_phone_and_the_certificate_outlive_a_restart(tmp_path):
    served = []
    with Table(tmp_path, Laptop()) as table:
        phone = paired(table)
        link = urlsplit(table.host().post("camera/code").json["link"])
        served.append(ssl.get_server_certificate(("127.0.0.1", link.port)))
    with Table(tmp_path, Laptop("phone")) as table:
        assert table.welcomes_back(phone).post("camera/phone").json["frames_per_second"] == 10
        assert sends(phone, number=7).json == {"taken": False}
        assert sends(phone).json == {"taken": True}
        link = urlsplit(table.host().post("camera/code").json["link"])
        served.append(ssl.get_server_certificate(("127.0.0.1", link.port)))
    assert (link.scheme, served[0]) == ("https", served[1])
    assert stat.S_IMODE((tmp_path / FILE_NAME).stat().st_mode) == 0o600


def test_a_damaged_certificate_is_made_again(tmp_path):
    (tmp_path / FILE_NAME).write_text("-----BEGIN")
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(kept_certificate(tmp_path))
    assert "END CERTIFICATE" in (tmp_path / FILE_NAME).read_text()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"jpeg": b"text"}, "not a JPEG"),
        ({"jpeg": sheet(1)}, "does not hold 2 tiles"),
        ({"jpeg": sheet(*range(40))}, "does not hold 2 tiles"),
        ({"tiles": [0, 2]}, "only 2 tiles"),
        ({"width": 4000}, "at most 1920"),
        ({"sent": float("nan")}, "'sent' must be"),
    ],
)
def test_a_bad_parcel_is_refused_with_its_cause(table, changes, said):
    answer = sends(paired(table), **changes)
    assert (answer.status_code, said in answer.json["message"]) == (400, True)


def test_a_tile_takes_its_place_and_the_rest_of_the_picture_stays(table):
    phone, ask = paired(table), table.appliance.pipeline.tracking.ask
    sends(phone)
    sends(phone, sheet(120), [1], number=1)
    table.host().waits_for(lambda state: not state["camera"]["problem"] and ask(TrackingStage.picture)[0, -1, 0] == 120)
    assert ask(TrackingStage.picture)[0, 0, 0] == 50


def test_seat_codes_have_the_numeric_address_whatever_name_the_host_used(tmp_path):
    with Table(tmp_path) as table:
        app = create_app(table.appliance.services(lambda: "http://192.168.1.9:8080/"))
        links = [
            app.test_client().get("/api/link", headers={"Host": name}).json["link"]
            for name in ("table.local:8080", "localhost:8080", "10.42.0.1:8080")
        ]
    assert links == ["http://192.168.1.9:8080/", "http://192.168.1.9:8080/", "http://10.42.0.1:8080/"]
