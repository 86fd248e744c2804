import sys

import pytest
from gpiozero import LED

from firmware.panel import Cue, Glow, Hold, HostProof, Panel, PanelView, Start, Tap, factories, find_pins, mock_pins
from firmware.settings import PanelSettings, Pins, Settings
from tests.firmware.panel.bench import Bench
from tests.firmware.waiting import wait_for

PLAYING = PanelView(seats=3, turn=1)


@pytest.fixture
def make_bench():
    benches = []

    def make(view=PLAYING, factory=None, **sections):
        benches.append(Bench(Settings(**sections), factory=factory))
        benches[-1].panel.show(view)
        return benches[-1]

    yield make
    for bench in benches:
        bench.panel.close()


@pytest.mark.parametrize(
    ("view", "lit"),
    [
        (PanelView(seats=3), ["seat 1", "seat 2", "seat 3"]),
        (PanelView(seats=5, turn=4), ["seat 5"]),
        (PanelView(seats=3, turn=1, foul=True), ["seat 2", "foul"]),
        (PanelView(seats=3, turn=0, unsure=True), ["seat 1", "unsure"]),
    ],
)
def test_steady_lights(make_bench, view, lit):
    bench = make_bench(view)
    assert bench.lit() == lit
    assert all(bench.levels(part) == {1} for part in lit)


def test_the_winner_and_camera_trouble_blink(make_bench):
    bench = make_bench(PanelView(seats=3, winner=2, camera_trouble=True))
    assert bench.levels("seat 3") == bench.levels("unsure") == {0, 1}
    assert bench.levels("seat 1") == {0}


def test_a_pile_that_can_move_pulses_the_turn_light_without_putting_it_out(make_bench):
    view = PanelView(seats=3, turn=1, pile_can_move=True)
    levels = make_bench(view).levels("seat 2")
    assert len(levels) > 20
    assert min(levels) > 0
    assert make_bench(view, panel=PanelSettings(hint_blink=False)).levels("seat 2") == {1}


@pytest.mark.parametrize("buzzer_type", ["active", "passive"])
def test_the_sounds_differ_in_rhythm_alone(make_bench, buzzer_type):
    bench = make_bench(panel=PanelSettings(buzzer_type=buzzer_type))
    heard = {}
    for cue in set(Cue) - {Cue.CLICK}:
        bench.panel.sound(cue)
        heard[cue.value] = bench.heard()
    expected = {"play": ".", "turn": "..", "foul": "=", "win": "...-.-", "unsure": ".-", "undo": "-.", "ready": "..."}
    assert heard == {**expected, "gentle": "...."}
    assert not bench.pin("buzzer").state
    assert bench.panel.problems == ()


def test_a_passive_buzzer_plays_pitches_in_order(make_bench):
    bench = make_bench(panel=PanelSettings(buzzer_type="passive"))
    bench.panel.sound(Cue.TURN)
    bench.panel.sound(Cue.FOUL)
    bench.wait(2)
    assert [hertz for hertz, _ in bench.beeps] == [1319, 1760, 466]


def test_catching_up_on_many_plays_does_not_bury_a_foul(make_bench):
    bench = make_bench()
    for cue in [Cue.PLAY] * 50 + [Cue.FOUL]:
        bench.panel.sound(cue)
    assert bench.heard().endswith(".=")


def test_mute(make_bench):
    bench = make_bench(panel=PanelSettings(mute=True))
    bench.panel.sound(Cue.FOUL)
    assert (bench.heard(), bench.panel.pins().soundings) == ("", 0)
    bench.panel.muted = False
    bench.panel.sound(Cue.FOUL)
    assert (bench.heard(), bench.panel.pins().soundings) == ("=", 1)


@pytest.mark.parametrize(
    ("seconds", "gestures", "clicks"),
    [
        (0.1, [Tap()], ""),
        (1.2, [Tap()], ""),
        (2, [Hold()], "."),
        (6, [], "..."),
        (11, [HostProof()], "..."),
        (25, [], "..."),
    ],
)
def test_how_long_the_button_is_held_decides_what_it_does(make_bench, seconds, gestures, clicks):
    bench = make_bench()
    bench.press(seconds)
    assert (bench.gestures, bench.heard()) == (gestures, clicks)


def test_a_match_is_started_with_the_button_alone(make_bench):
    bench = make_bench(PanelView())
    offered = []
    for _ in range(6):
        bench.press()
        offered.append(sum(glow is Glow.BLINK for glow in bench.panel.pins().seats))
    assert offered == [2, 3, 4, 5, 2, 3]
    assert (bench.levels("seat 3"), bench.levels("seat 4")) == ({0, 1}, {0})
    bench.press(2)
    assert bench.gestures == [Start(players=3)]


def test_choosing_players_mid_match_and_walking_away_changes_nothing(make_bench):
    bench = make_bench()
    bench.press(6)
    assert bench.levels("seat 3") == {0, 1}
    bench.wait(20)
    assert bench.lit() == ["seat 2"]
    bench.press()
    assert bench.gestures == [Tap()]


def test_unwired_parts_are_left_alone(make_bench):
    pins = Pins(seats=(None, 27), foul=None, unsure=None, buzzer=None, button=None)
    bench = make_bench(PanelView(seats=5, turn=1, foul=True), pins=pins)
    bench.panel.sound(Cue.FOUL)
    states = bench.panel.pins()
    assert (states.seats, states.foul, states.soundings) == ((None, Glow.ON, None, None, None), None, 0)
    assert [pin.name for pin in bench.factory.pins] == ["GPIO27"]


def test_a_pin_in_use_is_named_and_the_rest_work(make_bench):
    factory = mock_pins()
    with LED(25, pin_factory=factory):
        bench = make_bench(factory=factory)
        assert bench.panel.problems[0].startswith("GPIO 25 (foul) cannot be used")
        assert bench.lit() == ["seat 2"]


def test_its_own_thread_hears_the_button_and_closing_leaves_all_off():
    factory, gestures = mock_pins(), []
    with Panel(Settings(), factory, gestures.append) as panel:
        panel.show(PanelView(seats=2, turn=0, foul=True))
        factory.pin(5).drive_low()
        factory.pin(5).drive_high()
        assert wait_for(lambda: gestures) == [Tap()]
        panel.sound(Cue.FOUL)
    assert not any(factory.pin(number).state for number in (17, 25, 12))


def test_its_own_thread_wakes_to_finish_a_tune_to_blink_and_to_time_a_held_button():
    factory, settings = mock_pins(), Settings()
    with Panel(settings, factory, print) as panel:
        buzzer, amber, button = (factory.pin(settings.pins.wired()[part]) for part in ("buzzer", "unsure", "button"))
        panel.show(PLAYING)
        panel.sound(Cue.FOUL)
        assert wait_for(lambda: not buzzer.state)
        button.drive_low()
        assert wait_for(lambda: panel.pins().last_sound is Cue.CLICK)
        button.drive_high()
        panel.show(PanelView(seats=3, turn=1, camera_trouble=True))
        assert wait_for(lambda: not amber.state)
        assert wait_for(lambda: amber.state)


@pytest.mark.parametrize(("on_a_pi", "said"), [(False, "not a Raspberry Pi"), (True, "python3-lgpio")])
def test_mock_pins_are_never_used_without_saying_why(monkeypatch, on_a_pi, said):
    monkeypatch.setattr(factories, "is_raspberry_pi", lambda: on_a_pi)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    factory, why = find_pins()
    assert said in why
    with Panel(Settings(), factory, print) as panel:
        assert panel.pins().mock
