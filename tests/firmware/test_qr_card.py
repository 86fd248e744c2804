import io
import re

import cv2
import numpy as np
import pytest
import segno
from click.testing import CliRunner

from firmware.cli import main
from firmware.links import host_secret
from firmware.qr_card import card_as_html, local_name, make_card


def card(folder, *options):
    return CliRunner().invoke(main, ["card", "--data", str(folder), "--address", "10.42.0.1", *options])


def scan(svg):
    """Paints the code's strokes, each a run of dark squares along a row, and reads the picture as a phone would."""
    side = int(re.search(r'viewBox="0 0 (\d+)', svg)[1])
    picture, x, y = np.full((side, side), 255, np.uint8), 0, 0
    for right, down, length in re.findall(r"[Mm](-?\d+) ([\d.]+)h(\d+)", svg):
        x, y = x + int(right), y + int(float(down))
        picture[y, x : x + int(length)] = 0
        x += int(length)
    return cv2.QRCodeDetector().detectAndDecode(np.kron(picture, np.ones((8, 8), np.uint8)))[0]


def test_the_printed_codes_scan_and_only_the_hosts_half_holds_the_secret(tmp_path, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Kings.lan")
    (tmp_path / "host-secret").write_text("abcdefghijklmnopqrstuvwx\n")
    page = card(tmp_path, "--html", "--port", "80", "--wifi", "Class 4;B", "secret99").output
    assert [scan(svg) for svg in re.findall("<svg.*?</svg>", page)] == [
        r"WIFI:T:WPA;S:Class 4\;B;P:secret99;;",
        "http://10.42.0.1/",
        "http://kings.local/",
        "http://10.42.0.1/#host=abcdefghijklmnopqrstuvwx",
        "http://kings.local/#host=abcdefghijklmnopqrstuvwx",
    ]
    assert "abcdefgh" not in page.partition("For the host only")[0]


def test_the_hosts_half_leads_to_the_page_where_no_network_is_known(tmp_path, monkeypatch):
    monkeypatch.setenv("KINGS_CORNER_HOTSPOT", "Kings Corner\nsecret99")
    (tmp_path / "host-secret").write_text("abcdefghijklmnopqrstuvwx\n")
    page = card(tmp_path, "--html", "--port", "80", "--address", "192.168.1.9").output
    assert [scan(svg) for svg in re.findall("<svg.*?</svg>", page.partition("In a new place")[2])] == [
        "WIFI:T:WPA;S:Kings Corner;P:secret99;;",
        "http://10.42.0.1/#host=abcdefghijklmnopqrstuvwx",
    ]
    assert "secret99" not in page.partition("For the host only")[0]


def test_a_network_name_stays_text(tmp_path):
    assert "<script>" not in card_as_html(make_card(tmp_path, None, 80, ("<script>", "12345678")))


def test_the_terminal_shows_the_links_and_a_code(tmp_path):
    output = card(tmp_path / "new").output
    link = f"http://10.42.0.1:8080/#host={host_secret(tmp_path / 'new')}"
    code = io.StringIO()
    segno.make_qr(link).terminal(code, compact=True, border=2)
    assert link in output
    assert f"http://{local_name()}:8080/" in output
    assert output.endswith(code.getvalue())


@pytest.mark.parametrize(("folder", "options"), [("file", []), ("data", ["--html", "--wifi", "x" * 5000, "y"])])
def test_bad_input_gets_one_line(tmp_path, folder, options):
    (tmp_path / "file").touch()
    result = card(tmp_path / folder, *options)
    assert (result.exit_code, result.output.count("\n")) == (2, 1)
