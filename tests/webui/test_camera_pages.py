"""The demo's picture, a foul's pictures and replay, and the camera sheet, on one filmed table."""

from contextlib import closing
from dataclasses import replace
from itertools import islice
from unittest import mock

import pytest
from playwright.sync_api import expect

from firmware.pipeline.controls import CameraControls
from tests.firmware.running import Film, Table
from tests.firmware.waiting import wait_for
from tests.webui.browsing import Screen
from tests.webui.measuring import LAPTOP, SMALL_PHONE, flaws, flaws_at_both_sizes
from vision.simulator import Stage

PAINTED = "document.querySelector('.replay canvas').toDataURL()"
BUTTONS = "(buttons) => buttons.map((one) => one.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def studio():
    return Stage(("Ann", "Bo"), fps=5), Film()


@pytest.fixture(scope="module")
def filmed(studio, tmp_path_factory):
    """A demo's table, on which Ann has moved one pile onto another where it does not fit."""
    stage, film = studio
    with Table(tmp_path_factory.mktemp("data"), film.camera) as table:
        table.appliance._hardware = replace(table.appliance._hardware, simulated=True)
        host = table.host()
        host.does("new-match", players=stage.players)
        assert host.client.get("/api/camera/seen").status_code == 404
        stage.deal("9S 6H QD 7C")
        stage.play("5S>E")
        stage.play("E>N")
        stage.wait(2)
        film.show(stage.frames())
        host.waits_for(lambda state: state["foul"])
        yield table
        film.end()


@pytest.fixture(scope="module")
def screen(filmed, browser):
    link = f"http://127.0.0.1:{filmed.port}/#host={filmed.appliance.host_secret}"
    screen = Screen(browser, link, viewport=SMALL_PHONE, has_touch=True)
    expect(screen.page.locator("#banner")).to_contain_text("host")
    with closing(screen.page.context):
        yield screen
    assert screen.errors == []


@pytest.fixture(autouse=True)
def _put_back(screen):
    yield
    screen.page.unroute_all(behavior="ignoreErrors")
    screen.page.keyboard.press("Escape")
    screen.page.set_viewport_size(SMALL_PHONE)
    screen.page.evaluate("scrollTo(0, 0)")


def test_what_the_referee_sees_is_the_hosts_only_and_is_worked_out_only_for_a_page_that_shows_it(filmed, screen):
    for phone in (filmed.watcher(), filmed.player(0)):
        assert phone.client.get("/api/camera/seen").status_code == 403
    with mock.patch.object(CameraControls, "seen", autospec=True, side_effect=CameraControls.seen) as seen:
        picture = screen.page.locator(".seen img")
        expect(picture).to_be_attached()
        screen.page.wait_for_timeout(400)  # three of its looks, were it looking
        assert seen.call_count == 0
        picture.evaluate("(picture) => picture.scrollIntoView()")
        expect(picture).to_have_js_property("naturalWidth", 1280)
        assert seen.called


def test_on_a_laptop_the_whole_picture_takes_most_of_the_screen_with_the_cards_and_the_foul_on_it(screen):
    page = screen.page
    page.set_viewport_size(LAPTOP)
    read = page.locator("[data-read]")
    expect(read).to_have_count(5)
    assert sorted(read.evaluate_all("(tags) => tags.map((tag) => tag.dataset.read.slice(0, -1))")) == [*"5679Q"]
    expect(page.locator(".seen polygon.pile")).to_have_count(9)
    expect(page.locator(".seen polygon.foul")).to_have_count(2)
    expect(page.locator(".caption")).to_contain_text("Foul by Ann. The 6 of hearts cannot go on the 9 of spades")
    for window in (LAPTOP, {"width": 1366, "height": 650}):
        page.set_viewport_size(window)
        box = page.locator(".seen img").bounding_box()
        assert box["width"] * box["height"] > window["width"] * window["height"] / 2
        assert box["width"] / box["height"] == pytest.approx(16 / 9, abs=0.01)
        assert flaws(screen, f"demo {window['width']}") == []


def test_a_fouls_pictures_are_large_and_a_tap_enlarges_them(screen):
    small, large = screen.page.locator("#notices img"), screen.page.locator(".enlarged img")
    expect(screen.page.locator("#notices figure[style]")).to_have_count(2)
    heights = [picture.bounding_box()["height"] for picture in small.all()]
    assert min(heights) >= 90
    screen.tap("The piles after")
    expect(screen.page.locator(".enlarged figure[style]")).to_have_count(2)
    for picture, height in zip(large.all(), heights, strict=True):
        assert picture.bounding_box()["height"] >= max(170, 1.1 * height)
    assert flaws_at_both_sizes(screen, "enlarged") == []
    screen.tap("Close the pictures")
    expect(large).to_have_count(0)


def test_a_fouls_replay_loops_slows_and_steps_from_its_notice_and_from_its_mark(filmed, screen):
    wait_for(lambda: filmed.store.clips._files())
    page, replay = screen.page, screen.page.locator(".enlarged")
    slider, press = replay.get_by_role("slider"), lambda label: screen.click(replay.get_by_role("button", name=label))
    found = flaws(screen, "notice with a replay")
    screen.tap("Watch the replay")
    last = slider.get_attribute("max")
    slider.fill(last)
    ending = page.evaluate(PAINTED)
    found += flaws_at_both_sizes(screen, "replay")
    press("Next frame")
    expect(slider).to_have_value("0")
    assert page.evaluate(PAINTED) != ending
    page.keyboard.press("ArrowLeft")
    expect(slider).to_have_value(last)
    press("Slow motion")
    expect(slider).not_to_have_value(last)
    press("Pause")
    press("Close the replay")
    expect(replay).to_have_count(0)

    page.set_viewport_size(LAPTOP)
    screen.click(page.locator("#log .fouled"))
    found += flaws(screen, "viewer with a replay")
    screen.tap("Watch the replay")
    slider.fill(str(int(last) // 2))
    assert found + flaws(screen, "replay on a laptop") == []
    press("Close the replay")
    expect(replay).to_have_count(0)
    page.route("**/clip", lambda route: route.fulfill(json={"frames": [{"jpeg": "AAAA"}], "plates": []}))
    screen.tap("Watch the replay")
    screen.sees("That replay is damaged")
    press("Close the replay")
    expect(replay).to_have_count(0)


def test_neither_the_first_picture_nor_the_advice_moves_a_button_of_the_camera_sheet(filmed, screen):
    page, held = screen.page, []
    layout = filmed.host().client.get("/api/camera/layout").json
    page.route("**/picture.jpg", lambda route: held.append(route), times=1)
    page.route("**/camera/layout", lambda route: route.fulfill(json=layout))
    with page.expect_request("**/picture.jpg"):
        screen.tap("More", "Camera")
    screen.sees("Waiting for a picture")
    buttons = screen.sheet.get_by_role("button")
    before = buttons.evaluate_all(BUTTONS)
    held[0].continue_()
    for advice in (["Move it."], ["Raise the camera by about 25 cm, or long piles will run out of the picture."] * 4):
        layout["advice"] = advice
        screen.sees(advice[0])
        assert buttons.evaluate_all(BUTTONS) == before
    assert flaws_at_both_sizes(screen, "camera") == []
    screen.tap("Try your cards")
    assert flaws_at_both_sizes(screen, "trial") == []
    page.evaluate("import('/static/host/camera-stream.js').then((stream) => stream.openStream())")  # no demo offers it
    assert flaws_at_both_sizes(screen, "stream") == []


def test_a_finger_takes_a_pin_by_its_head_and_the_tip_moves_as_far_as_the_finger(filmed, screen):
    page = screen.page
    screen.tap("More", "Camera", "Place the spots")
    assert flaws_at_both_sizes(screen, "placing") == []
    stock, north = (pin.bounding_box() for pin in page.locator(".marker").all())
    assert stock["y"] - north["y"] > 2 * 44
    x, y, touch = stock["x"] + 22, stock["y"] + 22, page.context.new_cdp_session(page)
    for kind, points in (("Start", [(x, y)]), ("Move", [(x + 60, y)]), ("End", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    corners = filmed.host().client.get("/api/camera/layout").json["outlines"]["stock"]
    across, down = (sum(shares) / 4 for shares in zip(*corners, strict=True))
    width = page.locator(".placing .live").bounding_box()["width"]
    page.route("**/camera/layout", lambda route: route.abort())  # the table is shared, and stays as it was found
    with page.expect_request(lambda request: request.method == "POST") as sent:
        screen.tap("Use these")
    assert sent.value.post_data_json["centre"] == pytest.approx((across + 60 / width, down), abs=0.01)


def test_the_streams_sheet_says_what_is_true_and_cannot_be_cancelled_in_vain(screen):
    page, held = screen.page, []
    known = {"address": "http://phone/…"}
    page.route(
        "**/camera/stream", lambda it: held.append(it) if it.request.method == "POST" else it.fulfill(json=known)
    )
    page.evaluate("""async () => {
        const { live } = await import("/static/shared/api.js");
        const { openStream } = await import("/static/host/camera-stream.js");
        const { camera } = live.state;
        const off = { ...camera, problem: "The stream is switched off." };
        const fake = (state) => state.camera.problem ?? (state.camera = off);
        fake(live.state);
        live.listeners.push(fake);
        await openStream(() => {});
        live.listeners.pop();
        live.state.camera = camera;
    }""")
    expect(screen.sheet.get_by_role("status")).to_have_text("The stream is switched off.")
    screen.tap("Use this stream")
    expect(screen.sheet.get_by_role("button", name="Cancel")).to_be_disabled()


def test_the_caption_drops_a_foul_that_has_been_allowed(filmed, screen):
    host, caption = filmed.host(), screen.page.locator(".caption")
    expect(caption).to_contain_text("Foul by Ann")
    host.does("settle-foul", answer="allow")
    expect(caption).not_to_contain_text("Foul")
    host.does("undo")


def test_an_arm_is_drawn_as_hidden_with_its_fingertips_in_it(studio, screen):
    """It stays in the picture, so this comes last."""
    stage, film = studio
    stage.take_back()
    film.show(islice(stage.frames(), 5))
    screen.page.set_viewport_size(LAPTOP)
    expect(screen.page.locator(".seen circle.hand")).to_have_count(1)
    within = """(drawing) => {
        const { cx, cy } = drawing.querySelector("circle.hand") ?? {};
        if (!cx) return false;
        const tip = new DOMPoint(cx.baseVal.value, cy.baseVal.value);
        return [...drawing.querySelectorAll("polygon.hidden")].some((area) => area.isPointInFill(tip));
    }"""
    wait_for(lambda: screen.page.locator(".seen .live > svg").evaluate(within))
