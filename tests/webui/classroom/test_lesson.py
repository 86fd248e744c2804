"""A lesson in a real browser, on the demo: a projector of 1920x1080 and two phones."""

from playwright.sync_api import expect

from tests.firmware.processes import Product
from tests.webui.browsing import Screen, chromium
from tests.webui.classroom.projecting import PROJECTOR, looks_right, press


def learn_the_game(teacher):
    teacher.sees("Everybody gets seven cards")
    press(teacher, "PageDown")
    teacher.tap("5 of hearts")
    teacher.tap_spot("NE")
    teacher.sees("Only a King can start a corner")
    looks_right(teacher, "guide")
    teacher.tap("8 of hearts")
    teacher.tap_spot("N")
    teacher.sees_on_top("N", "8H")
    press(teacher, "PageUp")
    teacher.sees_on_top("N", "9S")


def follow_a_foul(teacher):
    press(teacher, "2")
    teacher.sees("The camera sees only numbers")
    teacher.tap("Foul…", "No King in a corner")
    teacher.sees("Filming the move")
    expect(teacher.page.get_by_text("Filming the move")).to_be_hidden()
    seeing = ("The camera kept still", "Each square is 50 mm", "Who is in the way", "corner indices", "A third net")
    steps = (*seeing, "The stock is found", "a foul", "Only a King can", "sound for a foul")
    for number, words in enumerate(steps, 2):
        press(teacher, "PageDown")
        teacher.sees(words)
        looks_right(teacher, f"step-{number}")
    expect(teacher.page.get_by_role("img", name="Foul: on")).to_be_visible()
    press(teacher, "Home", "Home", *["PageDown"] * 8)
    teacher.sees("The verdict: legal")
    teacher.page.get_by_label("Blur").fill("280")
    teacher.sees("The verdict: unsure")
    teacher.sees("What really happened")
    looks_right(teacher, "fooled")
    teacher.tap("Reset")
    teacher.sees("The verdict: legal")


def move_the_camera(teacher):
    teacher.tap("Plane")
    teacher.page.get_by_label("Tilt").fill("3000")
    teacher.sees("The camera is tilted by about")
    looks_right(teacher, "tilted")
    teacher.tap("Steady")
    teacher.page.get_by_label("Sway").fill("800")
    teacher.sees("The camera moved by")
    looks_right(teacher, "swaying")
    teacher.tap("Reset")
    teacher.sees("The camera kept still")


def vote(teacher, phones):
    press(teacher, "3")
    link = teacher.page.locator(".address").inner_text()
    right, wrong = phones(link), phones(link, color_scheme="dark")
    right.sees("You are in")
    teacher.tap("Foul…", "Wrong colour")
    right.tap("Legal", "Foul")
    wrong.tap("Legal")
    right.sees("You say foul")
    teacher.sees("2 phones have voted")
    looks_right(right, "phone-voting")
    teacher.page.get_by_label("Hands for foul").fill("12")
    press(teacher, "PageDown")
    expect(teacher.page.locator(".tally b")).to_have_text(["1", "13"])
    teacher.sees("and so is the")
    teacher.sees("The machine said: foul")
    looks_right(teacher, "result")
    right.sees("You were right!")
    wrong.sees("You said legal")
    looks_right(wrong, "phone-result")
    wrong.page.goto(link.replace("vote", "classroom"))
    wrong.sees("The classroom is for the teacher")


def weigh_strategies(teacher):
    press(teacher, "4", "PageDown", "PageDown", "PageUp")
    teacher.sees("after round 10?")
    press(teacher, "+", "b")
    teacher.sees("2×")
    expect(teacher.page.get_by_text("after round 10?")).to_be_hidden()
    press(teacher, "b")
    expect(teacher.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    looks_right(teacher, "race")
    press(teacher, "5")
    teacher.sees("Which turn is best?")
    press(teacher, "PageDown")
    expect(teacher.page.locator(".candidates .chosen")).to_contain_text("hint")
    looks_right(teacher, "position")


def test_a_whole_lesson():
    with Product("demo") as demo, chromium() as browser:
        screens = []

        def opened(link, **options):
            screens.append(Screen(browser, link, **options))
            return screens[-1]

        demo.become_host()
        demo.does("pause", on=True)  # the lesson does not need the demo's own table, which would only cost time
        teacher = opened(f"{demo.link}classroom#host={demo.secret}", viewport=PROJECTOR)
        learn_the_game(teacher)
        assert demo.secret not in teacher.page.url
        follow_a_foul(teacher)
        move_the_camera(teacher)
        vote(teacher, opened)
        weigh_strategies(teacher)
        assert [error for screen in screens for error in screen.errors] == []
        assert demo.state["illegal"] == []
