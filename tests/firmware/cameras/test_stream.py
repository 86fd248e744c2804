import traceback
from contextlib import closing

import numpy as np
import pytest

from firmware.cameras import CameraTrouble, ChosenCamera, open_camera, stream
from firmware.cameras.live import LiveCamera
from firmware.cameras.stream import Stream
from firmware.settings import BadAddress, CameraSettings, Settings, StreamAddress, parse_settings
from tests.firmware.cameras.phone_apps import MjpegApp, RtspApp
from tests.firmware.waiting import wait_for
from vision.frames import Frame

LOGIN = "ann:Sesame"
either_app = pytest.mark.parametrize("kind", [MjpegApp, RtspApp])


def plain(colour, size=(48, 64)):
    return np.full((*size, 3), colour, np.uint8)


BLUE, RED = plain((240, 100, 10)), plain((10, 100, 240))


def opened(address, **options):
    return closing(Stream(StreamAddress.parse(address), CameraSettings(), **options))


def shows(source, picture):
    frame = source.read()
    return frame and frame.pixels.shape == picture.shape and np.abs(frame.pixels - picture.astype(int)).max() < 6


def trouble_with(address):
    with pytest.raises(CameraTrouble) as caught, opened(address):
        pass
    told = "".join(traceback.format_exception(caught.value))
    assert "Sesame" not in told
    assert "127.0.0.1" not in told
    return str(caught.value)


@either_app
def test_a_stream_is_a_camera_whether_typed_or_set(kind):
    with kind(BLUE, "ann:Se/sa@me") as app:
        address = app.address("ann:Se%2Fsa%40me")
        for spec, settings in ((address, Settings()), ("auto", parse_settings(f'[camera]\nsource = "{address}"'))):
            with open_camera(spec, settings) as source:
                wait_for(lambda: shows(source, BLUE))
                assert (source.name, source.problem) == ("stream, 64x48", None)


@pytest.mark.parametrize("quirk", [{"opens_with_a_boundary": False}, {"kind": b"image/jpg"}], ids=str)
def test_an_app_that_gets_its_parts_wrong_is_watched_all_the_same(quirk):
    with MjpegApp(BLUE) as app:
        vars(app).update(quirk)
        with opened(app.address()) as camera:
            assert all(np.abs(camera.capture() - BLUE.astype(int)).max() < 6 for _ in range(3))


@either_app
def test_a_wrong_password_a_wrong_path_and_a_closed_app_are_told_apart(kind):
    with kind(BLUE, "ann:other") as app:
        assert "name and password" in trouble_with(app.address(LOGIN))
    with kind(BLUE, LOGIN) as app:
        assert "no stream at that address" in trouble_with(app.address(LOGIN, "/vido?pwd=Sesame"))
    assert "switched off" in trouble_with(app.address(LOGIN))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html>Webcam</html>\n", "the app's own page"),
        (b"HTTP/1.0 503 Busy\r\n\r\n", "refuses to stream"),
    ],
)
def test_an_address_that_answers_with_something_else_is_named(answer, said):
    with MjpegApp(BLUE) as app:
        app.answer = answer
        assert said in trouble_with(app.address(LOGIN))


def test_no_playlist_is_followed_and_no_redirect_to_a_file(tmp_path):
    with MjpegApp(BLUE) as app, MjpegApp(BLUE) as other:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{other.address(path='/video.ts')}\n#EXT-X-ENDLIST\n"
        app.answer = b"HTTP/1.0 200 OK\r\n\r\n" + playlist.encode()
        assert "no MJPEG or RTSP video" in trouble_with(app.address(path="/video.m3u8"))
        assert other.asked == []
        (tmp_path / "video").write_bytes(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n")
        app.answer = f"HTTP/1.0 302 Found\r\nLocation: file://{tmp_path}/video\r\n\r\n".encode()
        assert trouble_with(app.address()) == stream.NO_ANSWER


def test_a_proxy_of_the_environment_is_not_asked_for_the_phone(monkeypatch):
    with MjpegApp(BLUE) as app, MjpegApp(RED) as proxy:
        monkeypatch.setenv("http_proxy", proxy.address(path=""))
        monkeypatch.delenv("no_proxy", raising=False)
        with opened(app.address()):
            assert proxy.asked == []


@pytest.mark.parametrize("spec", ["file:///etc/hostname", "udp://127.0.0.1:1", "ftp://ann:Sesame@127.0.0.1/a.mp4"])
def test_other_protocols_are_refused_at_once(spec):
    with pytest.raises(BadAddress, match="starts with http"):
        open_camera(spec, Settings())


def test_an_address_that_lacks_its_start_is_refused_without_its_password():
    with pytest.raises(CameraTrouble, match="http:// or rtsp://") as caught:
        open_camera("ann:Sesame@127.0.0.1:8080/video", Settings())
    assert "Sesame" not in str(caught.value)


@either_app
def test_it_comes_back_after_the_phone_has_slept_and_after_the_app_has_closed(kind, monkeypatch, caplog):
    monkeypatch.setattr(stream, "PATIENCE", 0.4)
    with kind(BLUE, LOGIN) as app:
        address = StreamAddress.parse(app.address(LOGIN))
        source = LiveCamera(lambda: Stream(address, CameraSettings()), retry_seconds=0.01)
        first = wait_for(source.read)
        app.frozen = True
        wait_for(lambda: stream.STOPPED in caplog.text)
        app.frozen = False
        wait_for(lambda: source.problem is None)
    with source:
        wait_for(lambda: "switched off" in (source.problem or ""))
        with kind(RED, LOGIN, app.port):
            wait_for(lambda: shows(source, RED))
            assert wait_for(source.read).t > first.t
    assert not source.wants_restart
    assert "Sesame" not in caplog.text


@pytest.mark.parametrize("gives_lengths", [True, False])
def test_a_spoilt_picture_is_passed_over_and_a_turned_phone_is_followed(gives_lengths):
    upright = plain(200, (64, 48))
    with MjpegApp(BLUE) as app:
        app.gives_lengths = gives_lengths
        with opened(app.address(), clock=iter(range(10**6)).__next__) as camera:
            app.show([Frame(0, b"\xff\xd8 not a picture"), Frame(0, upright)])
            assert wait_for(lambda: camera.capture().shape == upright.shape)


def test_a_stream_of_nothing_but_rubbish_is_named():
    with MjpegApp(rubbish := b"\xff\xd8\xff\xe0\x00\x04rubbish") as app:
        app.show([Frame(0, rubbish)] * 2 * stream.MOST_UNDECODED)
        with pytest.raises(CameraTrouble, match="cannot be decoded"):
            opened(app.address(), clock=iter(range(10**6)).__next__)


def test_of_thirty_pictures_a_second_ten_are_decoded():
    with MjpegApp(plain(250)) as app:
        app.show(Frame(0, plain(4 * number)) for number in range(60))
        with opened(app.address(), clock=(100 + tick / 30 for tick in range(10**6)).__next__) as camera:
            numbers = [round(camera.capture().mean() / 4) for _ in range(12)]
    assert numbers[-1] - numbers[1] == 30


def test_another_stream_takes_over_only_if_it_gives_a_picture():
    with MjpegApp(BLUE) as old, RtspApp(RED) as new:
        first = StreamAddress.parse(old.address())
        with ChosenCamera(first, CameraSettings()) as source:
            wait_for(lambda: shows(source, BLUE))
            with pytest.raises(CameraTrouble, match="no stream at that address"):
                source.choose(StreamAddress.parse(new.address(path="/wrong")))
            source.choose(first)
            assert (source.choice.url, len(old.asked)) == (old.address(), 1)
            source.choose(StreamAddress.parse(new.address()))
            wait_for(lambda: shows(source, RED))


def test_the_log_says_when_a_stream_is_back(caplog):
    caplog.set_level("INFO")
    with MjpegApp(BLUE) as app:
        app.answer = b"HTTP/1.0 503 Busy\r\n\r\n"
        with LiveCamera(lambda: Stream(StreamAddress.parse(app.address()), CameraSettings()), retry_seconds=0.05):
            wait_for(lambda: "refuses to stream" in caplog.text)
            app.answer = None
            wait_for(lambda: "is working again" in caplog.text)
