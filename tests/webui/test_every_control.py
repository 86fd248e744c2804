"""Double taps, a table that changes under a sheet, and lost requests, for every control that a crawl can reach."""

import time
from contextlib import closing
from unittest import mock

import numpy as np
import pytest

from firmware.pipeline.controls import CameraControls
from tests.firmware.cameras.phone_apps import MjpegApp
from tests.firmware.running import Table
from tests.webui.browsing import Screen
from tests.webui.crawling import CameraCrawler, Crawler
from tests.webui.streaming import PatientCamera

ABOUT_THE_TABLE = {"move", "played", "correct-card", "settle-foul", "end-round", "deal", "leftovers"}
DESTRUCTIVE = {"wipe", "free-seat", "end-round"}
CAMERA_DESTRUCTIVE = {"DELETE /api/camera/deck", "DELETE /api/camera/stream"}
CAMERA_POSTS = {f"POST /api/camera/{route}" for route in ("layout", "deck", "trial", "stream", "code", "webcam")}
STEPPERS = (": one more", ": one fewer", "Previous move", "Next move")
POLLS = ("/api/view", "/api/stream", "/picture.jpg")
BARE_TABLE = np.full((180, 320, 3), (60, 110, 30), np.uint8)


class BareWebcam:
    name, restart_may_help = "webcam", False

    def __init__(self, *_):
        pass

    def capture(self):
        time.sleep(0.4)
        return BARE_TABLE

    def close(self):
        pass


@pytest.fixture(scope="module", params=["game", "camera"])
def crawler(request, browser, tmp_path_factory):
    folder, screen = tmp_path_factory.mktemp("data"), Screen(browser, "about:blank")
    if request.param == "game":
        with Table(folder) as table, closing(screen.page.context):
            table.appliance.services().upkeep.device.only_here = False  # or there is no card to print
            yield Crawler(table, screen)
    else:
        app = MjpegApp(BARE_TABLE)
        # A real lesson takes seconds each time, and has its own tests.
        lesson = mock.patch.object(CameraControls, "learn_deck", return_value="Learned the 13 clubs.")
        listed = mock.patch("firmware.pipeline.controls.usb_webcams", return_value=[0])
        webcam = mock.patch("firmware.cameras.chosen.Webcam", BareWebcam)
        with app, lesson, listed, webcam, Table(folder, PatientCamera()) as table, closing(screen.page.context):
            app.idle_seconds = 0.4
            yield CameraCrawler(table, screen, app)
    assert screen.errors == []


@pytest.fixture(scope="module")
def controls(crawler):
    return crawler.explore()


def test_the_crawl_reaches_the_far_corners(crawler, controls):
    sent = {request for control in controls for request in control.requests}
    if isinstance(crawler, CameraCrawler):
        assert sent >= CAMERA_POSTS | CAMERA_DESTRUCTIVE
    else:
        assert sent >= {*ABOUT_THE_TABLE, *DESTRUCTIVE, "undo", "redo", "missed-draw", "new-match", "enter-hand"}


def test_whatever_destroys_something_asks_first_and_away_from_the_finger(crawler, controls):
    for control in controls:
        if (DESTRUCTIVE | CAMERA_DESTRUCTIVE).intersection(control.requests):
            assert control.sheet.endswith("?"), str(control)
            *path, asking, confirming = control.path
            crawler.go_to(control.scene, path)
            finger = crawler.place_of(asking)
            crawler.tap(asking)
            assert abs(complex(*crawler.place_of(confirming)) - complex(*finger)) > 60, str(control)


def test_a_double_tap_does_what_one_tap_does(crawler, controls):
    for number, control in enumerate(controls):
        *path, label = control.path
        crawler.go_to(control.scene, path)
        taps = 2 if label.endswith(STEPPERS) and "round" not in control.sheet else 1
        requests, heard = crawler.tap(label, again_after=(80, 250)[number % 2])
        if taps == 1:
            assert (tuple(requests), heard) == (control.requests, 1), str(control)
        else:  # a stepper is meant to be tapped quickly, but only the stepper
            assert set(requests) == set(control.requests), str(control)
        if requests:
            crawler.restore()


@pytest.mark.parametrize("crawler", ["game"], indirect=True)  # no camera sheet is about the game
def test_a_sheet_closes_when_what_it_is_about_changes(crawler, controls):
    for control in controls:
        commands = {request for request in control.requests if " " not in request}
        if not (control.sheet and commands - {"mute", "ask-review", "try-turn"}):
            continue
        crawler.go_to(control.scene, control.path[:-1])
        if commands & ABOUT_THE_TABLE and crawler.host.state["turn"]:
            if (crawler.host.state["foul"] or {}).get("fate") == "lying":
                crawler.host.does("settle-foul", answer="take-back")
            else:
                crawler.host.plays("end")
        else:
            crawler.host.does("new-match", players=["Di", "Ed"])
        crawler.catch_up()
        assert crawler.sheet != control.sheet, str(control)


def test_every_sheet_survives_a_new_match_with_fewer_players(crawler, controls):
    for control in {control.sheet: control for control in controls}.values():
        crawler.go_to(control.scene, control.path[:-1])
        crawler.host.does("new-match", players=["Di", "Ed"])
        crawler.catch_up()
        text = crawler.page.locator("body").inner_text()
        assert ("undefined" in text, "NaN" in text, crawler.screen.errors) == (False, False, []), str(control)


def test_a_request_is_carried_out_once_though_first_it_and_then_its_answer_are_lost(crawler, controls):
    tries = []

    def spoil(route):
        request = route.request
        if request.url.endswith("/layout") and request.method == "GET":  # the live picture's, asked for without end
            return route.continue_()
        mine = [answer for key, answer in tries if key == (request.url, request.post_data)]
        answer = route.fetch() if mine else None
        tries.append(((request.url, request.post_data), answer and (answer.status, crawler.host.state["version"])))
        return route.fulfill(response=answer) if len(mine) > 1 else route.abort()

    for control in {control.requests: control for control in controls if control.requests}.values():
        *path, label = control.path
        crawler.go_to(control.scene, path)
        tries.clear()
        crawler.page.route(lambda url: "/api/" in url and not url.endswith(POLLS), spoil)
        crawler.tap(label)
        while len(tries) < 3 * len(control.requests):
            crawler.page.wait_for_timeout(50)
            assert not crawler.page.get_by_text("cannot be reached").count(), str(control)
        crawler.settle()
        crawler.page.unroute_all()
        for lost, answered in zip(tries[1::3], tries[2::3], strict=True):
            assert (answered, answered[1][0]) == (lost, 200), str(control)
        crawler.restore()
