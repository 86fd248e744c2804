"""The page for somebody who does not read, or not small text: cards for words, speech on request, and gentleness."""

import re

from playwright.sync_api import expect

from tests.webui.test_browser import assert_accessible

HAND = ["8H", "5C", "3S", "2H", "AC", "9D", "10C"]
LISTEN = """
    window.spoken = [];
    speechSynthesis.speak = ({ text }) => text && spoken.push(text);
    localStorage["kings-corner"] ??= '{"speech": SPEECH}';
"""


def listened_to(open_screen, table, fragment="", *, speech):
    screen = open_screen("about:blank")
    screen.page.add_init_script(LISTEN.replace("SPEECH", str(speech).lower()))
    screen.page.goto(f"http://127.0.0.1:{table.port}/{fragment}")
    screen.sees("Round 1")
    return screen


def heard(screen):
    return screen.page.evaluate("spoken.splice(0)")


def labels(screen, selector):
    return screen.page.locator(selector).evaluate_all("(all) => all.map((one) => one.ariaLabel)")


def test_a_hint_is_spoken_only_on_its_own_phone_and_only_when_asked_for(open_screen, table):
    host = table.dealt()
    ann = listened_to(open_screen, table, f"#seat={table.seat_code(0)}", speech=True)
    watcher = listened_to(open_screen, table, speech=True)
    ann.tap("Enter your hand")
    ann.pick(" ".join(HAND))
    ann.tap("Save", "Hint", "The next move", "The whole turn")
    ann.sees("wins the round")
    soundings, steps = host.state["panel"]["soundings"], labels(ann, ".hint .told")
    assert ("The red 8 on the black 9" in steps, heard(ann)) == (True, [])
    assert_accessible(ann)
    ann.tap("Say it")
    assert heard(ann) == [". ".join(steps) + ". This plays your last card, and wins the round."]
    assert host.state["panel"]["soundings"] == soundings

    host.plays("8H>N")  # the rest of the turn is shown, unasked, but not spoken
    expect(ann.page.locator(".hint .told")).to_have_count(len(steps) - 1)
    watcher.sees_on_top("N", "8H")
    assert heard(ann) == heard(watcher) == ["The red 8 on the black 9."]


def test_what_fits_and_the_moves_are_cards_and_the_table_is_read_out(open_screen, table):
    table.dealt().plays("8H>N W>N KD>NE")
    screen = listened_to(open_screen, table, f"#host={table.appliance.host_secret}", speech=False)
    assert labels(screen, ".fitting .cards") == [
        "A King",
        "A black Queen",
        "A red 6",
        "A black 5",
        "A black 3",
        "Any card",
    ]
    assert labels(screen, ".fitting li:nth-child(3) .face") == ["6 of diamonds", "7 of clubs"]
    told = ["The red 8 on the black 9", "The 7's pile on the red 8", "The King of diamonds in a corner"]
    assert labels(screen, ".moves .told") == told
    assert not re.search(r"\b(north|south|east|west)", screen.page.inner_html("#extras"), re.IGNORECASE)
    screen.tap("Read me the table")
    screen.sees("At the sides: the 9 of spades down to the 7 of clubs;")
    assert heard(screen) == [" ".join(screen.sheet.locator("p").all_inner_texts())]
    screen.tap("Close")
    screen.tap_spot("E")
    expect(screen.page.locator("#sheet-title")).to_have_text("The 6's pile")
    screen.tap("Move this pile")
    assert_accessible(screen)


def test_a_gentle_seat_never_reads_or_hears_of_a_foul(open_screen, table):
    host = table.dealt()
    screen = listened_to(open_screen, table, f"#host={table.appliance.host_secret}", speech=True)
    screen.tap("More", "Gentle mode")
    screen.click(screen.sheet.get_by_label("Ann"))
    host.waits_for(lambda state: state["seats"][0]["gentle"])
    screen.tap("Close")
    host.plays("8C>N")
    expect(screen.page.locator("#notices h2")).to_have_text("That one does not fit")
    assert heard(screen)[0].startswith("That one does not fit.")
    assert_accessible(screen)
    screen.tap("Take it back", "taken back")
    expect(screen.sheet.locator(".call h3")).to_have_text("That one does not fit")
    assert "foul" not in "".join(screen.page.locator("#notices, #log, #status, dialog").all_inner_texts()).lower()


def test_large_text_is_kept_by_the_phone_and_practice_is_one_tap_away(open_screen, table):
    screen = open_screen(f"http://127.0.0.1:{table.port}/")
    expect(screen.page.get_by_role("link", name="Practise")).to_have_attribute("href", "/practice")
    screen.tap("More")
    expect(screen.sheet.get_by_role("link", name="Practise")).to_have_attribute("href", "/practice")
    screen.tap("Sound and text")
    screen.click(screen.sheet.get_by_label("Large text"))
    screen.page.reload()
    expect(screen.page.locator("html")).to_have_attribute("data-text", "large")
