import numpy as np
import pytest

from firmware.pipeline import arena


@pytest.fixture
def ends():
    memory = np.zeros(arena.SIZE, np.uint8)
    return arena.Sender(memory), arena.Receiver(memory)


def picture(level, side=100):
    return np.full((side, side, 3), level, np.uint8)


def test_pictures_arrive_whole_and_only_their_places_go_through_the_pipe(ends):
    sender, receiver = ends
    shed = np.broadcast_to(np.uint8(0), (1080, 1920, 3))
    message = sender.dumps({"frame": picture(7)[::2], "shed": shed, "matrix": np.eye(3)})
    got = receiver.loads(message)
    assert len(message) < 500
    assert np.array_equal(got["frame"], picture(7)[::2])
    assert (got["shed"].shape, got["shed"].strides, got["matrix"].trace()) == (shed.shape, (0, 0, 0), 3)


def test_a_picture_is_safe_for_as_long_as_any_part_of_it_is_held(ends):
    sender, receiver = ends
    corner = receiver.loads(sender.dumps(picture(1)))[:5, :5]
    for level in range(2, 30):
        assert receiver.loads(sender.dumps(picture(level))).min() == level
    assert (corner == 1).all()


def test_memory_that_is_let_go_is_used_again_and_a_repeated_picture_is_not_copied(ends):
    sender, receiver = ends
    mask = picture(255)
    first = receiver.loads(sender.dumps([mask, picture(0, 2000)]))[0]
    for level in range(3 * arena.SIZE // picture(0, 2000).nbytes):
        again, frame = receiver.loads(sender.dumps([mask, picture(level, 2000)]))
        assert (again is first, frame[-1, -1, 0]) == (True, level)


def test_a_picture_that_is_placed_early_is_safe_until_it_is_sent_and_freed_if_it_never_is(ends):
    sender, receiver = ends
    early = sender.placed(picture(9, 2000))
    for level in range(3 * arena.SIZE // early.nbytes):
        sender.placed(picture(level, 2000))
    assert np.shares_memory(got := receiver.loads(sender.dumps(early)), early)
    assert (got == 9).all()


def test_frames_that_cannot_fit_are_refused(ends):
    with pytest.raises(MemoryError, match="too large"):
        ends[0].dumps(np.zeros((arena.SIZE,), np.uint8))
