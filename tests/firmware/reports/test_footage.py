import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from firmware.reports.footage import Footage
from tests.engine.referee.sighted_table import SightedTable
from vision.frames import Frame

PIXELS = np.random.default_rng(0).integers(0, 255, (54, 96, 3), np.uint8)


def shows(footage, times):
    for t in times:
        footage.look(Frame(t, PIXELS), SimpleNamespace(view=SimpleNamespace(t=t, picture=PIXELS[::3, ::3])))
        stills = footage.stills()
    return [[still.t for still in reel] for reel in stills]


@pytest.fixture
def footage():
    with closing(Footage()) as kept:
        yield kept


def test_it_keeps_two_minutes_and_a_whole_picture_now_and_then_of_a_table_that_it_never_finds(footage):
    small, large = shows(footage, (n / 10 for n in range(1501)))
    assert (small[0], small[-1], len(small), large) == (30, 150, 401, [30, 60, 90, 120, 150])
    assert cv2.imdecode(np.frombuffer(footage.stills()[1][0].jpeg, np.uint8), cv2.IMREAD_COLOR).shape == PIXELS.shape
    assert shows(footage, [1]) == [[1], [1]], "another camera has a clock of its own"


def test_each_change_of_the_table_gets_one_whole_picture(footage):
    table = SightedTable("Ann Bo").deal("9S 6H 4D 7C")
    table.play("8H>N")
    table.visit({*table.piles})  # an arm that changes nothing
    table.play("2C>N")
    for sighting in table.sightings:
        footage.note(sighting)
        _, large = shows(footage, [sighting.t])
    visits = [sighting.t for sighting in table.sightings if sighting.reaches]
    assert large == [0, visits[0], visits[2]]


def test_the_oldest_go_first_at_the_cap():
    with closing(Footage(most_bytes=(10_000, 10_000))) as footage:
        small, large = shows(footage, range(121))
        assert all(0 < sum(len(still.jpeg) for still in reel) <= 10_000 for reel in footage.stills())
        assert (small[-1], large[-1], small[0] > 60) == (120, 120, True)


def test_switched_off_it_forgets_and_keeps_nothing(footage):
    shows(footage, range(5))
    footage.keep(False)
    assert shows(footage, range(5, 10)) == [[], []]
    footage.keep(True)
    assert shows(footage, [10]) == [[10], [10]]


def test_the_eye_never_waits_for_the_encoder_and_nothing_piles_up(footage, monkeypatch):
    go_on, encode = threading.Event(), cv2.imencode
    monkeypatch.setattr(cv2, "imencode", lambda *arguments: go_on.wait(30) and encode(*arguments))
    for t in range(100):
        footage.look(Frame(t, PIXELS), SimpleNamespace(view=SimpleNamespace(t=t, picture=PIXELS)))
    go_on.set()
    assert [len(reel) for reel in footage.stills()] == [1, 1]
