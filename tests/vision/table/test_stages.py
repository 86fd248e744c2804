"""Registration, calibration and the layout, each against geometry that is known."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from engine.moves import SIDES, Spot
from tests.vision.table.watched_stage import WatchedStage
from vision.frames import Frame
from vision.reader import Index
from vision.simulator import Camera, Setting, Stage
from vision.table.bands import BandFilter
from vision.table.calibration.calibrator import DeckShape
from vision.table.calibration.plane import Plane
from vision.table.cards.index_tracks import IndexTrack
from vision.table.cards.seen import cards_of
from vision.table.geometry import as_pairs, heading, transformed
from vision.table.miniature import polygons_of, size_of
from vision.table.occlusion.change import Appearance
from vision.table.piles.layout import Layout
from vision.table.piles.sorting import sort_into_piles
from vision.table.registration import Registration

PLACES = np.array([300 + 200j, 660 + 200j, 480 + 400j])


@cache
def picture():
    stage = Stage(setting=Setting(surface="wood", camera=Camera(size=(960, 540), px_per_mm=0.8)))
    stage.deal("9S 6H QD 7C")
    return next(stage.frames()).pixels


def registered(pictures, banded=False):
    registration, nobody = Registration(Frame(0, pictures[0])), np.zeros(size_of(pictures[0])[::-1], np.uint8)
    return [
        registration.advance(Frame(number / 10, each), nobody, banded=banded) for number, each in enumerate(pictures)
    ]


def test_a_camera_that_wanders_far_is_followed_to_within_two_pixels():
    moves = [np.vstack([cv2.getRotationMatrix2D((400, 300), n / 5, 1 + n / 900), (n * 5e-7, 0, 1)]) for n in range(40)]
    for number, move in enumerate(moves):
        move[0, 2] += 2.5 * number
    views = registered([cv2.warpPerspective(picture(), move, (960, 540), borderMode=1) for move in moves])
    assert np.abs(transformed(views[-1].from_reference, PLACES) - transformed(moves[-1], PLACES)).max() < 2


@pytest.mark.parametrize("pixels", [2, 12])
def test_a_camera_that_has_stood_still_is_followed_in_the_very_frame_of_a_knock(pixels):
    views = registered([picture()] * 8 + [np.roll(picture(), pixels, axis=1)])
    assert transformed(views[-1].from_reference, PLACES) == pytest.approx(PLACES + pixels, abs=0.6)


def test_a_pile_that_is_slid_and_a_light_that_dims_are_no_moves_of_the_camera():
    slid = picture().copy()
    slid[130:240, 450:520] = picture()[130:240, 438:508]
    assert np.allclose(registered([picture(), slid, slid // 2])[-1].from_reference, np.eye(3))


def test_fine_print_does_not_shimmer_under_a_swaying_camera():
    frame = cv2.resize(picture(), (1920, 1080))
    frame[400:600, 800:1000] = np.where(np.arange(200) % 7 < 3, 110, 230)[:, None]
    views = registered([np.roll(cv2.GaussianBlur(frame, (0, 0), 1), shift, axis=1) for shift in (0, 2, 5)])
    assert not any(Appearance.of(view.picture).differs(Appearance.of(views[0].picture)).any() for view in views)


def test_rolling_bands_move_neither_the_camera_nor_anything_on_the_table():
    plain = np.full_like(picture(), 190)
    plain[170:370, 380:580] = picture()[170:370, 380:580]
    gains = (0.8 + 0.2 * np.sin(np.arange(540) / 11 + number)[:, None, None] for number in range(20))
    views, bands = registered([(plain * gain).astype(np.uint8) for gain in gains], banded=True), BandFilter()
    assert np.abs(transformed(views[-1].from_reference, PLACES) - PLACES).max() < 1
    *_, before, _, after = (bands.advance(view.picture, np.zeros((216, 384), np.uint8)) for view in views)
    assert not Appearance.of(after).differs(Appearance.of(before)).any()


def test_bands_that_are_not_yet_known_do_not_drag_a_checked_cloth_along():
    rows, columns = np.mgrid[:540, :960]
    cloth = 220 - 50 * (rows // 12 % 2) - 50 * (columns // 12 % 2)
    lit = [cloth * (0.87 + 0.13 * np.cos(rows / 14 + number)) for number in range(6)]
    views = registered([cv2.merge([each.astype(np.uint8)] * 3) for each in lit])
    assert np.abs(transformed(views[-1].from_reference, PLACES) - PLACES).max() < 2


def corner(rank, centre, x, y):
    ranks = tuple(float(each == rank) for each in range(1, 14))
    return IndexTrack(Index(centre + 24 * x, 35 * y, 180 * (y > 0), 8.5, 1.0, ranks, 0, (1, 0, 0, 0), 0))


@pytest.mark.parametrize(("centre", "fingers", "counts"), [(200, [], True), (200, [220], False), (110, [130], True)])
def test_a_card_in_somebodys_fingers_starts_a_pile_only_on_the_spot_itself(centre, fingers, counts):
    cards = cards_of([corner(9, centre, -1, -1), corner(9, centre, 1, 1)], DeckShape())
    piles = sort_into_piles(cards, Layout.around(0j, {Spot.E: 100}), {}, lambda _: False, fingers)
    assert [spot for spot, pile in piles.items() if pile] == [Spot.E] * counts


def test_only_the_top_card_of_a_sideways_fan_of_four_indices_is_whole():
    tracks = [corner(rank, centre, -1, y) for rank, centre in ((8, 123), (9, 100), (7, 146)) for y in (1, -1)]
    cards = cards_of([*tracks, corner(7, 146, 1, 1), corner(7, 146, 1, -1)], DeckShape(four_indices=True))
    east = sort_into_piles(cards, Layout.around(0j, {Spot.E: 100}), {}, lambda _: False, [])[Spot.E]
    assert [(card.reading.kind.rank, card.whole) for card in east] == [(9, False), (8, False), (7, True)]
    assert [card.centre for card in east] == pytest.approx([100, 123, 146])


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
