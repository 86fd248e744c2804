"""What a phone does when the network, the referee or its own seat goes away."""

from playwright.sync_api import expect

from tests.firmware.running import DEAL, Film, Table
from tests.firmware.waiting import wait_for
from tests.webui.crawling import HAND
from vision.simulator import Stage


def link(table, ending=""):
    return f"http://127.0.0.1:{table.port}/{ending}"


def seated(open_screen, table, hand=HAND):
    screen = open_screen(link(table, f"#seat={table.seat_code(0)}"))
    screen.tap("Enter your hand")
    screen.pick(" ".join(hand))
    screen.tap("Save")
    expect(screen.sheet).to_be_hidden()
    return screen


def test_seven_tabs_of_one_browser_all_follow_the_table(open_screen, table):
    host, first = table.dealt(), open_screen(link(table))
    tabs = [first.page, *(first.page.context.new_page() for _ in range(6))]
    for tab in tabs[1:]:
        tab.goto(link(table))
        expect(tab.get_by_text("Ann’s turn").first).to_be_visible()
    host.plays("8H>N")
    for tab in tabs:
        expect(tab.locator('[data-spot="N"] .top')).to_have_attribute("data-card", "8H")


def test_back_closes_a_sheet_and_then_leaves(open_screen, table):
    table.dealt()
    screen = open_screen("about:blank")
    screen.page.goto(link(table))
    screen.tap("More")
    expect(screen.sheet).to_be_visible()
    screen.page.go_back()
    expect(screen.sheet).to_be_hidden()
    screen.sees("Ann’s turn")
    screen.page.go_back()
    expect(screen.page).to_have_url("about:blank")


def test_a_seat_link_outlasts_a_referee_that_cannot_be_reached(open_screen, table):
    table.dealt()
    screen = open_screen("about:blank")
    screen.page.route("**/api/**", lambda route: route.abort())
    screen.page.goto(link(table, f"#seat={table.seat_code(0)}"))
    screen.sees("Out of date")
    screen.page.unroute_all()
    screen.sees("Your turn")
    expect(screen.page).to_have_url(link(table))


def test_a_phone_asks_before_it_changes_seats_and_is_told_when_it_loses_one(open_screen, table):
    host, ann = table.dealt(), seated(open_screen, table)
    ann.page.goto(link(table, f"#seat={table.seat_code(1)}"))
    ann.sees("Leave Ann’s seat?")
    ann.tap("Cancel", "Edit hand")
    host.does("free-seat", player=0)
    ann.sees("no longer has Ann’s seat")
    expect(ann.sheet).to_be_hidden()


def test_a_hand_that_the_table_contradicts_is_asked_about_and_gives_no_hint(open_screen, table):
    host, ann = table.dealt(), seated(open_screen, table)
    host.plays("8D>N")
    ann.sees("You played the 8 of diamonds, which is not among the cards that you entered.")
    expect(ann.page.get_by_role("button", name="Hint")).to_have_count(0)
    ann.tap("Check your hand")
    ann.pick("8H")
    ann.tap("Save 6 of 6", "Hint")
    ann.sees("Chance of winning")
    host.plays("2H>N")
    ann.sees("For a hint, put that move right first.")


def test_a_draw_does_not_explain_a_card_that_was_played_before_it(table):
    host, ann = table.dealt(), table.player(0)
    ann.does("enter-hand", cards=HAND)
    host.plays("8D>N end")
    assert "You played the 8 of diamonds" in ann.state["you"]["conflict"]


def test_a_review_stays_open_through_the_next_deal_and_praises_only_what_it_rated(open_screen, table):
    host, ann = table.dealt(), seated(open_screen, table)
    host.plays("2H>N")
    host.does("settle-foul", answer="allow")
    host.plays("end")
    host.does("set-count", player=1, count=0)
    ann.tap("Review my round")
    ann.sees("No turn could be rated")
    host.does("deal", cards=["KS", *DEAL[1:]])
    ann.sees_on_top("N", "KS")
    ann.sees("No turn could be rated")


def test_a_tap_goes_through_when_the_network_returns(open_screen, table):
    host, ann = table.dealt(), seated(open_screen, table)
    hanging = []
    ann.page.route("**/api/commands", lambda route: hanging.append(route), times=1)
    ann.tap("End turn")
    ann.sees("Bo’s turn")
    assert (len(hanging), host.state["hands"]) == (1, {"Ann": 8, "Bo": 7})


def test_the_learned_deck_is_forgotten_only_on_a_second_thought_and_through_a_lost_request(open_screen, tmp_path):
    stage, film, deck = Stage(("Ann", "Bo"), fps=8), Film(), tmp_path / "deck.json"
    stage.wait(1)
    deck.write_text('{"version": 1, "examples": []}')
    with Table(tmp_path, film.camera) as table:
        film.show(stage.frames())
        host = open_screen(link(table, f"#host={table.appliance.host_secret}"))
        host.tap("More", "Camera")
        forget = host.sheet.get_by_role("button", name="Forget it")
        host.page.wait_for_timeout(500)  # or it is the second half of a double tap itself
        forget.dblclick(delay=40)
        host.sees("Forget the deck?")
        assert deck.exists()
        host.page.route("**/api/camera/deck", lambda route: route.abort(), times=1)
        host.tap("Forget it")
        expect(host.page.locator("#sheet-title")).to_have_text("The camera")
        wait_for(lambda: not deck.exists())
        film.end()


def test_the_whole_turn_stays_on_show_when_a_quick_move_overtakes_its_request(open_screen, table):
    host = table.dealt()
    screen, held = seated(open_screen, table), []
    screen.tap("Hint", "The next move", "The whole turn")
    screen.page.route("**/api/commands", lambda route: held.append(route), times=1)
    with screen.page.expect_request("**/api/commands"):
        host.plays("8H>N")
    host.plays("W>N")
    screen.sees_on_top("N", "7C")
    with screen.page.expect_response(lambda response: response.status == 409), screen.page.expect_response("**/view"):
        held[0].continue_()
    screen.sees("Chance of winning")
    expect(screen.page.locator(".toast")).to_have_count(0)
