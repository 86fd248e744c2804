"""Registration, calibration and the layout, each against geometry that is known."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from engine.moves import SIDES, Spot
from tests.vision.table.watched_stage import WatchedStage
from vision.frames import Frame
from vision.simulator import Camera, Setting, Stage
from vision.table.calibration.plane import Plane
from vision.table.geometry import as_pairs, heading, transformed
from vision.table.miniature import polygons_of, size_of
from vision.table.piles.layout import Layout
from vision.table.registration import Registration

PLACES = np.array([300 + 200j, 660 + 200j, 480 + 400j])


@cache
def picture():
    stage = Stage(setting=Setting(surface="wood", camera=Camera(size=(960, 540), px_per_mm=0.8)))
    stage.deal("9S 6H QD 7C")
    return next(stage.frames()).pixels


def registered(pictures):
    registration, nobody = Registration(Frame(0, pictures[0])), np.zeros(size_of(pictures[0])[::-1], np.uint8)
    return [registration.advance(Frame(number / 10, each), nobody) for number, each in enumerate(pictures)]


def test_a_camera_that_wanders_far_is_followed_to_within_two_pixels():
    moves = [np.vstack([cv2.getRotationMatrix2D((400, 300), n / 5, 1 + n / 900), (n * 5e-7, 0, 1)]) for n in range(40)]
    for number, move in enumerate(moves):
        move[0, 2] += 2.5 * number
    views = registered([cv2.warpPerspective(picture(), move, (960, 540), borderMode=1) for move in moves])
    assert np.abs(transformed(views[-1].from_reference, PLACES) - transformed(moves[-1], PLACES)).max() < 2


def test_a_pile_that_is_slid_and_a_light_that_dims_are_no_moves_of_the_camera():
    slid = picture().copy()
    slid[130:240, 450:520] = picture()[130:240, 438:508]
    assert np.allclose(registered([picture(), slid, slid // 2])[-1].from_reference, np.eye(3))


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_plane_takes_points_there_and_back(mirrored):
    plane = Plane(480 + 270j, 500 + 300j, mirrored, px_per_mm=1.5, tilt=0.4 - 0.3j, lens=-0.2)
    assert plane.to_picture(plane.to_table(PLACES)) == pytest.approx(PLACES)
    assert plane.to_table(np.array(plane.origin)) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("tilt", [0, 22, 33j])
def test_the_tilt_and_the_millimetres_are_found_from_the_cards_alone(tilt):
    table = WatchedStage(camera=replace(Camera(), tilt=tilt), deal=None)
    table.stage.join({"N": "9S 8H", "E": "4D", "S": "JC", "W": "2S", "NE": "KS QH", "SW": "KD"}, hands=(3, 5, 4))
    cards = table.watch(1).replay.watcher.cards
    assert np.degrees(abs(cards.calibrator.plane.tilt)) == pytest.approx(abs(tilt), abs=8)
    square = cards.projection.from_frame(np.array([table.stage.pixel(at, t=0) for at in (-150, 150, -150j, 150j)]))
    assert (square[3] - square[2]) / (square[1] - square[0]) == pytest.approx(1j, abs=0.05)


def test_corners_are_expected_between_lopsided_sides_and_north_can_be_renamed():
    sides = {Spot.N: 90 * heading(12), Spot.E: 200 * heading(80), Spot.S: 70 * heading(192), Spot.W: 150 * heading(260)}
    layout = Layout.around(30j, sides)
    assert (layout.middle, layout.outward(Spot.NE)) == pytest.approx((0, heading(46)), abs=1e-6)
    turned = layout.facing(heading(100))
    assert [turned.anchors[spot] for spot in SIDES] == [sides[Spot(name)] for name in "ESWN"]
    assert turned.anchors[Spot.NE] == layout.anchors[Spot.SE]


def test_the_table_that_shows_within_a_ring_of_arms_is_in_no_polygon():
    ring = cv2.circle(np.zeros((100, 100), np.uint8), (50, 50), 30, 255, 12)
    filled = np.zeros_like(ring)
    for polygon in polygons_of(ring):
        cv2.fillPoly(filled, [as_pairs(polygon).astype(np.int32)], 255)
    assert not filled[35:65, 35:65].any()
    assert np.count_nonzero(filled & ring) > 0.93 * np.count_nonzero(ring)
