"""Parcels of a phone's frames, on a clock of the test's own."""

import pytest

from firmware.cameras.phone import MOST_WAITING, Inbox, PhoneCamera
from webui.camera_ports import TILE, Parcel


class Post:
    def __init__(self):
        self.now = 0.0
        self.inbox = Inbox(lambda: self.now)
        self.camera = PhoneCamera(self.inbox, lambda: False)

    def brings(self, number, taken, on_the_way, sent=None, run="a"):
        """The phone's clock is 1,000 seconds behind."""
        sent = taken if sent is None else sent
        self.now = 1000 + sent + on_the_way
        return self.inbox.put(Parcel(run, number, sent, (TILE, TILE), [(taken, [])], b""))


def test_frames_keep_their_own_times_however_late_they_come():
    post = Post()
    assert all([post.brings(0, 1.0, 0.01), post.brings(1, 1.1, 0.9), post.brings(2, 1.2, 0.01, sent=4.0)])
    assert [post.camera.capture().t for _ in range(3)] == pytest.approx([1001.01, 1001.11, 1001.21], abs=0.001)


def test_a_parcel_that_comes_twice_counts_once():
    post = Post()
    assert all(post.brings(number, number, 0) for number in (0, 1, 1, 0, 2))
    assert post.inbox.waiting.qsize() == 3


def test_a_missing_parcel_an_unknown_run_or_a_clock_that_slept_needs_a_whole_picture():
    post = Post()
    assert post.brings(0, 1, 0)
    assert not any([post.brings(2, 2, 0), post.brings(1, 2, 0, run="b"), post.brings(1, 2, 60)])
    assert post.brings(0, 2, 60, run="b")


def test_parcels_that_nobody_unpacks_do_not_pile_up():
    post = Post()
    assert [post.brings(number, number, 0) for number in range(MOST_WAITING + 1)][-2:] == [True, False]
    assert post.inbox.waiting.empty()
