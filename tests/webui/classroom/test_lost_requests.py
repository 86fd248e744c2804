"""Each request of the classroom's pages ends in a result or a message, and a lost one is sent again."""

import pytest
from playwright.sync_api import expect

from tests.webui.classroom.projecting import PROJECTOR, press

OUT_OF_REACH = "The referee cannot be reached. Trying again"


def refuse(route):
    route.fulfill(status=422, json={"error": "refused", "message": "That could not be worked out."})


@pytest.mark.parametrize(
    ("path", "part", "result"),
    [
        ("host", 1, "Everybody gets seven cards"),
        ("classroom", 1, "Everybody gets seven cards"),
        ("classroom/takes", 2, "The camera sees only numbers"),
        ("classroom/vote", 3, "Legal or foul?"),
        ("classroom/race", 4, "after round 10?"),
        ("classroom/position", 5, "Which turn is best?"),
    ],
)
def test_the_projector_says_that_it_is_cut_off_and_carries_on_afterwards(room, path, part, result):
    teacher, mended = room.screen(viewport=PROJECTOR), []
    teacher.page.route(f"**/api/{path}", lambda route: route.fallback() if mended else route.abort())
    teacher.page.goto(room.link.replace("seed=0", f"seed=0&part={part}"))
    teacher.sees(OUT_OF_REACH)
    if part in (3, 4):
        press(teacher, "PageDown")
    mended.append(path)
    teacher.sees(result)
    expect(teacher.page.get_by_text("cannot be reached")).to_be_hidden()


@pytest.mark.parametrize(
    ("path", "part", "result"),
    [("takes", 2, "The camera sees only numbers"), ("position", 5, "Which turn is best?")],
)
def test_a_refusal_is_shown_and_next_tries_again(room, path, part, result):
    teacher = room.screen(viewport=PROJECTOR)
    teacher.page.route(f"**/api/classroom/{path}", refuse, times=1)
    teacher.page.goto(room.link.replace("seed=0", f"seed=0&part={part}"))
    assert teacher.page.get_by_text("could not be worked out").bounding_box()["height"] < PROJECTOR["height"] / 4
    teacher.sees("Press Next")
    press(teacher, "PageDown")
    teacher.sees(result)


def test_a_vote_that_is_cast_out_of_reach_is_counted_later(room):
    teacher, pupil = room.projector(3), room.phone()
    press(teacher, "PageDown")
    pupil.sees("Legal or foul?")
    for screen in (teacher, pupil):
        screen.page.context.set_offline(True)
    pupil.tap("Foul")
    pupil.sees("Your vote will be sent")
    teacher.sees("cannot be reached")
    for screen in (teacher, pupil):
        screen.page.context.set_offline(False)
    pupil.sees("You say foul")
    teacher.sees("1 phone has voted")
