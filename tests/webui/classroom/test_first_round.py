from webui.classroom.first_round import first_round


def test_the_class_wins_a_round_in_which_the_fouls_are_those_that_the_words_are_about():
    pages = [page for page in first_round() if page["move"]]
    fouls = {page["move"]: page["ruling"]["reason"] for page in pages if page["ruling"]["answer"] == "foul"}
    assert list(fouls) == ["5H>NW", "6S>N", "S>SE"]
    assert [reason.startswith("Only a King") for reason in fouls.values()] == [True, False, True]
    assert pages[-1]["after"]["table"]["winner"] == "The class"
    for page in pages:
        assert len(page["before"]["hand"]) == page["before"]["table"]["hands"]["The class"]
        assert page["tries"] is None or page["tries"][page["move"]] == page["ruling"]
