"""Part 2 on the projector."""

import pytest
from playwright.sync_api import expect

from tests.webui.classroom.projecting import TAKES, cards_in, has_filmed, looks_right, press


def staged(room, *taps):
    teacher = room.projector(2)
    teacher.sees("The camera sees only numbers")
    with teacher.page.expect_response(TAKES) as answer:
        teacher.tap(*taps)
    has_filmed(teacher)
    return teacher, answer.value.json()


@pytest.mark.parametrize(
    ("taps", "told", "verdict"),
    [
        (["Legal move"], ", legal", "legal"),
        (["Foul…", "Wrong colour"], ", a foul (wrong colour)", "foul"),
        (["Foul…", "Out of turn"], ", a foul (out of turn)", "foul"),
    ],
)
def test_the_explanations_are_the_referees_and_agree_with_the_verdict(room, taps, told, verdict):
    teacher, take = staged(room, *taps)
    teacher.tap("Explanations")
    lines = teacher.page.locator(".weighing ol li")
    expect(lines).to_have_count(len(take["explanations"]))
    expect(lines.first).to_contain_text(f"{take['verdict']['calls'][0]['player']}: ")
    expect(lines.first).to_contain_text(f"{told}Called")
    expect(teacher.page.locator(".weighing .chosen")).to_have_count(1)
    for line, story in zip(lines.all(), take["explanations"], strict=True):
        assert float(line.locator("b").inner_text().split()[-1][:-1]) == pytest.approx(100 * story["chance"], abs=0.11)
    lengths = [sum(bar.bounding_box()["width"] for bar in line.locator(".bar").all()) for line in lines.all()]
    assert lengths == sorted(lengths)
    looks_right(teacher, f"explanations-{taps[-1]}")
    press(teacher, "PageDown")
    teacher.sees(f"The verdict: {verdict}")


def test_the_verdict_shows_both_cards_that_its_reason_names(room):
    teacher, take = staged(room, "Foul…", "Wrong colour")
    teacher.tap("Verdict")
    spot = take["staged"]["move"].split(">")[1]
    teacher.sees_on_top(spot, take["staged"]["before"]["piles"][spot][-1])
    card, beneath = cards_in(teacher, ".meeting")
    expect(teacher.page.locator(".ruling")).to_contain_text(f"and so is the {beneath}")
    expect(teacher.page.locator(".ruling")).to_contain_text(f"The {card} is")
    looks_right(teacher, "verdict")


def test_a_dial_that_is_turned_while_a_move_is_filmed_stays_and_acts(room):
    teacher, held = room.projector(2), []
    teacher.sees("The camera sees only numbers")
    teacher.page.route(TAKES, lambda route: held.append(route), times=1)
    with teacher.page.expect_request(TAKES):
        teacher.tap("Legal move")
    teacher.page.get_by_label("Blur").fill("280")
    room.film(held[0])
    expect(teacher.page.locator(".tries small")).to_have_text(["Clear view", "Blur 2.8 px"])
    expect(teacher.page.get_by_label("Blur")).to_have_value("280")
    teacher.tap("Explanations")
    expect(teacher.page.locator(".weighing .chosen")).to_have_count(0)
    looks_right(teacher, "explanations-fooled")
    press(teacher, "Home", "Home")
    expect(teacher.page.get_by_label("Blur")).to_have_value("0")
