"""The practice page in a real browser, 360 px wide."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.firmware.practice.practising import StackedDeck
from tests.firmware.processes import Product
from tests.firmware.running import Table
from tests.webui.browsing import PAUSE

SMALL_PHONE = {"width": 360, "height": 640}
SHORT_ROUND = 21  # a seed whose first round the hints win in four turns
DEAL = "9S 6H 4D 7C  8H KS 2C 2D JD JH 10C  5S 3S QS QC AS AC 10S  KD"
QUICK = """localStorage.setItem("kings-corner", '{"practicePace": "quick"}')"""
CARD_EDGE = {"x": 12, "y": 20}  # the next card may cover the rest


@pytest.fixture
def link(tmp_path):
    with Table(tmp_path) as table:
        table.appliance._practice._rng = StackedDeck(DEAL)
        yield f"http://127.0.0.1:{table.port}/practice"


def card(screen, name):
    return screen.page.locator(f'#held [data-card="{name}"]')


def pick(screen, held):
    screen.page.evaluate(PAUSE)
    held.click(position=CARD_EDGE)


def lit(screen):
    return screen.page.locator(".spot.fits").evaluate_all("spots => spots.map((spot) => spot.dataset.spot)")


def follow_hint(screen):
    """One move, by what the page points at. Gives "play", "end", or None once the round is over."""
    page = screen.page
    suggested, result = page.locator(".suggested"), page.locator("#result .scores")
    hint = page.locator("#controls button:enabled", has_text="Hint")
    suggested.or_(result).or_(hint).first.wait_for()
    if result.count():
        return None
    if not suggested.count():
        screen.tap("Hint", "Show me")
    pointed_at = suggested.element_handle()
    ends = page.locator("#controls .suggested").count()
    if ends:
        screen.click(suggested)
    else:
        if page.locator("#held .suggested").count():
            pick(screen, suggested)
        else:
            screen.click(suggested.locator("rect").last)
        pointed_at = page.locator(".hinted").element_handle()
        screen.click(page.locator(".hinted rect").last)
    page.wait_for_function("element => !element.isConnected", arg=pointed_at)
    return "end" if ends else "play"


def test_following_the_hints_wins_against_two_computers_through_a_kill(open_screen, tmp_path):
    command = ("practice", "--data", tmp_path, "--seed", SHORT_ROUND)
    with Product(*command) as product:
        screen = open_screen(f"{product.link}practice", viewport=SMALL_PHONE)
        screen.page.evaluate(QUICK)
        screen.page.reload()
        screen.tap("Friends, computers and rules", "Add a player")
        screen.page.get_by_label("Who player 3 is").select_option("medium")
        screen.tap("Start the game")
        while follow_hint(screen) == "play":
            pass
        expect(screen.page.locator("h1")).to_have_text("Your turn")
        before = screen.page.locator("#game").aria_snapshot().partition("- status")[0]
        hand = screen.page.locator("#held").aria_snapshot()
        product.process.kill()
        screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        screen.sees("cannot be reached")
    with Product(*command, port=product.port):
        expect(screen.page.locator("#trouble")).to_be_hidden()
        assert screen.page.locator("#game").aria_snapshot().partition("- status")[0] == before
        assert screen.page.locator("#held").aria_snapshot() == hand
        while follow_hint(screen):
            pass
        expect(screen.page.locator("h1")).to_have_text("You won the round!")
        assert screen.page.evaluate("document.documentElement.scrollHeight") == SMALL_PHONE["height"]
        screen.tap("Review")
        screen.sees("none cost you much")
        screen.tap("Close")
        assert_accessible_at_double_size(screen)
        screen.tap("Next round")
        screen.sees("Round 2")


def test_tapping_dragging_and_the_keyboard(open_screen, link):
    screen = open_screen(link, viewport=SMALL_PHONE)
    page = screen.page
    page.emulate_media(reduced_motion="no-preference")
    screen.tap("Play")
    pick(screen, card(screen, "KS"))
    assert lit(screen) == ["NE", "SE", "SW", "NW"]
    screen.tap_spot("N")
    expect(page.locator("#said")).to_contain_text("Only a red 8")

    card(screen, "8H").drag_to(page.locator('[data-spot="N"]'), source_position=CARD_EDGE)
    screen.sees_on_top("N", "8H")
    page.locator('[data-spot="W"]').drag_to(page.locator('[data-spot="N"]'))
    screen.sees_on_top("N", "7C")
    screen.tap("Undo")
    screen.sees_on_top("W", "7C")

    page.evaluate(PAUSE)
    card(screen, "KS").press("Enter")
    expect(page.locator('[data-spot="NE"]')).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_have_text("You played the King of spades in a corner.")

    lost = []

    def lose_the_first_answer(route):
        if lost:
            return route.continue_()
        lost.append(route.fetch().json())
        return route.abort()

    page.route("**/api/practice/commands", lose_the_first_answer)
    page.evaluate(PAUSE)
    page.get_by_role("button", name="Draw a card").dblclick()
    expect(card(screen, "KD")).to_be_visible()
    assert (len(lost[0]["you"]["hand"]), page.locator("#held button").count()) == (6, 6)

    screen.tap("Menu", "New game", "Start the game")
    screen.sees("Leave this game?")
    screen.tap("Cancel")
    expect(card(screen, "KD")).to_be_visible()


def test_a_first_turn_under_draw_first_is_explained_and_so_is_the_pot(open_screen, link):
    screen = open_screen(link, viewport=SMALL_PHONE)
    screen.tap("Friends, computers and rules")
    for choice in ("You draw at the start", "pot of chips"):
        screen.click(screen.page.get_by_label(choice))
    screen.tap("Start the game")
    expect(screen.page.locator("#said")).to_have_text(re.compile(r"Tap or drag a card or pile\.$"))
    screen.tap("Menu", "Scores")
    screen.sees("one for each turn with no move")
    screen.tap("Close", "Menu", "Rules")
    for words in ("Aces are low", "count against them", "You draw at the start"):
        expect(screen.sheet).to_contain_text(words)
    expect(screen.sheet).not_to_contain_text("Ending your turn draws")


@pytest.mark.parametrize("taps", [("Leave this game", "Leave"), ("New game", "Start the game", "Start afresh")])
def test_leaving_is_not_taken_for_somebody_elses_change(open_screen, link, taps):
    screen = open_screen(link)
    screen.tap("Play")
    with screen.page.expect_response("**/api/practice/commands"):
        screen.tap("Menu", *taps)
    screen.sees("Your opponent" if "Leave" in taps else "Round 1")
    expect(screen.page.locator(".toast")).to_have_count(0)


def friends(open_screen, link, *choices):
    ann = open_screen(link)
    ann.tap("Friends, computers and rules")
    ann.page.get_by_label("Who player 2 is").select_option("")
    for choice in choices:
        ann.click(ann.page.get_by_label(choice))
    ann.tap("Start the game")
    bo = open_screen(ann.page.locator(".address").inner_text())
    expect(card(ann, "8H")).to_be_visible()
    return ann, bo


def test_a_second_tap_on_next_round_draws_no_card(open_screen, link):
    ann, bo = friends(open_screen, link)
    send = """async ([type, fields]) => {
        const { refresh, send } = await import("/static/shared/api.js");
        await refresh();
        return (await send(type, fields)).round_over;
    }"""
    next(turn for turn in range(99) if (ann, bo)[turn % 2].page.evaluate(send, ["move", {"move": "end"}]))
    bo.sees("Next round")
    bo.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")  # so it looks only when told to
    ann.page.evaluate(send, ["deal-again", {}])
    tap_at_once = """async () => {
        const { isSending, refresh } = await import("/static/shared/api.js");
        await refresh();
        document.querySelector("#controls .primary").click();
        return isSending();
    }"""
    assert not bo.page.evaluate(tap_at_once)


def assert_accessible_at_double_size(screen):
    screen.page.evaluate("document.documentElement.style.fontSize = '200%'")
    results = Axe().run(screen.page)
    assert results.violations_count == 0, results.generate_report()
    widths = screen.page.evaluate("[document.documentElement, sheet].map((e) => e.scrollWidth - e.clientWidth)")
    assert widths == [0, 0], "something is wider than the phone"


def test_friends_play_the_boxed_game_and_axe_finds_nothing_at_double_size(open_screen, link):
    ann = open_screen(link, viewport=SMALL_PHONE)
    ann.sees("Your opponent")
    assert_accessible_at_double_size(ann)
    ann.tap("Friends, computers and rules")
    ann.page.get_by_label("Who player 2 is").select_option("")
    ann.page.get_by_label("Player 2", exact=True).fill("<b>Bo")
    ann.click(ann.page.get_by_label("The boxed game"))
    assert_accessible_at_double_size(ann)
    ann.tap("Start the game")
    address = ann.page.locator(".address").inner_text()
    assert_accessible_at_double_size(ann)

    bo = open_screen(address, viewport=SMALL_PHONE, color_scheme="dark")
    expect(card(bo, "5S")).to_be_visible()
    assert "join" not in bo.page.url
    ann.tap("Draw a card")
    ann.sees("a King must be played")
    pick(ann, card(ann, "KS"))
    assert_accessible_at_double_size(ann)
    ann.tap_spot("NE")
    ann.sees_on_top("NE", "KS")
    ann.tap("Draw a card")
    ann.sees("You may lay a King")
    pick(ann, card(ann, "KD"))
    ann.tap_spot("SE")
    bo.sees_on_top("SE", "KD")
    assert_accessible_at_double_size(bo)
    bo.tap("Draw a card")  # with no King, the game goes on by itself
    bo.sees("You drew")
    expect(bo.page.locator("#said")).not_to_contain_text("King")
    expect(bo.page.locator("h1")).to_have_text("Player 1’s turn")
    ann.tap("Menu")
    assert_accessible_at_double_size(ann)
    ann.tap("Play on without <b>Bo")
    ann.sees("for the rest of this game")
    ann.tap("Play on")
    bo.sees("gone on without you")
    bo.sees("Your opponent")
