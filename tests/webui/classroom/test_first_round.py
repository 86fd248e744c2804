import pytest

from engine.moves import Play, Shift, parse_move
from webui.classroom.first_round import CORNERS, first_rounds

pytestmark = pytest.mark.parametrize("corner", CORNERS)


def test_the_class_wins_a_round_in_which_the_fouls_are_those_that_the_words_are_about(corner):
    pages = [page for page in first_rounds()[corner] if page["move"]]
    made = [page["answers"][page["move"]] for page in pages]
    fouls = [answer["ruling"]["reason"] for answer in made if answer["ruling"]["answer"] == "foul"]
    assert [reason.startswith("Only a King") for reason in fouls] == [True, False, True]
    assert made[-1]["table"]["winner"] == "The class"
    assert made[-1]["table"]["piles"][corner][0] == "KS"
    for page, answer in zip(pages, made, strict=True):
        assert len(page["before"]["hand"]) == page["before"]["table"]["hands"]["The class"]
        assert page["tries"] is None or page["tries"][page["move"]] == answer["ruling"]


def test_each_page_takes_every_right_answer_to_its_question(corner):
    def asked_alike(move, wanted, piles):
        """Which pile can move, what fits on this pile, or where this card goes: on a pile, in a gap or in a corner."""
        if not (isinstance(move, Play) and isinstance(wanted, Play)):
            return isinstance(move, Shift) and isinstance(wanted, Shift)
        place, wanted_place = (bool(piles[each.to]) or f"{each.to.is_corner}" for each in (move, wanted))
        return place == wanted_place and (move.card == wanted.card or (place is True and move.to is wanted.to))

    for page in first_rounds()[corner]:
        if page.get("tries") and page["move"] != "end":
            wanted, piles = parse_move(page["move"]), page["before"]["table"]["piles"]
            alike = [move for move in page["tries"] if asked_alike(parse_move(move), wanted, piles)]
            right = {move for move in alike if page["tries"][move]["answer"] == page["tries"][page["move"]]["answer"]}
            assert right == set(page["answers"]), page["title"]
