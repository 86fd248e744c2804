import subprocess
import sys
from math import inf

import pytest

from engine.game.refusals import Refusal
from firmware.system import programs
from firmware.system.client import HelperClient
from firmware.system.wifi import WifiError, WifiKeeper
from tests.firmware.system.fake_pi import OWN, FakePi, Router, helper_of, waits

PASSWORD = "open sesame"


def switched_on(routers=None, known=None, seconds=65):
    pi = FakePi(routers, known)
    keeper = WifiKeeper(pi.run, lambda: pi.now)
    waits(pi, keeper, seconds)
    return pi, keeper


def test_with_no_known_network_it_offers_its_own_after_a_minute_and_lists_the_others():
    routers = {"Weak": Router("x", signal=20), "Home": Router(PASSWORD), "Unseen": Router("x", hidden=True)}
    pi, keeper = switched_on(routers | {"\udcff": Router(None, ""), "two\nlines": Router(None, "")}, seconds=55)
    assert pi.network is None
    status = waits(pi, keeper)
    assert (pi.network, status.hotspot, status.address) == (OWN, True, "10.42.0.1")
    assert [network.name for network in status.nearby] == ["Home", "Weak"]
    waits(pi, keeper, 3600)
    assert pi.drops == 0, "there is nothing to go back to"


def test_a_known_network_or_a_cable_leaves_the_hotspot_off():
    pi, keeper = switched_on({"Home": Router(PASSWORD)}, {"Home": PASSWORD}, 600)
    assert pi.network == "Home"
    pi.routers, pi.cable = {}, True
    waits(pi, keeper, 600)
    assert pi.network is None
    pi.cable = False
    waits(pi, keeper, 65)
    assert pi.network == OWN


@pytest.mark.parametrize("refusals", [0, inf])
@pytest.mark.parametrize("others", [{}, {"Next door": Router("x")}], ids=["an empty list", "a stale list"])
def test_it_goes_back_to_a_router_that_started_later_than_it_did(others, refusals):
    pi, keeper = switched_on(dict(others), {"Home": PASSWORD})
    pi.refusals = refusals
    waits(pi, keeper, 400)
    assert pi.network == OWN
    pi.routers["Home"] = Router(PASSWORD)
    assert waits(pi, keeper, 125).network == pi.network == "Home"


def test_it_does_not_leave_a_game_on_its_own_network():
    pi, keeper = switched_on({}, {"Home": PASSWORD})
    pi.routers["Home"] = Router(PASSWORD)
    for _ in range(5):  # a phone wakes now and then
        pi.phones_on = {OWN}
        waits(pi, keeper, 10)
        pi.phones_on = set()
        waits(pi, keeper, 500)
    assert (pi.network, pi.drops) == (OWN, 0)
    assert waits(pi, keeper, 110).network == "Home"


def test_a_router_whose_password_has_changed_leaves_it_on_its_own_until_it_is_told():
    pi, keeper = switched_on({"Home": Router(PASSWORD)}, {"Home": "the old one"}, 100)
    assert pi.network == OWN
    keeper.join("Home", PASSWORD)
    pi.phones_on = {"Home"}
    waits(pi, keeper, 15)
    pi.boot()
    assert pi.network == "Home"
    assert [profile.get("wifi-sec.psk") for profile in pi.profiles.values()] == [None, PASSWORD]


@pytest.mark.parametrize("known", [{}, {"Home": PASSWORD}], ids=["on its own network", "on the same one"])
def test_after_a_wrong_password_it_is_back_where_it_was_and_says_why(known):
    pi, keeper = switched_on({"Home": Router(PASSWORD)}, known)
    keeper.scan()  # as the sheet does when it opens
    waits(pi, keeper)
    before = pi.network, dict(pi.profiles)
    keeper.join("Home", "open barley")
    assert pi.network == before[0], "the answer must get out first"
    status = waits(pi, keeper)
    assert (pi.network, pi.profiles) == before
    assert (status.outcome, status.busy) == ("“Home” was not joined. The password seems to be wrong.", None)


def test_a_network_on_which_no_phone_reaches_it_is_given_up():
    pi, keeper = switched_on({"Guests": Router(None, "")})
    keeper.join("Guests", "")
    assert waits(pi, keeper, 290).network == "Guests"
    status = waits(pi, keeper, 20)
    assert (pi.network, status.known) == (OWN, ())
    assert "http://192.168.1.23/" in status.outcome


def test_a_refused_scan_is_tried_again_and_an_old_list_is_not_passed_off_as_new():
    pi, keeper = switched_on({"Old": Router("x")})
    pi.routers, pi.refusals = {"New": Router("x")}, inf
    keeper.scan()
    assert "would not look" in waits(pi, keeper).outcome
    assert pi.network == OWN
    pi.refusals = 2
    keeper.scan()
    status = waits(pi, keeper)
    assert ([network.name for network in status.nearby], status.outcome) == (["New"], "Networks in range: 1.")


def test_a_router_whose_ipv6_comes_first_is_joined_and_kept_past_a_pulled_plug():
    pi, keeper = switched_on({"Home": Router(PASSWORD, dhcp_seconds=2)})
    keeper.join("Home", PASSWORD)
    assert waits(pi, keeper).address == "192.168.1.23"
    pi.phones_on = {"Home"}
    assert waits(pi, keeper).known == ("Home",)
    pi.pull_the_plug()
    assert pi.network == "Home"


def test_a_router_that_gives_only_ipv6_is_not_joined():
    pi, keeper = switched_on({"Home": Router(PASSWORD, dhcp_seconds=inf)})
    keeper.join("Home", PASSWORD)
    assert "gave the referee no address" in waits(pi, keeper).outcome
    assert pi.network == OWN


def test_an_address_that_comes_late_or_changes_is_shown():
    pi, keeper = switched_on({"Home": Router(PASSWORD, dhcp_seconds=12)}, {"Home": PASSWORD}, 15)
    assert keeper.status.address == "192.168.1.23"
    pi.routers["Home"].address = "192.168.1.24"
    assert waits(pi, keeper, 25).address == "192.168.1.24"


def test_known_networks_that_give_no_address_end_in_the_hotspot_until_one_does():
    routers = {name: Router(PASSWORD, dhcp_seconds=inf) for name in ("Home", "Upstairs")}
    pi, keeper = switched_on(routers, dict.fromkeys(routers, PASSWORD), 130)
    assert pi.network == OWN
    routers["Home"].dhcp_seconds = 2
    assert (waits(pi, keeper, 300).address, pi.network) == ("192.168.1.23", "Home")


@pytest.mark.parametrize("failing", ["ss", "modify", "delete"])
def test_a_trial_ends_in_the_hotspot_whatever_fails(failing):
    pi, keeper = switched_on({"Home": Router(PASSWORD)})
    keeper.join("Home", PASSWORD)
    pi.failing, pi.phones_on = {failing}, {"Home"} if failing == "modify" else set()
    waits(pi, keeper, 310)
    assert pi.network == OWN


@pytest.mark.parametrize(
    "router", [Router(PASSWORD, "WPA3"), Router(PASSWORD, "WPA2 WPA3"), Router(PASSWORD, "WPA2 WPA3", hidden=True)]
)
def test_a_failure_of_wpa3_is_not_blamed_on_the_password(router):
    pi, keeper = switched_on({"Home": router})
    pi.wpa3_works = False
    keeper.join("Home", PASSWORD)
    assert "WPA3, which a Pi cannot always join" in waits(pi, keeper).outcome
    assert pi.network == OWN


def test_a_power_cut_during_a_trial_leaves_nothing_of_it():
    pi, keeper = switched_on({"Guests": Router(None, "")})
    keeper.join("Guests", "")
    waits(pi, keeper)
    pi.boot()
    waits(pi, WifiKeeper(pi.run, lambda: pi.now), 65)
    assert (pi.network, list(pi.profiles)) == (OWN, ["own"])


@pytest.mark.parametrize(
    ("name", "router"),
    [
        ("--help", Router("-- ask me")),
        ("a:b\\c $(d); 'e' <f>", Router('"; $HOME \\')),
        (" Café ♥ ", Router(PASSWORD, "WPA3")),
        ("Both", Router(PASSWORD, "WPA2 WPA3")),
        ("kings-corner-hotspot", Router(PASSWORD, hidden=True)),
    ],
)
def test_any_name_is_joined_and_forgotten_as_text(name, router):
    pi, keeper = switched_on({name: router})
    keeper.join(name, router.password)
    pi.phones_on = {name}
    assert (waits(pi, keeper, 400).known, pi.network) == ((name,), name)
    keeper.forget(name)
    assert (waits(pi, keeper, 70).known, pi.network) == ((), OWN)


@pytest.mark.parametrize(
    ("name", "password", "words"),
    [
        ("", PASSWORD, "1 to 32 bytes"),
        ("é" * 17, PASSWORD, "1 to 32 bytes"),
        ("a\0b", PASSWORD, "one line"),
        ("\ud800", PASSWORD, "one line"),
        ("Home", "short", "8 to 63"),
        ("Home", "two\nlines of it", "8 to 63"),
        ("School", PASSWORD, "user name"),
    ],
)
def test_what_cannot_work_is_refused_before_the_link_is_touched(name, password, words):
    pi, keeper = switched_on({"Home": Router(PASSWORD), "School": Router(PASSWORD, "WPA2 802.1X")})
    with pytest.raises(WifiError, match=words):
        keeper.join(name, password)
    waits(pi, keeper)
    assert (pi.network, pi.drops) == (OWN, 0)


def test_a_hotspot_that_is_always_on_stays_until_the_host_joins_a_network():
    pi = FakePi({"Home": Router(PASSWORD)}, {"Home": PASSWORD})
    pi.profiles["own"]["connection.autoconnect"] = "yes"
    pi.boot()
    keeper = WifiKeeper(pi.run, lambda: pi.now)
    assert waits(pi, keeper, 3600).hotspot
    keeper.scan()
    assert ([network.name for network in waits(pi, keeper).nearby], pi.network) == (["Home"], OWN)
    keeper.join("Home", PASSWORD)
    pi.phones_on = {"Home"}
    waits(pi, keeper, 15)
    pi.boot()
    assert pi.network == "Home"


def test_a_radio_that_is_off_is_named():
    pi = FakePi()
    pi.radio = False
    keeper = WifiKeeper(pi.run, lambda: pi.now)
    assert not waits(pi, keeper, 120).hotspot
    with pytest.raises(WifiError, match="radio is off"):
        keeper.scan()


def test_the_helper_does_its_few_things_and_no_others():
    pi = FakePi()
    with helper_of(pi) as (helper, path):
        client = HelperClient(path)
        assert client.ask("status")["own"]["name"] == OWN
        client.ask("reboot")
        client.ask("poweroff")
        for action in ("halt", "join", "reboot --force"):
            with pytest.raises(Refusal, match="does not do that"):
                client.ask(action)
        assert helper.answer(b"\xff{") == {"error": "The request is not JSON."}
    assert pi.power == ["reboot", "poweroff"]
    with pytest.raises(Refusal, match="does not answer"):
        client.ask("status")


def test_a_program_gets_its_arguments_as_they_are_and_its_failure_does_not_repeat_them():
    assert programs.run(sys.executable, "-c", "import sys; print(sys.argv[1], end='')", "$(a); é") == "$(a); é"
    with pytest.raises(programs.ProgramError, match=r"^No\.$"):
        programs.run(sys.executable, "-c", "raise SystemExit('Warning: a\\nError: No.\\nHint: b')", PASSWORD)


def test_root_loads_no_library_but_the_standard_one():
    script = "import sys; old = set(sys.modules); import firmware.system.helper; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"engine", "firmware"}
