"""The guided round, for somebody who is alone with a phone."""

import gzip

import pytest
from playwright.sync_api import expect

from engine.cards import Card
from tests.webui.classroom.projecting import press
from tests.webui.measuring import LAPTOP, SMALL_PHONE, flaws, flaws_at_both_sizes

FIRST_WORDS = "Everybody gets seven cards"
ALL_SHOWS = "document.documentElement.scrollHeight <= innerHeight"


def follow(screen, name):
    screen.click(screen.in_front.get_by_role("link", name=name).first)


def looks_in_and_comes_back(screen, way_back):
    start = screen.page.url.partition("#")[0]
    follow(screen, "How to play")
    screen.sees(FIRST_WORDS)
    follow(screen, way_back)
    expect(screen.page).to_have_url(start)


def tries(screen, move):
    source, to = move.split(">")
    if source[0] in "NESW":
        screen.tap_spot(source)
    else:
        screen.tap(Card.parse(source).name)
    screen.tap_spot(to)


def test_a_stranger_wins_the_round_by_tapping_and_the_table_hears_nothing_of_it(open_screen, table):
    host = table.dealt()
    before, asked = host.state["version"], []
    screen = open_screen("about:blank", viewport=SMALL_PHONE)
    screen.page.on("request", lambda request: asked.append(request.url))
    screen.page.goto(f"http://127.0.0.1:{table.port}/how-to-play")
    screen.tap("Next")
    tries(screen, "5H>N")
    expect(screen.page.locator(".ruling.foul")).to_be_in_viewport(ratio=1)
    for move in ("8H>N", "5H>NW", "KS>SW", "W>N", "5H>W", "QD>SW"):
        tries(screen, move)
        screen.tap("Next")
    screen.sees("Tap the stock.")
    screen.tap("stock", "Next")
    for guess, reply in (("Foul", "You were right!"), ("Legal", "You said legal."), ("Legal", "You were right!")):
        screen.tap(guess)
        screen.sees(reply)
        screen.tap("Next")
    screen.tap("Show me", "Next")
    for move in ("10D>SW", "9C>SW", "3S>E"):
        tries(screen, move)
        screen.tap("Next")
    tries(screen, "2C>S")
    screen.sees("You win!")
    screen.tap("Next")
    expect(screen.page.get_by_role("link", name="Practise")).to_have_attribute("href", "/practice")
    screen.tap("Start again")
    screen.sees(FIRST_WORDS)
    assert [url for url in asked if "/api/" in url] == []
    assert (host.state["version"], screen.page.context.cookies()) == (before, [])


@pytest.mark.parametrize(("name", "viewport"), [("phone", {"width": 360, "height": 740}), ("laptop", LAPTOP)])
def test_the_first_step_a_foul_and_the_last_step_fit_the_screen(open_screen, table, name, viewport):
    screen = open_screen(f"http://127.0.0.1:{table.port}/how-to-play", viewport=viewport)
    screen.sees(FIRST_WORDS)
    found = []
    for presses, step, measure in ((0, 1, flaws), (16, 9, flaws_at_both_sizes), (15, 17, flaws)):
        press(screen, *["ArrowRight"] * presses)
        screen.sees(f"{step} of 17")
        found += measure(screen, f"how-to-play-{name}-{step}")
        assert screen.page.evaluate(ALL_SHOWS), step
    assert found == []


def test_the_table_leads_to_it_and_back_with_or_without_a_match_and_a_seat_is_kept(open_screen, table):
    screen = open_screen(f"http://127.0.0.1:{table.port}/")
    screen.tap("More")
    looks_in_and_comes_back(screen, "Back to the table")
    table.dealt()
    screen.page.goto(f"http://127.0.0.1:{table.port}/#seat={table.seat_code(0)}")
    screen.sees("Enter your hand")
    screen.tap("More")
    looks_in_and_comes_back(screen, "Back to the table")
    screen.sees("Enter your hand")


def test_practice_and_the_vote_lead_to_it_and_back_and_a_practice_game_waits(open_screen, table):
    screen = open_screen(f"http://127.0.0.1:{table.port}/vote")
    looks_in_and_comes_back(screen, "Back to the vote")
    screen.page.goto(f"http://127.0.0.1:{table.port}/practice")
    looks_in_and_comes_back(screen, "Back to practice")
    screen.tap("Play", "Menu")
    looks_in_and_comes_back(screen, "Back to practice")
    expect(screen.page.locator("#held .card").first).to_be_visible()


def test_a_lost_request_is_tried_again_and_the_way_back_stays_on_the_device(open_screen, table):
    screen = open_screen("about:blank")
    screen.page.route("**/rounds.json", lambda route: route.abort())
    screen.page.goto(f"http://127.0.0.1:{table.port}/how-to-play?from=//elsewhere.example")
    screen.sees("cannot be reached")
    expect(screen.page.get_by_role("link", name="Back to the table")).to_have_attribute("href", "/")
    screen.page.unroute("**/rounds.json")
    screen.sees(FIRST_WORDS)


def test_the_round_is_packed_for_a_browser_that_can_unpack_it(table):
    plain, packed = (
        table.watcher().client.get("/how-to-play/rounds.json", headers={"Accept-Encoding": encoding}).data
        for encoding in ("identity", "gzip")
    )
    assert gzip.decompress(packed) == plain
    assert len(packed) < 30_000
