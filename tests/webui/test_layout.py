"""Every phase and sheet on a small phone, with five long names, at the usual size of text and at twice that."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.firmware.running import DEAL, Table
from tests.firmware.waiting import wait_for
from tests.webui.browsing import Screen
from tests.webui.measuring import LAPTOP, LONG_NAMES, SMALL_PHONE, flaws, flaws_at_both_sizes

HAND = ["8H", "5C", "3S", "2H", "AC", "9D", "10C"]
IS_ON_TOP = """(one) => {
    const { x, y, width, height } = one.getBoundingClientRect();
    return [y + 1, y + height - 1].every((at) => one.contains(document.elementFromPoint(x + width / 2, at)));
}"""
SHOWS_WHOLE_ROWS = """() => {
    const list = document.querySelector(".moves");
    const { top, bottom: end } = list.getBoundingClientRect();
    const bottom = Math.min(end, document.querySelector("main").getBoundingClientRect().bottom);
    const shown = [...list.children].filter((row) => getComputedStyle(row).opacity > 0);
    const boxes = shown.map((row) => row.getBoundingClientRect());
    const crosses = (box) => [top - 1, bottom + 1].some((edge) => box.top < edge && box.bottom > edge);
    return list.scrollHeight > list.clientHeight && boxes.length > 0 && !boxes.some(crosses);
}"""


class Visit:
    """The host's phone. It notes the flaws of each screen that it is shown."""

    def __init__(self, table, screen):
        self.table, self.host, self.flaws = table, table.host(), []
        self.link = f"http://127.0.0.1:{table.port}/"
        self.screen, self.page = screen, screen.page
        self.page.goto(f"{self.link}#host={table.appliance.host_secret}")
        expect(self.page.locator("#banner")).to_contain_text("host")

    def posts(self, path, **body):
        assert self.page.request.post(f"{self.link}api/{path}", data=body).ok

    def sits_down(self):
        self.page.goto(f"{self.link}#seat={self.table.seat_code(0)}")
        self.screen.sees("Your turn")
        self.posts("commands", type="enter-hand", version=self.host.state["version"], cards=HAND)
        self.screen.sees("Edit hand")

    def looks_at(self, words):
        self.screen.sees(words)
        self.flaws += flaws_at_both_sizes(self.screen, words)

    def opens(self, *labels, title=None):
        self.screen.tap(*labels)
        expect(self.page.locator("#sheet-title")).to_contain_text(title or labels[-1])
        self.flaws += flaws_at_both_sizes(self.screen, f"sheet {title or labels[-1]}")

    def glances_into(self, *labels, title=None):
        self.opens(*labels, title=title)
        self.page.keyboard.press("Escape")


@pytest.fixture(scope="module")
def _visiting(browser, tmp_path_factory):
    screen = Screen(browser, "about:blank", viewport=SMALL_PHONE)
    with Table(tmp_path_factory.mktemp("data")) as table, closing(screen.page.context):
        yield Visit(table, screen)
    assert screen.errors == []


@pytest.fixture
def visit(_visiting):
    _visiting.flaws = []
    _visiting.page.set_viewport_size(SMALL_PHONE)
    yield _visiting
    assert not _visiting.flaws, "\n".join(_visiting.flaws)


def test_each_kind_of_flaw_is_found(open_screen):
    screen = open_screen("about:blank", viewport=SMALL_PHONE)
    screen.page.set_content(
        '<button style="width: 38px; height: 44px">Go</button>'
        '<p style="width: 30px; overflow: hidden">Maximiliana</p>'
        '<p style="width: 30px; overflow-wrap: anywhere">Bartholomew</p>'
        '<div style="width: 400px">Cy</div><div style="margin-top: -1em">Di</div>'
    )
    found = " ".join(flaws(screen, "planted"))
    for flaw in (
        "“Go” is 38x44",
        "“Maximiliana” is cut",
        "“Bartholomew” is broken",
        "sideways",
        "“Cy” and “Di” overlap",
    ):
        assert flaw in found


def test_the_page_through_a_match(visit):
    host, screen = visit.host, visit.screen
    visit.looks_at("Welcome")
    host.does("new-match", players=LONG_NAMES, scoring="pips", rounds=2)
    visit.looks_at("Deal the cards")
    visit.glances_into("Tap in the deal", title="turned up?")
    host.does("deal", cards=DEAL)
    visit.sits_down()
    hint = visit.page.get_by_role("button", name="Hint", exact=True)
    visit.page.evaluate("scrollTo(0, 0)")
    assert hint.evaluate(IS_ON_TOP)
    visit.flaws += flaws(screen, "hand")
    screen.tap("Hint", "The next move", "The whole turn")
    visit.looks_at("Chance of winning")
    visit.glances_into("Edit hand", title="Your hand")
    host.plays("end 8D>N W>N 5S>E 2C>N")
    visit.looks_at("Take it back")
    host.does("settle-foul", answer="take-back")
    host.does("be-gentle", players=[1])
    host.plays("2D>N")
    visit.looks_at("That one does not fit. Waiting")
    name = "2 of diamonds, top of 4 cards from the 9 of spades, that one does not fit (north)"
    expect(visit.page.locator(".spot.gentle")).to_have_accessible_name(name)
    assert "foul" not in visit.page.locator("#table").aria_snapshot()
    host.does("settle-foul", answer="take-back")
    visit.glances_into("Bartholomew")
    screen.tap_spot("N")
    visit.opens(title="pile")
    visit.glances_into("Move this pile", title="Move the")
    host.does("set-count", player=1, count=0)
    visit.looks_at("wins the round")
    visit.glances_into("Count Christopher", title="left?")
    host.does("deal", cards=DEAL)
    host.does("set-count", player=2, count=0)
    for player in (0, 1, 3, 4):
        host.does("set-points", player=player, points=60 + player)
    for player in (0, 2, 3, 4):
        host.does("set-points", player=player, points=60, round=1)
    visit.looks_at("wins the match")
    visit.opens("Table of wins")
    visit.opens("Past games")
    visit.glances_into("Details", title="A past game")
    visit.glances_into("Scores", title="Score sheet")
    visit.page.set_viewport_size(LAPTOP)
    visit.flaws += flaws(screen, "laptop")


def test_the_sheets_of_the_menu_and_of_upkeep(visit):
    visit.table.dealt(LONG_NAMES)
    visit.screen.sees("Round 1 ·")
    visit.glances_into("More")
    for label in ("New match", "Gentle mode", "Rules", "Report a fault", "Upkeep"):
        visit.glances_into("More", label)
    visit.glances_into("More", "Read me", title="The table")
    visit.opens("More", "Seats and phones")
    visit.glances_into("Show code", title="seat")
    visit.glances_into("More", "Sound", title="This phone")
    visit.opens("More", "The referee")
    visit.glances_into("Wipe all", title="Wipe everything?")
    for label in ("Checks", "Settings", "Backup", "The log"):
        visit.glances_into("More", "Upkeep", label)
    visit.screen.tap("More", "Sound")
    visit.screen.click(visit.page.get_by_label("Large text"))
    expect(visit.page.locator("body")).to_have_css("font-size", "22.4px")
    visit.page.keyboard.press("Escape")
    visit.flaws += flaws(visit.screen, "large text")
    visit.page.evaluate("import('/static/shared/preferences.js').then(({ prefer }) => prefer({ text: 'normal' }))")


def test_the_moves_end_on_a_whole_row_at_any_height_of_a_laptop(visit):
    visit.table.dealt(LONG_NAMES).plays("8H>N" + " end" * 12)
    visit.screen.sees("Grandma Josephine’s turn")
    for height in (800, 787, 774):
        visit.page.set_viewport_size({**LAPTOP, "height": height})
        wait_for(lambda: visit.page.evaluate(SHOWS_WHOLE_ROWS))
    visit.flaws += flaws(visit.screen, "moves")


def test_the_pupils_vote(visit):
    """It leaves the main page, so it comes last."""
    record = "players: Maximiliana, Bartholomew\ndeal: N=9S E=6H S=KD W=7C"
    visit.page.goto(f"{visit.link}vote")
    visit.looks_at("You are in")
    visit.posts("classroom/vote", id="1", record=record, move="8C>N", player=0)
    visit.looks_at("Legal or foul?")
    visit.screen.tap("Foul")
    visit.screen.sees("You say foul")
    visit.posts("classroom/vote/result", id="1")
    visit.looks_at("You were right")
