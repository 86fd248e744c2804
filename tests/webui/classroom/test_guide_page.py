"""Part 1 on the projector."""

from tests.webui.classroom.projecting import cards_in, looks_right, press


def test_cards_land_in_the_corners_that_were_clicked_and_the_round_goes_on_from_there(room):
    teacher = room.projector(1)
    press(teacher, *["PageDown"] * 3)
    teacher.tap("5 of hearts")
    teacher.tap_spot("SW")
    teacher.sees_on_top("SW", "5H")
    press(teacher, "PageDown")
    teacher.tap("King of spades")
    teacher.tap_spot("SE")
    teacher.sees_on_top("SE", "KS")
    press(teacher, *["PageDown"] * 6)
    teacher.sees_on_top("SE", "QD")
    press(teacher, *["PageDown"] * 4)
    teacher.sees_on_top("N", "6S")
    assert cards_in(teacher, ".meeting") == ["6 of spades", "7 of clubs"]
    looks_right(teacher, "guide-foul")


def test_a_clicker_goes_on_from_the_last_page_and_back(room):
    teacher = room.projector(1)
    press(teacher, *["PageDown"] * 31)
    teacher.sees("17 of 17")
    press(teacher, "PageDown")
    teacher.sees("The camera sees only numbers")
    press(teacher, "PageUp")
    teacher.sees("17 of 17")
