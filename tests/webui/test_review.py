"""The review's chances and "Try it again", through the API and in a real browser."""

import re

from playwright.sync_api import expect

from tests.firmware.practice.practising import Club
from tests.webui.measuring import LAPTOP, SMALL_PHONE, flaws, flaws_at_both_sizes

GOES_OUT = ["8H", "5C", "3S", "2H", "AC", "9D", "10C"]
WAY_OUT = "8H>N W>N E>N 5C>N S>N 3S>N 2H>N AC>N 10C>E 9D>E"
BO_GOES_OUT = "8D>N W>N E>N 5S>N S>N 3C>N 2D>N AS>N 9H>E 10S>W"
PRACTICE_DEAL = f"9S 6H 4D 7C  {' '.join(GOES_OUT)}  8D 5S 3C 2D AS 9H 10S  KD"


def test_a_turn_is_tried_again_by_its_own_seat_while_the_next_round_goes_on(table):
    host, ann, bo = table.dealt(), table.player(0), table.player(1)
    host.plays("end end")
    ann.does("enter-hand", cards=[*GOES_OUT, "KD"])
    host.plays(f"end {BO_GOES_OUT} KS>NE")
    assert "open the review again" in ann.client.get("/api/retry?turn=2").json["message"]
    seen = ann.does("ask-review")["version"]
    own = ann.waits_for(lambda state: state["you"]["review"])["you"]
    assert own["chances"] == {"turns": [None, own["review"][0]["chance_played"]], "even": 0.5, "won": False}

    dealt = host.does("deal", cards=["2S", "4S", "6S", "8S"])
    position = ann.client.get("/api/retry?turn=2&moves=8H>N W>N").json
    assert (position["piles"]["N"], "E>N" in position["legal"], len(position["hand"])) == (["9S", "8H", "7C"], True, 7)
    ann.does("try-turn", turn=2, moves=[*WAY_OUT.split(), "KD>NE"], version=seen)
    assert ann.waits_for(lambda state: state["you"]["attempt"])["you"]["attempt"]["grade"] == "best"
    assert (host.state["version"], host.state["piles"]) == (dealt["version"], dealt["piles"])

    for other, status in ((bo, 422), (host, 403), (table.watcher(), 403)):
        assert other.client.get("/api/retry?turn=2").status_code == status
        assert other.tries("try-turn", turn=2, moves=["end"]).status_code == status
        assert not other.state["you"].get("attempt")
    for query, words in (("", "'turn' is missing"), ("turn=x", "whole number"), ("turn=2&moves=8H", "not a move")):
        response = ann.client.get(f"/api/retry?{query}")
        assert (response.status_code, words in response.json["message"]) == (400, True)
    assert "once it has ended" in ann.tries("try-turn", turn=2, moves=["8H>N"]).json["message"]


def plays(screen, moves):
    for move in moves.split():
        source, to = move.split(">")
        if source in "NESW":
            screen.click(screen.sheet.locator(f'[data-spot="{source}"] rect').last)
        else:
            screen.pick(source)
        lit = screen.sheet.locator(f'.fits[data-spot="{to}"]')
        screen.click(lit.locator("rect").last)
        expect(lit).to_be_hidden()


def test_a_lesson_keeps_its_answer_until_it_is_tried_or_asked_for(table, open_screen):
    host = table.dealt()
    screen = open_screen(f"http://127.0.0.1:{table.port}/#seat={table.seat_code(0)}", viewport=SMALL_PHONE)
    screen.sees("Your turn")
    hand = {"type": "enter-hand", "version": host.state["version"], "cards": GOES_OUT}
    assert screen.page.request.post(f"http://127.0.0.1:{table.port}/api/commands", data=hand).ok
    host.plays(f"end {BO_GOES_OUT}")
    screen.tap("Review my round")
    expect(screen.sheet.get_by_role("img", name="after each turn. Turn 1: ")).to_have_accessible_name(
        re.compile("You lost")
    )
    found = flaws_at_both_sizes(screen, "review")
    screen.tap("where a better turn had 100%")
    expect(screen.sheet.get_by_role("heading", name="Your turn 1")).to_be_focused()
    expect(screen.sheet.locator(".arrow, .answer")).to_have_count(0)

    screen.tap("Try it again")
    screen.pick("5C")
    screen.click(screen.sheet.locator('[data-spot="N"] rect').last)
    expect(screen.sheet.locator(".remark")).to_contain_text("9 of spades")
    plays(screen, "8H>N W>N")
    screen.tap("Undo")
    expect(screen.sheet.locator('[data-spot="N"] .top')).to_have_attribute("data-card", "8H")
    found += flaws_at_both_sizes(screen, "retry")
    screen.tap("Start over", "End turn")
    screen.sees("About the same as you played")
    found += flaws_at_both_sizes(screen, "retry rated")
    screen.page.set_viewport_size(LAPTOP)
    found += flaws(screen, "retry rated on a laptop")
    screen.tap("Show the answer")
    expect(screen.sheet.locator(".answer")).to_contain_text("You could have gone out")
    assert screen.sheet.locator(".arrow").count() >= 3
    assert found + flaws(screen, "review on a laptop") == []


def test_a_practice_turn_is_tried_again_until_it_goes_out(table, tmp_path, open_screen):
    ann, bo = Club(table, tmp_path).starts(None, None, cards=PRACTICE_DEAL)
    ann.plays("end")
    bo.plays(BO_GOES_OUT)
    screen = open_screen("about:blank", viewport=SMALL_PHONE)
    link = f"http://127.0.0.1:{table.port}/practice"
    cookies = [{"name": one.key, "value": one.value, "url": link} for one in ann.client._cookies.values()]
    screen.page.context.add_cookies(cookies)
    screen.page.goto(link)  # the device's own room reads the game from the store
    screen.tap("Review", "Try it again")
    plays(screen, WAY_OUT)
    screen.sees("You found it!")
    screen.tap("Back to the review")
    expect(screen.sheet.get_by_role("heading", name="Your turn 1")).to_be_focused()
