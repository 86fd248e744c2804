"""The shower for a win."""

from playwright.sync_api import expect

COUNT_SHOWERS = """
    window.showers = [];
    new MutationObserver((changes) => {
        for (const added of changes.flatMap((change) => [...change.addedNodes]))
            if (added.className === "celebration") showers.push(added.children.length);
    }).observe(document, { childList: true, subtree: true });
"""
TAKES_A_TAP = """() => [...document.querySelectorAll(".celebration, .celebration *")]
    .some((piece) => getComputedStyle(piece).pointerEvents !== "none")"""


def test_each_win_is_celebrated_once_and_never_on_a_reload_or_against_a_wish_for_stillness(open_screen, table):
    host, screen = table.dealt(rounds=2), open_screen("about:blank")
    page = screen.page
    page.add_init_script(COUNT_SHOWERS)
    page.goto(f"http://127.0.0.1:{table.port}/")
    screen.sees("Ann’s turn")

    def wins(words):
        host.does("set-count", player=0, count=0)
        screen.sees(words)
        return page.evaluate("showers")

    assert wins("Ann wins the round!") == []
    host.does("undo")
    screen.sees("Ann’s turn")
    page.emulate_media(reduced_motion="no-preference")
    (for_a_round,) = wins("Ann wins the round!")
    assert not page.evaluate(TAKES_A_TAP)
    host.does("mute", on=True)
    host.does("deal", cards=["9S", "6H", "4D", "7C"])
    _, for_the_match = wins("Ann wins the match!")
    assert for_the_match > for_a_round
    page.evaluate("document.getAnimations().forEach((fall) => fall.animationName === 'shower' && fall.finish())")
    expect(page.locator(".celebration")).to_have_count(0)
    page.reload()
    screen.sees("Ann wins the match!")
    assert page.evaluate("showers") == []
