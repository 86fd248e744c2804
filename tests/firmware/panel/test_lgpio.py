"""gpiozero's real lgpio pins, over a stand-in for lgpio that behaves as its source says."""

import sys
from contextlib import closing
from unittest import mock

import pytest
from gpiozero.pins import local

from firmware.panel import factories, find_pins
from firmware.panel.parts import Parts
from firmware.settings import parse_settings

PI_5, PI_4 = 0xD04170, 0xC03111
OTHERS = dict.fromkeys((11, 12, 13, 14), "gpio-brcmstb@107d508500")


class Lgpio:
    error = type("error", (Exception,), {})
    SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN, BOTH_EDGES, RISING_EDGE, FALLING_EDGE = 128, 32, 64, 3, 1, 2

    def __init__(self, labels):
        self.labels, self.open, self.outputs, self.levels = labels, [], set(), {}

    def gpiochip_open(self, chip):
        if self.labels.get(chip) is None:
            raise self.error("can not open gpiochip")
        self.open.append(chip)
        return chip

    def gpiochip_close(self, handle):
        self.open.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle}", self.labels[handle]]

    def gpio_claim_output(self, handle, gpio, level=0):
        self.outputs.add(gpio)
        self.levels[gpio] = level

    def gpio_claim_input(self, handle, gpio, flags=0):
        self.outputs.discard(gpio)

    def gpio_get_mode(self, handle, gpio):
        return 2 if gpio in self.outputs else 0

    def gpio_read(self, handle, gpio):
        return self.levels.get(gpio, 0)

    def gpio_write(self, handle, gpio, level):
        self.levels[gpio] = level

    def tx_pwm(self, handle, gpio, frequency, duty):
        if frequency:  # stopping writes nothing, and here it always comes in the high half of a wave
            self.levels[gpio] = duty > 0


@pytest.fixture
def board(tmp_path, monkeypatch):
    def boot(revision, labels):
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        monkeypatch.setattr(local, "get_pi_revision", lambda: revision)
        sys.modules["lgpio"] = Lgpio(labels)
        return sys.modules["lgpio"]

    monkeypatch.setattr(factories, "DEVICES", tmp_path)
    monkeypatch.setattr(factories, "is_raspberry_pi", lambda: True)
    with mock.patch.dict(local.LocalPiFactory.pins, clear=True):
        yield boot
    for name in ("lgpio", "gpiozero.pins.lgpio"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("revision", "labels", "header"),
    [
        (PI_5, OTHERS | {15: "pinctrl-rp1"}, 15),
        (PI_5, {0: "gpio-brcmstb@107d508500", 1: None, 4: "pinctrl-rp1"}, 4),
        (PI_4, {0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
    ],
)
def test_the_headers_chip_is_found_whatever_its_number(board, revision, labels, header):
    lgpio = board(revision, labels)
    factory, why_mock = find_pins()
    assert (why_mock, factory.chip, lgpio.open) == (None, header, [header])


@pytest.mark.parametrize(("labels", "said"), [(OTHERS, "no GPIO chip is the header's"), ({0: None}, "can not open")])
def test_without_it_no_other_chip_is_driven(board, labels, said):
    lgpio = board(PI_5, labels)
    assert said in find_pins()[1]
    assert lgpio.open == []


def test_a_passive_buzzers_pin_is_low_after_a_tone(board):
    lgpio = board(PI_5, {15: "pinctrl-rp1"})
    settings = parse_settings('[panel]\nbuzzer_type = "passive"\n[pins]\nbutton = "none"')
    with closing(Parts(settings, find_pins()[0])) as parts:
        levels = []
        for hertz in (880.0, None, 440.0, None):
            parts.buzz(hertz)
            levels.append(lgpio.levels[12])
        assert (levels, parts.problems) == ([1, 0, 1, 0], [])
