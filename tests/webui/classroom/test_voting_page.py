"""Part 3 on the projector and the pupils' phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.webui.classroom.projecting import TAKES, cards_in, has_filmed, looks_right, press

LAST_CARD = "players: Ann, Bo\ndeal: N=9S E=6H S=KD W=7C\nAnn: 8H>N 7S>N 6D>N 5S>N 4H>N 3S>N"


def voting(room):
    teacher = room.projector(3)
    teacher.tap("Foul…", "Wrong colour")
    teacher.sees("Legal or foul?")
    return teacher


def tally_is(teacher, legal, foul):
    expect(teacher.page.locator(".tally b")).to_have_text([str(legal), str(foul)])


def test_rewind_shows_the_code_and_keeps_the_vote(room):
    teacher, pupil = voting(room), room.phone()
    pupil.tap("Foul")
    teacher.sees("1 phone has voted")
    press(teacher, "Home")
    expect(teacher.page.locator(".voted-on .qr")).to_be_visible()
    room.phone().tap("Legal")
    teacher.sees("2 phones have voted")
    looks_right(teacher, "vote-rewound")
    press(teacher, "PageDown")
    expect(teacher.page.locator(".voted-on #table")).to_be_visible()
    press(teacher, "PageDown")
    tally_is(teacher, 1, 1)
    looks_right(teacher, "vote-foul")


def test_hands_outlast_a_reload_and_the_arrow_key_works_from_their_boxes(room):
    teacher = voting(room)
    legal, foul = (teacher.page.get_by_label(f"Hands for {choice}") for choice in ("legal", "foul"))
    with teacher.page.expect_response("**/vote/hands"):
        legal.fill("4")
    teacher.page.reload()
    expect(legal).to_have_value("4")
    foul.press_sequentially("12")
    press(teacher, "ArrowRight")
    tally_is(teacher, 4, 12)
    teacher.page.reload()
    expect(foul).to_have_value("12")
    legal.fill("5")
    tally_is(teacher, 5, 12)
    legal.fill("900")
    teacher.sees("A show of hands is a number from 0 to 500")
    press(teacher, "Enter")
    expect(legal).to_have_value("5")


def test_a_second_page_joins_the_vote_that_is_going_on(room):
    teacher = voting(room)
    room.phone().tap("Foul")
    teacher.sees("1 phone has voted")
    room.projector(3).sees("1 phone has voted")
    press(teacher, "PageDown")
    tally_is(teacher, 0, 1)


def test_a_fresh_visit_does_not_show_the_last_classes_vote(room):
    teacher, pupil = voting(room), room.phone()
    pupil.sees("Legal or foul?")
    teacher.page.goto(room.link.replace("seed=0", "seed=0&part=3"))
    teacher.sees("Play the first move")
    pupil.sees("You are in")


def test_a_legal_move_is_shown_made_and_play_goes_on_after_somebody_has_gone_out(room):
    teacher, pupil = room.projector(3), room.phone()
    has_filmed(teacher)
    teacher.page.route(TAKES, lambda route: room.film(route, record=LAST_CARD, move="2H>N"), times=1)
    teacher.tap("Legal move")
    teacher.sees_on_top("N", "3S")
    teacher.tap("Show the answer")
    teacher.sees_on_top("N", "2H")
    pupil.sees_on_top("N", "2H")
    teacher.sees("Ann has gone out")
    looks_right(teacher, "vote-legal")
    looks_right(pupil, "phone-legal")
    teacher.tap("Any move…")
    teacher.sees("That round is over")
    teacher.tap("2 of clubs", "Top")
    teacher.sees("the table went back to its first position")
    teacher.sees("Show the answer")
    looks_right(teacher, "vote-again")


def test_a_card_that_is_played_twice_shows_in_its_pile_and_no_spot_has_a_compass_point(room):
    teacher, pupil = room.projector(3), room.phone()
    room.device.fetch("classroom/vote", {"id": "twice", "record": LAST_CARD, "move": "6D>W", "player": 0})
    expect(pupil.page.locator(".asked")).to_have_text("Ann plays 6 at the left.")
    assert "6 of diamonds" in cards_in(pupil, ".buried")
    looks_right(pupil, "vote-twice")
    expect(teacher.page.locator(".compass")).to_have_count(0)


@pytest.mark.parametrize("part", range(1, 6))
def test_no_part_is_wider_than_a_phone_or_speaks_in_compass_points(room, part):
    teacher = room.projector(part)
    teacher.page.set_viewport_size({"width": 360, "height": 740})
    for step in range({2: 9, 3: 3}.get(part, 2)):
        expect(teacher.page.locator(".working:not(:empty)")).to_have_count(0)
        looks_right(teacher, f"phone-{part}-{step}")
        assert teacher.page.evaluate("document.documentElement.scrollWidth") == 360
        assert not re.search(r"\b(north|east|south|west|[NS][EW])\b", teacher.page.inner_text("body"))
        press(teacher, "ArrowRight")
