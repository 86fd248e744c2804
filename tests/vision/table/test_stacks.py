"""Stacks and draws on a simulated table, with no game, no calibration and no card read."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine.moves import Spot
from vision.simulator import Camera, Setting, Stage
from vision.table.geometry import transformed
from vision.table.stacks import Stack, StackWatcher
from vision.table.tracking import FrameTracker

CAMERA = Camera(size=(960, 720), px_per_mm=1.2)


class Table:
    def __init__(self, *, under="", blind=False, **setting):
        self.stage = Stage(("Ann", "Bo", "Cy"), "", Setting(camera=CAMERA, **setting), seed=1, conditions=under.split())
        self.stage.join({"N": "9S", "E": "6H", "S": "4D", "W": "7C"}, hands=(7, 7, 7))
        self.watcher, self._tracker, self._blind = StackWatcher(), FrameTracker(), blind
        self.face_up, self.expected, self.shifts = None, None, 0
        self.watch()

    def watch(self, seconds=1.0):
        """The last word on each touch, with when it was given."""
        self.stage.wait(seconds)
        self.news = []
        for tracked in filter(None, map(self._tracker.track, self.stage.frames())):
            self.view, occlusion = tracked.view.shed() if self._blind else tracked.view, tracked.occlusion
            face_up = 0 * occlusion.people if self.face_up is None else self.face_up
            touches = self.watcher.advance(
                self.view, occlusion, face_up, None, expected=self.expected, blind=self._blind
            )
            self.news += [(self.view.t, touch) for touch in touches]
            self.shifts += self.view.shift is not None
        return [(t, touch) for t, touch in self.news if touch.final]

    def draws(self):
        return [(t, touch) for t, touch in self.watch() if touch.chance > 0.5]

    def off_the_stock(self, stack):
        """In mm."""
        seen = transformed(self.view.to_frame, np.array(stack.place))
        return abs(seen - CAMERA.pixel(self.stage.spread.place(None))) / CAMERA.px_per_mm


@pytest.mark.parametrize("surface", ["felt", "white", "festive"])
def test_the_stock_is_found_with_its_size_and_no_face_is_taken_for_a_stack(surface):
    table = Table(surface=surface)
    [stack] = table.watcher.stacks
    assert table.off_the_stock(stack) < 10
    assert abs(stack.along) * table.view.to_frame[0, 0] / CAMERA.px_per_mm == pytest.approx(88, rel=0.2)


@pytest.mark.parametrize(("grip", "blind"), [(None, False), ("edge", False), ("thumb", False), (None, True)])
def test_each_draw_is_one_touch_that_is_final_within_a_second(grip, blind):
    table = Table(blind=blind)
    [stack] = table.watcher.stacks
    table.stage.draw(grip=grip)
    table.stage.draw(grip=grip)
    draws = table.draws()
    for (told, touch), left in zip(draws, table.stage.truth()["draws"], strict=True):
        assert touch.stack is stack
        assert touch.at == pytest.approx(left, abs=0.5)
        assert told < left + 1
    assert (table.watcher.stacks, stack.lost) == ([stack], 2)


@pytest.mark.parametrize(("errand", "most"), [("cross_stock", 0.1), ("straighten_stock", 0.5)])
def test_a_reach_across_is_no_draw_and_nor_is_tidying(errand, most):
    table = Table()
    getattr(table.stage, errand)()
    touches = table.watch()
    assert touches
    assert max(touch.chance for _, touch in touches) < most
    assert sorted({touch.number for _, touch in table.news}) == [touch.number for _, touch in touches]


def test_the_top_has_moved_after_a_draw_from_a_loose_stock_but_not_after_a_reach_across():
    table = Table(under="loose-stock")
    table.stage.cross_stock()
    assert [touch.moved for _, touch in table.watch()] in ([False], [False, False])
    table.stage.draw()
    assert [touch.moved for _, touch in table.draws()] == [True]


def test_a_stack_that_is_carried_elsewhere_is_dropped_and_found_there_and_has_lost_nothing():
    table = Table()
    table.stage.move_stock(250 + 150j)
    assert not table.draws()
    [stack] = table.watcher.stacks
    assert table.off_the_stock(stack) < 15


def test_a_stack_keeps_its_identity_under_a_hand_held_camera():
    table = Table(under="hand-held")
    [stack] = table.watcher.stacks
    table.watch(3)
    assert table.shifts
    assert table.watcher.stacks == [stack]


def test_a_card_that_has_been_read_is_no_stack():
    table = Table()
    table.face_up = np.full(table.view.picture.shape[:2], 255, np.uint8)
    table.watch()
    assert not table.watcher.stacks


def test_an_unread_face_is_a_stack_where_the_stock_is_expected_but_bare_table_is_none():
    table = Table()
    [stock] = table.watcher.stacks
    to_miniature = np.linalg.inv(table.view.to_frame)
    table.expected = complex(transformed(to_miniature, np.array(CAMERA.pixel(-280 - 200j))))
    table.watch()
    assert table.watcher.stacks == [stock]
    table.expected = complex(transformed(to_miniature, np.array(CAMERA.pixel(table.stage.spread.place(Spot.N)))))
    table.watch()
    assert [abs(stack.place - table.expected) < 8 for stack in table.watcher.stacks] == [False, True]


def test_the_share_of_a_stack_under_a_mask_is_that_of_its_part_in_the_picture():
    mask, stack = (
        cv2.rectangle(np.zeros((100, 100), np.uint8), (0, 0), (49, 99), (255,), cv2.FILLED),
        Stack(50 + 50j, 30),
    )
    shares = [replace(stack, place=place).share_under(mask) for place in (50 + 50j, 2 + 2j, 80 + 50j, -90 - 90j)]
    assert shares == pytest.approx([0.5, 1, 0, 0], abs=0.05)
