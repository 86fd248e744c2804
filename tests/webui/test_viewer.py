"""The viewer's routes, and the viewer in a real browser: the round in play, past games and practice."""

import cv2
import numpy as np
from playwright.sync_api import expect

from engine.game.subjects import question_subject
from engine.referee import Question
from firmware.store.rows import Picture
from tests.firmware.practice.practising import Club, StackedDeck
from tests.firmware.running import DEAL
from tests.webui.measuring import LAPTOP, LONG_NAMES, SMALL_PHONE, flaws, flaws_at_both_sizes

CROP = cv2.imencode(".jpg", np.full((120, 150, 3), (70, 110, 30), np.uint8))[1].tobytes()
PRACTICE_DEAL = "9S 6H 4D 7C  8H KS 2C 2D JD JH 10C  5S 3S QS QC AS AC 10S  KD"


def with_a_foul(table, players=("Ann", "Bo")):
    """Seven steps, from 0. The foul is step 4."""
    host = table.dealt(players)
    host.plays("8H>N W>N end 2C>E")
    host.does("settle-foul", answer="take-back")
    host.plays("5S>E KD>NE")
    return host


def keep_pictures(table, *subjects):
    match_id = table.host().state["match"]
    pictures = [Picture(str(n), match_id, each, f"About {n}", CROP, CROP) for n, each in enumerate(subjects)]
    table.store.save(table.store._written, *pictures)


def asked_after(table, events):
    return question_subject(table.store._written.match.rewound(1 + events), Question("Is it?", ()))


def steps_of(phone, match="current", **query):
    return phone.client.get(f"/api/matches/{match}/steps", query_string=query)


def hosts_screen(table, open_screen, **options):
    screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}", **options)
    expect(screen.page.locator("#banner")).to_contain_text("host")
    return screen


def is_at(screen, counter, **tops):
    expect(screen.sheet.locator(".track > span")).to_have_text(counter)
    for spot, card in tops.items():
        expect(screen.sheet.locator(f'[data-spot="{spot}"] .top')).to_have_attribute("data-card", card)


def test_each_step_has_its_table_and_a_foul_lies_where_it_was_laid(table):
    host = with_a_foul(table)
    table.player(0).does("enter-hand", cards=["QH", "QS", "JH", "JS", "10H", "10S", "AH"])
    answer = steps_of(table.watcher())
    steps, state = answer.json["steps"], host.state
    assert [step.get("move") for step in steps] == [None, "8H>N", "W>N", "end", "2C>E", "5S>E", "KD>NE"]
    assert [step["piles"]["E"][-1] for step in steps[3:6]] == ["6H", "2C", "5S"]
    assert [(*step["hands"], step["stock"]) for step in steps[2:4]] == [(6, 7, 34), (7, 7, 33)]
    assert (steps[4]["foul"]["fate"], steps[-1]["piles"]) == ("taken-back", state["piles"])
    assert [{key: step[key] for key in line} for step, line in zip(steps, state["log"], strict=True)] == state["log"]
    assert {"card": "7C", "spot": "N", "place": 2} in steps[0]["brought"]
    assert (steps[4]["brought"], "QH" in answer.text, "steps" in state) == ([], False, False)


def test_any_round_of_a_past_match_has_its_pictures_and_the_rest_stay_with_the_match(table):
    host = with_a_foul(table)
    past = host.state["match"]
    keep_pictures(table, "foul 1 2C>E 1", asked_after(table, 2), "foul 1 3C>E 1", "question of old")
    host.does("end-round")
    host.does("deal", cards=["KS", *DEAL[1:]])
    host.does("new-match", players=["Di", "Ed"])
    first, last = steps_of(host, past, round=1).json, steps_of(host, past).json
    assert (first["rounds"], len(first["steps"]), last["round"], len(last["steps"])) == (2, 8, 2, 1)
    assert first["steps"][4]["foul"]["picture"]["caption"] == "About 0"
    assert [len(step["questions"]) for step in first["steps"]] == [0, 0, 1, 0, 0, 0, 0, 0]
    assert not any(step["brought"] for step in first["steps"])
    assert [each["caption"] for each in host.client.get(f"/api/matches/{past}").json["pictures"]] == [
        "About 2",
        "About 3",
    ]
    missing = [steps_of(host), steps_of(host, "nothing"), steps_of(host, past, round=3), steps_of(host, past, round=0)]
    assert [answer.status_code for answer in missing] == [404] * 4


def test_a_questions_mark_stays_on_its_move_through_a_mend_and_its_undo(table):
    host = table.dealt()
    host.plays("8H>N end 5S>E")
    keep_pictures(table, asked_after(table, 3))
    for command, fields in (("missed-play", {"player": 0, "move": "3S>S"}), ("undo", {})):
        host.does(command, **fields)
        assert [step["move"] for step in steps_of(host).json["steps"] if step["questions"]] == ["5S>E"]


def test_a_practice_games_steps_go_only_to_its_phones(table, tmp_path):
    club = Club(table, tmp_path)
    ann, bo = club.starts(None, None, cards=PRACTICE_DEAL)
    game = ann.plays("8H>N end")["match"]
    told = [phone.client.get("/api/practice/steps") for phone in (ann, bo, club.phone())]
    assert [answer.status_code for answer in told] == [200, 200, 404]
    assert (told[0].json, told[0].json["steps"][-1]["hands"]) == (told[1].json, [7, 7])
    assert [card for card in PRACTICE_DEAL.split() if f'"{card}"' in told[0].text] == [*DEAL, "8H"]
    assert steps_of(table.host(), game).status_code == 404


def test_buttons_keys_the_slider_and_the_list_step_through_a_round_that_goes_on(table, open_screen):
    host = with_a_foul(table)
    screen = open_screen(f"http://127.0.0.1:{table.port}/")
    screen.tap("The red 8 on the black 9")
    is_at(screen, "1 / 6", N="8H", W="7C")
    expect(screen.sheet.locator(".hands li")).to_have_text(["Ann6", "Bo7"])
    expect(screen.sheet.locator(".arrow")).to_have_count(1)
    expect(screen.sheet.locator(".extras")).to_be_empty()  # a watcher cannot mend
    screen.tap("Next move")
    is_at(screen, "2 / 6", N="7C")
    screen.tap("Next marked move")
    is_at(screen, "4 / 6", E="2C")
    expect(screen.sheet.locator(".call")).to_contain_text("Only a black 5 goes there. Taken back.")
    expect(screen.sheet.locator(".pins .foul")).to_have_count(1)
    for key, step in (("ArrowLeft", 3), ("End", 6), ("ArrowRight", 6), ("Home", 0)):
        screen.page.keyboard.press(key)
        is_at(screen, f"{step} / 6")
    screen.sheet.get_by_role("slider").fill("5")
    is_at(screen, "5 / 6", E="5S")
    screen.page.keyboard.press("ArrowRight")
    is_at(screen, "6 / 6")
    screen.tap("The black 5 on the red 6")

    host.plays("QS>NE")
    is_at(screen, "5 / 7", E="5S")
    host.does("missed-play", player=0, move="3S>S")
    is_at(screen, "6 / 8", E="5S", S="3S")
    host.does("end-round")
    host.does("deal", cards=["KS", *DEAL[1:]])
    expect(screen.sheet.get_by_label("Round", exact=True)).to_have_value("1")
    is_at(screen, "6 / 9", E="5S")
    screen.sheet.get_by_label("Round", exact=True).select_option("2")
    is_at(screen, "0 / 0", N="KS")
    host.does("new-match", players=["Di", "Ed"])
    expect(screen.sheet).to_be_hidden()


def test_a_buried_card_is_corrected_from_its_move_and_the_viewer_comes_back(table, open_screen):
    host, screen = with_a_foul(table), hosts_screen(table, open_screen)
    screen.tap("The red 8 on the black 9", "Correct the 8 of hearts")
    screen.pick("8D")
    is_at(screen, "1 / 6", N="8D")
    assert host.state["piles"]["N"] == ["9S", "8D", "7C"]
    screen.tap("Correct the hand or turn", "Add a missed draw")
    assert host.waits_for(lambda state: state["stock"] == 32)["hands"]["Ann"] == 8


def test_a_past_game_opens_at_a_round_with_its_pictures_and_fits(table, open_screen):
    host = with_a_foul(table, LONG_NAMES[:3])
    keep_pictures(table, "foul 1 2C>E 1", asked_after(table, 2))
    host.does("end-round")
    host.does("deal", cards=DEAL)
    host.does("new-match", players=["Di", "Ed"])
    screen = hosts_screen(table, open_screen, viewport=SMALL_PHONE)
    screen.tap("More", "Past games", "Details", "Round 1", "Next marked move")
    expect(screen.sheet.locator(".call.unsure")).to_contain_text("About 1")
    screen.tap("Next marked move")
    expect(screen.sheet.locator(".call.foul img")).to_have_count(2)
    expect(screen.sheet.locator(".extras")).to_be_empty()
    found = flaws_at_both_sizes(screen, "viewer light")
    screen.page.set_viewport_size(LAPTOP)
    screen.page.emulate_media(color_scheme="dark")
    assert found + flaws(screen, "viewer dark") == []


def test_practice_opens_the_viewer_from_its_menu_and_from_its_list(table, open_screen):
    table.appliance._practice._rng = StackedDeck(PRACTICE_DEAL)
    screen = open_screen(f"http://127.0.0.1:{table.port}/practice", viewport=LAPTOP)
    screen.tap("Play")
    screen.page.locator('#held [data-card="8H"]').press("Enter")
    screen.tap_spot("N")
    screen.sees_on_top("N", "8H")
    screen.tap("Menu", "Moves")
    is_at(screen, "1 / 1", N="8H")
    screen.tap("Close", "The cards were dealt")
    is_at(screen, "0 / 1", N="9S")
    assert flaws(screen, "viewer in practice") == []
