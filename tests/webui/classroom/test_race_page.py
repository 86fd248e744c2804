"""Part 4 on the projector."""

from playwright.sync_api import expect

from tests.webui.classroom.projecting import press


def test_the_race_pauses_at_100_and_400_rounds_and_then_leads_on(room):
    teacher = room.projector(4)
    play = teacher.page.get_by_role("button", name="Play", exact=True)
    teacher.tap("hint", "hoarder")  # the two that are left play fast
    press(teacher, "+", "+")
    for rounds in (100, 400):
        press(teacher, "b")
        expect(play).to_be_visible()
        teacher.sees(f"after round {rounds}?")
    press(teacher, "PageDown")
    teacher.sees("Which turn is best?")
