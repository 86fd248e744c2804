"""The page says what was done, and the game decides what that means."""

import pytest
from playwright.sync_api import expect

from tests.webui.measuring import LONG_NAMES, SMALL_PHONE
from tests.webui.test_mends import facts

ANN, BO, CY = range(3)
THREE, DEAL = ("Ann", "Bo", "Cy"), ["9S", "6H", "QD", "7C"]


@pytest.fixture
def host_screen(open_screen, table):
    return lambda: open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")


@pytest.fixture
def seat_screen(open_screen, table):
    return lambda seat: open_screen(f"http://127.0.0.1:{table.port}/#seat={table.seat_code(seat)}")


def shows(phone, **wanted):
    state = facts(phone.state)
    assert {key: state[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("players", "scoring", "meanwhile"),
    [(THREE, "cards", ""), (THREE[:2], "cards", "end end"), (THREE, "chips", "end")],
)
def test_a_card_that_was_missed_goes_under_the_one_that_was_called(host_screen, table, players, scoring, meanwhile):
    host, screen = table.dealt(players, DEAL, scoring=scoring), host_screen()
    host.plays(f"7S>N {meanwhile}")
    screen.sees("Foul by Ann")
    screen.plays("8H", "N", by="Ann")
    shows(host, N="9S 8H 7S", fouls="", cards=52)


def test_no_tap_is_taken_as_a_watchers_while_the_hosts_link_is_followed(open_screen, table):
    table.dealt(THREE, DEAL)
    screen, held = open_screen(f"http://127.0.0.1:{table.port}/"), []
    screen.sees("Ann’s turn")
    screen.page.route("**/api/host", lambda route: held.append(route), times=1)
    with screen.page.expect_request("**/api/host"):
        screen.page.evaluate("(secret) => location.hash = `host=${secret}`", table.appliance.host_secret)
    screen.page.locator('[data-spot="N"] rect').last.click(force=True)
    assert not screen.sheet.is_visible()
    held[0].continue_()
    screen.plays("8H", "N", by="Ann")


def test_one_tap_gives_a_helpers_card_to_the_player_whose_turn_it_was(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.does("played", move="8H>N", player=CY)
    screen.tap("It was Ann’s move")
    screen.sees("6 cards")
    shows(host, N="9S 8H", fouls="", Ann=6, Cy=7, cards=52)


def test_a_helpers_card_that_does_not_fit_is_still_a_foul(table):
    host = table.dealt(THREE, DEAL)
    host.does("played", move="2H>N", player=CY)
    assert host.does("settle-foul", answer="in-turn")["call"]["words"] == "That foul was Ann's."
    shows(host, fouls="2H>N wrong-rank", Ann=6, Cy=7)
    assert host.tries("settle-foul", answer="in-turn").json["message"] == "That foul is not a play out of turn."


def test_a_missed_pile_move_clears_the_foul_after_it(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.plays("5C>W")
    screen.sees("Foul by Ann")
    screen.moves_pile("E", "On the black 5")
    shows(host, W="7C 6H 5C", fouls="")


def test_a_count_that_was_lowered_is_explained_by_the_missed_play(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.does("set-count", player=ANN, count=6)
    screen.sees("6 cards")
    screen.plays("8H", "N")
    shows(host, Ann=6, cards=52)


@pytest.mark.parametrize(("count", "meanwhile", "left"), [(1, "", 0), (6, "end end end", 6)])
def test_a_last_card_and_one_long_after_a_lowered_count_come_off_the_hand(table, count, meanwhile, left):
    host = table.dealt(THREE, DEAL)
    host.does("set-count", player=ANN, count=count)
    for move in meanwhile.split():
        host.plays(move)
    assert host.does("played", move="8H>N", player=ANN)["hands"]["Ann"] == left


@pytest.mark.parametrize("tapped", ["E", "N"])
def test_a_missed_card_on_a_pile_that_has_moved_since_goes_into_its_turn(host_screen, table, tapped):
    host, screen = table.dealt(THREE, ["9S", "10H", "QD", "7C"]), host_screen()
    host.plays("end N>E")
    screen.sees_on_top("E", "9S")
    screen.plays("8H", tapped, by="Ann")
    shows(host, E="10H 9S 8H", moves="8H>N end N>E", fouls="")


def test_a_play_can_be_added_after_the_win(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.plays("end end")
    host.does("set-count", player=CY, count=0)
    screen.sees("Cy wins the round")
    screen.plays("5C", "E", by="Bo")
    assert host.state["scores"] == {"Ann": 8, "Bo": 7, "Cy": 0}


def test_a_seated_host_taps_in_the_next_players_king(host_screen, table):
    host, screen = table.dealt(THREE, DEAL, preset="boxed"), host_screen()
    screen.sees("host")
    screen.page.goto(f"http://127.0.0.1:{table.port}/#seat={table.seat_code(ANN)}")
    screen.sees("Your turn")
    screen.tap("End turn")
    screen.sees("Bo’s turn")
    screen.plays("KS", "NE")
    shows(host, Ann=8, Bo=6, fouls="")


def test_another_try_takes_the_wrong_cards_place(seat_screen, table):
    host, ann = table.dealt(THREE, DEAL), seat_screen(ANN)
    host.does("be-gentle", players=[ANN])
    ann.sees("Your turn")
    ann.plays("5H", "E")
    ann.sees("Waiting for another try")
    ann.plays("5S", "E")
    shows(host, E="6H 5S", Ann=6, cards=52)
    assert host.state["call"]["words"].startswith("Taken back: the red 5 on the red 6. The black 5")


def test_a_card_in_anothers_turn_comes_off_nobodys_hand(seat_screen, table):
    host, bo = table.dealt(THREE, DEAL), seat_screen(BO)
    bo.sees("Bo")
    bo.sees("Enter your hand")
    bo.tap_spot("N")
    bo.pick("8H")
    bo.sees("Not just yet")
    shows(host, N="9S", Ann=7, Bo=7)


def test_a_win_that_is_taken_back_leaves_a_whole_deck(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.plays("8H>N 7S>N 6D>N 5S>N 4D>N 3S>N 2D>N")
    screen.tap("Not yet")
    screen.sees("Ann’s turn")
    shows(host, Ann=1, cards=52)


def test_a_dealt_card_that_is_removed_and_replaced_changes_the_deal(host_screen, table):
    host, screen = table.dealt(THREE, DEAL), host_screen()
    host.plays("8H>N")
    screen.sees_on_top("N", "8H")
    screen.tap_spot("E")
    screen.tap("Correct the 6 of hearts", "This card is not there")
    screen.tap_spot("E")
    screen.tap("A card is missing")
    screen.pick("6D")
    screen.sees_on_top("E", "6D")
    shows(host, Ann=6, cards=52)
    assert "deal: N=9S E=6D S=QD W=7C" in host.client.get("/api/matches/current/record").text


def test_a_foul_that_a_corrected_card_causes_is_called(table):
    host = table.dealt(THREE, DEAL)
    host.plays("8H>N")
    assert host.does("correct-card", spot="N", place=0, card="9H")["call"]["words"].startswith("Foul by Ann")


def test_taps_on_a_counter_add_up_while_the_answers_are_slow(host_screen, table):
    host, screen, held = table.dealt(THREE, DEAL), host_screen(), []
    screen.tap("Bo")
    screen.page.route("**/api/commands", lambda route: held.append(route), times=1)
    screen.tap(*["Cards in hand: one more"] * 4)
    held[0].continue_()
    expect(screen.page.locator(".player", has_text="Bo")).to_contain_text("11")
    shows(host, Bo=11)


def test_dealing_again_over_an_allowed_foul_is_the_same_round(table):
    host = table.dealt(THREE, DEAL)
    host.plays("2C>N")
    host.does("settle-foul", answer="allow")
    state = host.does("deal", cards=DEAL)
    assert (state["round"], state["turn"]) == (1, "Ann")


def test_a_fouls_answers_are_in_sight_with_five_long_names_and_large_text(open_screen, table):
    host = table.dealt(LONG_NAMES, DEAL)
    screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}", viewport=SMALL_PHONE)
    screen.sees("End turn")
    screen.page.evaluate("import('/static/shared/preferences.js').then(({ prefer }) => prefer({ text: 'large' }))")
    host.plays("2C>N")
    answers = screen.page.locator(".notice.foul .row")
    expect(answers).to_be_in_viewport(ratio=1)
    box = answers.bounding_box()
    assert box["y"] + box["height"] <= screen.page.locator("#actions").bounding_box()["y"]


def test_a_phone_is_told_when_the_table_is_full_and_the_hosts_link_still_gets_in(
    open_screen, host_screen, table, monkeypatch
):
    table.dealt(THREE, DEAL)
    monkeypatch.setattr("webui.guards.MOST_PHONES", 0)
    monkeypatch.setattr("webui.guards.LATELY_SECONDS", 0)
    open_screen(f"http://127.0.0.1:{table.port}/").sees("The table is full")
    open_screen(f"http://127.0.0.1:{table.port}/practice").sees("The table is full")
    expect(host_screen().page.locator("#banner")).to_contain_text("host")
